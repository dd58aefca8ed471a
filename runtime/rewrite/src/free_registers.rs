//! Hands out the registers that a patch may overwrite.

use wavetrap_analysis::Registers;
use wavetrap_isa::{Register, RegisterFile, Target};
use wavetrap_object::write::RegisterCounts;

/// The registers that a patch may overwrite, in every lane.
///
/// Some may lie beyond those that a kernel has. The kernel then gets more if a patch names them.
#[derive(Clone, Copy, Debug)]
pub struct FreeRegisters {
    target: Target,
    busy: Registers,
}

impl FreeRegisters {
    pub(crate) fn all_but(target: Target, mut busy: Registers) -> Self {
        // Hardware and trap handlers use the other files behind the code's back.
        let is_ordinary = |file| {
            use RegisterFile::{Agpr, Scc, Sgpr, Vgpr};
            matches!(file, Sgpr | Vgpr | Agpr | Scc)
        };
        for &file in RegisterFile::ALL.iter().filter(|&&it| !is_ordinary(it)) {
            busy.insert(Register::new(file, 0, u8::MAX));
        }
        Self { target, busy }
    }

    /// Whether all of `register` is free. Only SGPRs, VGPRs, AGPRs and SCC ever are.
    pub fn contains(&self, register: Register) -> bool {
        let end = u32::from(register.index) + u32::from(register.words);
        end <= self.count(register.file) && !self.busy.contains(register)
    }

    /// Takes the lowest `words` registers in a row that are free and aligned.
    pub fn take(&mut self, file: RegisterFile, words: u8) -> Option<Register> {
        let register = self.busy.free(file, words, self.count(file)).next();
        let register = register.filter(|_| words > 0)?;
        self.reserve(register);
        Some(register)
    }

    /// Takes these very registers, for example because another patch keeps a value in them.
    pub fn reserve(&mut self, register: Register) {
        self.busy.insert(register);
    }

    fn count(&self, file: RegisterFile) -> u32 {
        match file {
            RegisterFile::Sgpr => RegisterCounts::most(self.target).sgprs,
            _ => file.count(self.target).into(),
        }
    }
}
