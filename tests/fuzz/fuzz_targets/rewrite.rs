//! Code objects, and kernels of any code, are rewritten or refused.

#![no_main]

use wavetrap::isa::Target;
use wavetrap::object::CodeObject;
use wavetrap::object::write::{KernelBuilder, Object};
use wavetrap::rewrite::{Program, Rewriter};

#[allow(dead_code, reason = "it has a `main` of its own")]
#[path = "../../../runtime/examples/count_blocks.rs"]
mod count_blocks;

/// A kernel whose target the first byte chooses, and whose code is the rest.
fn kernel_of(data: &[u8]) -> Option<Vec<u8>> {
    let (&choice, code) = data.split_first()?;
    let target = Target::ALL[usize::from(choice) % Target::ALL.len()];
    let mut kernel = KernelBuilder::new("k", target.into(), target.default_wave_size()).ok()?;
    let mut object = Object::new(target.into());
    object.add_kernel(kernel.lds_bytes(256), code).ok()?;
    Some(object.link().unwrap())
}

fn code(object: &CodeObject) -> Vec<u8> {
    object.code().unwrap()[0].bytes.to_vec()
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let file = kernel_of(data).unwrap_or_else(|| data.to_vec());
    if let Ok(counted) = count_blocks::count_blocks(&file) {
        CodeObject::parse(&counted.bytes).unwrap();
    }
    if let Ok(object) = CodeObject::parse(&file)
        && let Ok(program) = Program::new(&object)
        && let Ok(copy) = Rewriter::new(&program).finish()
    {
        assert_eq!(code(&CodeObject::parse(&copy.bytes).unwrap()), code(&object));
    }
});
