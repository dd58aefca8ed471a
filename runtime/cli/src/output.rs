//! Writes results to files and to standard output.
