//! Labels, data and decoded instructions in a typed program.

use wavetrap::asm::assemble_line;
use wavetrap::isa::{Isa, Mnemonic, Target};
use wavetrap::machine::{Allocation, Code, Memory, NoHost, Surroundings, Workgroup};
use wavetrap::typed::targets::{Gfx6To125x, Gfx900, Gfx1100, Gfx1200};
use wavetrap::typed::{Asm, Assembler, ErrorKind, s, v};
use wavetrap_tests::{assert_writes, fault_of, random_instructions};

#[test]
fn another_programs_label_is_refused() {
    let foreign = Asm::<Gfx900>::new().here();
    let uses: [fn(&mut Asm<Gfx900>, _); 4] = [
        |asm, label| _ = asm.s_branch(label),
        |asm, label| asm.bind(label),
        |asm, label| asm.address_of(s![0:1], label),
        |asm, label| asm.data_distance(label - label),
    ];
    for add in uses {
        let fault = fault_of::<Gfx900>(|asm| {
            asm.here();
            add(asm, foreign);
        });
        assert_eq!(fault, ErrorKind::ForeignLabel);
    }
}

#[test]
fn a_clone_shares_only_the_labels_made_before_it() {
    let mut original = Asm::<Gfx900>::new();
    let shared = original.here();
    let mut clone = original.clone();
    let (later, _) = (original.here(), clone.here());
    clone.s_branch(shared);
    assert_eq!(clone.link().unwrap().offset_of(later), None);
    clone.s_branch(later);
    assert_eq!(clone.finish().unwrap_err().kind, ErrorKind::ForeignLabel);
}

#[test]
fn a_label_in_the_wrong_place_is_refused() {
    let as_source = fault_of::<Gfx900>(|asm| {
        let here = asm.here();
        asm.emit(
            Mnemonic::from_name("s_mov_b32").unwrap(),
            [s![0].into(), here.into()],
        );
    });
    let as_wide_source = fault_of::<Gfx900>(|asm| {
        let here = asm.here();
        asm.s_mov_b64(s![0:1], here - here);
    });
    let without_branch = fault_of::<Gfx900>(|asm| {
        let here = asm.here();
        asm.push_branch(assemble_line(Target::Gfx900, "s_nop 0").unwrap(), here);
    });
    assert_eq!(
        [as_source, as_wide_source, without_branch],
        [ErrorKind::MisplacedLabel; 3]
    );

    let inside = fault_of::<Gfx1100>(|asm| {
        asm.v_dual_mov_b32(v![0], v![2]);
        asm.here();
        asm.v_dual_mov_b32(v![1], v![3]);
    });
    assert_eq!(inside, ErrorKind::LabelInsidePair);
}

#[test]
fn data_and_padding_are_the_text_assemblers() {
    let source = "start: s_branch end
        table: .long end - table, start - table
        .byte 1, 2, 3, 4, 5
        .balign 4, 0
        .p2align 6
        end: v_dual_mov_b32 v0, v2 :: v_dual_mov_b32 v1, lit(8)";
    assert_writes::<Gfx1100>(source, |asm| {
        let (start, table, data, end) = (asm.here(), asm.label(), asm.label(), asm.label());
        asm.s_branch(end);
        asm.bind(table);
        asm.data_distance(end - table);
        asm.data_distance(start - table);
        asm.bind(data);
        asm.data(&[1, 2, 3, 4, 5]);
        asm.align(64);
        asm.bind(end);
        asm.v_dual_mov_b32(v![0], v![2]);
        asm.v_dual_mov_b32(v![1], data - table);
    });
}

#[test]
fn code_must_be_aligned() {
    let after_data = fault_of::<Gfx900>(|asm| {
        asm.data(&[0]);
        asm.s_endpgm();
    });
    let into_data = fault_of::<Gfx900>(|asm| {
        let odd = asm.label();
        asm.s_branch(odd);
        asm.data(&[0]);
        asm.bind(odd);
    });
    assert_eq!([after_data, into_data], [ErrorKind::MisalignedCode; 2]);
    for bytes in [0, 12, 1 << 31] {
        assert_eq!(
            fault_of::<Gfx900>(|asm| asm.align(bytes)),
            ErrorKind::Alignment(bytes)
        );
    }
}

#[test]
fn decoded_instructions_are_pushed_bit_for_bit() {
    for instruction in random_instructions(100) {
        let mut program = Assembler::new(instruction.isa());
        program.push(instruction);
        assert_eq!(program.finish(), Ok(instruction.bytes().collect()));
    }
    assert_writes::<Gfx900>("top: s_nop 0 \n s_call_b64 s[2:3], top", |asm| {
        let top = asm.here();
        asm.s_nop(0);
        asm.push_branch(
            assemble_line(Target::Gfx900, "s_call_b64 s[2:3], 77").unwrap(),
            top,
        );
    });
    let wave64 = Isa::wave64(Target::Gfx1100);
    let foreign = fault_of::<Gfx1100>(|asm| asm.push(assemble_line(wave64, "s_nop 0").unwrap()));
    assert_eq!(foreign, ErrorKind::ForeignInstruction(wave64));
}

#[test]
fn an_address_is_right_across_a_carry_in_both_directions() {
    const BASE: u64 = 0x7_ffff_ff00;
    for &target in Target::PRINCIPAL {
        let mut asm = Asm::<Gfx6To125x>::for_isa(target).unwrap();
        let (start, end) = (asm.here(), asm.label());
        asm.address_of(s![0:1], end);
        asm.align(512);
        asm.address_of(s![2:3], start);
        asm.bind(end);
        asm.s_endpgm();
        let program = asm.link().unwrap();

        let mut group = Workgroup::new(Allocation::smallest(target.into()), 1);
        group.waves[0].pc = BASE;
        let mut surroundings = Surroundings {
            code: &[&Code::new(target, BASE, program.code())],
            memory: &Memory::default(),
            host: &mut NoHost,
        };
        group.run(&mut surroundings, 1000).unwrap();
        let words = [0, 1, 2, 3].map(|index| u64::from(group.waves[0].sgprs()[index]));
        let expected = [BASE + program.offset_of(end).unwrap() as u64, BASE];
        assert_eq!(
            [words[1] << 32 | words[0], words[3] << 32 | words[2]],
            expected,
            "{target}"
        );
    }
}

#[test]
fn an_address_gets_its_sign_where_the_pc_has_none() {
    let source = "s_getpc_b64 s[0:1]
        s_sext_i32_i16 s1, s1
        s_add_co_u32 s0, s0, lit(-4)
        s_add_co_ci_u32 s1, s1, lit(-1)";
    assert_writes::<Gfx1200>(source, |asm| {
        let start = asm.here();
        asm.address_of(s![0:1], start);
    });
}
