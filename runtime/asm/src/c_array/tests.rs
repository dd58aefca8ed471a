use super::*;

const CODE: [u8; 12] = [1, 0, 0x82, 0xbf, 0, 0, 0x81, 0xbf, 8, 0, 0, 0];

#[test]
fn an_array_is_written_in_the_kernels_layout_and_read_back() {
    let text = write("cwsr_trap_gfx9_hex", &CODE).unwrap();
    assert_eq!(
        text,
        "static const uint32_t cwsr_trap_gfx9_hex[] = {\n\
         \t0xbf820001, 0xbf810000,\n\t0x00000008,\n};\n"
    );
    let header = format!("/* é */\n#include <x.h>\n{text}\nint after;\n");
    let [array] = &read(&header).unwrap()[..] else {
        panic!("one array");
    };
    assert_eq!(array.bytes, CODE);
    assert_eq!(&header[array.span.clone()], text.trim_end());
    assert_eq!(header[array.body.clone()], body(&CODE));
    assert!(array.is_called("GFX9") && array.is_called("cwsr_trap_gfx9_hex"));
    assert!(!array.is_called("gfx"));
}

#[test]
fn other_spellings_give_the_same_bytes() {
    for text in [
        "/* u32 b[] = { 1 }; */ struct s t[] = { { 0x00000001, 0x00000002 } }; u32 a[] { 0xbf820001, 0xbf810000, 8 };",
        "u32 a[3]={0XBF820001u,0xbf810000UL,010};",
        "const unsigned int a[] __aligned(8) =\r\n{ // }\r\n0xbf820001, /* 1, */ 3212902400, 8, };",
        "unsigned char a[N] = {1, 0, 0x82, 0xbf, 0, 0, 0x81, 0xbf, 0b1000, 0, 0, 0};",
        "#define B \\\r\n u32 b[] = { 1 };\r\nu32 a[] = { 0xbf820001, 0xbf810000, 8 };",
        "char *s[] = { \"u32 b[] = { 1 };\" }; u32 a[] = { 0xbf820001, 0xbf810000, 8 };",
        "#if X /* u32\n b[] = { 1 }; */\nu32 a[] = { 0xbf820001, 0xbf810000, 8 };\n#endif",
    ] {
        assert!(is_present(text));
        let arrays = read(text).unwrap();
        let found: Vec<_> = arrays.iter().map(|a| (&*a.name, &*a.bytes)).collect();
        assert_eq!(found, [("a", &CODE[..])], "{text}");
    }
}

#[test]
fn what_would_be_misread_is_refused_with_its_line() {
    for (text, cause) in [
        ("\nu32 a[] = { 1, 0xbf8", "cut short"),
        ("u32 a[] = { 1 };\nu32 b[] =", "cut short"),
        ("\nu32 a[] = { 1, /* 2 };", "not closed"),
        ("u32 a[] = { 1 };\n/* to do\nu32 b[] = { 2 };", "not closed"),
        (
            "\n/* to do\nu32 a[] = { 1 };\n/* b */ u32 b[] = { 2 };",
            "not closed",
        ),
        (
            "u32 a[] = { 1 };\nstd::array<u32, 2> b = { 0xbf800000, 0xbf810000 };",
            "in no array",
        ),
        (
            "u32 a[] = { 0xbf800000 };\n0xbf800000, 0xbf810000 };",
            "in no array",
        ),
        ("u32 a[] = { 1\n2 };", "expected `,` or `}`"),
        ("u32 a[] = { 1,\n#if X\n2,\n#endif\n};", "preprocessor"),
        ("u32 a[] = { 1,\n0x100000000 };", "does not fit in 32 bits"),
        ("u32 a[] = { 1,\nu32 b[] = { 2 };", "found `u32`"),
        ("\nu32 a[2] = { 1 };", "declares 2 elements but lists 1"),
        ("u32 a[] = { 1 };\nu32 a[] = { 2 };", "defined twice"),
        ("\nword a[] = { 1 };", "unknown element type"),
    ] {
        let error = read(text).unwrap_err();
        assert_eq!(error.line(), 2, "{error}");
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn a_name_cannot_carry_code_into_the_output() {
    for name in ["", "9a", "a[]; int b", "é"] {
        assert_eq!(write(name, &CODE), Err(BadName(name.into())));
    }
}
