//! The columns of a palette. Each part of a figure has a paint, and each outfit a colour for it.

/// The shader knows some of these by number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Paint {
    Face = 1,
    Iris,
    Lips,
    Beard,
    Glasses,
    Hair,
    /// From here to `Sleeve`, a role's tint applies.
    Top,
    Stripe,
    Skirt,
    Sleeve,
    /// Bare or sleeved.
    Forearm,
    Skin,
    Bottom,
    /// Bare or clothed.
    Shin,
    Sock,
    Shoe,
    Sole,
    /// From here on, parts that only some people wear.
    Hat,
    /// What shows in the opening of a jacket.
    Shirt,
    Bag,
    /// A tie, a scarf or a collar.
    Trim,
    Hood,
    /// Two ways to wear the hair.
    Locks,
    Tail,
}

pub const PAINTS: usize = Paint::Tail as usize + 1;
pub const FIRST_OPTIONAL_PAINT: u8 = Paint::Hat as u8;
