//! Reads what an engineer holds after a hang: the waves in umr's text, in rocr-debug-agent's, in a
//! raw save area or in a GPU core file.
//!
//! ```
//! use wavetrap::trap::dump::{Activity, Dump};
//!
//! let text = "se0.sh0.cu1.simd0.wave2 Main Registers:
//!     ixSQ_WAVE_STATUS: 00011040 | ixSQ_WAVE_PC_LO: 00001040 | ixSQ_WAVE_PC_HI: 00007f00 |";
//! let dump = Dump::from_text(text, None)?;
//! assert_eq!(dump.waves[0].pc, Some(0x7f00_0000_1040));
//! assert_eq!(dump.waves[0].activities(dump.target, None), [Activity::AtBarrier]);
//! # Ok::<(), wavetrap::trap::dump::InvalidDump>(())
//! ```

mod activity;
mod agent;
mod guess;
pub(crate) mod save_area;
mod tokens;
mod umr;

use std::collections::BTreeMap;

use indexmap::IndexMap;
use wavetrap_isa::Target;
use wavetrap_object::CoreFile;

pub use activity::Activity;
pub use save_area::has_control_stack;

/// Why nothing can be read from a dump.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum InvalidDump {
    /// Text that is in no known format.
    #[error(
        "this text has no wave; it should be what `umr --waves` or rocr-debug-agent prints, from a line such as `se0.sa0.wgp0.simd0.wave0` or `wave_1: pc=0x...` on"
    )]
    NoWaves,
    /// The driver's own dump, which has no waves.
    #[error(
        "this is amdgpu's devcoredump, which holds no waves; get them with `umr -O halt_waves --waves`"
    )]
    Devcoredump,
    /// Bytes that are in no known format.
    #[error(
        "this is no GPU core file, and it does not start with the header of a save area that holds waves"
    )]
    NoSaveArea,
    /// A save area of a target for which no source gives the layout.
    #[error("the layout of {0}'s control stack is not known; that of gfx900 to gfx1201 is")]
    UnknownLayout(Target),
    /// There are more waves than [`Dump::WAVE_LIMIT`].
    #[error(
        "the dump has more than {} waves, which is the limit; split it",
        Dump::WAVE_LIMIT
    )]
    TooManyWaves,
    /// Text that is longer than [`Dump::TEXT_LIMIT`].
    #[error("the text is over the limit of {} MiB; split it", Dump::TEXT_LIMIT >> 20)]
    TooLong,
    /// A core file that names no processor which is known.
    #[error("the core file has no queue on a processor that is known; name one with `--target`")]
    NoTarget,
    /// A core file that cannot be read.
    #[error(transparent)]
    CoreFile(#[from] wavetrap_object::Error),
}

/// What has written a dump.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Format {
    /// `umr --waves`.
    Umr,
    /// rocr-debug-agent.
    DebugAgent,
    /// A queue's save area, with its header and its control stack.
    SaveArea,
    /// ROCr's `gpucore` file.
    CoreFile,
}

/// What a dump has of one wave.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct DumpedWave {
    /// What the dump calls it, or else its place there.
    pub name: String,
    /// The address of its next instruction.
    pub pc: Option<u64>,
    /// Its mask of active lanes.
    pub exec: Option<u64>,
    /// Its hwregs, TTMPs and other single words, by their names in upper case.
    pub registers: IndexMap<String, u32>,
    /// Its SGPRs, by number.
    pub sgprs: BTreeMap<u8, u32>,
    /// The bytes from the PC on, as far as the dump has them.
    pub code: Vec<u8>,
    /// The instruction at the PC, where the dump has only its text.
    pub instruction: Option<String>,
    /// Why the debug agent says that it has stopped.
    pub reasons: Vec<String>,
    /// The address at which its code object is loaded.
    pub load_address: Option<u64>,
    /// Whether it ended while it was being read.
    pub has_ended: bool,
    /// Whether it comes from a record, as the debug agent's do too, so that it was not on the GPU.
    pub is_saved: bool,
}

/// The waves of a dump.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Dump {
    /// What has written it.
    pub format: Format,
    /// The processor that it is read for.
    pub target: Target,
    /// The processors that fit it best, if none was named. The first is [`Self::target`].
    pub guesses: Vec<Target>,
    /// Its waves, in its own order.
    pub waves: Vec<DumpedWave>,
    /// What could not be read, each in a sentence.
    pub problems: Vec<String>,
}

/// What a reader has got so far.
#[derive(Debug, Default)]
struct Reading {
    waves: Vec<DumpedWave>,
    problems: Vec<String>,
    /// The size of all the control stacks that have been walked.
    stack_bytes: usize,
}

impl Reading {
    fn add(&mut self, wave: DumpedWave) -> Result<(), InvalidDump> {
        if self.waves.len() >= Dump::WAVE_LIMIT {
            return Err(InvalidDump::TooManyWaves);
        }
        self.waves.push(wave);
        Ok(())
    }

    fn note(&mut self, problem: String) {
        match self.problems.len() {
            ..Dump::PROBLEM_LIMIT => self.problems.push(problem),
            Dump::PROBLEM_LIMIT => self.problems.push("there are further problems".into()),
            _ => {}
        }
    }

