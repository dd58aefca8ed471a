//! The values of `isa` survive their text and serde.

use std::fmt::Debug;

use serde::{Serialize, de::DeserializeOwned};
use serde_json::{from_value, json, to_value};
use wavetrap::asm::assemble_line;
use wavetrap::isa::{Instruction, Isa, Opcode, Register, Selector, Target};
use wavetrap_tests::random_instructions;

fn survives<T: Serialize + DeserializeOwned + PartialEq + Debug>(value: T) {
    assert_eq!(from_value::<T>(to_value(&value).unwrap()).unwrap(), value);
}

#[test]
fn every_register_is_read_from_its_text() {
    for &target in Target::PRINCIPAL {
        let selectors = (0..Selector::COUNT).map(|number| Selector::new(target, number));
        for register in selectors.filter_map(Selector::register) {
            assert_eq!(register.to_string().parse(), Ok(register));
        }
    }
    for text in ["v[4:7]", "a[0:31]", "ttmp[2:3]", "v[255:256]", "exec"] {
        assert_eq!(text.parse::<Register>().unwrap().to_string(), text);
    }
    let wrong = [
        "", "v", "v256", "v+1", "v[3:2]", "v[0:255]", "v[010]", "v[1", "vcc[0]", "v1x", "é",
    ];
    for text in wrong {
        assert!(text.parse::<Register>().is_err(), "{text}");
    }
}

#[test]
fn operands_and_opcodes_have_text() {
    let fma = assemble_line(Target::Gfx1100, "v_fma_f16 v0.h, -|v1.l|, neg(2.0), 0x1234").unwrap();
    let operands = Vec::from_iter(fma.operands().map(|it| it.to_string()));
    assert_eq!(operands, ["v0.h", "-|v1|", "neg(2.0)", "0x1234"]);
    assert_eq!(format!("{:>10}", Opcode::SNop), "     s_nop");
}

#[test]
fn instructions_and_their_parts_survive_serde() {
    for instruction in random_instructions(200) {
        survives((instruction, instruction.second(), instruction.isa()));
        survives((
            instruction.opcode(),
            instruction.mnemonic(),
            instruction.mnemonic().targets(),
        ));
        survives((instruction.encoding(), instruction.flow()));
        survives(Vec::from_iter(instruction.operands()));
        survives(Vec::from_iter(instruction.modifiers()));
    }
    let pair = "v_dual_mov_b32 v0, 0.15915494 :: v_dual_mov_b32 v1, v3";
    let pair = assemble_line(Target::Gfx1100, pair).unwrap();
    survives((pair.second(), Vec::from_iter(pair.operands())));
}

#[test]
fn serde_refuses_what_is_no_value() {
    let isa = json!({ "target": "gfx900", "wave_size": "wave64" });
    let read = |words: &[u32]| from_value::<Instruction>(json!({ "isa": isa, "words": words }));
    assert_eq!(read(&[0xbf81_0000]).unwrap().opcode(), Opcode::SEndpgm);
    for words in [&[][..], &[0xbf81_0000; 2], &[u32::MAX]] {
        assert!(read(words).is_err(), "{words:x?}");
    }
    assert!(from_value::<Isa>(json!({ "target": "gfx900", "wave_size": "wave32" })).is_err());
    assert!(from_value::<Opcode>(json!("s_nothing")).is_err());
}
