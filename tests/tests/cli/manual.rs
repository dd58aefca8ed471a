//! The manual's commands work. `src/lib.rs` has its Rust examples run as doctests.
//!
//! A `console` block runs in a folder with the files of `data`, and must print what it shows, where
//! `...` stands for any lines. An `sh` block needs outside files, so only its options are checked.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use wavetrap_tests::{Folder, Run, command, wavetrap};

fn pages() -> Vec<(PathBuf, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let docs = fs::read_dir(root.join("docs"))
        .unwrap()
        .map(|it| it.unwrap().path());
    let pages = docs
        .filter(|it| it.extension() == Some("md".as_ref()))
        .chain([root.join("README.md")]);
    pages
        .map(|path| (path.clone(), fs::read_to_string(path).unwrap()))
        .collect()
}

fn blocks<'a>(page: &'a str, language: &'a str) -> impl Iterator<Item = &'a str> {
    let fenced = page.split("```").skip(1).step_by(2);
    fenced.filter_map(move |block| block.strip_prefix(language)?.strip_prefix('\n'))
}

fn assert_shows(output: &str, shown: &str) {
    let mut rest = output;
    for piece in shown.split("...\n") {
        let start = rest
            .find(piece)
            .unwrap_or_else(|| panic!("no\n{piece}\nin\n{output}"));
        rest = &rest[start + piece.len()..];
    }
}

#[test]
fn sessions_print_what_they_show() {
    let binaries = Path::new(command().get_program())
        .parent()
        .unwrap()
        .to_owned();
    let path = format!("{}:{}", binaries.display(), env::var("PATH").unwrap());
    let mut count = 0;
    for (_, page) in pages() {
        let folder = Folder::with(&[
            ("reverse.s", &include_str!("../../data/reverse.s")),
            ("exchange.s", &include_str!("../../data/exchange.s")),
            ("waves.txt", &include_str!("../../data/waves.txt")),
        ]);
        for session in blocks(&page, "console") {
            for step in format!("\n{}", session.replace("\\\n", "").trim_end())
                .split("\n$ ")
                .skip(1)
            {
                let (line, shown) = step.split_once('\n').unwrap_or((step, ""));
                let mut shell = Command::new("sh");
                shell
                    .args(["-c", line])
                    .env("PATH", &path)
                    .current_dir(folder.path());
                let run = Run::of(&mut shell, "");
                assert!(
                    run.status == 0 || !shown.is_empty(),
                    "{line}: {}",
                    run.stderr
                );
                assert_shows(
                    &(run.stdout + &run.stderr),
                    format!("{shown}\n").trim_start_matches('\n'),
                );
                count += 1;
            }
        }
    }
    assert!(count > 10);
}

#[test]
fn other_commands_have_real_options() {
    for (_, page) in pages() {
        for block in blocks(&page, "sh") {
            for line in block.replace("\\\n", "").lines() {
                if let Some(args) = line.strip_prefix("wavetrap ") {
                    let args = args.split(['#', '>']).next().unwrap();
                    wavetrap(&format!("{args} --help"), "")
                        .exits(0)
                        .prints("Usage");
                }
            }
        }
    }
}

#[test]
fn links_lead_to_files() {
    for (path, page) in pages() {
        for link in page
            .split("](")
            .skip(1)
            .filter(|it| !it.starts_with("http"))
        {
            let file = link.split([')', '#']).next().unwrap();
            assert!(
                path.with_file_name("").join(file).exists(),
                "{}: {file}",
                path.display()
            );
        }
    }
}
