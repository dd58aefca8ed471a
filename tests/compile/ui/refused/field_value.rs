use wavetrap::typed::{registers::Status, targets::*};

fn main() {
    let _ = Status::<Gfx900>::from_raw(0).with_user_prio::<4>();
}
