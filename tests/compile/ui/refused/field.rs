use wavetrap::typed::{registers::Status, targets::*};

fn main() {
    Status::<Gfx900>::from_raw(0).no_vgprs();
}
