use super::*;

/// `s_mov_b32 s0, 0x12345678`, `s_nop 1`, `v_mov_b32 v0, v1` and `s_endpgm`.
const CODE: [u32; 5] = [
    0xbe80_00ff,
    0x1234_5678,
    0xbf80_0001,
    0x7e00_0301,
    0xbf81_0000,
];

fn bytes_of(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

#[test]
fn every_spelling_gives_the_same_bytes() {
    for text in [
        "be8000ff 12345678 BF800001 7e000301 bf810000",
        "# two\r\n[0xff, 0x0, 0x80, 0xBE]\r\n\r\n78 56\t34 12 ; end: 0x11\r01 00 80 bf 01 03 00 7e 00 00 81 bf",
        "0xbe8000ff, 0x12345678, // s_mov_b32\n0xbf800001,0x7e000301,0xbf810000,",
        // Columns of addresses.
        "00000000  be8000ff 12345678 bf800001 7e000301\n00000010  bf810000",
        "00001000 be8000ff 12345678\n00001008 bf800001 7e000301\n00001010 bf810000",
        "00000000  be8000ff 12345678 bf800001 7e000301 bf810000",
        "7f0012340000 be8000ff 12345678 bf800001 7e000301 bf810000",
        "0x1000 0xbe8000ff 0x12345678 0xbf800001\n0x100c 0x7e000301 0xbf810000",
        "0: be8000ff 12345678\n2: bf800001 7e000301\n4: bf810000",
        // gdb.
        "(gdb) x/5xw $pc\n0x7f00 <a::b+4>:\t0xbe8000ff\t0x12345678\t0xbf800001\t0x7e000301\n0x7f10 <a::b+20>:\t0xbf810000",
        "0x7f00:\t0x00ff\t0xbe80\t0x5678\t0x1234\t0x0001\t0xbf80\t0x0301\t0x7e00\n0x7f10:\t0x0000\t0xbf81",
        "Dump of assembler code for function k:\n   0x00007f00 <+0>:\tff 00 80 be 78 56 34 12\ts_mov_b32 s0, 0x12345678\n\
         => 0x00007f08 <+8>:\t01 00 80 bf\ts_nop 1\n   0x00007f0c <+12>:\t01 03 00 7e\tv_mov_b32_e32 v0, v1\n   \
         0x00007f10 <+16>:\t00 00 81 bf\ts_endpgm\nEnd of assembler dump.",
        // xxd: as it is, with -e, with -g4 and with -p.
        "00000000: ff00 80be 7856 3412 0100 80bf 0103 007e  ....xV4........~\n00000010: 0000 81bf    ....",
        "00000000: be8000ff 12345678 bf800001 7e000301  ....xV4........~\n00000010: bf810000    ....",
        "00000000: ff0080be 78563412 010080bf 0103007e  ....xV4........~\n00000010: 000081bf    ....",
        "ff0080be78563412010080bf0103007e\n000081bf",
        // hexdump: as it is, and with -C.
        "0000000 00ff be80 5678 1234 0001 bf80 0301 7e00\n0000010 0000 bf81\n0000014",
        "00000000  ff 00 80 be 78 56 34 12  01 00 80 bf 01 03 00 7e  |....xV4........~|\n\
         00000010  00 00 81 bf        |....|\n00000014",
        // od: with -tx4, -tx8 and -Ax -tx4z.
        "0000000 be8000ff 12345678 bf800001 7e000301\n0000020 bf810000\n0000024",
        "0000000 12345678be8000ff 7e000301bf800001\n0000020 00000000bf810000\n0000024",
        "000000 be8000ff 12345678 bf800001 7e000301  >....xV4........~<\n000010 bf810000  >....<\n000014",
        // objdump -s and readelf -x.
        "k.o:\tfile format elf64-amdgpu\nContents of section .text:\n \
         1500 ff0080be 78563412 010080bf 0103007e  ....xV4........~\n 1510 000081bf    ....",
        "Hex dump of section '.text':\n0x00000000 ff0080be 78563412 010080bf 0103007e ....xV4........~\n0x00000010 000081bf    ....",
        // umr.
        "PGM_MEM:\n   pgm[3@0x8000 + 0x0   ] = 0xbe8000ff\t\ts_mov_b32 s0, 0x12345678\n   \
         pgm[3@0x8000 + 0x4   ] = 0x12345678\t;;\n * pgm[3@0x8000 + 0x8   ] = 0xbf800001\t\ts_nop 1\n   \
         pgm[3@0x8000 + 0xc   ] = 0x7e000301\t\tv_mov_b32_e32 v0, v1\n   pgm[3@0x8000 + 0x10  ] = 0xbf810000\t\ts_endpgm",
        // Listings.
        "be8000ff 12345678  s_mov_b32 s0, 0x12345678\nbf800001  s_nop 1\n7e000301  v_mov_b32 v0, v1\nbf810000  s_endpgm",
        "000000  be8000ff 12345678    1  s_mov_b32 s0, 0x12345678\n000008  next:\n000008  bf800001    2  next: s_nop 1\n\
         00000c  7e000301    10  v_mov_b32 v0, v1\n000010  bf810000    11  s_endpgm",
    ] {
        assert!(is_present(text), "{text}");
        assert_eq!(read(text, None), Ok(bytes_of(&CODE)), "{text}");
    }
}

#[test]
fn words_that_only_resemble_addresses_are_kept() {
    for words in [
        [0xbf80_0000, 0xbf80_0001, 0xbf80_0002, 0xbf80_0003],
        [0, 0xbf80_0001, 0, 0xbf81_0000],
        [0x501, 0x502, 0x503, 0x504],
    ] {
        let [a, b, c, d] = words;
        let text = format!("{a:08x} {b:08x}\n{c:08x} {d:08x}");
        assert_eq!(read(&text, None), Ok(bytes_of(&words)), "{text}");
    }
}

#[test]
fn a_star_stands_for_the_rows_that_the_addresses_leave_out() {
    let expected = bytes_of(&[[0xbf80_0000; 12].as_slice(), &[0xbf81_0000]].concat());
    for text in [
        "000000 bf800000 bf800000 bf800000 bf800000\n*\n000030 bf810000\n000034\n",
        "00000000  00 00 80 bf 00 00 80 bf  |........|\n*\n00000030  00 00 81 bf  |....|\n00000034",
    ] {
        assert_eq!(read(text, None).as_ref(), Ok(&expected), "{text}");
    }
}

#[test]
fn source_is_no_dump() {
    for text in [
        "",
        "s_endpgm",
        "face:\n add",
        "/* 00 */",
        ".long 0x1",
        "1: s_nop 0",
        "be = 1",
    ] {
        assert!(!is_present(text), "{text}");
    }
}

#[test]
fn what_would_be_misread_is_refused_with_its_line() {
    for (text, cause) in [
        ("bf820001\nbf8100", "found `bf8100`"),
        ("\nbf820001 bf81", "found `bf81`"),
        ("\nf820001 bf810000", "cut short"),
        ("0x01\n0xbf810000", "found `0xbf810000`"),
        ("0x01\n112", "found `112`"),
        ("0x01\n0x+1", "found `0x+1`"),
        ("bf820001\nbf810000 rest: bf810000", "found `rest:`"),
        ("bf820001\nbf800000:bf810000", "found `bf800000:bf810000`"),
        ("bf820001\nbf800000 | bf810000", "found `|`"),
        ("bf820001\nbf800000; bf810000", "follows `;`"),
        ("0x00 0x00\n0x81;0xbf", "follows `;`"),
        ("bf820001\nbf800000 # bf810000", "start of a comment"),
        (
            "\nbf800000 s_nop 0 bf810000 s_endpgm",
            "an instruction's text",
        ),
        (
            "\n0xbf800000 s_nop 0 0xbf810000 s_endpgm",
            "an instruction's text",
        ),
        ("bf820001\ns_endpgm", "found `s_endpgm`"),
        ("0x00: bf820001\n0x40: bf810000", "does not follow"),
        (
            "00000000 bf820001 bf820001\n00000040 bf810000",
            "does not follow",
        ),
        (
            "\nbf800000 bf800001 bf800002\nbf800008 bf810000",
            "counts as addresses",
        ),
        ("\n0000000 000377 137200\n0000004", "octal"),
        ("\nff00 80be", "either byte order"),
        ("\n00000000: 000081bf  ....", "either byte order"),
        (" bf800000 bf800000\n*\n bf810000", "`-v`"),
        ("0000000 bf800000 bf800000\n*\n0000040", "`-v`"),
        ("00000000: bf800000\n*", "`-v`"),
    ] {
        let error = read(text, None).expect_err(text);
        assert_eq!(error.line(), 2, "{error}");
        assert!(error.to_string().contains(cause), "{text}: {error}");
    }
    let endless = read("00000000: bf800000\n*\nffffffff00: bf810000", None);
    assert!(endless.unwrap_err().to_string().contains("64 MiB"));
}

#[test]
fn a_unit_settles_the_byte_order() {
    let end = bytes_of(&[0xbf81_0000]);
    assert_eq!(read("0000 81bf", Unit::Byte), Ok(end.clone()));
    assert_eq!(read("00000000: bf810000  ....", Unit::Word), Ok(end));
}
