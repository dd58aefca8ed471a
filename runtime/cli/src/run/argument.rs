//! The values of `--arg`, `--grid` and `--block`.

use std::path::PathBuf;
use std::str::FromStr;

use anyhow::{Context, Result};
use wavetrap::machine::kernel::Argument;

use super::npy;
use crate::input::Input;
use crate::output::Destination;
use crate::reg::number;

/// The largest buffer that `out:` makes.
const OUTPUT_LIMIT: u64 = 4 << 30;

const FORMS: &str = "write u8|i8|u16|i16|u32|i32|u64|i64|f16|f32|f64:NUMBER, bytes:HEX, in:FILE, out:FILE:BYTES, out:FILE.npy:TYPE:SHAPE, inout:IN:OUT, local:BYTES or null";

#[derive(Clone, Debug)]
pub(super) enum Arg {
    Ready(Argument),
    In(PathBuf),
    Out(PathBuf, npy::Array),
    InOut(PathBuf, PathBuf),
}

fn integer<T: TryFrom<i128> + Into<Argument>>(text: &str) -> Option<Argument> {
    let value = match text.strip_prefix('-') {
        Some(magnitude) => -i128::from(number(magnitude)?),
        None => number(text)?.into(),
    };
    T::try_from(value).ok().map(Into::into)
}

/// A number that is too large for its type is refused, and does not become infinite.
fn float<T: FromStr + Into<f64> + Copy>(text: &str) -> Option<T> {
    let value = text.parse::<T>().ok()?;
    (!value.into().is_infinite() || text.to_ascii_lowercase().contains("inf")).then_some(value)
}

fn bytes(text: &str) -> Option<Vec<u8>> {
    if !text.bytes().all(|it| it.is_ascii_hexdigit()) {
        return None;
    }
    (0..text.len())
        .step_by(2)
        .map(|at| u8::from_str_radix(text.get(at..at + 2)?, 16).ok())
        .collect()
}

/// The file and the contents of what follows `out:`.
fn output(text: &str) -> Result<(&str, npy::Array), String> {
    let (rest, last) = text.rsplit_once(':').ok_or(FORMS)?;
    let shape: Option<Vec<_>> = last.split(',').map(number).collect();
    match (rest.rsplit_once(':'), shape.ok_or(FORMS)?) {
        (Some((file, element)), shape) if npy::is_named(file.as_ref()) => {
            Ok((file, npy::Array::new(element, shape)?))
        }
        (_, shape) if shape.len() == 1 => Ok((rest, npy::Array::new("u8", shape)?)),
        _ => Err(FORMS.into()),
    }
}

/// An argument, with its offset in the block of `--kernarg` if it is given one.
#[derive(Clone, Debug)]
pub(super) struct PlacedArg {
    pub(super) offset: Option<u32>,
    pub(super) arg: Arg,
}

impl FromStr for PlacedArg {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let split = text.split_once('=');
        let placed =
            split.and_then(|(offset, rest)| Some((number(offset)?.try_into().ok()?, rest)));
        Ok(Self {
            offset: placed.map(|it| it.0),
            arg: placed.map_or(text, |it| it.1).parse()?,
        })
    }
}

/// Where a buffer goes after the run.
pub(super) struct Output {
    pub(super) destination: Destination,
    /// What comes before the buffer in the file.
    pub(super) header: Vec<u8>,
}

impl FromStr for Arg {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if text.eq_ignore_ascii_case("null") {
            return Ok(Self::Ready(0u64.into()));
        }
        let (kind, rest) = text.split_once(':').ok_or(FORMS)?;
        let ready = match kind.to_ascii_lowercase().as_str() {
            "in" => return Ok(Self::In(rest.into())),
            "inout" => {
                return rest
                    .split_once(':')
                    .map(|(from, to)| Self::InOut(from.into(), to.into()))
                    .ok_or(FORMS.into());
            }
            "out" => {
                let (file, array) = output(rest)?;
                return (array.bytes() <= OUTPUT_LIMIT)
                    .then(|| Self::Out(file.into(), array))
                    .ok_or(format!("a buffer is at most {} GiB", OUTPUT_LIMIT >> 30));
            }
            "local" => number(rest)
                .and_then(|size| size.try_into().ok())
                .map(Argument::Local),
            "bytes" => bytes(rest).map(Argument::Value),
            "u8" => integer::<u8>(rest),
            "i8" => integer::<i8>(rest),
            "u16" => integer::<u16>(rest),
            "i16" => integer::<i16>(rest),
            "u32" => integer::<u32>(rest),
            "i32" => integer::<i32>(rest),
            "u64" => integer::<u64>(rest),
            "i64" => integer::<i64>(rest),
            "f16" => float::<half::f16>(rest).map(|it| it.to_bits().into()),
            "f32" => float::<f32>(rest).map(Into::into),
            "f64" => float::<f64>(rest).map(Into::into),
            _ => return Err(FORMS.into()),
        };
        ready
            .map(Self::Ready)
            .ok_or(format!("`{rest}` is not a value that `{kind}` can hold"))
    }
}

impl Arg {
    /// The argument, with the header that numpy would give it.
    pub(super) fn load(&self) -> Result<(Argument, Vec<u8>)> {
        Ok(match self {
            Self::Ready(argument) => (argument.clone(), Vec::new()),
            Self::In(path) | Self::InOut(path, _) => {
                let input = Input::open(path)?;
                let (header, data) = match npy::is_named(path) {
                    true => npy::split(input.bytes()).with_context(|| input.name().to_owned())?,
                    false => (npy::Array::of_bytes(input.bytes()).header(), input.bytes()),
                };
                (Argument::Buffer(data.to_vec()), header)
            }
            Self::Out(_, array) => (
                Argument::Buffer(vec![0; array.bytes() as usize]),
                array.header(),
            ),
        })
    }

    /// Where the buffer goes after the run, if anywhere. `header` is what [`Self::load`] gave.
    pub(super) fn output(&self, mut header: Vec<u8>) -> Result<Option<Output>> {
        let (path, destination) = match self {
            Self::Out(path, _) => (path, Destination::new(path)?),
            Self::InOut(original, path) => (path, Destination::updating(path, original)?),
            Self::Ready(_) | Self::In(_) => return Ok(None),
        };
        if !npy::is_named(path) {
            header.clear();
        }
        Ok(Some(Output {
            destination,
            header,
        }))
    }

    pub(super) fn writes_to_stdout(&self) -> bool {
        matches!(self, Self::Out(path, _) | Self::InOut(_, path) if path == "-")
    }
}

pub(super) fn parse_sizes(text: &str) -> Result<[u32; 3], &'static str> {
    let sizes: Option<Vec<u32>> = text
        .split(',')
        .map(|size| number(size)?.try_into().ok())
        .collect();
    let sizes = sizes
        .filter(|it| it.len() <= 3)
        .ok_or("write one to three sizes, as in 1024 or 64,64")?;
    Ok(std::array::from_fn(|axis| {
        sizes.get(axis).copied().unwrap_or(1)
    }))
}
