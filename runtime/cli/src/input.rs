//! Reads the files that commands are given.
