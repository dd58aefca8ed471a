//! Macros that check a register or a constant while the program compiles.
//!
//! The checks are in constants that `cargo check` evaluates. A register's are generic arguments:
//! for a variable in a `const` item, the compiler would suggest a change to the macro itself.

#[doc(hidden)]
#[macro_export]
macro_rules! tuple {
    ($file:ident $index:tt) => { $crate::tuple!($file $index : $index) };
    ($file:ident $first:tt : $last:tt) => {
        $crate::operands::Tuple::<
            $crate::operands::files::$file,
            { $crate::operands::count($first, $last) },
            { $crate::operands::is_high::<$crate::operands::files::$file>($last) },
        >::at::<{ $crate::operands::checked_index::<$crate::operands::files::$file>($first, $last) }>()
    };
}

/// Scalar registers: `s![5]` or `s![4:7]`.
///
/// The numbers are constants. [`Tuple::new`](crate::operands::Tuple::new) takes one that is computed.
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
