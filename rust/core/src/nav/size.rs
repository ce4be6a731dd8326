//! How much room a body needs, and how much a passage has.

use serde::{Deserialize, Serialize};

/// The classes of width: the widest shoulders of each, and the narrowest gap that it passes, in metres. People turn
/// sideways: 75 adults passed a gate of 0.5 m in the Jülich experiments.
const WIDTHS: [(f32, f32); 8] = [
    (0.25, 0.2),
    (0.4, 0.32),
    (0.7, 0.45),
    (0.9, 0.7),
    (1.15, 0.9),
    (1.5, 1.2),
    (2.0, 1.6),
    (f32::INFINITY, WIDEST_GAP),
];
/// Metres that every body passes.
pub(super) const WIDEST_GAP: f32 = 2.0;
const HEIGHTS_PER_METRE: f32 = 10.0;
/// Metres by which rounding may make a gap or a ceiling seem tighter.
const ROUNDING: f32 = 0.002;

/// The room under a ceiling, in steps of 0.1 m.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub(crate) struct Headroom(u8);

impl Headroom {
    pub const NONE: Self = Self(0);
    pub const SKY: Self = Self(u8::MAX);

    pub fn of(metres: f32) -> Self {
        Self(((metres + ROUNDING) * HEIGHTS_PER_METRE) as u8)
    }

    pub fn metres(self) -> f32 {
        if self == Self::SKY { f32::INFINITY } else { f32::from(self.0) / HEIGHTS_PER_METRE }
    }

    #[inline]
    pub fn admits(self, size: Size) -> bool {
        size.height <= self.0
    }
}

/// A body as the ground knows it. The default is a point, which only walls stop.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Size {
    width: u8,
    height: u8,
}

impl Size {
    pub const POINT: Self = Self { width: 0, height: 0 };
    /// Whom places are laid out for, and tools show the ground for.
    pub const ORDINARY: Self = Self { width: 2, height: 17 };
    /// All but the largest children, and adults, are within these.
    pub const CHILD: Self = Self { width: 1, height: 15 };
    pub const ADULT: Self = Self { width: 2, height: 20 };
    /// It passes no narrow gap, and no edge of a ceiling.
    pub(super) const LARGEST: Self = Self { width: 7, height: u8::MAX };
    pub(super) const COUNT: usize = WIDTHS.len() << u8::BITS;

    pub fn of(shoulders: f32, height: f32) -> Self {
        let width = WIDTHS.iter().take_while(|class| class.0 < shoulders).count() as u8;
        Self { width, height: ((height * HEIGHTS_PER_METRE + 0.5) as u8).max(1) }
    }

    /// The thinnest body that is too tall for `headroom`.
    pub(super) fn above(headroom: Headroom) -> Self {
        Self { width: 0, height: headroom.0.saturating_add(u8::from(headroom != Headroom::NONE)) }
    }

    /// The narrowest gap that it passes, in metres.
    pub fn gap(self) -> f32 {
        WIDTHS[self.class()].1
    }

    #[inline]
    pub fn is_within(self, other: Self) -> bool {
        self.width <= other.width && self.height <= other.height
    }

    pub fn at_least(self, other: Self) -> Self {
        Self { width: self.width.max(other.width), height: self.height.max(other.height) }
    }

    /// One of the few sizes that most bodies round up to, so that they can share a route.
    #[inline]
    pub fn common(self) -> Self {
        [Self::CHILD, Self::ADULT].into_iter().find(|&it| self.is_within(it)).unwrap_or(self)
    }

    /// What passes only where two like it, or two adults, pass each other.
    pub fn pair(self) -> Self {
        let gap = 2.0 * self.at_least(Self::ADULT).gap();
        Self { width: WIDTHS.iter().take_while(|class| class.1 < gap.min(WIDEST_GAP)).count() as u8, ..self }
    }

    /// The next class of width.
    pub fn wider(self) -> Self {
        Self { width: (self.width + 1).min(Self::LARGEST.width), ..self }
    }

    /// Bent so as to fit under `headroom`.
    pub fn stooped(self, headroom: Headroom) -> Self {
        Self { height: self.height.min(headroom.0.max(1)), ..self }
    }

    pub(super) fn number(self) -> usize {
        self.class() << u8::BITS | usize::from(self.height)
    }

    #[inline]
    fn class(self) -> usize {
        usize::from(self.width) % WIDTHS.len()
    }
}

/// The bodies that pass somewhere: for each class of width, the tallest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Clearance([u8; WIDTHS.len()]);

impl Clearance {
    pub const OPEN: Self = Self::under(Headroom::SKY);

    pub const fn under(headroom: Headroom) -> Self {
        Self([headroom.0; WIDTHS.len()])
    }

    /// Of a gap that is so many `metres` wide, except to those who pass `under` one of its sides.
    pub fn gap(metres: f32, under: Headroom) -> Self {
        Self(WIDTHS.map(|(_, gap)| if gap <= metres + ROUNDING { u8::MAX } else { under.0 }))
    }

    #[inline]
    pub fn admits(self, size: Size) -> bool {
        size.height <= self.0[size.class()]
    }

    /// Those who pass both.
    #[inline]
    pub fn and(self, other: Self) -> Self {
        Self(std::array::from_fn(|class| self.0[class].min(other.0[class])))
    }

    /// Those who pass either.
    #[inline]
    pub fn or(self, other: Self) -> Self {
        Self(std::array::from_fn(|class| self.0[class].max(other.0[class])))
    }
}

/// The sizes that pass and fail the same passages as one did, so that its route is theirs too.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct AlikeSizes {
    passed: Clearance,
    refused: Clearance,
}

impl Default for AlikeSizes {
    fn default() -> Self {
        Self::ALL
    }
}

impl AlikeSizes {
    pub const ALL: Self = Self { passed: Clearance::OPEN, refused: Clearance::under(Headroom::NONE) };

    /// Says whether `size` passes, and keeps those of which the same is true.
    #[inline]
    pub fn try_passage(&mut self, clearance: Clearance, size: Size) -> bool {
        let passes = clearance.admits(size);
        if passes {
            self.passed = self.passed.and(clearance);
        } else {
            self.refused = self.refused.or(clearance);
        }
        passes
    }

    #[inline]
    pub fn contains(self, size: Size) -> bool {
        self.passed.admits(size) && !self.refused.admits(size)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_are_alike_if_they_pass_and_fail_the_same_passages() {
        let (child, short, tall, giant) =
            (Size::of(0.33, 1.2), Size::of(0.45, 1.6), Size::of(0.5, 1.95), Size::of(1.3, 4.0));
        let mut alike = AlikeSizes::ALL;
        assert!(alike.try_passage(Clearance::gap(0.9, Headroom::NONE), short));
        assert_eq!([child, short, tall, giant].map(|it| alike.contains(it)), [true, true, true, false]);
        assert!(!alike.try_passage(Clearance::gap(0.35, Headroom::NONE), short));
        assert!(alike.try_passage(Clearance::under(Headroom::of(1.8)), short));
        assert_eq!([child, short, tall, giant].map(|it| alike.contains(it)), [false, true, false, false]);
    }
}
