//! `explain`, on dumps that are made here.

use serde_json::Value;
use wavetrap::isa::Target;
use wavetrap::trap::Handler;
use wavetrap::trap::dump::Dump;
use wavetrap_tests::{Folder, as_people_save, bytes_of, listing, wavetrap};

use crate::run::{RUN, folder};

const UMR: &str = include_str!("../../data/waves.txt");
const AGENT: &str = "Queue error (HSA_STATUS_ERROR_EXCEPTION)
--------------------------------------------------------
wave_7: pc=0x7f1000302008 (kernel_code_entry=0x7f1000302000 <scale(float*, int)>, kernargs=0x7f10) (stopped, reason: ASSERT_TRAP)

system registers:
            m0: 00000005        status: 00012461       trapsts: 00000000          mode: 000003c0
          exec: 0000000300000001           vcc: 0000000000000000

scalar registers:
            s0: 0000002a            s1: 00000000

vector registers:
            v0: [0] 00000000 [1] 00000001

Disassembly for function scale(float*, int):
    loaded at: [0x7f1000300000-0x7f1000303000]
    0x7f1000302004 <+4>:    s_mov_b32 s1, 0
 => 0x7f1000302008 <+8>:    s_trap 2
End of disassembly.
";

fn explained(dump: impl AsRef<[u8]>) -> Value {
    wavetrap("explain - --json", dump).exits(0).json()
}

fn each(report: &Value, list: &str, key: &str) -> Vec<Value> {
    let items = report[list].as_array().unwrap().iter();
    items.map(|it| it[key].clone()).collect()
}

#[test]
fn umr_waves_are_grouped_with_the_fault_first() {
    let report = explained(UMR);
    assert_eq!(report["target"], "gfx1100");
    assert_eq!(each(&report, "groups", "state"), ["faulted", "at-barrier"]);
    assert_eq!(
        each(&report, "waves", "pc"),
        [0x7f10_0030_1038u64, 0x7f10_0030_1038, 0x7f10_0030_1028]
    );
    let faulted = &report["waves"][2];
    assert_eq!(faulted["instruction"], "s_waitcnt vmcnt(0)");
    assert_eq!(
        (&faulted["sgprs"]["3"], &faulted["fields"]["STATUS"]["HALT"]),
        (&3.into(), &1.into())
    );
}

#[test]
fn the_table_of_an_older_umr_is_read() {
    let table =
        "SE SH CU SIMD WAVE# WAVE_STATUS PC_HI PC_LO INST_DW0 INST_DW1 EXEC_HI EXEC_LO GPRALLOC
        1 0 12 3 0 00010040 00000001 00002040 bf8a0000 bf810000 00000000 0000000f 01000300\n";
    let wave = &explained(table)["waves"][0];
    assert_eq!(
        (&wave["name"], &wave["pc"]),
        (&"se1.sh0.cu12.simd3.wave0".into(), &0x1_0000_2040u64.into())
    );
    assert_eq!(
        (&wave["instruction"], &wave["state"]),
        (&"s_barrier".into(), &"at-barrier".into())
    );
}

#[test]
fn a_wave_that_ends_as_it_is_read_has_no_fault() {
    let ended = UMR.replace(
        "00000100 |      ixSQ_WAVE_MODE: 000003f0",
        "101ebcef | ixSQ_WAVE_MODE: bebebeef",
    );
    assert_eq!(explained(ended)["waves"][2]["state"], "ended");
}

#[test]
fn the_debug_agent_is_read() {
    let wave = &explained(AGENT)["waves"][0];
    assert_eq!(
        (&wave["pc"], &wave["exec"]),
        (&0x7f10_0030_2008u64.into(), &0x3_0000_0001u64.into())
    );
    assert_eq!(
        (&wave["state"], &wave["instruction"]),
        (&"stopped".into(), &"s_trap 2".into())
    );
    assert_eq!(
        (&wave["sgprs"]["0"], &wave["registers"]["M0"]),
        (&42.into(), &5.into())
    );
}

#[test]
fn mail_and_windows_change_nothing() {
    for clean in [UMR, AGENT] {
        let expected = explained(clean);
        let quoted = format!("You wrote:\n> > {}", clean.replace('\n', "\n> > "));
        let wrapped = clean
            .replace(":   ", ":\n")
            .replace(" |   ", "\n| ")
            .replace("= {", "=\n{");
        let encoded = clean
            .replace('=', "=3D")
            .replace("ixSQ_WAVE_PC", "ixSQ_=\nWAVE_PC");
        let others = [
            quoted,
            wrapped,
            encoded,
            clean.replace(' ', "\u{a0}"),
            clean.replace("0000", "\x1b[1;34m0000\x1b[0m"),
        ];
        for variant in as_people_save(clean, "#").into_iter().chain(others) {
            assert_eq!(explained(&variant), expected, "{variant}");
        }
        let utf16 = format!("\u{feff}{clean}")
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<_>>();
        assert_eq!(explained(utf16), expected);
    }
}

#[test]
fn text_that_is_cut_off_gives_the_rest_and_no_wrong_pc() {
    let cut = &UMR[..UMR.find("301028").unwrap()];
    let run = wavetrap("explain - --json", cut)
        .exits(2)
        .says("PC_LO is cut off");
    assert_eq!(
        each(&run.json(), "waves", "pc")[1..],
        [0x7f10_0030_1038u64.into(), Value::Null]
    );
    for text in [UMR, AGENT] {
        let whole = Dump::from_text(text, None).unwrap();
        for dump in (0..text.len()).filter_map(|end| Dump::from_text(&text[..end], None).ok()) {
            assert!(
                dump.waves
                    .iter()
                    .zip(&whole.waves)
                    .all(|(cut, it)| cut.pc.is_none() || cut.pc == it.pc)
            );
        }
    }
    wavetrap("explain -", "**** AMDGPU Device Coredump ****\n").refuses("holds no waves");
    wavetrap("explain -", [0; 64]).refuses("no GPU core file");
}

