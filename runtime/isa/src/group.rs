//! From the first word of an instruction to its cell in the decoder's tables.

/// The forms that start with the same bits.
#[derive(Clone, Copy)]
pub(crate) struct Group {
    first_cell: u32,
    /// These two take the opcode from the first word.
    mask: u16,
    shift: u8,
    /// The size of its shortest form.
    pub(crate) words: u8,
}

impl Group {
    pub(crate) const fn unpack<const N: usize>(packed: [u64; N]) -> [Self; N] {
        let empty = Self {
            first_cell: 0,
            mask: 0,
            shift: 0,
            words: 0,
        };
        let (mut groups, mut index) = ([empty; N], 0);
        while index < N {
            let bits = packed[index];
            groups[index] = Self {
                first_cell: (bits >> 32) as u32,
                mask: (bits >> 16) as u16,
                shift: bits as u8,
                words: (bits >> 8) as u8,
            };
            index += 1;
        }
        groups
    }

    #[inline]
    pub(crate) fn cell(&self, first: u32) -> usize {
        let opcode = first.wrapping_shr(self.shift.into()) & u32::from(self.mask);
        (self.first_cell + opcode) as usize
    }
}
