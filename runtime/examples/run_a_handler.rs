//! Builds a trap handler that steps over `s_trap` and counts it, and runs a wave into it.

use std::error::Error;

use wavetrap::isa::{RegisterFile, Target};
use wavetrap::machine::{Allocation, Code, Memory, NoHost, Surroundings, Workgroup};
use wavetrap::typed::{Asm, targets::Gfx1100, ttmp};

const HANDLER: u64 = 0x10000;

fn main() -> Result<(), Box<dyn Error>> {
    let mut handler = Asm::<Gfx1100>::new();
    handler.s_add_u32(ttmp![6], ttmp![6], 1);
    handler.s_add_u32(ttmp![0], ttmp![0], 4);
    handler.s_addc_u32(ttmp![1], ttmp![1], 0);
    handler.s_and_b32(ttmp![1], ttmp![1], 0xffff);
    handler.s_rfe_b64(ttmp![0:1]);

    let mut program = Asm::<Gfx1100>::new();
    program.s_trap(3);
    program.s_trap(3);
    program.s_endpgm();

    let target = Target::Gfx1100;
    let mut group = Workgroup::new(Allocation::smallest(target.into()), 1);
    group.waves[0].install_handler(HANDLER, 0);
    let mut around = Surroundings {
        code: &[
            &Code::new(target, 0, &program.finish()?),
            &Code::new(target, HANDLER, &handler.finish()?),
        ],
        memory: &Memory::default(),
        host: &mut NoHost,
    };
    group.run(&mut around, 1000)?;
    println!("{} traps", group.waves[0].file(RegisterFile::Ttmp)[6]);
    Ok(())
}
