//! Bundles, hosts' files, archives, and code objects of other versions and for other runtimes.

use std::io::Read;

use object::write::{Object, StandardSection};
use object::{Architecture, BinaryFormat, Endianness, SectionKind};
use wavetrap_tests::{Folder, bytes_of, wavetrap};

const ABI_VERSION: usize = 8;
const FLAGS: usize = 48;

/// A code object whose kernel `k` stores `value`. Its id is a target id, or else a number for `e_flags`.
fn kernel(id: &str, value: u32) -> Vec<u8> {
    let target = if id.starts_with("gfx") { id } else { "gfx900" };
    let wave_size = if target.starts_with("gfx1") { 32 } else { 64 };
    let option = if target.starts_with("gfx90a") {
        ".amdhsa_accum_offset 4"
    } else {
        ""
    };
    let source = format!(
        ".amdgcn_target \"amdgcn-amd-amdhsa--{target}\"
        .globl k
        .p2align 8
        .type k,@function
        k: s_load_dwordx2 s[0:1], s[0:1], 0
        v_mov_b32 v0, 0
        v_mov_b32 v1, {value}
        s_waitcnt 0
        global_store_dword v0, v1, s[0:1]
        s_endpgm
        .rodata
        .p2align 6
        .amdhsa_kernel k
        .amdhsa_user_sgpr_kernarg_segment_ptr 1
        .amdhsa_next_free_vgpr 4
        .amdhsa_next_free_sgpr 8
        {option}
        .end_amdhsa_kernel
        .amdgpu_metadata
amdhsa.version: [1, 2]
amdhsa.kernels:
- {{ .name: k, .symbol: k.kd, .kernarg_segment_size: 8, .kernarg_segment_align: 8, .group_segment_fixed_size: 0,
    .private_segment_fixed_size: 0, .wavefront_size: {wave_size}, .sgpr_count: 8, .vgpr_count: 4, .max_flat_workgroup_size: 64,
    .args: [{{ .offset: 0, .size: 8, .value_kind: global_buffer }}] }}
        .end_amdgpu_metadata"
    );
    let mut object = wavetrap(&format!("asm - --target {target} --emit obj"), source)
        .exits(0)
        .bytes;
    object[FLAGS] = id.parse().unwrap_or(object[FLAGS]);
    object
}

/// A bundle whose entries store 1, 2 and so on.
fn bundle(ids: &[&str]) -> Vec<u8> {
    const SPACING: usize = 4096;
    let mut table = [
        &b"__CLANG_OFFLOAD_BUNDLE__"[..],
        &(ids.len() as u64).to_le_bytes(),
    ]
    .concat();
    let mut objects = Vec::new();
    for (value, id) in (1..).zip(ids) {
        let object = kernel(id, value);
        let name = if id.starts_with("gfx") { id } else { "gfx1900" };
        let name = format!("hipv4-amdgcn-amd-amdhsa--{name}");
        let numbers = [SPACING + objects.len(), object.len(), name.len()];
        table.extend(numbers.map(|it| (it as u64).to_le_bytes()).as_flattened());
        table.extend(name.bytes());
        objects.extend(object);
        objects.resize(objects.len().next_multiple_of(SPACING), 0);
    }
    table.resize(SPACING, 0);
    [table, objects].concat()
}

fn compressed(plain: &[u8]) -> Vec<u8> {
    let mut packed = Vec::new();
    let mut encoder = flate2::read::ZlibEncoder::new(plain, Default::default());
    encoder.read_to_end(&mut packed).unwrap();
    let sizes = bytes_of(&[24 + packed.len() as u32, plain.len() as u32, 0, 0]);
    [&b"CCOB\x02\0\0\0"[..], &sizes, &packed].concat()
}

