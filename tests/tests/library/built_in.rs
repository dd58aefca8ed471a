//! The project's own handlers, and what a check does whatever the handler.

use wavetrap::isa::{Isa, RegisterFile, Target};
use wavetrap::machine::Allocation;
use wavetrap::trap::NoCwsr;
use wavetrap::trap::{Check, Handler, Part, Record, Report, Scenario};

#[test]
fn they_are_clean_and_wholly_executed() {
    for &target in Target::PRINCIPAL {
        let report = Check::new(&Handler::built_in(target)).cases(64).run();
        assert_eq!(report.findings, [], "{target}");
        for coverage in [report.coverage, report.second_level_coverage] {
            assert_eq!(
                Vec::from_iter(coverage.never_executed()),
                [0; 0],
                "{target}"
            );
        }
    }
}

#[test]
fn every_processor_has_one_or_says_why_not() {
    for &target in Target::ALL {
        let handler = Handler::built_in(target);
        let check = Check::new(&handler).scenarios(&[Scenario::Ordinary]);
        let findings = check.cases(2).run().findings;
        let ids: Vec<_> = findings.iter().map(|it| it.id.as_str()).collect();
        let expected = NoCwsr::check(target).err().map(|_| "route:no-cwsr");
        assert_eq!(ids, expected.as_slice(), "{target}");
    }
}

#[test]
fn a_handler_for_another_target_is_refused() {
    let handler = Handler::built_in(Target::Gfx1030);
    let second_level = Handler::built_in_second_level(Target::Gfx900);
    let error = Check::new(&handler)
        .second_level(&second_level)
        .unwrap_err();
    assert_eq!(
        error.to_string(),
        "the handler is for gfx900, and must be for gfx1030"
    );
    let restorer = Handler::built_in(Target::Gfx1100);
    assert!(Check::new(&handler).restored_by(&restorer).is_err());
}

#[test]
fn shards_share_out_the_cases() {
    let handler = Handler::built_in(Target::Gfx1030);
    let check = Check::new(&handler)
        .scenarios(&[Scenario::Ordinary])
        .cases(10);
    let work = |report: Report| report.scenarios[0].instructions;
    let shares = [0, 1, 2].map(|index| work(check.clone().shard(index, 3).run()));
    assert!(!shares.contains(&0));
    assert_eq!(shares.iter().sum::<u64>(), work(check.run()));
}

#[test]
fn a_record_is_read_by_its_layout() {
    let allocation = Allocation::smallest(Isa::new(Target::Gfx1030));
    let record = Record::new(allocation.with_lds_bytes(1024).unwrap(), true);
    // 16 VGPRs of 32 lanes, 512 bytes of SGPRs, 64 each of hwregs and TTMPs, then LDS.
    assert_eq!(record.range(Part::Sgprs), 2048..2560);
    assert_eq!(record.size(), 2560 + 128 + 1024);

    let offsets: Vec<_> = (0..record.size() as u32).step_by(4).collect();
    let bytes = wavetrap_tests::bytes_of(&offsets);
    let saved = record.read(&bytes).unwrap();
    assert_eq!(
        saved.wave.vector(RegisterFile::Vgpr, 2).unwrap()[3],
        2 * 128 + 12
    );
    assert_eq!(saved.wave.sgprs()[5], 2048 + 20);
    assert_eq!(saved.wave.m0(), 2560);
    assert_eq!(saved.wave.pc, 2568 << 32 | 2564);
    assert_eq!(saved.lds[1], 2692);
    assert!(record.read(&bytes[4..]).is_err());
}
