//! Finds the faults that show in code without running it.
//!
//! ```
//! use wavetrap::analysis::Code;
//! use wavetrap::analysis::lint::{Fault, Linter};
//! use wavetrap::isa::Target;
//!
//! // s_load_dword s4, s[0:1], 0; s_mov_b32 s5, s4; s_endpgm
//! let words = [0xc002_0100_u32, 0, 0xbe85_0004, 0xbf81_0000].map(u32::to_le_bytes);
//! let code = Code::new(Target::Gfx900, words.as_flattened());
//! let report = Linter::new().code(&code, Target::Gfx900.into());
//! let Fault::Violation { violation, mends, path: _ } = &report.findings[0].fault else { panic!() };
//! assert_eq!(violation.rule.name, "scalar-memory");
//! assert_eq!(mends[0].mnemonic().name(), "s_waitcnt");
//! ```

mod barriers;
mod flow;
mod lds;
mod registers;
mod report;
mod unneeded;
mod violations;

use rustc_hash::FxHashMap;
use std::collections::BTreeSet;
use wavetrap_hazards::{Assumptions, Given};
use wavetrap_isa::registers::{KernelDescriptor, compute_pgm_rsrc2};
use wavetrap_isa::{Isa, Target, WaveSize};
use wavetrap_object::{CodeObject, CodeRange, Kernel, Setting, SymbolKind, TargetId};

pub use report::{Fault, Finding, Report, Unfollowed, UnfollowedKind};

use self::barriers::Barriers;
use crate::counters::returns;
use crate::graph::{BlockId, Code, Graph};
use crate::mend::Mends;
use crate::paths::{Entry, Paths};
use crate::profiles::{Profiled, Profiles};
use crate::values::KnownBits;

/// Lints code. It remembers the instructions that it has seen, so use one for many objects.
#[derive(Default)]
pub struct Linter {
    profiles: FxHashMap<(Target, Assumptions), Profiles>,
    lists_unneeded: bool,
}

/// How the waves of a kernel start.
#[derive(Clone, Copy)]
struct Launch {
    entry: u64,
    descriptor: KernelDescriptor,
    /// What the first VGPR holds.
    work_item_id: KnownBits,
}

impl Launch {
    fn of(kernel: &Kernel, target: Target) -> Self {
        let rsrc2 = kernel.descriptor.compute_pgm_rsrc2();
        // The ids of other axes may share the register.
        let has_one_axis = compute_pgm_rsrc2::TIDIG_COMP_CNT.get(target, rsrc2) == Some(0);
        let metadata = kernel.metadata.as_ref().filter(|_| has_one_axis);
        let last = metadata.and_then(|it| it.max_flat_workgroup_size.checked_sub(1));
        Self {
            entry: kernel.entry,
            descriptor: kernel.descriptor,
            work_item_id: last.map(KnownBits::at_most).unwrap_or_default(),
        }
    }
}

impl Linter {
    /// One that reports faults only.
    pub fn new() -> Self {
        Self::default()
    }

    /// Also lists the waits and no-ops that nothing needs, or does not.
    pub fn list_unneeded(mut self, lists_unneeded: bool) -> Self {
        self.lists_unneeded = lists_unneeded;
        self
    }

    /// Lints code that has no kernel descriptors. `id` says whether XNACK may be on.
    pub fn code(&mut self, code: &Code, id: TargetId) -> Report {
        self.lint(code, id, &[], false)
    }

    /// Lints all the code of an object. `id` says whether XNACK may be on, and `wave_size` serves
    /// where the object gives none.
    ///
    /// # Errors
    ///
    /// If the object's kernel descriptors or metadata are damaged.
    pub fn object(
        &mut self,
        object: &CodeObject,
        id: TargetId,
        wave_size: WaveSize,
    ) -> Result<Report, wavetrap_object::Error> {
        let target = object.target();
        let usual = Isa::with_wave_size(target, wave_size).unwrap_or(target.into());
        let kernels = object.kernels()?;
        // Without the addresses that a linker would supply, calls to other objects are not followed.
        let image = (!object.is_linked()).then(|| object.load(0).ok()).flatten();
        let mut report = Report::default();
        for range in object.code()? {
            let Some(isa) = range.isa(usual) else {
                continue;
            };
            let relocated = image.as_ref().and_then(|image| {
                (image.bytes.get(range.address as usize..))?.get(..range.bytes.len())
            });

            let mut code = Code::new(isa, relocated.unwrap_or(range.bytes));
            let launches = launches(&range, &kernels, target);
            let has_functions = describe(&mut code, object, &range, &launches);
            report.extend(self.lint(&code, id, &launches, has_functions));
        }
        Ok(report)
    }