fn host(format: BinaryFormat, bundle: Option<&[u8]>) -> Vec<u8> {
    let mut host = Object::new(format, Architecture::X86_64, Endianness::Little);
    let text = host.section_id(StandardSection::Text);
    host.append_section_data(text, &[0xc3; 16], 16);
    if let Some(bundle) = bundle {
        let section = host.add_section(vec![], b".hip_fatbin".into(), SectionKind::ReadOnlyData);
        host.append_section_data(section, bundle, 8);
    }
    host.write().unwrap()
}

fn archive(members: &[&[u8]]) -> Vec<u8> {
    let mut archive = b"!<arch>\n".to_vec();
    for member in members {
        archive.extend(format!("{:48}{:<10}`\n", "member.o/", member.len()).bytes());
        archive.extend(*member);
        archive.resize(archive.len().next_multiple_of(2), b'\n');
    }
    archive
}

fn stored(file: &[u8], options: &str) -> u8 {
    let folder = Folder::with(&[("file", &file)]);
    folder
        .wavetrap(&format!(
            "run file --grid 1 --block 1 --arg out:out:4 {options}"
        ))
        .exits(0);
    folder.bytes("out")[0]
}

#[test]
fn code_is_found_in_every_kind_of_container() {
    let plain = bundle(&["gfx900", "gfx1030"]);
    let (linux, windows) = (BinaryFormat::Elf, BinaryFormat::Coff);
    for file in [
        plain.clone(),
        compressed(&plain),
        host(linux, Some(&plain)),
        host(windows, Some(&compressed(&plain))),
        archive(&[&host(linux, None), b"notes", &host(linux, Some(&plain))]),
        archive(&[&kernel("gfx900", 1), &kernel("gfx1030", 2)]),
    ] {
        assert_eq!(
            wavetrap("disasm -", &file)
                .exits(0)
                .stdout
                .matches("s_endpgm")
                .count(),
            2
        );
        assert_eq!(stored(&file, "--target gfx1030"), 2);
        wavetrap("disasm - --target gfx906", &file).refuses("gfx1030, gfx900");
        wavetrap("disasm - --target gfx900", &file[..file.len() / 3]).exits(2);
    }
}

#[test]
fn a_file_of_another_kind_is_never_listed_as_code() {
    let elf = host(BinaryFormat::Elf, None);
    for (file, reason) in [
        (archive(&[&elf]), "is for a host"),
        (elf, "is for a host"),
        (host(BinaryFormat::Coff, None), "is for a host"),
        (b"BC\xc0\xde\x35\x14\0\0".to_vec(), "bitcode"),
        (b"\x1f\x8b\x08\0\0\0\0\0".to_vec(), "gzip"),
        (b"\x7fELF\x01\x01\x01\0".to_vec(), "damaged"),
    ] {
        for command in ["disasm", "check", "inspect"] {
            wavetrap(&format!("{command} - --target gfx900"), &file).refuses(reason);
        }
    }
    // This instruction begins as a COFF file does.
    wavetrap("disasm - --target gfx900", bytes_of(&[0x8000_8664; 8]))
        .exits(0)
        .prints("s_add_u32");
}

#[test]
fn an_unknown_entry_stops_nothing_else() {
    let file = bundle(&["126", "gfx900"]);
    wavetrap("disasm -", &file)
        .exits(2)
        .prints("s_endpgm")
        .says("gfx1900 is left out");
    let report = wavetrap("inspect - --json", &file).exits(2).json();
    assert_eq!(
        [
            &report["left_out"][0]["name"],
            &report["objects"][0]["target"]
        ],
        ["gfx1900", "gfx900"]
    );
    assert_eq!(
        wavetrap("disasm - --target gfx900", &file).exits(0).stderr,
        ""
    );
    assert_eq!(stored(&file, ""), 2);
}

