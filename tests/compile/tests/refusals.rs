//! Wrong GPU code does not compile.
//!
//! After a change of toolchain, `TRYBUILD=overwrite` rewrites the expected messages.

#[test]
fn refusals() {
    let cases = trybuild::TestCases::new();
    // With a passing case trybuild builds, and only a build evaluates `const` blocks.
    cases.pass("ui/twins.rs");
    cases.compile_fail("ui/refused/*.rs");
}
