//! `diff` calls two inputs equal only if they are.

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use wavetrap::asm::diff::compare;
use wavetrap::isa::Target;
use wavetrap_tests::{Folder, bytes_of};

use crate::check::header;

const SOURCE: &str = "
.globl entry
entry:
  s_mov_b32 s0, first@abs32@lo
again:
  s_branch again
.section .text.more,\"ax\"
  s_nop 1
.rodata
  .long 5
";

#[test]
fn every_part_of_an_object_counts() {
    for (old, new, shown) in [
        ("s_nop 1", "s_nop 2", "+ 0000  s_nop 2"),
        ("first", "second", "second+0"),
        ("@lo", "@hi", "type 2"),
        (".long 5", ".long 6", "+ 0000  .long 0x00000006"),
        ("entry", "start", "+ start"),
        (".rodata", ".data", ".rodata: removed"),
    ] {
        let folder = Folder::with(&[("a.s", &SOURCE), ("b.s", &SOURCE.replace(old, new))]);
        for name in ["a", "b"] {
            folder
                .wavetrap(&format!(
                    "asm {name}.s --target gfx900 --emit obj -o {name}.o"
                ))
                .exits(0);
        }
        for files in ["a.o b.o", "a.s b.s", "a.s b.o"] {
            folder
                .wavetrap(&format!("diff {files} --target gfx900"))
                .exits(1)
                .prints(shown);
        }
        folder.wavetrap("diff a.s a.o --target gfx900").exits(0);
    }
}

#[test]
fn bare_code_equals_an_object_that_holds_nothing_else() {
    let folder = Folder::with(&[
        ("bin", &bytes_of(&[0xbf81_0000])),
        ("a.s", &"here: s_endpgm"),
        ("b.s", &"there: s_endpgm"),
        ("more.s", &"s_endpgm\n.rodata\n.long 1"),
    ]);
    let diff = |files| folder.wavetrap(&format!("diff {files} --target gfx900"));
    diff("bin a.s").exits(0);
    diff("a.s b.s").exits(0);
    diff("bin more.s").exits(1).prints(".rodata: added");
}

#[test]
fn an_unknown_array_is_compared_as_words() {
    let unknown = "static const uint32_t cwsr_trap_gfx19_hex[] = { 1, 2 };";
    let old = header(&[]) + unknown;
    let folder = Folder::with(&[("a.h", &old), ("b.h", &old.replace("1, 2 }", "1, 3 }"))]);
    folder.wavetrap("diff a.h a.h").exits(0);
    folder
        .wavetrap("diff a.h b.h")
        .exits(1)
        .prints("gfx19: changed")
        .prints("0x00000003");
}

fn changes(old: &[u32], new: &[u32]) -> usize {
    let lines = compare(Target::Gfx900, &bytes_of(old), &bytes_of(new));
    lines.iter().filter(|line| line.is_change()).count()
}

#[test]
fn programs_with_other_bytes_always_differ() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
    let word = |random: &mut Xoshiro256PlusPlus| match random.random_range(0..3) {
        // A branch that may lead into a literal, or out of the program.
        0 => 0xbf82_0000 | u32::from(random.random_range(-9i16..9).cast_unsigned()),
        1 => 0xbe80_00ff,
        _ => 0xbf80_0000,
    };
    for _ in 0..3000 {
        let old: Vec<_> = (0..5).map(|_| word(&mut random)).collect();
        let mut new = old.clone();
        new[random.random_range(0..5)] = word(&mut random);
        assert_eq!(
            changes(&old, &new) == 0,
            old == new,
            "{old:08x?} {new:08x?}"
        );
    }
}

#[test]
fn changes_far_apart_in_a_long_program_stay_small() {
    let old: Vec<_> = (0..60_000).map(|index| 0xb000_0000 | index).collect();
    let mut new = old.clone();
    new.remove(59_000);
    new.splice(30_000..30_000, [0xbf80_0000; 3000]);
    new[10] = 0xbf80_0001;
    assert_eq!(changes(&old, &new), 1 + 3000 + 2);
}
