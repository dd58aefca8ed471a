use wavetrap::typed::{Asm, targets::*, waits::*};

fn main() {
    let mut asm = Asm::<Gfx1100>::new();
    asm.s_waitcnt(depctr_va_vdst(0));
}
