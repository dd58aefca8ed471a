//! Prints each instruction of a kernel as it runs.

use std::io::{self, Write};

use anyhow::Result;
use wavetrap::asm::print;
use wavetrap::isa::Instruction;
use wavetrap::machine::kernel::{Dispatch, Job, Statistics};
use wavetrap::machine::{Access, Host, Surroundings, Wave};

struct Tracer<'a, W> {
    out: W,
    /// The dispatch's own host.
    host: &'a mut dyn Host,
    group: [u32; 3],
    entry: u64,
    written: io::Result<()>,
}

impl<W: Write> Host for Tracer<'_, W> {
    fn watches_memory(&self) -> bool {
        self.host.watches_memory()
    }

    fn accessing(&mut self, wave: &Wave, access: Access) {
        self.host.accessing(wave, access);
    }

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
    dispatch.run_with(|job: Job<'_>| {
        let mut tracer = Tracer {
            out: crate::output::stdout(),
            host: job.host,
            group: job.id,
            entry: dispatch.entry(),
            written: Ok(()),
        };
        let ran = dispatch.run_turn(
            job.group,
            &mut Surroundings {
                code: &code,
                memory: dispatch.memory(),
                host: &mut tracer,
            },
            job.budget,
        );
        tracer.written.and_then(|()| tracer.out.flush())?;
        Ok(ran.map_err(|fault| *dispatch.explain(job.id, fault))?)
    })
}
