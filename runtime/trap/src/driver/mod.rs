//! Plays the part of the driver and of SPI, the unit that launches waves.

pub(crate) mod area;
pub(crate) mod comparison;
mod conduct;
mod losses;
pub(crate) mod monitor;
pub(crate) mod peers;
pub(crate) mod program;
pub(crate) mod proof;
pub(crate) mod round_trip;
pub(crate) mod sampling;
pub(crate) mod scheduler;
pub(crate) mod step;
mod watcher;
