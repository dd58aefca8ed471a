//! Checks the accesses that an instruction has made.

use super::{GroupState, Run, Turn};
use crate::Wave;
use crate::context::Context;
use crate::journal::{Journal, Stride};
use crate::lane_addresses::Space;
use crate::sanitizer::bounds::{Area, region_of};
use crate::sanitizer::finding::{AccessKind, Defect, Key, Site};
use crate::sanitizer::races::Scene;
use crate::sanitizer::summary::AccessSummary;
use crate::sanitizer::trials::Input;
use crate::sanitizer::undefined::{Origin, Word, Words};

impl Turn<'_, '_> {
    /// Checks bounds and races, and says whether it has read undefined bits.
    pub(super) fn check_accesses(
        &mut self,
        context: &Context,
        journal: &Journal,
        access: AccessSummary,
        site: Site,
    ) -> bool {
        let wave = &*context.wave;
        let kind_of = |is_write| match is_write {
            _ if access.is_atomic => AccessKind::Atomic,
            true => AccessKind::Write,
            false => AccessKind::Read,
        };
        if let Some((lane, address)) = journal.dropped {
            let kind = kind_of(!access.returns);
            self.report_stray(
                wave,
                site.in_lane(Some(lane)),
                Space::Lds,
                address & !3,
                kind,
            );
        }
        let (mut has_undefined, mut is_shared) = (false, false);
        for stride in &journal.strides {
            if self.is_in_filled_lds(stride) {
                is_shared = true;
                continue;
            }
            let area = self.run.bounds.area(stride.space, stride.address);
            if let Some(address) = self.run.bounds.stray(wave, area, stride) {
                let site = site.in_lane(stride.lane_at(address).flatten());
                self.report_stray(wave, site, stride.space, address, kind_of(stride.is_write));
            } else if !stride.is_write {
                has_undefined = has_undefined || self.has_undefined(wave, area, stride);
            } else if area == Area::ReadOnly {
                self.report_read_only(wave, stride, site);
            }
            is_shared |= matches!(area, Area::Lds | Area::Shared);
        }
        if is_shared {
            self.check_races(context, journal, access, site);
        }
        has_undefined
    }

    /// If so, it is within bounds and meets nothing undefined.
    #[inline]
    fn is_in_filled_lds(&self, stride: &Stride) -> bool {
        let last = stride.ends().into_iter().fold(0, u64::max);
        let size = u64::from(self.run.dispatch.layout.lds_bytes);
        stride.space == Space::Lds
            && last < size / 4 * 4
            && self.group.lds.defined.is_filled_through(last as usize / 4)
    }

    #[cold]
    fn report_read_only(&mut self, wave: &Wave, stride: &Stride, site: Site) {
        let Run {
            findings, bounds, ..
        } = &mut *self.run;
        findings.add(Key::ReadOnly(site.pc), || {
            let location = bounds.locate(wave, stride.space, stride.address);
            (
                site.in_lane(stride.lane.map(usize::from)),
                Defect::ReadOnly(location),
            )
        });
    }

    fn check_races(
        &mut self,
        context: &Context,
        journal: &Journal,
        access: AccessSummary,
        site: Site,
    ) {
        let Run {
            races,
            findings,
            bounds,
            histories,
            written,
            ..
        } = &mut *self.run;
        let GroupState {
            order,
            lds_histories,
            ..
        } = &mut *self.group;
        // An atomic's reads are the same accesses as its writes.
        let only_writes: Vec<_>;
        let mut strides = &journal.strides[..];
        if access.is_atomic {
            only_writes = strides.iter().filter(|it| it.is_write).copied().collect();
            strides = &only_writes;
        }
        let mut replaced = &journal.replaced[..];
        for alike in strides.chunk_by(|a, b| (a.space, a.is_write) == (b.space, b.is_write)) {
            let scene = Scene {
                order,
                findings,
                bounds,
                wave: context.wave,
                site,
            };
            let mut batch = races.batch(scene, access, alike);
            for stride in alike {
                let old =
                    replaced.split_off(..usize::from(stride.count) * usize::from(stride.is_write));
                let area = bounds.area(stride.space, stride.address);
                let words = match area {
                    Area::Lds if bounds.stray(context.wave, area, stride).is_none() => {
                        &mut *lds_histories
                    }
                    Area::Shared => {
                        let region = region_of(stride.address);
                        histories.resize_with(histories.len().max(region + 1), Default::default);
                        &mut histories[region]
                    }
                    _ => continue,
                };
                match old.filter(|_| stride.is_write) {
                    Some(old) => {
                        written.clear();
                        context.peek_all(stride, written);
                        let changes = |at: usize| {
                            (old[at] ^ written[at]) & stride.bits_at(stride.address_at(at))
                        };
                        batch.add(words, stride, |at| changes(at) == 0);
                    }
                    None => batch.add(words, stride, |_| false),
                }
            }
        }
    }

