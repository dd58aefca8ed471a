//! Macros that check a register or a constant while the program compiles.
//!
//! Each expands to a named constant, because `cargo check` evaluates those. A bare block around it
//! would fix the type of `-v![0]` too early, so it is the argument of a call.

#[doc(hidden)]
#[macro_export]
macro_rules! tuple {
    ($file:ident $index:tt) => { $crate::tuple!($file $index : $index) };
    ($file:ident $first:tt : $last:tt) => { ::core::convert::identity({
        use $crate::operands as __operands;
        const REGISTER: __operands::Tuple<
            __operands::files::$file,
            { __operands::count($first, $last) },
            { __operands::is_high::<__operands::files::$file>($last) },
        > = __operands::Tuple::checked($first);
        REGISTER
    }) };
}

/// Scalar registers: `s![5]` or `s![4:7]`.
#[macro_export]
macro_rules! s {
    ($($range:tt)+) => { $crate::tuple!(Sgpr $($range)+) };
}

/// Vector registers: `v![5]` or `v![4:7]`.
#[macro_export]
macro_rules! v {
    ($($range:tt)+) => { $crate::tuple!(Vgpr $($range)+) };
}

/// Accumulation registers: `a![5]` or `a![4:7]`.
#[macro_export]
macro_rules! a {
    ($($range:tt)+) => { $crate::tuple!(Agpr $($range)+) };
}

/// The trap handler's registers: `ttmp![5]` or `ttmp![4:7]`.
#[macro_export]
macro_rules! ttmp {
    ($($range:tt)+) => { $crate::tuple!(Ttmp $($range)+) };
}

/// A constant that needs no literal: an integer from -16 to 64, or one of a few floats.
#[macro_export]
macro_rules! inline {
    ($value:expr) => {{
        const CONSTANT: $crate::operands::InlineConstant =
            $crate::operands::inline($value as f64, stringify!($value));
        CONSTANT
    }};
}
