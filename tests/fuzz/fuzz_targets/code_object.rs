//! Code objects and bundles are loaded or refused.

#![no_main]

use wavetrap::machine::kernel::{Argument, Dispatch, Grid};
use wavetrap::analysis::lint::Linter;
use wavetrap::isa::WaveSize;
use wavetrap::machine::sanitizer::Sanitizer;
use wavetrap::object::{CodeObject, code_objects};

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let arguments = [
        Argument::Buffer(vec![0; 256]),
        Argument::Buffer(vec![0; 4]),
        1u32.into(),
    ];
    let grid = Grid::new([64, 1, 1], [64, 1, 1]).unwrap();
    for embedded in code_objects(file)
        .into_iter()
        .flatten()
        .map_while(Result::ok)
    {
        let Ok(object) = CodeObject::parse(embedded.bytes()) else {
            continue;
        };
        drop(object.wave_size());
        drop(object.line_table());
        let mut linter = Linter::new().list_unneeded(true);
        drop(linter.object(&object, object.target_id(), WaveSize::Wave32));
        for kernel in object.kernels().unwrap_or_default() {
            if let Ok(mut dispatch) = Dispatch::new(&object, &kernel.name, grid, &arguments) {
                dispatch.set_step_limit(100);
                drop(dispatch.run());
                drop(Sanitizer::new(&dispatch).run());
                drop(dispatch.printed());
            }
        }
    }
});
