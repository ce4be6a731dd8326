//! What a designer has said of a part of the ground, besides its cost.

use glam::Vec2;
use serde::Serialize;

/// What a metre against a one-way part counts for, in metres.
const AGAINST: f32 = 500.0;
/// Densities are kept in whole parts of this.
const USUAL_DENSITY: u16 = 256;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct Rules {
    one_way: [i8; 2],
    density: u16,
    /// Whether it is dear, or a crossing over dear ground. Nobody lingers there.
    pub is_road: bool,
}

impl Rules {
    pub const NONE: Self = Self { one_way: [0; 2], density: USUAL_DENSITY, is_road: false };
    /// The least cost of a road.
    pub const ROAD: f32 = 2.0;

    /// `way` is a unit vector, or zero.
    pub fn new(way: Vec2, density: f32, is_road: bool) -> Self {
        let one_way = (way * f32::from(i8::MAX)).round().to_array().map(|it| it as i8);
        Self { one_way, density: (density * f32::from(USUAL_DENSITY)).ceil() as u16, is_road }
    }

    #[inline]
    pub fn is_one_way(self) -> bool {
        self.one_way != [0; 2]
    }

    /// The metres that walking along `line` counts for besides its own.
    #[inline]
    pub fn toll(self, line: Vec2) -> f32 {
        /// The share of a line that may lead back for nothing, so that people can walk across.
        const SLANT: f32 = 0.05;
        if !self.is_one_way() {
            return 0.0;
        }
        let way = Vec2::from(self.one_way.map(f32::from)) / f32::from(i8::MAX);
        AGAINST * (-line.dot(way) - SLANT * line.length()).max(0.0)
    }

    /// A factor on the wanderers that a square metre holds.
    #[inline]
    pub fn density(self) -> f32 {
        f32::from(self.density) / f32::from(USUAL_DENSITY)
    }
}
