//! What `wavetrap inspect` says of kernel descriptors, beside llvm-objdump.

use anyhow::Result;
use serde_json::Value;
use wavetrap::isa::Target;

use super::tally::Tally;
use crate::{clang, oracle};

/// Each of LLVM's directives, and where the JSON has the same number.
const PLACES: &[(&str, &str)] = &[
    ("next_free_vgpr", "/vgprs"),
    (
        "group_segment_fixed_size",
        "/descriptor/group_segment_fixed_size",
    ),
    (
        "private_segment_fixed_size",
        "/descriptor/private_segment_fixed_size",
    ),
    ("kernarg_size", "/descriptor/kernarg_size"),
    (
        "float_round_mode_32",
        "/descriptor/compute_pgm_rsrc1/fields/FLOAT_MODE_ROUND_F32",
    ),
    (
        "float_denorm_mode_32",
        "/descriptor/compute_pgm_rsrc1/fields/FLOAT_MODE_DENORM_F32",
    ),
    (
        "float_denorm_mode_16_64",
        "/descriptor/compute_pgm_rsrc1/fields/FLOAT_MODE_DENORM_F64",
    ),
    (
        "dx10_clamp",
        "/descriptor/compute_pgm_rsrc1/fields/DX10_CLAMP",
    ),
    (
        "ieee_mode",
        "/descriptor/compute_pgm_rsrc1/fields/IEEE_MODE",
    ),
    (
        "fp16_overflow",
        "/descriptor/compute_pgm_rsrc1/fields/FP16_OVFL",
    ),
    (
        "workgroup_processor_mode",
        "/descriptor/compute_pgm_rsrc1/fields/WGP_MODE",
    ),
    (
        "memory_ordered",
        "/descriptor/compute_pgm_rsrc1/fields/MEM_ORDERED",
    ),
    (
        "forward_progress",
        "/descriptor/compute_pgm_rsrc1/fields/FWD_PROGRESS",
    ),
    (
        "enable_private_segment",
        "/descriptor/compute_pgm_rsrc2/fields/SCRATCH_EN",
    ),
    (
        "system_sgpr_private_segment_wavefront_offset",
        "/descriptor/compute_pgm_rsrc2/fields/SCRATCH_EN",
    ),
    (
        "system_sgpr_workgroup_id_x",
        "/descriptor/compute_pgm_rsrc2/fields/TGID_X_EN",
    ),
    (
        "system_sgpr_workgroup_id_y",
        "/descriptor/compute_pgm_rsrc2/fields/TGID_Y_EN",
    ),
    (
        "system_sgpr_workgroup_id_z",
        "/descriptor/compute_pgm_rsrc2/fields/TGID_Z_EN",
    ),
    (
        "system_vgpr_workitem_id",
        "/descriptor/compute_pgm_rsrc2/fields/TIDIG_COMP_CNT",
    ),
    ("tg_split", "/descriptor/compute_pgm_rsrc3/fields/TG_SPLIT"),
    (
        "inst_pref_size",
        "/descriptor/compute_pgm_rsrc3/fields/INST_PREF_SIZE",
    ),
    (
        "user_sgpr_private_segment_buffer",
        "/descriptor/kernel_code_properties/fields/ENABLE_SGPR_PRIVATE_SEGMENT_BUFFER",
    ),
    (
        "user_sgpr_dispatch_ptr",
        "/descriptor/kernel_code_properties/fields/ENABLE_SGPR_DISPATCH_PTR",
    ),
    (
        "user_sgpr_queue_ptr",
        "/descriptor/kernel_code_properties/fields/ENABLE_SGPR_QUEUE_PTR",
    ),
    (
        "user_sgpr_kernarg_segment_ptr",
        "/descriptor/kernel_code_properties/fields/ENABLE_SGPR_KERNARG_SEGMENT_PTR",
    ),
    (
        "user_sgpr_dispatch_id",
        "/descriptor/kernel_code_properties/fields/ENABLE_SGPR_DISPATCH_ID",
    ),
    (
        "user_sgpr_flat_scratch_init",
        "/descriptor/kernel_code_properties/fields/ENABLE_SGPR_FLAT_SCRATCH_INIT",
    ),
    (
        "wavefront_size32",
        "/descriptor/kernel_code_properties/fields/ENABLE_WAVEFRONT_SIZE32",
    ),
    (
        "uses_dynamic_stack",
        "/descriptor/kernel_code_properties/fields/USES_DYNAMIC_STACK",
    ),
];

pub(super) fn run() -> Result<()> {
    let mut tally = Tally::default();
    for (isa, level) in clang::isas(Target::PRINCIPAL.iter().copied())
        .into_iter()
        .flat_map(|isa| [(isa, "-O0"), (isa, "-O2")])
    {
        let object = clang::link(&oracle::output(
            clang::for_gpu(isa, &clang::source("matmul.cl"))?.args([level, "-c"]),
        )?)?;
        let ours: Value = serde_json::from_slice(&oracle::output_for(
            oracle::wavetrap()?.args(["inspect", "-", "--json"]),
            &object,
        )?)?;
        let theirs = String::from_utf8(oracle::output_for(
            oracle::llvm("llvm-objdump")?.args(["-D", "-j", ".rodata", "-"]),
            &object,
        )?)?;
        for (directive, value) in theirs
            .lines()
            .filter_map(|line| line.trim().strip_prefix(".amdhsa_")?.split_once(' '))
        {
            if let Some((_, place)) = PLACES.iter().find(|(known, _)| *known == directive) {
                let found = ours["objects"][0]["kernels"][0]
                    .pointer(place)
                    .and_then(Value::as_u64);
                tally.compared += 1;
                if found != Some(value.parse()?) {
                    tally.fault(directive.into(), || {
                        format!(
                            "{} {}: {found:?}, and LLVM {value}",
                            isa.target(),
                            isa.wave_size()
                        )
                    });
                }
            }
        }
    }
    tally.finish("descriptor fields")
}
