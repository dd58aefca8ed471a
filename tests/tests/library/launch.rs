//! What a wave is given, and the state that it starts in.

use std::sync::Mutex;

use wavetrap::asm::Assembler;
use wavetrap::isa::registers::{FLAT_SCRATCH_HI, FLAT_SCRATCH_LO, STATE_PRIV, STATUS};
use wavetrap::isa::{Feature, Isa, RegisterFile, Target};
use wavetrap::machine::kernel::{Dispatch, Grid, Job};
use wavetrap::machine::{Allocation, State, Wave};
use wavetrap::object::CodeObject;

use Target::{
    Gfx90a, Gfx803, Gfx900, Gfx906, Gfx908, Gfx942, Gfx950, Gfx1010, Gfx1030, Gfx1100, Gfx1102,
    Gfx1150, Gfx1151, Gfx1200,
};

const X: &str = ".amdhsa_system_sgpr_workgroup_id_x 1";
const Y: &str = ".amdhsa_system_sgpr_workgroup_id_y 1";
const Z: &str = ".amdhsa_system_sgpr_workgroup_id_z 1";
const INFO: &str = ".amdhsa_system_sgpr_workgroup_info 1";

/// The waves of the workgroup (1, 2, 3), which has 128 work-items, as they start.
fn launch(target: Target, settings: &str, directives: &[&str]) -> Vec<Wave> {
    let directives = directives.join("\n");
    let split = match target.has(Feature::UnifiedVgprs) {
        true => ".amdhsa_accum_offset 4",
        false => "",
    };
    let lanes = target.default_wave_size().lanes();
    let source = format!(
        ".amdgcn_target \"amdgcn-amd-amdhsa--{target}{settings}\"
         .text\n.globl k\n.p2align 8\n.type k,@function\nk: s_endpgm
         .rodata\n.p2align 6\n.amdhsa_kernel k
         .amdhsa_next_free_vgpr 4\n.amdhsa_next_free_sgpr 8\n{split}\n{directives}
         .end_amdhsa_kernel
         .amdgpu_metadata\n---\namdhsa.version: [1, 2]\namdhsa.kernels:
  - {{ .name: k, .symbol: k.kd, .kernarg_segment_size: 0, .kernarg_segment_align: 8,
      .group_segment_fixed_size: 0, .private_segment_fixed_size: 0, .wavefront_size: {lanes},
      .sgpr_count: 8, .vgpr_count: 4, .max_flat_workgroup_size: 128 }}\n...\n.end_amdgpu_metadata"
    );
    let assembly = Assembler::new(target).assemble(&source).unwrap();
    let file = assembly.to_object().unwrap();
    let grid = Grid::new([256, 3, 4], [128, 1, 1]).unwrap();
    let dispatch = Dispatch::new(&CodeObject::parse(&file).unwrap(), "k", grid, &[]).unwrap();
    let waves = Mutex::new(Vec::new());
    let run = dispatch.run_with(|job: Job<()>| {
        if job.id == [1, 2, 3] {
            waves.lock().unwrap().clone_from(&job.group.waves);
        }
        for wave in &mut job.group.waves {
            wave.state = State::Ended;
        }
        Ok::<(), ()>(())
    });
    run.unwrap();
    waves.into_inner().unwrap()
}

#[test]
fn registers_and_lds_come_in_blocks() {
    for (target, wave32, wave64, lds) in [
        (Gfx803, 4, 4, 512),
        (Gfx900, 4, 4, 512),
        (Gfx908, 4, 4, 512),
        (Gfx90a, 8, 8, 512),
        (Gfx942, 8, 8, 512),
        (Gfx950, 8, 8, 1280),
        (Gfx1010, 8, 4, 512),
        (Gfx1030, 16, 8, 1024),
        (Gfx1100, 24, 12, 1024),
        (Gfx1102, 16, 8, 1024),
        (Gfx1150, 16, 8, 1024),
        (Gfx1151, 24, 12, 1024),
        (Gfx1200, 24, 12, 1024),
    ] {
        let [usual, wide] = [Isa::new(target), Isa::wave64(target)].map(Allocation::smallest);
        let lds_bytes = usual.with_lds_bytes(1).unwrap().lds_bytes();
        assert_eq!(
            (usual.vgprs(), wide.vgprs(), lds_bytes),
            (wave32, wave64, lds),
            "{target}"
        );
        assert_eq!(
            usual.with_vector_registers(255, 0).unwrap().vgprs(),
            256,
            "{target}"
        );
        assert!(usual.with_vector_registers(257, 0).is_err(), "{target}");
    }
    for (target, granule) in [(Gfx1010, 8), (Gfx1030, 16)] {
        let allocation = Allocation::smallest(Isa::wave64(target)).with_shared_vgprs(1);
        assert_eq!(allocation.unwrap().shared_vgprs(), granule, "{target}");
    }
}