    /// What keeps the undefined bits of the word at `address`, and that word's number there.
    #[inline]
    fn words_at(&mut self, wave: &Wave, area: Area, address: u64) -> Option<(&mut Words, usize)> {
        let dispatch = self.run.dispatch;
        let (words, offset, size) = match area {
            Area::Lds => (
                &mut self.group.lds,
                address,
                dispatch.layout.lds_bytes.into(),
            ),
            Area::Scratch => {
                let size = dispatch.group_scratch_bytes();
                (
                    &mut self.group.scratch,
                    address.wrapping_sub(wave.scratch_origin),
                    size,
                )
            }
            _ => return None,
        };
        (offset < size).then_some((words, offset as usize / 4))
    }

    /// The undefined bits of the word at `address`.
    #[inline]
    fn undefined_at(&mut self, wave: &Wave, area: Area, address: u64) -> u32 {
        let is_past_arguments = area == Area::Arguments && address >= self.run.bounds.arguments.end;
        match self.words_at(wave, area, address) {
            Some((words, index)) => !words.defined.get(index),
            None if is_past_arguments => u32::MAX,
            None => 0,
        }
    }

    fn has_undefined(&mut self, wave: &Wave, area: Area, stride: &Stride) -> bool {
        if !matches!(area, Area::Lds | Area::Scratch | Area::Arguments) {
            return false;
        }
        let count = stride.distinct();
        if (stride.step, stride.size) == (4, 4)
            && let Some((words, first)) = self.words_at(wave, area, stride.address)
        {
            return (first..first + count).any(|it| words.defined.get(it) != u32::MAX);
        }
        let mut addresses = stride.addresses().take(count);
        addresses.any(|it| self.undefined_at(wave, area, it) & stride.bits_at(it) != 0)
    }

    /// Marks all that an instruction has written as defined.
    pub(super) fn define_written(&mut self, wave: &Wave, journal: &Journal) {
        for stride in journal.strides.iter().filter(|it| it.is_write) {
            let area = self.run.bounds.area(stride.space, stride.address);
            if !matches!(area, Area::Lds | Area::Scratch) || self.is_in_filled_lds(stride) {
                continue;
            }
            for address in stride.addresses() {
                if let Some((words, index)) = self.words_at(wave, area, address) {
                    let defined = words.defined.get(index) | stride.bits_at(address);
                    words.defined.set(index, defined);
                }
            }
        }
    }

    /// Gives the trials the words that an instruction has read with undefined bits, and those that it has written.
    pub(super) fn add_memory(&mut self, wave: &Wave, journal: &Journal, site: Site) {
        for (stride, address) in journal.accesses(false) {
            let area = self.run.bounds.area(stride.space, address);
            let bits = self.undefined_at(wave, area, address);
            if bits & stride.bits_at(address) != 0 {
                let word = Word::Memory(stride.space, address & !3);
                let words = self.words_at(wave, area, address);
                let stored = words.and_then(|(words, index)| words.origins.get(&index).copied());
                let origin = stored.unwrap_or(Origin { word, pc: site.pc });
                self.run.trials.inputs.push(Input { word, bits, origin });
            }
        }
        for ((stride, address), &before) in journal.accesses(true).zip(&journal.replaced) {
            (self.run.trials).add_written(Word::Memory(stride.space, address & !3), before);
        }
    }

    /// Notes that of the `written` bits of a word, those of `undefined` come from `origin`.
    pub(super) fn set_memory(
        &mut self,
        wave: &Wave,
        space: Space,
        address: u64,
        written: u32,
        undefined: u32,
        origin: Origin,
    ) -> Area {
        let area = self.run.bounds.area(space, address);
        if let Some((words, index)) = self.words_at(wave, area, address) {
            let kept = words.defined.get(index) & !written;
            words.defined.set(index, kept | !undefined & written);
            if undefined & written != 0 {
                words.origins.insert(index, origin);
            }
        }
        area
    }
}
