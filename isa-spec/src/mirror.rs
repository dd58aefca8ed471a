//! Enums that the runtime has too, which are stated here alone.

/// An enum of which the macros emit a copy, as the runtime does not depend on this crate.
pub trait Mirrored {
    /// The enum's name.
    const NAME: &'static str;
    /// Its description.
    const DOC: &'static str;
    /// Each variant's name and description.
    const VARIANTS: &'static [(&'static str, &'static str)];
}

/// Defines a [`Mirrored`] enum. It and each of its variants start with one line of description.
macro_rules! mirrored {
    (
        #[doc = $doc:literal]
        $(#[$attribute:meta])*
        pub enum $name:ident {
            $(#[doc = $about:literal] $(#[$mark:meta])* $variant:ident,)*
        }
    ) => {
        #[doc = $doc]
        $(#[$attribute])*
        pub enum $name {
            $(#[doc = $about] $(#[$mark])* $variant,)*
        }

        impl $crate::Mirrored for $name {
            const NAME: &'static str = stringify!($name);
            const DOC: &'static str = $doc;
            const VARIANTS: &'static [(&'static str, &'static str)] =
                &[$((stringify!($variant), $about)),*];
        }
    };
}
pub(crate) use mirrored;