#[test]
fn system_sgprs_describe_the_workgroup() {
    for (target, first, second) in [
        (Gfx803, 0x8000_0002, 0x2),
        (Gfx900, 0x8000_0002, 0x2),
        (Gfx90a, 0x8000_0002, 0x2),
        (Gfx942, 0x8000_0002, 0x10_0002),
        (Gfx950, 0x8000_0002, 0x10_0002),
        (Gfx1010, 0x8000_0004, 0x4),
        (Gfx1030, 0x8000_0004, 0x10_0004),
        (Gfx1100, 0x8000_0004, 0x10_0004),
        (Gfx1151, 0x8000_0004, 0x10_0004),
    ] {
        let waves = launch(target, "", &[X, Z, INFO]);
        assert_eq!(waves[0].sgprs()[..3], [1, 3, first], "{target}");
        assert_eq!(waves[1].sgprs()[..3], [1, 3, second], "{target}");
    }
    for wave in launch(Gfx1200, "", &[X, Z, INFO]) {
        assert_eq!(wave.sgprs()[..2], [4, 0]);
    }
}

#[test]
fn ttmps_describe_the_workgroup() {
    for (directives, expected) in [
        (&[X][..], [0, 0x0200_0000, 1]),
        (&[X, Y], [2, 0x4200_0000, 1]),
        (&[X, Z], [0x3_0002, 0x4200_0000, 1]),
    ] {
        let waves = launch(Gfx1200, "", directives);
        assert_eq!(
            waves[1].file(RegisterFile::Ttmp)[7..10],
            expected,
            "{directives:?}"
        );
    }
    for target in [Gfx942, Gfx950, Gfx1151] {
        let waves = launch(target, "", &[".amdhsa_user_sgpr_dispatch_ptr 1"]);
        let ttmps = waves[1].file(RegisterFile::Ttmp);
        assert_eq!(ttmps[6..8], waves[1].sgprs()[..2], "{target}");
        assert_eq!(ttmps[8..12], [1, 2, 3, 1], "{target}");
    }
}

#[test]
fn only_a_wave_with_scratch_memory_has_a_scratch_base() {
    let scratch = [
        ".amdhsa_enable_private_segment 1",
        ".amdhsa_private_segment_fixed_size 16",
    ];
    for (target, layout) in [
        (Gfx942, &STATUS),
        (Gfx1100, &STATUS),
        (Gfx1200, &STATE_PRIV),
    ] {
        for directives in [&scratch[..], &[]] {
            let wave = &launch(target, "", directives)[0];
            let flag = layout.field(target, "SCRATCH_EN").unwrap();
            let is_enabled = flag.get(target, wave.register(layout).unwrap()) == Some(1);
            let hwregs = [&FLAT_SCRATCH_LO, &FLAT_SCRATCH_HI].map(|it| wave.register(it));
            let sgprs = wave.file(RegisterFile::FlatScratch);
            let has_base = hwregs.iter().flatten().chain(sgprs).any(|&word| word != 0);
            assert_eq!(
                [is_enabled, has_base],
                [!directives.is_empty(); 2],
                "{target}"
            );
        }
    }
}

#[test]
fn ecc_is_on_unless_the_code_needs_it_off() {
    for (target, settings, expected) in [
        (Gfx900, "", false),
        (Gfx906, ":sramecc+", true),
        (Gfx906, ":sramecc-", false),
        (Gfx942, "", true),
        (Gfx1100, "", false),
    ] {
        let allocation = launch(target, settings, &[])[0].allocation();
        assert_eq!(allocation.sram_ecc(), expected, "{target}{settings}");
    }
}