#[test]
fn entries_are_chosen_by_features_and_generic_targets() {
    let file = bundle(&[
        "gfx90a:xnack+",
        "gfx90a:xnack-",
        "gfx11-generic",
        "gfx1101",
        "gfx906:sramecc+",
    ]);
    for (target, value) in [
        ("gfx90a:xnack+", 1),
        ("gfx90a:sramecc+:xnack-", 2),
        ("gfx1100", 3),
        ("gfx1151", 3),
        ("gfx1101", 4),
        ("gfx906:xnack-", 5),
    ] {
        assert_eq!(
            stored(&file, &format!("--target {target}")),
            value,
            "{target}"
        );
    }
    for target in ["gfx906:sramecc-", "gfx1200", "gfx908"] {
        wavetrap(&format!("disasm - --target {target}"), &file).refuses("there is no code");
    }
}

#[test]
fn diff_compares_every_entry_and_what_holds_them() {
    let plain = bundle(&["gfx900", "gfx906", "126"]);
    let folder = Folder::with(&[
        ("plain", &plain),
        ("packed", &compressed(&plain)),
        ("swapped", &bundle(&["gfx900", "126", "gfx906"])),
    ]);
    folder.wavetrap("diff plain plain").exits(0);
    folder
        .wavetrap("diff plain swapped")
        .exits(1)
        .prints("gfx906: changed")
        .prints("gfx1900: changed");
    folder
        .wavetrap("diff plain swapped --target gfx900")
        .exits(0);
    folder
        .wavetrap("diff plain packed")
        .exits(1)
        .prints("outside the GPU code");
}

#[test]
fn version_3_has_a_bit_for_each_feature() {
    let mut file = kernel("gfx906", 7);
    (file[ABI_VERSION], file[FLAGS + 1]) = (1, 1);
    wavetrap("inspect -", &file)
        .exits(0)
        .prints("v3 for gfx906:sramecc-:xnack+");
    assert_eq!(stored(&file, ""), 7);
}

/// An object with `code` under one symbol of a type, and with notes, each of an owner and a type.
fn foreign(
    os_abi: u8,
    flags: u32,
    code: &[u8],
    symbol_type: u8,
    notes: &[(&str, u32, &[u8])],
) -> Vec<u8> {
    use object::write::{Symbol, SymbolSection};
    let mut file = Object::new(BinaryFormat::Elf, Architecture::X86_64, Endianness::Little);
    let text = file.section_id(StandardSection::Text);
    file.append_section_data(text, code, 256);
    file.add_symbol(Symbol {
        name: b"k".into(),
        value: 0,
        size: 0x5a5a,
        kind: object::SymbolKind::Text,
        scope: object::SymbolScope::Dynamic,
        weak: false,
        section: SymbolSection::Section(text),
        flags: object::SymbolFlags::None,
    });
    let section = file.add_section(vec![], b".note".into(), SectionKind::Note);
    for &(owner, kind, contents) in notes {
        let sizes = bytes_of(&[owner.len() as u32 + 1, contents.len() as u32, kind]);
        for part in [&sizes, format!("{owner}\0").as_bytes(), contents] {
            let mut padded = part.to_vec();
            padded.resize(part.len().next_multiple_of(4), 0);
            file.append_section_data(section, &padded, 4);
        }
    }
    let mut bytes = file.write().unwrap();
    (bytes[7], bytes[18]) = (os_abi, 224);
    bytes[FLAGS..][..4].copy_from_slice(&flags.to_le_bytes());
    // A symbol's type is twelve bytes before its size.
    let size = bytes.windows(2).position(|it| it == [0x5a; 2]).unwrap();
    bytes[size - 12] = 0x10 | symbol_type;
    bytes
}

