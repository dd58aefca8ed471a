//! Places in a program, and the distances between them.

use alloc::vec::Vec;
use core::ops::Sub;
use core::sync::atomic::{AtomicUsize, Ordering};

use crate::ErrorKind;

/// A place in a program, which instructions can name before it is bound.
///
/// It belongs to the program that made it, and to later clones of that. One label minus another is
/// a [`Distance`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Label {
    index: usize,
    /// No other label has it, in any program.
    serial: usize,
}

/// The number of bytes from one label to another. As an operand it is always the literal.
///
/// ```
/// use wavetrap::typed::{Asm, s, targets::Gfx900};
///
/// let mut asm = Asm::<Gfx900>::new();
/// let (start, end) = (asm.here(), asm.label());
/// asm.s_mov_b32(s![0], end - start);
/// asm.bind(end);
/// assert_eq!(asm.finish()?[4..], 8u32.to_le_bytes());
/// # Ok::<(), wavetrap::typed::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Distance {
    from: Label,
    to: Label,
    is_high: bool,
}

impl Distance {
    /// The high word of the distance as a signed number of 64 bits.
    #[must_use]
    pub const fn hi(self) -> Self {
        Self {
            is_high: true,
            ..self
        }
    }

    pub(crate) fn word(self, offsets: &Labels) -> Result<u32, ErrorKind> {
        let bytes = offsets.place(self.to)? as i64 - offsets.place(self.from)? as i64;
        let shift = if self.is_high { u32::BITS } else { 0 };
        Ok((bytes >> shift) as u32)
    }
}

impl Sub for Label {
    type Output = Distance;

    fn sub(self, from: Self) -> Distance {
        Distance {
            from,
            to: self,
            is_high: false,
        }
    }
}

/// The labels of one program, each with its place once it has one.
#[derive(Clone, Debug, Default)]
pub(crate) struct Labels(Vec<(Label, Option<usize>)>);

impl Labels {
    pub(crate) fn add(&mut self, place: Option<usize>) -> Label {
        static NEXT_SERIAL: AtomicUsize = AtomicUsize::new(0);
        let label = Label {
            index: self.0.len(),
            serial: NEXT_SERIAL.fetch_add(1, Ordering::Relaxed),
        };
        self.0.push((label, place));
        label
    }

    pub(crate) fn bind(&mut self, label: Label, place: usize) -> Result<(), ErrorKind> {
        if self.get(label)?.is_some() {
            return Err(ErrorKind::LabelNotFree);
        }
        self.0[label.index].1 = Some(place);
        Ok(())
    }

    pub(crate) fn place(&self, label: Label) -> Result<usize, ErrorKind> {
        self.get(label)?.ok_or(ErrorKind::UnboundLabel)
    }

    /// The same labels, each at the place that `change` gives for its own.
    pub(crate) fn moved(&self, change: impl Fn(usize) -> usize) -> Self {
        let labels = self.0.iter();
        Self(
            labels
                .map(|&(label, place)| (label, place.map(&change)))
                .collect(),
        )
    }

    fn get(&self, label: Label) -> Result<Option<usize>, ErrorKind> {
        match self.0.get(label.index) {
            Some(&(own, place)) if own == label => Ok(place),
            _ => Err(ErrorKind::ForeignLabel),
        }
    }
}
