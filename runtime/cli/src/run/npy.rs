//! numpy's files, which are a header and then an array's bytes.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use npyz::{DType, Endianness, NpyHeader, Order};

const MAGIC: &[u8] = b"\x93NUMPY";
/// A header is padded to a multiple of this.
const ALIGNMENT: usize = 64;
/// numpy itself refuses a longer header, and more dimensions.
const LONGEST_HEADER: usize = 10_000;
const MOST_DIMENSIONS: usize = 32;
/// The time to parse a header grows steeply with this, and a record of records of arrays needs no more.
const DEEPEST: i32 = 6;

/// What `--arg` calls the types, and what numpy does.
const ELEMENTS: [(&str, &str, u64); 11] = [
    ("u8", "|u1", 1),
    ("i8", "|i1", 1),
    ("u16", "<u2", 2),
    ("i16", "<i2", 2),
    ("u32", "<u4", 4),
    ("i32", "<i4", 4),
    ("u64", "<u8", 8),
    ("i64", "<i8", 8),
    ("f16", "<f2", 2),
    ("f32", "<f4", 4),
    ("f64", "<f8", 8),
];

pub(super) fn is_named(path: &Path) -> bool {
    path.extension()
        .is_some_and(|it| it.eq_ignore_ascii_case("npy"))
}

/// The type and the shape of an array.
#[derive(Clone, Debug)]
pub(super) struct Array {
    descr: &'static str,
    element_bytes: u64,
    shape: Vec<u64>,
}

impl Array {
    pub(super) fn new(element: &str, shape: Vec<u64>) -> Result<Self, String> {
        let mut known = ELEMENTS.into_iter();
        let Some((_, descr, element_bytes)) = known.find(|it| it.0.eq_ignore_ascii_case(element))
        else {
            let names = ELEMENTS.map(|it| it.0).join(", ");
            return Err(format!(
                "`{element}` is no type of element; write one of {names}"
            ));
        };
        if shape.len() > MOST_DIMENSIONS {
            return Err(format!("an array has at most {MOST_DIMENSIONS} dimensions"));
        }
        Ok(Self {
            descr,
            element_bytes,
            shape,
        })
    }

    pub(super) fn of_bytes(bytes: &[u8]) -> Self {
        let (_, descr, element_bytes) = ELEMENTS[0];
        Self {
            descr,
            element_bytes,
            shape: vec![bytes.len() as u64],
        }
    }

    pub(super) fn bytes(&self) -> u64 {
        (self.shape.iter()).fold(self.element_bytes, |all, &it| all.saturating_mul(it))
    }

    pub(super) fn header(&self) -> Vec<u8> {
        let shape: String = self.shape.iter().map(|it| format!("{it},")).collect();
        let descr = self.descr;
        let text = format!("{{'descr': '{descr}', 'fortran_order': False, 'shape': ({shape})}}");
        let before = MAGIC.len() + 4;
        let length = (before + text.len() + 1).next_multiple_of(ALIGNMENT) - before;
        let text = format!("{text:0$}\n", length - 1);
        [
            MAGIC,
            &[1, 0],
            &(length as u16).to_le_bytes(),
            text.as_bytes(),
        ]
        .concat()
    }
}

fn is_big_endian(dtype: &DType) -> bool {
    match dtype {
        DType::Plain(ty) => ty.endianness() == Endianness::Big,
        DType::Array(_, element) => is_big_endian(element),
        DType::Record(fields) => fields.iter().any(|it| is_big_endian(&it.dtype)),
    }
}

/// Refuses a header that would take long to parse, or whose sizes would overflow.
fn check_limits(file: &[u8]) -> Result<()> {
    let (length, text) = match file.strip_prefix(MAGIC) {
        Some([1, _, a, b, text @ ..]) => (u16::from_le_bytes([*a, *b]).into(), text),
        Some([_, _, a, b, c, d, text @ ..]) => {
            (u32::from_le_bytes([*a, *b, *c, *d]) as usize, text)
        }
        _ => bail!(
            "this is not a file of numpy's; write it with `numpy.save`, or give raw bytes another name"
        ),
    };
    let mut depths = text.iter().take(length).scan(0, |depth, byte| {
        *depth =
            0.max(*depth + i32::from(b"([{".contains(byte)) - i32::from(b")]}".contains(byte)));
        Some(*depth)
    });
    ensure!(
        length <= LONGEST_HEADER && depths.all(|it| it <= DEEPEST),
        "its header is over {LONGEST_HEADER} bytes or nests over {DEEPEST} deep; save the array's bytes with `view(\"u1\")`"
    );
    let text = String::from_utf8_lossy(&text[..length.min(text.len())]);
    let shape = text.rsplit("shape").next().unwrap_or_default();
    let sizes = shape
        .split(|it: char| !it.is_ascii_digit())
        .filter(|it| !it.is_empty());
    let elements = sizes
        .map(|it| it.parse().ok())
        .try_fold(1u64, |all, it| all.checked_mul(1.max(it?)));
    ensure!(
        elements.is_some(),
        "its header promises more elements than any file has; save the array again"
    );
    Ok(())
}

/// The header of a file, and its array's bytes.
pub(super) fn split(file: &[u8]) -> Result<(Vec<u8>, &[u8])> {
    check_limits(file)?;
    let mut data = file;
    let header = NpyHeader::from_reader(&mut data).context(
        "its header cannot be read; save the array again, or its bytes with `view(\"u1\")`",
    )?;
    let dtype = header.dtype();
    let element = dtype.num_bytes().filter(|_| !dtype.uses_pickled_array());
    let element = element.context("it holds Python's objects; save an array of numbers")?;
    ensure!(
        !is_big_endian(&dtype),
        "its numbers are big-endian, and a GPU's are not; save `a.astype(a.dtype.newbyteorder(\"<\"))`"
    );
    ensure!(
        header.order() == Order::C || header.shape().iter().filter(|&&it| it > 1).count() < 2,
        "it is stored by columns; save `numpy.ascontiguousarray(a)` for a kernel that reads rows, or else `a.T`"
    );
    let size = (header.shape().iter()).fold(element as u64, |all, &it| all.saturating_mul(it));
    ensure!(
        size == data.len() as u64,
        "its header promises {size} bytes, and {} follow; save the array again",
        data.len()
    );
    Ok((file[..file.len() - data.len()].to_vec(), data))
}
