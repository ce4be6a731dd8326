//! A box that a designer has laid over the ground, as the ground knows it.

use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::Hole;
use crate::base::plan::{Rect, encloses};

/// It is relative to the ground's origin.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct Tract {
    pub corners: [Vec2; 4],
    /// The lowest and the highest ground that it applies to.
    pub heights: [f32; 2],
    /// In place of the ground's own.
    pub cost: Option<f32>,
    pub is_blocked: bool,
    pub is_seating: bool,
    pub density: f32,
    /// The way that people walk in it, or zero.
    pub way: Vec2,
    /// The bit of the audience that it is for, or 0 for everyone.
    pub audience: u32,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Tracts {
    /// The smallest first.
    pub all: Vec<Tract>,
    /// For each bit, the names and tags of some roles.
    pub audiences: Vec<Vec<String>>,
}

/// All that decides which ground a role has.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Access {
    pub layers: u32,
    /// A bit for each that it is in.
    pub audiences: u32,
}

impl Access {
    pub fn on_all_layers(self) -> Self {
        Self { layers: u32::MAX, ..self }
    }
}

impl Tract {
    pub fn bounds(&self) -> Rect {
        Rect::around(self.corners).grown(3.0 * Hole::INSET)
    }

    pub fn applies_to(&self, access: Access) -> bool {
        self.audience == 0 || self.audience & access.audiences != 0
    }

    pub fn covers(&self, point: Vec3) -> bool {
        (self.heights[0]..=self.heights[1]).contains(&point.y) && encloses(&self.corners, point.xz())
    }

    /// Whether only rounding tells it from `other`.
    fn is_like(&self, other: &Self) -> bool {
        const ROUNDING: f32 = 0.01;
        let numbers = |it: &Self| it.corners.into_iter().chain([it.heights.into()]);
        *self == Self { corners: self.corners, heights: self.heights, ..*other }
            && numbers(self).zip(numbers(other)).all(|(a, b)| a.distance(b) < ROUNDING)
    }
}

impl Tracts {
    pub fn are_like(&self, other: &Self) -> bool {
        (&self.audiences, self.all.len()) == (&other.audiences, other.all.len())
            && self.all.iter().zip(&other.all).all(|(a, b)| a.is_like(b))
    }

    /// That of a role with these `layers`, which `answers` to some names and tags.
    pub fn access(&self, layers: u32, answers: impl Fn(&str) -> bool) -> Access {
        let own = (0..).zip(&self.audiences).filter(|(_, words)| words.iter().any(|word| answers(word)));
        Access { layers, audiences: own.map(|(bit, _)| 1_u32 << bit).sum() }
    }
}
