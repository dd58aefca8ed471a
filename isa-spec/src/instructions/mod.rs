//! Operand selectors, encodings and instructions.
