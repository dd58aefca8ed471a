//! Finds registers that a kernel's descriptor does not give it.

use wavetrap_isa::RegisterFile;

use super::Launch;
use super::report::{Fault, Finding, Report};
use crate::graph::{BlockId, Placed};
use crate::profiles::Profiled;

const FILES: [RegisterFile; 3] = [RegisterFile::Sgpr, RegisterFile::Vgpr, RegisterFile::Agpr];

pub(super) fn check(code: &Profiled, kernels: &[Launch], report: &mut Report) {
    let graph = code.graph;
    let ends = Vec::from_iter(graph.ids().map(|block| ends(code, block)));
    for launch in kernels {
        let (kernel, descriptor) = (launch.entry, launch.descriptor);
        let Some((entry, _)) = graph.locate(kernel) else {
            continue;
        };
        let blocks = graph.reachable_from(entry);
        for (place, file) in FILES.into_iter().enumerate() {
            let highest = blocks.iter().rev().map(|it| ends[it.index()][place]);
            let highest = highest.max_by_key(|&(needed, _)| needed);
            let available = descriptor.register_count(graph.isa().target(), file);
            if let Some(((needed, &at), available)) = highest.zip(available)
                && needed > available
            {
                let fault = Fault::RegisterCount {
                    file,
                    needed,
                    available,
                    kernel,
                };
                report.findings.push(Finding { at, fault });
            }
        }
    }
}

/// How many registers of each file a block needs, with the first instruction that needs them all.
fn ends<'a>(code: &'a Profiled, block: BlockId) -> [(u32, &'a Placed); 3] {
    let mut ends = [(0, code.graph.last_of(block)); 3];
    for (placed, profile) in code.block(block) {
        for (highest, file) in ends.iter_mut().zip(FILES) {
            let end = profile.register_end(file);
            if end > highest.0 {
                *highest = (end, placed);
            }
        }
    }
    ends
}
