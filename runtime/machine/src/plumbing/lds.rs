//! Moves whole words between the lanes and LDS.

use wavetrap_isa::Role;

use crate::context::{Context, Step};
use crate::op::Op;
use crate::simd::widest;
use crate::wave::vectors::{BLOCK, Row};

impl Context<'_> {
    /// The word that each lane addresses, if all are active, aligned and in range, as is usual.
    #[inline(always)]
    fn lds_indices(&self, op: &Op, offset: u32, words: usize, indices: &mut Row) -> bool {
        let wave = &*self.wave;
        let (Some(row), true) = (op.place(Role::Addr).row(), wave.active() == wave.all_lanes)
        else {
            return false;
        };
        let (most, bits) = widest(
            self.wide,
            #[inline(always)]
            || {
                let (mut most, mut bits) = (0, 0);
                for block in 0..wave.lanes() / BLOCK {
                    for (index, address) in indices
                        .block_mut(block)
                        .iter_mut()
                        .zip(wave.rows[row].block(block))
                    {
                        let address = address.wrapping_add(offset);
                        (*index, most, bits) = (address / 4, most.max(address), bits | address);
                    }
                }
                (most, bits)
            },
        );
        let bound = if wave.facts.m0_bounds_lds {
            wave.m0() as usize / 4
        } else {
            usize::MAX
        };
        bits.is_multiple_of(4) && most as usize / 4 + words <= bound.min(self.common.lds.len())
    }

    /// Loads `words` words from each lane's address plus `offset`, into the rows from `row` on.
    pub(crate) fn load_lds(&mut self, op: &Op, offset: u32, row: usize, words: usize) -> Step {
        let mut indices = Row::ZERO;
        if !self.lds_indices(op, offset, words, &mut indices) {
            return self.with_lds_batch(op, offset, |context, batch| {
                context.load_words(batch, row, words)
            });
        }
        let blocks = self.wave.lanes() / BLOCK;
        for (word, register) in self.wave.rows[row..row + words].iter_mut().enumerate() {
            let lds = &self.common.lds[word..];
            // The indices are in range, and a clamp shows that with no branch.
            let Some(last) = lds.len().checked_sub(1) else {
                break;
            };
            for block in 0..blocks {
                for (value, &index) in register
                    .block_mut(block)
                    .iter_mut()
                    .zip(indices.block(block))
                {
                    *value = lds[(index as usize).min(last)];
                }
            }
        }
        Ok(())
    }

    pub(crate) fn store_lds(&mut self, op: &Op, offset: u32, row: usize, words: usize) -> Step {
        let mut indices = Row::ZERO;
        if !self.lds_indices(op, offset, words, &mut indices) {
            return self.with_lds_batch(op, offset, |context, batch| {
                context.store_words(batch, row, words)
            });
        }
        for word in 0..words {
            let lds = &mut self.common.lds[word..];
            for (&value, &index) in self.wave.rows[row + word]
                .0
                .iter()
                .zip(&indices.0[..self.wave.lanes()])
            {
                lds[index as usize] = value;
            }
        }
        Ok(())
    }

    fn with_lds_batch(
        &mut self,
        op: &Op,
        offset: u32,
        work: impl FnOnce(&mut Self, &super::Batch) -> Step,
    ) -> Step {
        self.with_batch(|context, batch| {
            batch.reset(context.wave.active());
            context.aim_at_lds(op, offset, batch);
            work(context, batch)
        })
    }
}
