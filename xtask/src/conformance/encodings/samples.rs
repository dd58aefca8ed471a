//! Makes instructions to ask about: valid ones, nearly valid ones, and every opcode.

use std::collections::HashSet;

use rand::Rng;
use rand::seq::IndexedRandom;
use wavetrap_spec::instructions::{
    Field, Form, Forms, Layout, MAX_WORDS, Origin, Run, Slot, Words,
};

/// What follows a sample, so that LLVM has enough to read: `s_nop 0`.
const PADDING: u32 = 0xbf80_0000;

/// Literals that are inline constants at some type, or nearly.
const LITERALS: [u32; 14] = [
    0,
    1,
    64,
    65,
    0xffff,
    0xffff_fff0,
    0xffff_ffef,
    0x3c00,
    0x3f80,
    0x3118,
    0x3c00_3c00,
    0x3f80_0000,
    0x3ff0_0000,
    0x3e22_f983,
];

/// `per_form` random instances of each form, and each opcode of each kind of form.
pub(super) fn codes(
    forms: &Forms,
    target: usize,
    per_form: usize,
    rng: &mut impl Rng,
) -> Vec<Vec<u8>> {
    let mut codes = Vec::new();
    let mut swept = HashSet::new();
    for form in forms
        .forms
        .iter()
        .filter(|form| form.targets.contains(target))
    {
        let layout = &forms.layouts[form.layout];
        for _ in 0..per_form {
            let mut words = instance(form, layout, rng);
            if layout.encoding == "vopd" {
                pair_up(&mut words, layout, rng);
            }
            codes.push(bytes(words, layout, rng));
        }
        if swept.insert((
            layout.encoding,
            layout.suffix,
            layout.words,
            layout.slots.len(),
        )) {
            let mut words = plain_instance(form, layout);
            let mut opcode = 0u32;
            loop {
                words.0[0] = words.0[0] & !form.op_mask | opcode;
                codes.push(bytes(words, layout, rng));
                opcode = opcode.wrapping_sub(form.op_mask) & form.op_mask;
                if opcode == 0 {
                    break;
                }
            }
        }
    }
    codes
}

/// Gives a pair's other half an opcode and operands.
fn pair_up(words: &mut Words, layout: &Layout, rng: &mut impl Rng) {
    for (word, ignored) in words.0.iter_mut().zip(layout.pattern.ignored.0) {
        *word |= rng.random::<u32>() & rng.random::<u32>() & ignored;
    }
}

fn bytes(mut words: Words, layout: &Layout, rng: &mut impl Rng) -> Vec<u8> {
    let size = usize::from(layout.words);
    words.0[size..].fill(PADDING);
    let may_have_literal = size < 3 && !matches!(layout.suffix, Some("_sdwa" | "_dpp"));
    if may_have_literal && layout.slots.iter().any(|slot| is_literal(slot, &words)) {
        words.0[size] = match rng.random_range(0..3) {
            0 => *LITERALS.choose(rng).unwrap_or(&0),
            1 => rng.random::<u16>().into(),
            _ => rng.random(),
        };
    }
    words.0[..MAX_WORDS]
        .iter()
        .flat_map(|word| word.to_le_bytes())
        .collect()
}

fn is_literal(slot: &Slot, words: &Words) -> bool {
    let is_selected =
        slot.origin == Origin::Selector && *words & slot.field.mask() == slot.field.spread(255);
    slot.origin == Origin::Literal || is_selected
}

/// The form with VGPRs where it can have them, and zeros elsewhere.
fn plain_instance(form: &Form, layout: &Layout) -> Words {
    let mut words = layout.pattern.bits;
    words.0[0] |= form.op_bits;
    for slot in layout.slots.iter().filter(|slot| slot.field.width() == 9) {
        words |= slot.field.spread(256) - layout.pattern.fixed;
    }
    words
}