    /// Notes the waves that lack a PC, or registers which the first wave has.
    fn note_gaps(&mut self) {
        let waves = std::mem::take(&mut self.waves);
        let mut whole = waves.iter().filter(|it| !it.has_ended).peekable();
        let first = whole.peek().copied();
        for wave in whole {
            let usual = first.into_iter().flat_map(|it| it.registers.keys());
            // umr prints TTMPs only for some waves.
            let usual = usual
                .filter(|it| !it.starts_with("TTMP"))
                .map(String::as_str);
            let mut missing: Vec<_> = usual
                .filter(|it| !wave.registers.contains_key(*it))
                .collect();
            missing.extend(wave.pc.is_none().then_some("its PC"));
            if !wave.registers.contains_key("STATUS") && !missing.contains(&"STATUS") {
                missing.push("STATUS");
            }
            if !missing.is_empty() {
                self.note(format!("{} lacks {}", wave.name, missing.join(", ")));
            }
        }
        self.waves = waves;
    }

    fn finish(self, format: Format, target: Target, guesses: Vec<Target>) -> Dump {
        let Self {
            waves, problems, ..
        } = self;
        Dump {
            format,
            target,
            guesses,
            waves,
            problems,
        }
    }
}

impl Dump {
    /// The most waves of one dump.
    pub const WAVE_LIMIT: usize = 1 << 17;
    /// The most bytes of text.
    pub const TEXT_LIMIT: usize = 1 << 29;
    /// The most problems that are listed.
    pub const PROBLEM_LIMIT: usize = 100;

    /// Reads the text of umr or of the debug agent. It may be quoted, wrapped or coloured, and lie within other text.
    ///
    /// # Errors
    /// If it has no wave, or is over a limit.
    pub fn from_text(text: &str, target: Option<Target>) -> Result<Self, InvalidDump> {
        if text.len() > Self::TEXT_LIMIT {
            return Err(InvalidDump::TooLong);
        }
        let text = tokens::cleaned(text);
        let (mut format, mut reading) = (Format::Umr, umr::read(&text)?);
        let of_agent = agent::read(&text)?;
        if reading.waves.is_empty() {
            (format, reading) = (Format::DebugAgent, of_agent);
        } else if !of_agent.waves.is_empty() {
            reading.note(
                "the debug agent's waves are left out; put them in a file of their own".into(),
            );
        }
        if reading.waves.is_empty() {
            let is_drivers = text.contains("amdgpu device coredump");
            return Err(if is_drivers {
                InvalidDump::Devcoredump
            } else {
                InvalidDump::NoWaves
            });
        }
        reading.note_gaps();
        Ok(match target {
            Some(target) => reading.finish(format, target, Vec::new()),
            None => {
                let guesses = guess::best(|it| Some(guess::misfit(&reading.waves, it)));
                reading.finish(format, guesses[0], guesses)
            }
        })
    }

    /// Reads a GPU core file, or the save areas of one queue. `target` chooses among a core file's processors.
    ///
    /// # Errors
    /// If it is neither, or is over a limit.
    pub fn from_bytes(bytes: &[u8], target: Option<Target>) -> Result<Self, InvalidDump> {
        if CoreFile::is_present(bytes) {
            return Self::from_core_file(&CoreFile::parse(bytes)?, target);
        }
        let areas = save_area::find_all(bytes);
        let read = |areas: &[&[u8]], target| -> Result<_, InvalidDump> {
            let mut reading = Reading::default();
            for (xcc, area) in areas.iter().enumerate() {
                let place = if areas.len() > 1 {
                    format!("xcc{xcc}.")
                } else {
                    String::new()
                };
                save_area::read(area, target, &place, &mut reading)?;
            }
            Ok(reading)
        };
        let fullest = areas.iter().max_by_key(|it| save_area::size_of_records(it));
        let fullest = fullest.filter(|it| save_area::size_of_records(it) > 0);
        let fullest = *fullest.ok_or(InvalidDump::NoSaveArea)?;
        let guesses = match target {
            Some(_) => Vec::new(),
            None => guess::best(|target| {
                let reading = read(&[fullest], target).ok()?;
                Some((
                    !save_area::is_filled(fullest, target),
                    guess::misfit(&reading.waves, target),
                ))
            }),
        };
        let target = target
            .or(guesses.first().copied())
            .ok_or(InvalidDump::TooManyWaves)?;
        Ok(read(&areas, target)?.finish(Format::SaveArea, target, guesses))
    }

    fn from_core_file(core: &CoreFile, target: Option<Target>) -> Result<Self, InvalidDump> {
        /// As many as the longest instruction has.
        const CODE_BYTES: usize = 20;
        let queues = || core.queues().iter().filter(|it| !it.save_areas.is_empty());
        let target = target.or_else(|| queues().find_map(|it| it.target));
        let target = target.ok_or(InvalidDump::NoTarget)?;
        let mut reading = Reading::default();
        let mut seen = std::collections::BTreeSet::new();
        for queue in queues() {
            if let Some(other) = queue.target.filter(|&it| it != target) {
                reading.note(format!(
                    "queue {} is on {other}; read it with `--target {other}`",
                    queue.id
                ));
                continue;
            }
            for (xcc, &address) in queue.save_areas.iter().enumerate() {
                if seen.insert(address) {
                    let place = format!("queue{}.xcc{xcc}.", queue.id);
                    save_area::read(core.memory(address), target, &place, &mut reading)?;
                }
            }
        }
        for wave in &mut reading.waves {
            let code = wave.pc.map_or(&[][..], |pc| core.memory(pc));
            wave.code = code[..code.len().min(CODE_BYTES)].to_vec();
        }
        Ok(reading.finish(Format::CoreFile, target, Vec::new()))
    }
}
