//! `header` and `diff`, on a small amdkfd folder.

use wavetrap_tests::{Folder, as_people_save};

const GFX9: &str = "kfd/cwsr_trap_handler_gfx9.asm";
const HEADER: &str = "kfd/cwsr_trap_handler.h";

const SOURCE: &str = "#define CHIP_VEGAM 1
#define CHIP_ARCTURUS 2
shader main
  s_branch SAVE
  s_branch RESTORE
SAVE:
  s_sleep ASIC_FAMILY
  s_endpgm
RESTORE:
  s_endpgm
end
";

const BUILT: &str = "/* A notice. */
static const uint32_t cwsr_trap_arcturus_hex[] = {
\t0xbf820001, 0xbf820002,
\t0xbf8e0002, 0xbf810000,
\t0xbf810000, 0x00000000,
};

static const uint32_t cwsr_trap_other_hex[] = { 1, 2 };
";

fn folder() -> Folder {
    Folder::with(&[(GFX9, &SOURCE), (HEADER, &BUILT)])
}

#[test]
fn the_header_is_the_one_input_that_may_be_rewritten() {
    let folder = folder();
    folder
        .wavetrap(&format!("header kfd -o {GFX9}"))
        .refuses("overwrite the input");
    folder.wavetrap(&format!("header kfd -o {HEADER}")).exits(0);
    assert_eq!([folder.text(GFX9), folder.text(HEADER)], [SOURCE, BUILT]);
}

#[test]
fn the_header_keeps_its_text_and_its_unknown_arrays() {
    let folder = folder();
    folder.write(HEADER, BUILT.replace("0xbf8e0002", "0x0"));
    let run = folder
        .wavetrap("header kfd")
        .exits(0)
        .says("cwsr_trap_other_hex is kept");
    assert_eq!(run.stdout, BUILT);
    folder.write(HEADER, BUILT.replace('\n', "\r\n"));
    assert_eq!(
        folder.wavetrap("header kfd").stdout,
        BUILT.replace('\n', "\r\n")
    );
}

#[test]
fn a_new_header_has_the_chips_that_its_sources_know() {
    let folder = Folder::with(&[
        (GFX9, &SOURCE),
        (
            "more",
            &"version 1\nmine cwsr_trap_handler_gfx9.asm gfx906 ASIC_FAMILY=7",
        ),
    ]);
    let run = folder.wavetrap("header kfd --recipes more").exits(0);
    let run = run
        .prints("gfx9_hex[]")
        .prints("arcturus_hex[]")
        .prints("mine[]")
        .prints("0xbf8e0007");
    assert!(!run.stdout.contains("aldebaran"));
}

#[test]
fn recipes_are_read_as_people_save_them_and_an_empty_file_is_refused() {
    let folder = Folder::with(&[(GFX9, &SOURCE)]);
    let build = |recipes: &str| {
        folder.write("more", recipes);
        folder.wavetrap("header kfd --recipes more")
    };
    let recipes = "Version 1\nmine cwsr_trap_handler_gfx9.asm GFX906 ASIC_FAMILY=7\n";
    for saved in as_people_save(recipes, "#") {
        build(&saved).exits(0).prints("0xbf8e0007");
    }
    build("").refuses("is empty");
    build("version 2").refuses("not `2`");
}

#[test]
fn one_new_instruction_is_one_line_of_drift() {
    let folder = folder();
    folder.wavetrap("header kfd --check --skip other").exits(0);
    folder.write(GFX9, SOURCE.replace("SAVE:", "SAVE:\n  s_nop 1\n  s_nop 2"));
    for command in [
        "header kfd --check".into(),
        format!("diff {HEADER} {GFX9} --array arcturus"),
    ] {
        let run = folder
            .wavetrap(&command)
            .exits(1)
            .prints("cwsr_trap_handler_gfx9.asm:7, after SAVE");
        let changes: Vec<_> = run
            .stdout
            .lines()
            .filter(|line| line.starts_with(['+', '-']))
            .collect();
        assert!(
            changes.len() == 2 && changes.iter().all(|line| line.contains("s_nop")),
            "{changes:?}"
        );
    }
}

#[test]
fn an_array_that_cannot_be_rebuilt_is_not_in_step() {
    let folder = folder();
    folder
        .wavetrap("header kfd --check")
        .refuses("no recipe")
        .prints("1 of 2");
    folder.write(HEADER, BUILT.replace("other", "gfx11"));
    folder
        .wavetrap("header kfd --check")
        .refuses("cwsr_trap_handler_gfx10.asm is missing");
}

#[test]
fn a_source_gives_only_the_array_that_is_asked_for() {
    let check = |options| folder().wavetrap(&format!("check {GFX9} {options}"));
    check("--array arcturos --target gfx908").refuses("did you mean `arcturus`");
    check("--target gfx1030").refuses("it gives gfx9, arcturus");
}

#[test]
fn a_branch_that_leads_elsewhere_is_a_change() {
    let folder = folder();
    folder.write("new.h", BUILT.replace("0xbf820001", "0xbf820002"));
    let diff = |new| folder.wavetrap(&format!("diff {HEADER} {new} --array arcturus"));
    diff("new.h").exits(1).prints("+ 0000  s_branch");
    assert_eq!(diff(HEADER).exits(0).stdout, "");
}

#[test]
fn a_failed_build_leaves_the_header_whole() {
    let folder = folder();
    folder.write(GFX9, SOURCE.replace("s_sleep", "s_slep"));
    folder
        .wavetrap(&format!("header kfd -o {HEADER}"))
        .refuses("gfx9.asm:7:3");
    assert_eq!(folder.text(HEADER), BUILT);
}

#[test]
fn findings_name_the_source_beside_the_header() {
    let run = folder().wavetrap(&format!(
        "check {HEADER} --array arcturus --scenarios ordinary --cases 1"
    ));
    run.exits(1)
        .prints("cwsr_trap_handler_gfx9.asm:8, after SAVE");
}
