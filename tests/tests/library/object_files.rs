//! The ELF objects that the assembler writes.

use gimli::{DebugLine, DebugLineOffset, LittleEndian};
use object::{Object, ObjectSection, ObjectSymbol, RelocationTarget};
use wavetrap::asm::Assembler;
use wavetrap::isa::registers::compute_pgm_rsrc1::SGPRS;
use wavetrap::isa::{Isa, Target};
use wavetrap::object::{CodeObject, Kernel, TargetId};
use wavetrap_tests::as_people_save;

const KERNEL: &str = include_str!("../../data/assembler/kernel.s");

fn object_for(target_id: &str, source: &str) -> Vec<u8> {
    let id: TargetId = target_id.parse().unwrap();
    let assembly = Assembler::new(id.target).target_id(id).assemble(source);
    assembly.unwrap().to_object().unwrap()
}

fn only_kernel(file: &[u8]) -> Kernel {
    let mut kernels = CodeObject::parse(file).unwrap().kernels().unwrap();
    assert_eq!(kernels.len(), 1);
    kernels.remove(0)
}

/// A kernel with these lines in its `.amdhsa_kernel` block, each without `.amdhsa_`.
fn described(settings: &str) -> String {
    let lines = settings.split(", ").map(|it| format!(".amdhsa_{it}\n"));
    let lines: String = lines.collect();
    format!(".globl k\nk: s_endpgm\n.rodata\n.amdhsa_kernel k\n{lines}.end_amdhsa_kernel")
}

#[test]
fn metadata_in_a_macro_takes_its_arguments() {
    let metadata = only_kernel(&object_for("gfx900", KERNEL)).metadata.unwrap();
    assert_eq!((&*metadata.name, metadata.sgpr_count), ("k", 8));
    assert_eq!(metadata.args[0].name.as_deref(), Some("out"));
}

#[test]
fn the_way_a_kernel_is_saved_does_not_matter() {
    let clean = object_for("gfx900", KERNEL);
    // YAML forbids indenting with tabs.
    let variants = as_people_save(KERNEL, "//");
    for variant in variants.iter().filter(|it| !it.contains('\t')) {
        assert_eq!(object_for("gfx900", variant), clean);
    }
}

#[test]
fn each_loc_is_a_row_of_the_line_table() {
    let bytes = object_for("gfx900", KERNEL);
    let file = object::File::parse(&*bytes).unwrap();
    let table = file.section_by_name(".debug_line").unwrap().data().unwrap();
    let program = DebugLine::new(table, LittleEndian).program(DebugLineOffset(0), 8, None, None);
    let (mut rows, mut found) = (program.unwrap().rows(), Vec::new());
    while let Some((_, row)) = rows.next_row().unwrap() {
        let line = row.line().unwrap().get();
        found.push((row.address(), row.file_index(), line, row.is_stmt()));
    }
    let end = (24, 0, 4, false);
    let expected = [(0, 0, 3, true), (4, 1, 40, true), (20, 0, 4, false), end];
    assert_eq!(found, expected);
}

#[test]
fn addresses_in_other_sections_are_left_to_the_linker() {
    let bytes = object_for("gfx900", KERNEL);
    let file = object::File::parse(&*bytes).unwrap();
    let relocations = |name| -> Vec<_> {
        let section = file.section_by_name(name).unwrap();
        let places = section.relocations().map(|(offset, relocation)| {
            let RelocationTarget::Symbol(index) = relocation.target() else {
                panic!("{relocation:?} has no symbol");
            };
            let base = file.symbol_by_index(index).unwrap().section_index();
            let base = file.section_by_index(base.unwrap()).unwrap();
            (offset, base.name().unwrap(), relocation.addend())
        });
        places.collect()
    };
    assert_eq!(relocations(".text"), [(8, ".data", 4), (16, ".data", 12)]);
    assert_eq!(relocations(".rodata"), [(16, ".text", 16)]);
    assert_eq!(relocations(".data"), [(0, ".text", 0)]);
}

#[test]
fn the_header_has_the_target_features() {
    let flags = |id, source| object_for(id, source)[48..52].to_vec();
    assert_eq!(flags("gfx906", ""), 0x52f_u32.to_le_bytes());
    assert_eq!(flags("gfx906:xnack-", ""), 0x62f_u32.to_le_bytes());
    let named = ".amdgcn_target \"amdgcn-amd-amdhsa--gfx906:sramecc+\"";
    assert_eq!(flags("gfx906:xnack-", named), 0xe2f_u32.to_le_bytes());
}

#[test]
fn the_sgpr_count_covers_what_the_code_does_not_number() {
    let sgprs = |id: &str, settings: &str| {
        let source = described(&format!("next_free_vgpr 4, {settings}"));
        let kernel = only_kernel(&object_for(id, &source));
        let isa = Isa::new(id.parse::<Target>().unwrap());
        SGPRS.count(isa, kernel.descriptor.compute_pgm_rsrc1())
    };
    for (id, settings, expected) in [
        ("gfx900", "next_free_sgpr 2", 8),
        ("gfx900", "next_free_sgpr 3", 16),
        ("gfx900", "next_free_sgpr 4, reserve_flat_scratch 0", 8),
        ("gfx900", "next_free_sgpr 5, reserve_flat_scratch 0", 16),
        (
            "gfx900:xnack-",
            "next_free_sgpr 6, reserve_flat_scratch 0",
            8,
        ),
        ("gfx802", "next_free_sgpr 1", 96),
        (
            "gfx942",
            "next_free_sgpr 2, accum_offset 4, user_sgpr_kernarg_segment_ptr 1, \
             user_sgpr_kernarg_preload_length 12",
            24,
        ),
    ] {
        assert_eq!(sgprs(id, settings), Some(expected), "{id}: {settings}");
    }
}
