//! The single instructions of `data/instructions.txt`, in both directions.

use wavetrap::asm::{assemble_line, print};
use wavetrap::isa::{Isa, decode};
use wavetrap_tests::bytes_of;

const CASES: &str = include_str!("../../data/instructions.txt");

#[test]
fn each_line_gives_its_words_and_its_listing() {
    let is_case = |line: &&str| !line.is_empty() && !line.starts_with('#');
    let faults = CASES.lines().filter(is_case).filter_map(|line| {
        let fault = check(line).err()?;
        Some(format!("{line}\n    gives {fault}"))
    });
    let faults = Vec::from_iter(faults);
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

fn check(line: &str) -> Result<(), String> {
    let [target, text, expected, listing @ ..] = &Vec::from_iter(line.split(" | "))[..] else {
        panic!("`{line}` has too few parts");
    };
    let isa = match target.strip_suffix("/64") {
        Some(target) => Isa::wave64(target.parse().unwrap()),
        None => Isa::new(target.parse().unwrap()),
    };
    let assembled = assemble_line(isa, text)
        .map_err(|error| format!("{}; {}", error.message(), error.help().unwrap_or_default()));
    if let Some(part) = expected.strip_prefix("! ") {
        return match assembled {
            Err(message) if message.contains(part) => Ok(()),
            other => Err(format!("{other:?}")),
        };
    }
    let words = expected.split(' ').map(|it| u32::from_str_radix(it, 16));
    let words: Vec<_> = words.collect::<Result<_, _>>().unwrap();
    if !text.is_empty() && assembled.as_ref().map(|it| it.words()) != Ok(&words[..]) {
        return Err(format!("{assembled:?}"));
    }
    let decoded = decode(isa, &bytes_of(&words)).map_err(|it| it.to_string())?;
    let printed = print::text(&decoded);
    match decoded.words() == words && listing.iter().all(|it| *it == printed) {
        true => Ok(()),
        false => Err(format!("`{printed}` for {decoded:?}")),
    }
}
