//! Makes instructions to ask about: valid ones, nearly valid ones, and every opcode.

use std::collections::HashSet;

use rand::Rng;
use rand::seq::IndexedRandom;
use wavetrap_spec::instructions::{
    Field, Form, Format, Forms, MAX_WORDS, OperandField, Origin, Run, Words,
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
        let format = &forms.formats[form.format];
        for _ in 0..per_form {
            let mut words = instance(form, format, rng);
            if format.encoding == "vopd" {
                pair_up(&mut words, format, rng);
            }
            codes.push(bytes(words, format, rng));
        }
        if swept.insert((
            format.encoding,
            format.suffix,
            format.words,
            format.operands.len(),
        )) {
            let mut words = plain_instance(form, format);
            let mut opcode = 0u32;
            loop {
                words.0[0] = words.0[0] & !form.op_mask | opcode;
                codes.push(bytes(words, format, rng));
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
fn pair_up(words: &mut Words, format: &Format, rng: &mut impl Rng) {
    for (word, ignored) in words.0.iter_mut().zip(format.pattern.ignored.0) {
        *word |= rng.random::<u32>() & rng.random::<u32>() & ignored;
    }
}

fn bytes(mut words: Words, format: &Format, rng: &mut impl Rng) -> Vec<u8> {
    let size = usize::from(format.words);
    words.0[size..].fill(PADDING);
    let may_have_literal = size < 3 && !matches!(format.suffix, Some("_sdwa" | "_dpp"));
    if may_have_literal
        && format
            .operands
            .iter()
            .any(|operand| is_literal(operand, &words))
    {
        words.0[size] = match rng.random_range(0..3) {
            0 => *LITERALS.choose(rng).unwrap_or(&0),
            1 => rng.random::<u16>().into(),
            _ => rng.random(),
        };
    }
    if size == 1 && format.operands.iter().any(|it| selects(it, 254, &words)) {
        for word in &mut words.0[1..3] {
            *word = [0, u32::MAX, rng.random::<u8>().into(), rng.random()][rng.random_range(0..4)];
        }
    }
    words.0[..MAX_WORDS]
        .iter()
        .flat_map(|word| word.to_le_bytes())
        .collect()
}

fn is_literal(operand: &OperandField, words: &Words) -> bool {
    operand.origin == Origin::Literal || selects(operand, 255, words)
}

fn selects(operand: &OperandField, selector: u64, words: &Words) -> bool {
    operand.origin == Origin::Selector
        && *words & operand.field.mask() == operand.field.spread(selector)
}

/// The form with VGPRs where it can have them, and zeros elsewhere.
fn plain_instance(form: &Form, format: &Format) -> Words {
    let mut words = format.pattern.bits;
    words.0[0] |= form.op_bits;
    for operand in format
        .operands
        .iter()
        .filter(|operand| operand.field.width() == 9)
    {
        words |= operand.field.spread(256) - format.pattern.fixed;
    }
    words
}

fn instance(form: &Form, format: &Format, rng: &mut impl Rng) -> Words {
    let mut free = Words::default();
    for operand in &format.operands {
        free |= operand.field.spread(random_operand(operand, rng));
        let flags = [
            operand.neg,
            operand.abs,
            operand.sext,
            operand.high,
            operand.acc,
            operand.scalar,
            operand.enable,
        ];
        for &at in flags.iter().flatten().chain(&operand.plus) {
            free |= Field(vec![Run { at, width: 1 }]).spread(rng.random_bool(0.25).into());
        }
    }
    for modifier in &format.modifiers {
        let value = match modifier.ty {
            // The reserved value crashes LLVM, and is a test of its own.
            "sdwa_select" => rng.random_range(0..7),
            "sdwa_unused" => rng.random_range(0..3),
            "dpp_ctrl" if rng.random() => rng.random_range(0x100..0x170),
            _ if rng.random_bool(0.6) => modifier.default,
            _ => rng.random(),
        };
        free |= modifier.field.spread((value & modifier.present).into());
    }
    let mut words = (free - format.pattern.fixed) | format.pattern.bits;
    words.0[0] |= form.op_bits;
    if rng.random_bool(0.2) {
        // Most changes to an SDWA word make one of those reserved values.
        let size = if format.suffix == Some("_sdwa") {
            1
        } else {
            format.words
        };
        let bit = rng.random_range(0..32 * usize::from(size));
        words.0[bit / 32] ^= 1 << (bit % 32);
    }
    words
}

fn random_operand(operand: &OperandField, rng: &mut impl Rng) -> u64 {
    let width = operand.field.width();
    let any = rng.random::<u64>();
    if operand.origin == Origin::Immediate {
        return any >> rng.random_range(64 - width..64);
    }
    match rng.random_range(0..16) {
        0 | 1 => any,
        2 if width >= 8 => 255,
        3 if width >= 8 => rng.random_range(240..=248),
        4 if width >= 8 => rng.random_range(128..=208),
        5 => rng.random_range(100..128) >> operand.shift,
        6 => ((any % 96) & !3) >> operand.shift,
        _ if operand.origin == Origin::VectorIndex => {
            (any % 224) & !u64::from(rng.random::<bool>())
        }
        _ if width == 9 => 256 + ((any % 224) & !u64::from(rng.random::<bool>())),
        _ => ((any % 88) & !3) >> operand.shift,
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