#[test]
fn a_wave_in_the_handler_gets_its_line() {
    let source = listing(&Handler::built_in(Target::Gfx1100));
    let folder = Folder::with(&[
        ("waves", &UMR.replace("00301038", "00400004")),
        ("h.s", &source),
    ]);
    let report = folder
        .wavetrap("explain waves --handler h.s --tba 0x7f1000400000 --json")
        .exits(0)
        .json();
    let wave = &report["waves"][0];
    assert_eq!(
        (&wave["state"], &wave["symbol"]),
        (&"in-handler".into(), &"h.s+0x4".into())
    );
    assert!(wave["source"].as_str().unwrap().starts_with("h.s:"));
}

/// The folder of a kernel for `target`, with the save area of a workgroup that is about to reach its barrier.
fn preempted(target: &str) -> Folder {
    let folder = folder();
    folder
        .wavetrap(&format!("asm k.s --target {target} --emit obj -o k.o"))
        .exits(0);
    folder
        .wavetrap(&format!("{RUN} --preempt-every 10 --save-area area"))
        .exits(0);
    folder
}

#[test]
fn a_save_area_names_its_target_and_its_instruction() {
    for target in ["gfx900", "gfx908", "gfx1010", "gfx1030"] {
        let folder = preempted(target);
        let guesses = explained(folder.bytes("area"))["guessed_targets"].clone();
        assert!(
            guesses.as_array().unwrap().contains(&target.into()),
            "{target}: {guesses}"
        );
        let report = folder
            .wavetrap("explain area --code k.o --json")
            .exits(0)
            .json();
        assert!(
            each(&report, "waves", "instruction")
                .iter()
                .all(|it| it == "s_barrier"),
            "{report}"
        );
        assert_eq!(each(&report, "groups", "state"), ["at-barrier"]);
    }
    let folder = folder();
    folder.write("k.s", folder.text("k.s").replace("s_barrier", ""));
    folder
        .wavetrap("asm k.s --target gfx900 --emit obj -o k.o")
        .exits(0);
    folder
        .wavetrap(&format!("{RUN} --preempt-every 99 --save-area area"))
        .refuses("lower `--preempt-every`");
}

/// A core file with one queue on two chiplets of a gfx900, each of which has `area`.
fn core_file(area: &[u8]) -> Vec<u8> {
    const ADDRESS: u32 = 0x5000_0000;
    let size = area.len().next_multiple_of(4096);
    let (mut agent, mut queue) = ([0; 30], [0; 16]);
    (agent[14], agent[22], agent[27]) = (77, 90000, 2);
    (queue[8], queue[10], queue[11], queue[14]) = (ADDRESS, 3, 77, size as u32);
    let state = bytes_of(
        &[
            &[1, 0, 1, 13, 4, 0, 1, 120, 1, 64, 0, 0][..],
            &agent,
            &queue,
        ]
        .concat(),
    );
    let note = [
        bytes_of(&[7, state.len() as u32, 33]),
        b"AMDGPU\0\0".to_vec(),
        state,
    ]
    .concat();

    let segment = |kind, offset, address, size: usize| {
        bytes_of(&[
            kind,
            4,
            offset,
            0,
            address,
            0,
            0,
            0,
            size as u32,
            0,
            size as u32,
            0,
            4,
            0,
        ])
    };
    let header = bytes_of(&[
        0x464c_457f,
        0x4001_0102,
        0,
        0,
        224 << 16 | 4,
        1,
        0,
        0,
        64,
        0,
        0,
        0,
        0,
        56 << 16 | 64,
        2,
        0,
    ]);
    let mut file = [
        header,
        segment(4, 176, 0, note.len()),
        segment(1, 1024, ADDRESS, 2 * size),
        note,
    ]
    .concat();
    for start in [1024, 1024 + size] {
        file.resize(start, 0);
        file.extend(area);
    }
    file.resize(1024 + 2 * size, 0);
    file
}

#[test]
fn a_core_file_gives_the_waves_of_each_chiplet() {
    let area = preempted("gfx900").bytes("area");
    let (core, pc) = (core_file(&area), explained(&area)["waves"][0]["pc"].clone());
    let report = explained(&core);
    assert_eq!(
        each(&report, "waves", "name"),
        ["queue3.xcc0.group0.wave0", "queue3.xcc1.group0.wave0"]
    );
    assert_eq!(each(&report, "waves", "pc"), [pc.clone(), pc.clone()]);
    assert_eq!(
        each(&explained(&core[1024..]), "waves", "name"),
        ["xcc0.group0.wave0", "xcc1.group0.wave0"]
    );

    let run = wavetrap("explain - --json", &core[..core.len() - 4000])
        .exits(2)
        .says("xcc1 is cut off");
    assert_eq!(each(&run.json(), "waves", "pc"), [pc, Value::Null]);
}

#[test]
fn no_damage_to_a_header_or_a_control_stack_panics() {
    let core = core_file(&preempted("gfx900").bytes("area"));
    let whole = Dump::from_bytes(&core, None);
    let mut differing = 0;
    for at in (0..1024 + 40).chain(1024 + 4064..1024 + 4096) {
        for value in [0x00, 0x7f, 0xff] {
            let mut damaged = core.clone();
            damaged[at] = value;
            differing += usize::from(Dump::from_bytes(&damaged, None) != whole);
            drop(Dump::from_bytes(&damaged[1024..], None));
        }
    }
    assert!(differing > 100);
}
