//! Sources that name other files.

use wavetrap_tests::{Folder, as_people_save, bytes_of};

const ASM: &str = "asm --target gfx900";

fn nop(count: u32) -> Vec<u8> {
    bytes_of(&[0xbf80_0000 | count])
}

#[test]
fn a_name_is_tried_here_then_in_each_folder_then_beside_its_source() {
    let folder = Folder::with(&[("src/k.s", &".include \"n.inc\"\ns_nop n")]);
    let run = || folder.wavetrap(&format!("{ASM} src/k.s -I first -Isecond"));
    run().refuses("cannot find the file `n.inc`").says("-I DIR");
    for (count, place) in (1..).zip(["src", "second", "first", "."]) {
        folder.write(&format!("{place}/n.inc"), format!("n = {count}"));
        assert_eq!(run().exits(0).bytes, nop(count));
    }
}

#[test]
fn the_way_an_included_file_is_saved_does_not_matter() {
    let folder = Folder::with(&[("k.s", &".include \"m.inc\"\nm 2")]);
    let run = || folder.wavetrap(&format!("{ASM} k.s"));
    for variant in as_people_save(".macro m n\n  s_nop \\n\n.endm\n", ";") {
        folder.write("m.inc", variant);
        assert_eq!(run().exits(0).bytes, nop(2));
    }
    folder.write("m.inc", "; old Mac\rs_nop 0");
    run().refuses("CR alone").says("m.inc:1");
}

#[test]
fn errors_and_listings_name_the_included_file() {
    let folder = Folder::with(&[
        ("m.inc", &".macro m n\n  s_nop \\n\n.endm"),
        ("good.s", &".include \"m.inc\"\nm 1"),
        ("bad.s", &".include \"m.inc\"\n\nm 1 +"),
    ]);
    let listing = folder.wavetrap(&format!("{ASM} good.s --emit listing"));
    listing.exits(0).prints("; m.inc").prints("2  s_nop \\n");
    let refused = folder.wavetrap(&format!("{ASM} bad.s")).refuses("m.inc:2");
    refused.says("bad.s:3").says("expands to `s_nop 1+`");
}

#[test]
fn incbin_takes_part_of_a_file() {
    let folder = Folder::with(&[("k.s", &".incbin \"data\", 1, 4"), ("data", b"abcdef")]);
    let run = folder.wavetrap(&format!("{ASM} k.s"));
    assert_eq!(run.exits(0).stdout, "bcde");
}

#[test]
fn no_output_replaces_an_included_file() {
    let folder = Folder::with(&[
        ("k.s", &".include \"inc/a.inc\""),
        ("inc/a.inc", &".include \"b.inc\"\n.incbin \"data\""),
        ("inc/b.inc", &"s_nop 0"),
        ("inc/data", b"abcd"),
    ]);
    for name in ["inc/a.inc", "inc/../inc/b.inc", "inc/data"] {
        let before = folder.bytes(name);
        let run = folder.wavetrap(&format!("{ASM} k.s -o {name}"));
        run.refuses("would overwrite the input");
        assert_eq!(folder.bytes(name), before);
    }
}

#[test]
fn a_file_includes_itself_only_under_a_condition() {
    let guarded = ".ifndef once\nonce = 1\n.include \"once.s\"\ns_nop 1\n.endif";
    let folder = Folder::with(&[
        ("once.s", &guarded),
        ("a.s", &".include \"b.s\"\n.include \"b.s\""),
        ("b.s", &".include \"a.s\""),
    ]);
    let run = |name| folder.wavetrap(&format!("{ASM} {name}"));
    assert_eq!(run("once.s").exits(0).bytes, nop(1));
    run("a.s").refuses("more than 64").says("includes itself");
}

#[test]
fn an_included_file_sees_the_registers_that_came_before() {
    let folder = Folder::with(&[
        ("k.s", &"v_mov_b32 v6, 0\n.include \"count.inc\""),
        ("count.inc", &".long .amdgcn.next_free_vgpr"),
    ]);
    let run = folder.wavetrap(&format!("{ASM} k.s")).exits(0);
    assert_eq!(run.bytes[4..], bytes_of(&[7]));
}

#[test]
fn a_warning_is_shown_and_the_code_is_written() {
    let folder = Folder::with(&[("k.s", &".warning \"slow path\"\ns_nop 1")]);
    let run = folder.wavetrap(&format!("{ASM} k.s")).exits(0);
    assert_eq!(run.says("warning: slow path").bytes, nop(1));
}
