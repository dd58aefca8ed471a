//! Any bytes run as a program, and as a handler.

#![no_main]

use wavetrap::isa::{Isa, RegisterFile, Target};
use wavetrap::machine::{Allocation, Code, Memory, NoHost, Surroundings, Workgroup};
use wavetrap::trap::{Check, Handler};

/// Small numbers make addresses that exist, and large ones find overflows.
const VALUES: [u32; 8] = [
    0,
    1,
    64,
    0x100,
    0x7fff_ffff,
    0x8000_0000,
    0x7f80_0000,
    u32::MAX,
];

libfuzzer_sys::fuzz_target!(|input: (u8, u8, &[u8])| {
    let (target, state, code) = input;
    let target = Target::PRINCIPAL[usize::from(target) % Target::PRINCIPAL.len()];
    if let (u8::MAX, Ok(handler)) = (state, Handler::new(target, code)) {
        let case = "waves=2,vgprs=8,lds=512,seed=0".parse().unwrap();
        drop(Check::new(&handler).replay(&case, |_| {}));
    }

    let isa = if state & 1 == 1 {
        Isa::wave64(target)
    } else {
        Isa::new(target)
    };
    let allocation = Allocation::smallest(isa).with_vector_registers(u32::from(state) + 1, 0);
    let allocation =
        allocation.and_then(|it| it.with_sgprs(state as u32 % 100)?.with_lds_bytes(512));
    let mut group = Workgroup::new(allocation.unwrap(), 1);
    let mut values =
        (0..).map(|index: usize| VALUES[index * usize::from(state) / 7 % VALUES.len()]);
    let wave = &mut group.waves[0];
    wave.sgprs_mut().fill_with(|| values.next().unwrap());
    for index in 0..u32::from(state) {
        wave.vector_mut(RegisterFile::Vgpr, index)
            .unwrap()
            .fill_with(|| values.next().unwrap());
    }
    let mut memory = Memory::default();
    memory.map(0, 4096).unwrap();
    let mut surroundings = Surroundings {
        code: &[&Code::new(target, 0, code)],
        memory: &memory,
        host: &mut NoHost,
    };
    _ = group.run(&mut surroundings, 200);
});
