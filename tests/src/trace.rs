//! Counts how often the waves of a dispatch come to each instruction.

use std::collections::BTreeMap;
use std::sync::Mutex;

use wavetrap::isa::Instruction;
use wavetrap::machine::kernel::{Dispatch, Job, KernelFault};
use wavetrap::machine::{Host, Surroundings, Wave};
use wavetrap::object::CodeObject;

#[derive(Default)]
struct Trace(Vec<u64>);

impl Host for Trace {
    fn watches_instructions(&self) -> bool {
        true
    }

    fn executing(&mut self, wave: &Wave, _: &Instruction) {
        self.0.push(wave.pc);
    }
}

/// Runs a dispatch, and gives the count for each address in its code object.
///
/// # Errors
/// If the kernel faults.
pub fn visits(dispatch: &Dispatch) -> Result<BTreeMap<u64, u32>, Box<KernelFault>> {
    let code = Vec::from_iter(dispatch.code());
    let visits = Mutex::new(BTreeMap::new());
    dispatch.run_with(|job: Job<'_>| {
        let mut trace = Trace::default();
        let mut surroundings = Surroundings {
            code: &code,
            memory: dispatch.memory(),
            host: &mut trace,
        };
        let ran = dispatch.run_turn(job.group, &mut surroundings, job.budget);
        let mut visits = visits.lock().unwrap();
        for pc in trace.0 {
            *visits.entry(pc - dispatch.base()).or_default() += 1;
        }
        ran.map_err(|fault| dispatch.explain(job.id, fault))
    })?;
    Ok(visits.into_inner().unwrap())
}

/// The words of a global of `object`, as a dispatch of it has left them.
pub fn global_words(object: &CodeObject, dispatch: &Dispatch, name: &str) -> Option<Vec<u32>> {
    let symbol = object.symbols().iter().find(|it| it.name == name)?;
    let address = dispatch.base() + symbol.address;
    let bytes = dispatch.memory().read(address, symbol.size as usize).ok()?;
    let (words, _) = bytes.as_chunks();
    Some(words.iter().copied().map(u32::from_le_bytes).collect())
}
