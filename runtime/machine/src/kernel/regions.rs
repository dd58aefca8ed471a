//! Lays a dispatch's buffers out, far enough apart that a stray access faults.

use super::{LaunchError, Nearest};
use crate::Memory;

/// More than any 32-bit index of words reaches.
pub(crate) const SPACING: u64 = 1 << 36;

#[derive(Debug, Default)]
pub(super) struct Regions {
    pub(super) memory: Memory,
    /// The name, address and size of each.
    named: Vec<(String, u64, u64)>,
}

impl Regions {
    /// Where the next one will be.
    pub(super) fn next_address(&self) -> u64 {
        SPACING * (self.named.len() as u64 + 1)
    }

    /// Takes the next address for something whose parts the caller maps.
    pub(super) fn reserve(&mut self, name: &str, size: u64) -> u64 {
        let address = self.next_address();
        self.named.push((name.into(), address, size));
        address
    }

    pub(super) fn add(&mut self, name: &str, bytes: &[u8]) -> Result<u64, LaunchError> {
        let address = self.reserve(name, bytes.len() as u64);
        self.fill(address, bytes)?;
        Ok(address)
    }

    pub(super) fn add_zeros(&mut self, name: &str, size: u64) -> Result<u64, LaunchError> {
        let address = self.reserve(name, size);
        self.memory.map(address, size)?;
        Ok(address)
    }

    pub(super) fn add_read_only(&mut self, name: &str, bytes: &[u8]) -> Result<u64, LaunchError> {
        let address = self.add(name, bytes)?;
        self.memory.protect(address);
        Ok(address)
    }

    pub(super) fn fill(&mut self, address: u64, bytes: &[u8]) -> Result<(), LaunchError> {
        self.memory.map(address, bytes.len() as u64)?;
        let _just_mapped = self.memory.write(address, bytes);
        Ok(())
    }

    pub(super) fn nearest(&self, address: u64) -> Option<Nearest> {
        let (name, base, size) = self
            .named
            .iter()
            .min_by_key(|(_, base, _)| address.abs_diff(*base))?;
        (address.abs_diff(*base) <= SPACING / 2).then(|| Nearest {
            name: name.clone(),
            size: *size,
            offset: address.wrapping_sub(*base) as i64,
        })
    }
}