#[test]
fn version_2_has_its_descriptor_before_its_code() {
    let mut words = [0; 64];
    // The entry's offset, the resource registers, a pointer to the arguments, and their size.
    (words[4], words[12], words[13], words[14], words[18]) = (256, 0x40, 4, 8, 16);
    let code =
        "s_load_dwordx4 s[0:3], s[0:1], 0 \n s_waitcnt 0 \n v_mov_b32 v0, 0 \n v_mov_b32 v1, s0
                global_store_dword v0, v1, s[2:3] \n s_endpgm";
    let code = [
        bytes_of(&words),
        wavetrap_tests::assemble(wavetrap::isa::Target::Gfx900, code),
    ]
    .concat();
    let metadata =
        b"Kernels:\n- Name: k\n  Args:\n  - { Size: 4, Align: 4, ValueKind: ByValue }\n  \
                     - { Size: 8, Align: 8, ValueKind: GlobalBuffer }\n\0";
    let version = bytes_of(&[0, 9, 0, 1]);
    let file = foreign(
        64,
        0,
        &code,
        10,
        &[("AMD", 3, &version), ("AMD", 10, metadata)],
    );

    wavetrap("inspect -", &file)
        .exits(0)
        .prints("v2 for gfx900:xnack+")
        .prints("at   8,  8 bytes: global_buffer");
    let listing = wavetrap("disasm -", &file).exits(0).stdout;
    assert!(
        listing.contains("wave64\n\ts_load_dwordx4") && !listing.contains("v_cndmask"),
        "{listing}"
    );
    let folder = Folder::with(&[("file", &file)]);
    folder
        .wavetrap("run file --grid 1 --block 1 --arg u32:9 --arg out:out:4")
        .exits(0);
    assert_eq!(folder.bytes("out"), [9, 0, 0, 0]);
}

#[test]
fn pal_gives_the_wave_size_by_a_key_or_by_a_register() {
    let text = |text: &str| [&[0xa0 + text.len() as u8], text.as_bytes()].concat();
    let map = |key: &str, value: &[u8]| [&[0x81], &text(key)[..], value].concat();
    let stages = |stage: &[u8]| [text(".hardware_stages"), map(".cs", stage)].concat();
    let by_key = |lanes: u8| [&[0x81], &stages(&map(".wavefront_size", &[lanes]))[..]].concat();
    let by_register = |high: u8| {
        let registers = [0x81, 0xcd, 0x2e, 0, 0xcd, high, 0];
        [
            &[0x82],
            &stages(&[0x80])[..],
            &text(".registers"),
            &registers,
        ]
        .concat()
    };
    for (pipeline, mask) in [
        (by_key(64), "vcc,"),
        (by_key(32), "vcc_lo,"),
        (by_register(0), "vcc,"),
        (by_register(0x80), "vcc_lo,"),
    ] {
        let note = map("amdpal.pipelines", &[&[0x91], &pipeline[..]].concat());
        let file = foreign(
            65,
            0x36,
            &bytes_of(&[0x7d84_0100]),
            2,
            &[("AMDGPU", 32, &note)],
        );
        wavetrap("disasm -", file).exits(0).prints(mask);
    }
}

#[test]
fn each_kernel_is_listed_at_its_own_wave_size() {
    let kernel = |name: &str| {
        format!(
            ".text\n{name}: .long 0x7d840100\n.rodata\n.amdhsa_kernel {name}\n.amdhsa_next_free_vgpr 1\n\
             .amdhsa_next_free_sgpr 1\n.end_amdhsa_kernel\n"
        )
    };
    let source = kernel("a") + &kernel("b");
    let mut file = wavetrap("asm - --target gfx1030 --emit obj", source)
        .exits(0)
        .bytes;
    let object = wavetrap::object::CodeObject::parse(&file).unwrap();
    let descriptor = object.kernels().unwrap()[1].descriptor;
    let at = file
        .windows(64)
        .rposition(|it| it == descriptor.to_bytes())
        .unwrap();
    file[at..][..64].copy_from_slice(&descriptor.with_kernel_code_properties(0).to_bytes());
    wavetrap("disasm -", file)
        .exits(0)
        .prints("a:\n\tv_cmp_eq_u32_e32 vcc_lo,")
        .prints("b:\n\tv_cmp_eq_u32_e32 vcc,");
}
