//! Facts about waves that the interpreter needs.
