//! What `replay` shows of a case.

use wavetrap_tests::{Folder, Run, listing};

use crate::check::gfx900;

fn replay(options: &str) -> Run {
    let source = listing(&gfx900(&[])).replacen("s_endpgm_saved", "L_DONE:\ns_endpgm_saved", 1);
    let case = "waves=1,vgprs=8,lds=512,seed=1";
    Folder::with(&[("h.s", &source)]).wavetrap(&format!(
        "replay h.s --target gfx900 --case {case} {options}"
    ))
}

fn steps(run: &Run) -> Vec<&str> {
    run.stdout
        .lines()
        .filter(|it| it.contains("; line "))
        .collect()
}

#[test]
fn loops_are_folded_and_none_of_their_instructions_is_lost() {
    let folded = replay("")
        .exits(0)
        .prints("L_DONE:")
        .prints("bytes at record:0x");
    let counts = folded
        .stdout
        .lines()
        .filter_map(|it| it.split_once(" on, ")?.1.split(' ').next());
    let hidden: usize = counts.map(|it| it.parse::<usize>().unwrap()).sum();
    assert!(hidden > 0);
    assert_eq!(
        steps(&folded).len() + hidden,
        steps(&replay("--unfold")).len()
    );
}

#[test]
fn a_label_a_line_and_an_offset_stop_at_one_place() {
    let by_label = replay("--break l_done").exits(0).prints("ttmp15");
    let stop = by_label
        .stdout
        .lines()
        .find(|it| it.contains("stops at"))
        .unwrap();
    assert!(stop.contains("s_endpgm_saved") && !by_label.stdout.contains("restore w0"));
    let offset = stop.split(' ').nth(3).unwrap();
    let line = stop.split([':', ',']).nth(1).unwrap();
    for place in [offset, line, &format!("h.s:{line}")] {
        assert_eq!(replay(&format!("--break {place}")).stdout, by_label.stdout);
    }
    replay("--break L_DONS").refuses("did you mean `L_DONE`");
    replay("--break 0x2").refuses("no instruction");
}

#[test]
fn a_watch_shows_only_changes() {
    let run = replay("--watch record:0x100").exits(0);
    assert_eq!(steps(&run).len(), 2, "{}", run.stdout);
    assert!(steps(&run)[1].contains("store") && steps(&run)[1].contains(" -> "));
    replay("--watch q7").refuses("no register of gfx900");
}

#[test]
fn why_leads_back_to_the_value_that_the_wave_had() {
    for (location, name) in [
        ("v5[17]", "v5 in lane 17"),
        ("S9", "s9"),
        ("lds:0x44", "LDS at 0x44"),
        ("m0", "m0"),
    ] {
        let run = replay(&format!("--why {location}")).exits(0);
        let origin = run.stdout.lines().next().unwrap();
        assert!(
            origin.starts_with(&format!("{name} is ")) && origin.ends_with("as the case starts"),
            "{}",
            run.stdout
        );
        assert!((2..=8).contains(&steps(&run).len()), "{}", run.stdout);
    }
    replay("--why v200").refuses("has no `v200`");
}
