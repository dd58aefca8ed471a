//! The linter on all of rocSPARSE, beside decoding it.

use anyhow::Result;
use wavetrap::analysis::lint::Linter;
use wavetrap::isa::{Decoder, Isa, Target};

use super::{race, seconds};
use crate::rocsparse::Library;

pub(super) fn run() -> Result<()> {
    let library = Library::open()?;
    println!("target   M instructions  M a second  x decoding");
    for &target in Target::ALL {
        let (objects, mut instructions) = (library.objects(Some(target))?, 0);
        if objects.is_empty() {
            continue;
        }
        let mut lint = || {
            let mut linter = Linter::new();
            instructions = 0;
            for object in &objects {
                let size = Isa::new(target).wave_size();
                instructions += linter
                    .object(object, object.target_id(), size)?
                    .instructions;
            }
            Ok(())
        };
        let decode = || {
            let sections = objects.iter().flat_map(|it| it.sections());
            let code = sections.filter(|it| it.executable);
            Ok(code
                .map(|it| Decoder::new(target, it.bytes).count())
                .sum::<usize>())
        };
        let [linting, decoding] = race(1, [&mut || seconds(&mut lint), &mut || seconds(decode)])?;
        let millions = instructions as f64 / 1e6;
        println!(
            "{target:8} {millions:14.1} {:11.2} {:11.0}",
            millions / linting,
            linting / decoding
        );
    }
    Ok(())
}
