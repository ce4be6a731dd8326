//! The columns of a palette. Each part of a figure has a paint, and each outfit a colour for it.

/// Those of the built-in figures. The shader knows some by number.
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
/// An impostor's texel has seven bits for one.
pub const MOST_PAINTS: usize = 127;
pub const OUTFITS: usize = 1024;

/// A row of sRGB paints for each outfit. A paint with no alpha is a part that is not worn.
///
/// One more row follows. Where that has an alpha, it holds the model's own colour that the paint replaces.
#[derive(Clone, Debug, PartialEq)]
pub struct Palette {
    pub paints: usize,
    pub colors: Vec<[u8; 4]>,
}

impl Palette {
    /// By paint, whether some go without it.
    pub(crate) fn optional(&self) -> Vec<bool> {
        let outfits = || self.colors.chunks(self.paints).take(OUTFITS);
        (0..self.paints).map(|paint| outfits().any(|row| row[paint][3] == 0)).collect()
    }
}
