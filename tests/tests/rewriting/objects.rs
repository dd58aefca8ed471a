//! Reading an object into one that can be written, and linking it.

use wavetrap::isa::{Isa, Target, WaveSize};
use wavetrap::object::write::DescriptorBuilder;
use wavetrap::object::{CodeObject, KernelMetadata};

use crate::generate_a_kernel::generate;
use crate::{TABLES, dispatch, kernel, linked, unlinked};

#[test]
fn an_unlinked_object_is_written_as_it_was_read() {
    let file = unlinked(Target::Gfx900, TABLES, "");
    let original = CodeObject::parse(&file).unwrap();
    let copy = original.to_object().unwrap().to_bytes().unwrap();
    assert_eq!(CodeObject::parse(&copy).unwrap().parts(), original.parts());
}

#[test]
fn a_linked_object_can_only_be_linked_again() {
    let file = linked(Target::Gfx900, TABLES, "");
    let object = CodeObject::parse(&file).unwrap().to_object().unwrap();
    assert!(
        object
            .to_bytes()
            .unwrap_err()
            .to_string()
            .contains("linked already")
    );
    dispatch(&object.link().unwrap()).run().unwrap();
}

#[test]
fn the_linker_makes_a_table_of_addresses() {
    let code = kernel(
        "s_getpc_b64 s[0:1]; s_add_u32 s0, s0, g@gotpcrel32@lo+4; s_addc_u32 s1, s1, g@gotpcrel32@hi+12; \
         s_load_dwordx2 s[0:1], s[0:1], 0; s_waitcnt 0; s_load_dword s0, s[0:1], 0; s_waitcnt 0; \
         s_cmp_eq_u32 s0, 7; s_cbranch_scc1 end; s_trap 2; end: s_endpgm",
    );
    let data = ".data\n.long 1\n.section .data.g,\"aw\"\n.p2align 3\n.globl g\ng: .long 7";
    dispatch(&linked(Target::Gfx900, &format!("{code}\n{data}"), ""))
        .run()
        .unwrap();
}

#[test]
fn what_cannot_be_linked_is_named() {
    for (statements, message) in [
        (
            "s_add_u32 s0, s0, missing@rel32@lo",
            ".text+0x4 refers to `missing`",
        ),
        (
            "here: s_mov_b32 s0, here@abs32@lo",
            "half of a local symbol's address",
        ),
        (
            "s_endpgm; .amdgpu_lds shared, 4, 4",
            "\"shared\" has no place",
        ),
    ] {
        let file = unlinked(Target::Gfx900, &kernel(statements), "");
        let object = CodeObject::parse(&file).unwrap().to_object().unwrap();
        let error = object.link().unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn a_section_that_is_in_use_cannot_be_removed() {
    let file = unlinked(Target::Gfx900, TABLES, "");
    let mut object = CodeObject::parse(&file).unwrap().to_object().unwrap();
    assert!(object.remove_sections(|it| it.name == ".data").is_err());
    assert_eq!(
        object.remove_sections(|it| it.name == ".rodata").unwrap(),
        [".rodata"]
    );
    let file = object.link().unwrap();
    assert_eq!(CodeObject::parse(&file).unwrap().kernels().unwrap(), []);
}

#[test]
fn metadata_survives_serde_and_notes_can_be_read_raw() {
    let file = generate(Target::Gfx90a, 3).unwrap();
    let object = CodeObject::parse(&file).unwrap();
    let metadata = object.kernels().unwrap().remove(0).metadata.unwrap();
    let json = serde_json::to_string(&metadata).unwrap();
    assert_eq!(
        serde_json::from_str::<KernelMetadata>(&json).unwrap(),
        metadata
    );
    let notes = object.notes().unwrap();
    assert_eq!(
        Vec::from_iter(notes.iter().map(|it| (it.owner, it.kind))),
        [(&b"AMDGPU"[..], 32)]
    );
}

#[test]
fn a_descriptor_has_the_wave_size_that_was_asked_for_or_is_refused() {
    for &target in Target::ALL {
        for size in [WaveSize::Wave32, WaveSize::Wave64] {
            let mut builder = DescriptorBuilder::new(target.into(), size);
            builder.set_registers(Default::default()).unwrap();
            let isa = builder.build().ok().map(|it| it.isa(target));
            assert_eq!(isa, Isa::with_wave_size(target, size));
        }
    }
}
