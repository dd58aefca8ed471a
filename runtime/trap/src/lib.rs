//! Checks AMD GPU trap handlers on emulated waves.
