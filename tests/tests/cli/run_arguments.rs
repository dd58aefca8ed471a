//! numpy's files and blocks of arguments.

use wavetrap_tests::bytes_of;

use crate::run::{RUN, folder};

const GRID: &str = "run k.o --grid 128 --block 64";

fn npy(descr: &str, is_by_columns: bool, shape: &str, data: &[u8]) -> Vec<u8> {
    let order = if is_by_columns { "True" } else { "False" };
    let header = format!("{{'descr': {descr}, 'fortran_order': {order}, 'shape': ({shape})}}");
    [
        b"\x93NUMPY\x01\x00\x76\x00",
        format!("{header:117}\n").as_bytes(),
        data,
    ]
    .concat()
}

fn reversed() -> Vec<u8> {
    bytes_of(&Vec::from_iter((0..128).map(|it| it ^ 63)))
}

#[test]
fn an_array_keeps_its_type_and_its_shape() {
    let folder = folder();
    folder.write("a.NPY", npy("'<u4'", false, "2, 64", &folder.bytes("in")));
    let arguments = "--arg inout:a.NPY:b.npy --arg out:count.npy:u32:1 --arg i32:-1";
    folder.wavetrap(&format!("{GRID} {arguments}")).exits(0);
    assert_eq!(
        folder.bytes("b.npy"),
        npy("'<u4'", false, "2, 64", &reversed())
    );
    assert_eq!(
        folder.bytes("count.npy"),
        npy("'<u4'", false, "1,", &[128, 0, 0, 0])
    );
}

#[test]
fn an_array_that_a_kernel_would_misread_is_refused() {
    let (folder, data) = (folder(), [0; 512]);
    for (file, cause) in [
        (npy("'>u4'", false, "128,", &data), "big-endian"),
        (npy("'<u4'", true, "2, 64", &data), "by columns"),
        (npy("'|O'", false, "64,", &data), "Python's objects"),
        (npy("'<u4'", false, "129,", &data), "promises 516 bytes"),
        (
            npy("'<u4'", false, "4294967296, 4294967296", &data),
            "promises",
        ),
        (npy(&"[".repeat(30), false, "", &data), "nests"),
        (data.to_vec(), "not a file of numpy's"),
    ] {
        folder.write("a.npy", file);
        folder
            .wavetrap(&RUN.replace("inout:in:", "inout:a.npy:"))
            .refuses(cause);
    }
}

#[test]
fn a_block_of_arguments_takes_its_pointers_in_order_or_by_offset() {
    for pointers in [
        "--arg inout:in:result --arg out:count:4",
        "--arg 8=out:count:4 --arg 0=inout:in:result",
    ] {
        let folder = folder();
        folder.write("block", bytes_of(&[0, 0, 0, 0, u32::MAX]));
        folder
            .wavetrap(&format!("{GRID} --kernarg block {pointers}"))
            .exits(0);
        assert_eq!(folder.bytes("result"), reversed());
    }
}

#[test]
fn wrong_arguments_list_what_the_kernel_wants() {
    let folder = folder();
    folder.write("short", [0; 16]);
    folder.write("block", [0; 20]);
    let refuses = |arguments: &str, cause| {
        folder
            .wavetrap(&format!("{GRID} {arguments}"))
            .refuses(cause)
    };
    refuses("--kernarg short", "has 16 bytes").says("at 16");
    refuses("--arg null --arg null --arg u64:1", "argument 2").says("`data`");
    refuses("--kernarg block --arg 16=in:in", "no place");
    refuses("--arg 0=in:in", "--kernarg");
}
