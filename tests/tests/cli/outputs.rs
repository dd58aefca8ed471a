//! No command loses what a file held.

use std::fs;

use wavetrap_tests::Folder;

use crate::check::{LOSES_LDS, QUICK, header};
use crate::run::{self, RUN};

#[test]
fn no_output_overwrites_an_input() {
    let folder = run::folder();
    folder.write("h.h", header(&[]));
    folder.write("known", "wavetrap baseline 1\n");
    fs::hard_link(folder.path().join("k.s"), folder.path().join("link")).unwrap();
    let check = format!("check h.h {QUICK}");
    for (args, input) in [
        ("asm k.s --target gfx900 -o k.s".into(), "k.s"),
        ("asm k.s --target gfx900 -o ./link".into(), "k.s"),
        (format!("{check} --write-baseline h.h"), "h.h"),
        (format!("{check} --html h.h"), "h.h"),
        (format!("{check} --baseline known --junit known"), "known"),
        (
            format!("{check} --array gfx9 --second-level broken --html broken"),
            "broken",
        ),
        (RUN.replace("out:count", "out:k.o"), "k.o"),
        (RUN.replace("out:count", "out:in"), "in"),
        (RUN.replace("in:result", "in:k.o"), "k.o"),
        (
            RUN.replace("out:count", "out:broken") + " --preempt-every 9 --handler broken",
            "broken",
        ),
    ] {
        let before = folder.bytes(input);
        folder.wavetrap(&args).refuses("would overwrite the input");
        assert_eq!(folder.bytes(input), before, "{args}");
    }
    let before = folder.bytes("in");
    folder.wavetrap(&RUN.replace("in:result", "in:in")).exits(0);
    assert_ne!(folder.bytes("in"), before);
}

#[test]
fn several_outputs_are_written_all_or_none() {
    let folder = run::folder();
    folder.write("result", "old");
    let check = format!("check --target gfx900 {QUICK} --junit result");
    let mut failures = vec![
        (RUN.replace("out:count", "out:absent/count"), "cannot write"),
        (RUN.replace("out:count", "out:./result"), "two outputs"),
        (format!("{check} --html ."), "it is a folder"),
        (format!("{check} --html result"), "two outputs"),
    ];
    if cfg!(target_os = "linux") {
        failures.push((RUN.replace("out:count", "out:/dev/full"), "cannot write"));
    }
    let files = || fs::read_dir(folder.path()).unwrap().count();
    let count = files();
    for (args, reason) in failures {
        folder.wavetrap(&args).refuses(reason);
        assert_eq!((&*folder.text("result"), files()), ("old", count), "{args}");
    }
}

const KNOWN: &str = "# Ours.\r\nwavetrap baseline 1\r\n\r\nGFX9 lost:m0  # mended\r\n\
                     # Reported upstream.\r\ngfx11 lost:tma  # a remark\r\n";

#[test]
fn a_baseline_keeps_its_comments_and_other_handlers() {
    let added = "# mended\r\ngfx9 lost:lds NEW\r\n";
    let extended = (KNOWN.replace("# mended\r\n", added)).replace("baseline 1", "baseline 2");
    let replaced = extended.replace("GFX9 lost:m0  # mended\r\n", "");
    let with_baseline = format!("{QUICK} --baseline known");
    // Only a whole check shows that a finding is gone.
    for (options, expected) in [
        (QUICK, &extended),
        (&with_baseline, &extended),
        ("", &replaced),
    ] {
        let folder = Folder::with(&[("h.h", &header(&[LOSES_LDS])), ("known", &KNOWN)]);
        let args = format!("check h.h --array gfx9 --write-baseline known {options}");
        folder.wavetrap(&args).exits(0);
        let written = folder.text("known");
        let (before, extent) = written.split_once("from=launch lds=0-").unwrap();
        let (_, after) = extent.split_once("\r\n").unwrap();
        assert_eq!(&format!("{before}NEW\r\n{after}"), expected, "{options}");
    }
}

#[test]
fn a_baseline_replaces_no_other_file() {
    let folder = Folder::with(&[("notes", &"mine"), ("empty", &"")]);
    let check = format!("check --target gfx900 {QUICK} --write-baseline");
    folder
        .wavetrap(&format!("{check} notes"))
        .refuses("replaces no other file");
    folder.wavetrap(&format!("{check} empty")).exits(0);
    assert_eq!(
        [folder.text("notes"), folder.text("empty")],
        ["mine", "wavetrap baseline 2\n"]
    );
}
