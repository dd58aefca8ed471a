//! Operand selectors, hardware registers and descriptors.

use wavetrap::isa::registers::{BufferDescriptor, buffer_word1, gpr_alloc};
use wavetrap::isa::{Element, Feature, Generation, InlineConstant, Isa, Selector, Target};
use wavetrap::typed::registers::{ComputePgmRsrc1, Mode, Status};
use wavetrap::typed::targets::{Gfx900, Gfx1030};

/// What the manuals' table of sources says of a number, unless it names no register or integer.
fn manual_name(target: Target, number: u16) -> Option<String> {
    let generation = target.generation();
    let (is_gcn, is_gfx8) = (
        generation <= Generation::Gfx9,
        generation <= Generation::Gfx8,
    );
    let half = ["lo", "hi"][usize::from(number % 2)];
    let (m0, null) = if generation >= Generation::Gfx11 {
        (125, 124)
    } else {
        (124, 125)
    };
    Some(match number {
        102 | 103 if generation <= Generation::Gfx7 => format!("s{number}"),
        104 | 105 if generation == Generation::Gfx6 => return None,
        104 | 105 if generation == Generation::Gfx7 => format!("flat_scratch_{half}"),
        102 | 103 if is_gcn => format!("flat_scratch_{half}"),
        104 | 105 if is_gcn => format!("xnack_mask_{half}"),
        0..=105 => format!("s{number}"),
        106 | 107 => format!("vcc_{half}"),
        108 | 109 if is_gfx8 => format!("tba_{half}"),
        110 | 111 if is_gfx8 => format!("tma_{half}"),
        108..=123 => format!("ttmp{}", number - if is_gfx8 { 112 } else { 108 }),
        _ if number == m0 => "m0".into(),
        _ if number == null && !is_gcn => "null".into(),
        126 | 127 => format!("exec_{half}"),
        128..=192 => (number - 128).to_string(),
        193..=208 => format!("-{}", number - 192),
        253 => "src_scc".into(),
        256.. => format!("v{}", number - 256),
        _ => return None,
    })
}

#[test]
fn all_selectors_on_every_target() {
    for &target in Target::ALL {
        for number in 0..Selector::COUNT {
            let selector = Selector::new(target, number);
            assert_eq!(selector.number(target), Some(number), "{target}");
            assert_eq!(selector.is_vector_register(), number >= 256);
            if let Some(name) = manual_name(target, number) {
                assert_eq!(selector.to_string(), name, "{target}");
            }
            let has_inverse_two_pi = target.generation() >= Generation::Gfx8;
            let is_inline =
                matches!(number, 128..=208 | 240..=247) || (number == 248 && has_inverse_two_pi);
            assert_eq!(matches!(selector, Selector::Inline(_)), is_inline);
            if (209..=229).contains(&number) {
                assert_eq!(selector, Selector::Reserved(number));
            }
        }
    }
}

#[test]
fn inline_constants_at_each_width() {
    let values = [0.5, -0.5, 1.0, -1.0, 2.0, -2.0, 4.0, -4.0f32];
    for (number, value) in (240..).zip(values) {
        let constant = InlineConstant::from_float(value).unwrap();
        assert_eq!(constant.selector(), number);
        assert_eq!(
            constant.bits(Element::F16),
            u64::from(half::f16::from_f32(value).to_bits())
        );
        assert_eq!(constant.bits(Element::F32), u64::from(value.to_bits()));
        assert_eq!(constant.bits(Element::F64), f64::from(value).to_bits());
    }
    let Selector::Inline(inverse_tau) = Selector::new(Target::Gfx900, 248) else {
        panic!("248 is a constant");
    };
    let widths = [Element::F16, Element::F32, Element::F64].map(|it| inverse_tau.bits(it));
    assert_eq!(widths, [0x3118, 0x3e22_f983, 0x3fc4_5f30_6dc9_c882]);
    assert_eq!(
        InlineConstant::from_integer(-16)
            .unwrap()
            .bits(Element::Int64),
        -16i64 as u64
    );
    assert_eq!(InlineConstant::from_integer(65), None);
}

#[test]
fn targets_have_many_names() {
    for (name, target) in [
        ("Tonga", Target::Gfx802),
        ("POLARIS10", Target::Gfx803),
        ("gfx90a:xnack+", Target::Gfx90a),
    ] {
        assert_eq!(name.parse(), Ok(target));
    }
    assert!("gfx90b".parse::<Target>().is_err());
    assert!(Target::Gfx908.has(Feature::Agprs) && !Target::Gfx906.has(Feature::Agprs));
}

#[test]
fn a_register_keeps_its_reserved_bits() {
    const HALTED: Status<Gfx900> = Status::from_raw(1 << 30).with_halt(true);
    assert_eq!(HALTED.raw(), 1 << 30 | 1 << 13);
    let text = format!("{HALTED:?}");
    assert!(
        text.contains(" HALT: 1") && text.contains("reserved: 0x40000000"),
        "{text}"
    );
    assert_eq!(Mode::<Gfx900>::from_raw(0x2c5).fp_denorm(), 0xc);
    assert!(
        ComputePgmRsrc1::<Gfx1030>::from_raw(0)
            .try_with_vgprs(64)
            .is_err()
    );
}

#[test]
fn granules_become_counts() {
    let count = |isa| wavetrap::isa::registers::compute_pgm_rsrc1::VGPRS.count(isa, 3);
    assert_eq!(count(Isa::new(Target::Gfx900)), Some(16));
    assert_eq!(count(Isa::new(Target::Gfx1030)), Some(32));
    assert_eq!(count(Isa::wave64(Target::Gfx1030)), Some(16));
    assert_eq!(gpr_alloc::ACCV_OFFSET.granule(Target::Gfx900.into()), None);
}

#[test]
fn a_buffer_descriptor_has_fields() {
    let buffer = BufferDescriptor::new(Target::Gfx900, [0x1000, 0x0004_0012, 0, 0]);
    assert_eq!(
        (buffer.base(), buffer.get(&buffer_word1::STRIDE)),
        (0x12_0000_1000, Some(4))
    );
    assert!(buffer.with(&buffer_word1::STRIDE, 1 << 14).is_err());
}
