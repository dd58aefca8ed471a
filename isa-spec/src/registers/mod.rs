//! Hardware registers and their fields.