fn instance(form: &Form, layout: &Layout, rng: &mut impl Rng) -> Words {
    let mut free = Words::default();
    for slot in &layout.slots {
        free |= slot.field.spread(operand(slot, rng));
        let flags = [
            slot.neg,
            slot.abs,
            slot.sext,
            slot.high,
            slot.acc,
            slot.scalar,
            slot.enable,
        ];
        for &at in flags.iter().flatten().chain(&slot.plus) {
            free |= Field(vec![Run { at, width: 1 }]).spread(rng.random_bool(0.25).into());
        }
    }
    for setting in &layout.settings {
        let value = match setting.ty {
            // The reserved value crashes LLVM, and is a test of its own.
            "sdwa_select" => rng.random_range(0..7),
            "sdwa_unused" => rng.random_range(0..3),
            "dpp_ctrl" if rng.random() => rng.random_range(0x100..0x170),
            _ if rng.random_bool(0.6) => setting.default,
            _ => rng.random(),
        };
        free |= setting.field.spread((value & setting.present).into());
    }
    let mut words = (free - layout.pattern.fixed) | layout.pattern.bits;
    words.0[0] |= form.op_bits;
    if rng.random_bool(0.2) {
        // Most changes to an SDWA word make one of those reserved values.
        let size = if layout.suffix == Some("_sdwa") {
            1
        } else {
            layout.words
        };
        let bit = rng.random_range(0..32 * usize::from(size));
        words.0[bit / 32] ^= 1 << (bit % 32);
    }
    words
}

fn operand(slot: &Slot, rng: &mut impl Rng) -> u64 {
    let width = slot.field.width();
    let any = rng.random::<u64>();
    if slot.origin == Origin::Immediate {
        return any >> rng.random_range(64 - width..64);
    }
    match rng.random_range(0..16) {
        0 | 1 => any,
        2 if width >= 8 => 255,
        3 if width >= 8 => rng.random_range(240..=248),
        4 if width >= 8 => rng.random_range(128..=208),
        5 => rng.random_range(100..128) >> slot.shift,
        6 => ((any % 96) & !3) >> slot.shift,
        _ if slot.origin == Origin::VectorIndex => (any % 224) & !u64::from(rng.random::<bool>()),
        _ if width == 9 => 256 + ((any % 224) & !u64::from(rng.random::<bool>())),
        _ => ((any % 88) & !3) >> slot.shift,
    }
}

const OPERANDS: &str = "v1 v[2:3] s1 s[2:3] vcc vcc_lo m0 exec null a1 off -v1 |v1| sext(v1) -17 -1 64 \
    0xffff 0x10000 0xffffffff 0x100000000 0x3f800000 1.0 -4.0 1.5 0.15915494 -|1.0| neg(2.0) \
    lit(1) src_scc ttmp12 v200 v1.h s[1:2] v[1:2]";

const MODIFIERS: &str = "clamp mul:2 glc slc dlc sc0 nt tfe lds gds offen offset:4096 offset:-1 \
    op_sel:[1,0] op_sel:[0,0,1] op_sel_hi:[0,1] neg_lo:[1,0] row_shl:1 src0_sel:BYTE_1 d16 a16";

/// `text` as someone might mistype or shorten it.
pub(super) fn vary(text: &str, rng: &mut impl Rng) -> String {
    let (mnemonic, rest) = text.split_once(' ').unwrap_or((text, ""));
    let stem = ["_dpp", "_sdwa", "_e32", "_e64"]
        .iter()
        .fold(mnemonic, |it, end| it.trim_end_matches(end));
    let mut operands: Vec<_> = rest.split(", ").map(str::to_owned).collect();
    let mut pick = |list: &'static str| {
        *Vec::from_iter(list.split_whitespace())
            .choose(rng)
            .unwrap_or(&"")
    };
    let (operand, modifier) = (pick(OPERANDS), pick(MODIFIERS));
    let mnemonic = if rng.random() { stem } else { mnemonic };
    match rng.random_range(0..6) {
        0 => return format!("{stem} {rest}"),
        1 if !text.contains(modifier.split(':').next().unwrap_or_default()) => {
            return format!("{mnemonic} {rest} {modifier}");
        }
        _ => {
            let index = rng.random_range(0..operands.len());
            let after = operands[index]
                .split_once(' ')
                .map_or("", |(_, after)| after);
            operands[index] = format!("{operand} {after}").trim().to_owned();
        }
    }
    format!("{mnemonic} {}", operands.join(", "))
}
