//! JUnit and HTML.

use wavetrap_tests::Folder;

use crate::check::{LOSES_LDS, QUICK, gfx900};

#[test]
fn they_have_the_findings_and_keep_names_as_text() {
    let name = "<b>&\"'.bin";
    let folder = Folder::with(&[(name, &gfx900(&[LOSES_LDS]).bytes())]);
    let args = format!("check {name} --target gfx900 {QUICK} --junit j.xml --html r.html --json");
    assert_eq!(
        folder.wavetrap(&args).exits(1).json()["handlers"][0]["name"],
        name
    );

    let (junit, page) = (folder.text("j.xml"), folder.text("r.html"));
    assert!(junit.contains(r#"tests="1" failures="1""#), "{junit}");
    for text in [&junit, &page] {
        assert!(text.contains("lost:lds") && text.contains("&lt;b&gt;&amp;&quot;"));
        assert!(!text.contains("<b>&"));
    }
    assert!(page.contains("s_rfe_b64") && !page.contains("http") && !page.contains("<script"));
}

#[test]
fn a_refused_check_leaves_them_whole() {
    let folder = Folder::with(&[("r.html", &"old"), ("known", &"old")]);
    folder
        .wavetrap("check absent --html r.html --write-baseline known")
        .exits(2);
    assert_eq!(
        [folder.text("r.html"), folder.text("known")],
        ["old", "old"]
    );
}
