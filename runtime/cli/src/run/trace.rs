//! Prints each instruction of a kernel as it runs.

use std::io::{self, Write};

use anyhow::Result;
use wavetrap::asm::print;
use wavetrap::isa::Instruction;
use wavetrap::machine::kernel::{Dispatch, Statistics};
use wavetrap::machine::{Host, Surroundings, Wave};

struct Tracer<W> {
    out: W,
    group: [u32; 3],
    entry: u64,
    written: io::Result<()>,
}

impl<W: Write> Host for Tracer<W> {
    fn watches_instructions(&self) -> bool {
        self.written.is_ok()
    }

    fn executing(&mut self, wave: &Wave, instruction: &Instruction) {
        let ([x, y, z], offset) = (self.group, wave.pc.wrapping_sub(self.entry) as i64);
        let sign = if offset < 0 { '-' } else { '+' };
        let text = print::text(instruction);
        self.written = writeln!(
            self.out,
            "{x},{y},{z} w{} {sign}{:04x} exec={:x}  {text}",
            wave.index(),
            offset.unsigned_abs(),
            wave.exec()
        );
    }
}

pub(super) fn run(dispatch: &Dispatch) -> Result<Statistics> {
    let code: Vec<_> = dispatch.code().iter().collect();
    dispatch.run_with(|job| {
        let mut tracer = Tracer {
            out: crate::output::stdout(),
            group: job.id,
            entry: dispatch.entry(),
            written: Ok(()),
        };
        let ran = job.group.run(
            &mut Surroundings {
                code: &code,
                memory: dispatch.memory(),
                host: &mut tracer,
            },
            dispatch.step_limit(),
        );
        tracer.written.and_then(|()| tracer.out.flush())?;
        Ok(ran.map_err(|fault| *dispatch.explain(job.id, fault))?)
    })
}
