//! The options that choose a processor and a wave size.

use anyhow::{Context, Result};
use wavetrap::isa::{Isa, Target};
use wavetrap::object::TargetId;

use super::did_you_mean;

#[derive(clap::Args, Clone, Copy, Debug)]
pub(crate) struct TargetArgs {
    /// The processor, such as gfx900, fiji or gfx90a:xnack+
    #[arg(long, visible_alias = "mcpu", value_parser = parse_target)]
    pub target: Option<TargetId>,
    /// The code is for 64 lanes, where 32 is the default
    #[arg(long)]
    pub wave64: bool,
}

impl TargetArgs {
    /// The chosen processor, without its settings.
    pub(crate) fn processor(&self) -> Option<Target> {
        self.target.map(|id| id.target)
    }

    pub(crate) fn isa(&self) -> Option<Isa> {
        self.processor().map(|target| self.isa_of(target))
    }

    pub(crate) fn required(&self) -> Result<Isa> {
        self.isa()
            .context("the input does not name its processor; add one, as in `--target gfx900`")
    }

    /// `target`, which the input named, at the wave size asked for.
    pub(crate) fn isa_of(&self, target: Target) -> Isa {
        if self.wave64 {
            Isa::wave64(target)
        } else {
            Isa::new(target)
        }
    }
}

/// Reads a target's name, and suggests one for a misspelling.
pub(crate) fn parse_target(text: &str) -> Result<TargetId, String> {
    text.parse().map_err(|error| {
        let processor = text.split(':').next().unwrap_or(text);
        let targets = Target::PRINCIPAL.iter().chain(Target::ALL);
        let names = targets.flat_map(|t| t.aliases().iter().copied().chain([t.name()]));
        format!("{error}{}", did_you_mean(processor, names))
    })
}
