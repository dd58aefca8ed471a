use wavetrap::typed::{Asm, family, targets::Gfx803};

fn newer<T: family::Gfx9Plus>(_: &mut Asm<T>) {}

fn main() {
    newer(&mut Asm::<Gfx803>::new());
}