    /// What `code` needs on the paths from its entries, so that it breaks no rule for waits and
    /// hazards. Those entries are all its functions, and `kernels` are the ones where waves start.
    pub fn mends(&mut self, code: &Code, id: TargetId, kernels: &BTreeSet<u64>) -> Mends {
        let graph = Graph::new(code);
        let profiled = self.profile(&graph, id, true);
        let (mut paths, mut mends) = (Paths::new(&profiled), Mends::default());
        for entry in entries(&graph, |it| kernels.contains(&it), &[]) {
            if !paths.has_calls() {
                paths = Paths::new(&profiled);
            }
            paths.enter(entry);
            mends.extend_along(&mut paths);
        }
        mends
    }

    fn profile<'a>(&mut self, graph: &'a Graph, id: TargetId, has_functions: bool) -> Profiled<'a> {
        let target = graph.isa().target();
        let mut assumptions = Assumptions::for_kernels(target);
        assumptions.flat_to_lds |= !has_functions;
        assumptions.xnack &= id.xnack != Setting::Off;
        let profiles = self.profiles.entry((target, assumptions));
        (profiles.or_insert_with(|| Profiles::new(target, assumptions))).of(graph)
    }

    /// Code that `has_functions` names all its entries, so the rest of it is dead unless a jump is lost.
    fn lint(
        &mut self,
        code: &Code,
        id: TargetId,
        kernels: &[Launch],
        has_functions: bool,
    ) -> Report {
        let graph = Graph::new(code);
        let profiled = self.profile(&graph, id, has_functions);

        let mut report = Report {
            instructions: graph.instructions().len() as u64,
            ..Report::default()
        };
        flow::check(code, &graph, kernels, has_functions, &mut report);
        registers::check(&profiled, kernels, &mut report);

        let has_hidden_code = report.unfollowed.iter().any(Unfollowed::may_hide_code);
        let launch_at = |address| {
            let place = kernels.binary_search_by_key(&address, |it| it.entry);
            place.ok().map(|it| &kernels[it])
        };
        let is_kernel = |address| launch_at(address).is_some();
        let hidden = match !has_functions || has_hidden_code {
            true => flow::unreached_starts(&graph),
            false => Vec::new(),
        };
        let mut barriers = Barriers::new(&graph, &hidden);
        let entries = entries(&graph, is_kernel, &hidden);
        let (mut paths, mut broken) = (Paths::new(&profiled), BTreeSet::new());
        for entry in entries {
            // Kernels that share no function need not keep each other's states.
            if !self.lists_unneeded && !paths.has_calls() {
                paths = Paths::new(&profiled);
            }

            paths.enter(entry);
            // Code that no known path reaches belongs to the function that starts before it.
            let earlier = code.entries.partition_point(|&it| it <= entry.address);
            barriers.launch = code.entries[..earlier].last().and_then(|&it| launch_at(it));
            violations::check(&mut paths, &mut barriers, &mut broken, &mut report);
        }
        if self.lists_unneeded {
            report.unneeded = unneeded::find(&mut paths, &broken);
        }
        report.findings.sort_by_key(|it| it.at.address);
        report.unfollowed.sort_by_key(|it| it.address);
        report
    }
}

/// Where the paths start. Code that is reached from no entry is taken to start with nothing unfinished.
fn entries(
    graph: &Graph,
    is_kernel: impl Fn(u64) -> bool,
    unreached: &[BlockId],
) -> Vec<Entry<'static>> {
    let named = graph.entries().iter().map(|&block| {
        let address = graph.addresses_of(block).start;
        let given: &[Given] = match is_kernel(address) || !returns(graph, block) {
            true => &[],
            false => &[Given::UnknownCode],
        };
        Entry { address, given }
    });
    let unreached = unreached.iter().map(|&block| Entry {
        address: graph.addresses_of(block).start,
        given: &[],
    });
    named.chain(unreached).collect()
}

/// The kernels that start in `range`, by rising address.
fn launches(range: &CodeRange, kernels: &[Kernel], target: Target) -> Vec<Launch> {
    let is_inside = |it: &&Kernel| it.entry.wrapping_sub(range.address) < range.bytes.len() as u64;
    let own = kernels.iter().filter(is_inside);
    let mut launches = Vec::from_iter(own.map(|it| Launch::of(it, target)));
    launches.sort_by_key(|it| it.entry);
    launches
}

/// Gives `code` its address and its functions, and says whether it has any.
fn describe(code: &mut Code, object: &CodeObject, range: &CodeRange, kernels: &[Launch]) -> bool {
    let symbols = object.symbols_in(range.section).iter();
    let functions = symbols.filter(|it| {
        let is_inside = it.address.wrapping_sub(range.address) < range.bytes.len() as u64;
        is_inside && it.kind == SymbolKind::Function
    });
    let starts = kernels.iter().map(|it| it.entry);
    code.address = range.address;
    code.entries = Vec::from_iter(functions.clone().map(|it| it.address).chain(starts.clone()));
    code.entries.sort_unstable();
    code.entries.dedup();
    let sized = functions.filter(|it| it.size > 0);
    code.ends = Vec::from_iter(
        sized
            .map(|it| it.address.wrapping_add(it.size))
            .chain(starts),
    );

    let has_functions = !code.entries.is_empty();
    if !has_functions {
        code.entries.push(range.address);
    }
    has_functions
}
