//! Encoders that check their operands at compile time.
