//! An interpreter for AMD GPU waves and workgroups.
