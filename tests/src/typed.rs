//! Comparisons for typed programs.

use wavetrap::typed::targets::OneTarget;
use wavetrap::typed::{Asm, ErrorKind};

/// Checks that `write` gives the bytes of a source in LLVM's syntax.
#[track_caller]
pub fn assert_writes<T: OneTarget>(source: &str, write: impl FnOnce(&mut Asm<T>)) {
    let mut asm = Asm::new();
    write(&mut asm);
    assert_eq!(
        asm.finish(),
        Ok(crate::assemble(T::ISA, source)),
        "{source}"
    );
}

/// What is wrong with the program that `write` gives. The error must name the caller's file.
#[track_caller]
pub fn fault_of<T: OneTarget>(write: impl FnOnce(&mut Asm<T>)) -> ErrorKind {
    let mut asm = Asm::new();
    write(&mut asm);
    let error = asm.finish().unwrap_err();
    assert_eq!(error.location.file(), std::panic::Location::caller().file());
    error.kind
}
