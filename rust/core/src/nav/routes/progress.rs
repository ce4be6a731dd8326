//! What one person knows of their route, and what they are told of it.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::TARGET;
use crate::nav::Size;
use crate::nav::ground::{Ground, Spot};
use crate::nav::level::Usage;

/// How far along a route someone is. The default has not found the way yet.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Progress {
    /// The node that they walk to, or `TARGET`.
    pub(super) corner: Option<u32>,
    /// Metres by which they round it.
    pub(super) berth: f32,
    /// A point from which it is in sight, and whether they have lost sight of it and keep to the line from there.
    pub(super) from: Vec2,
    pub(super) is_hidden: bool,
    /// Whether the berth allows for their lane.
    pub(super) keeps_lane: bool,
    /// Whether they go by a field that was made in a hurry.
    pub(super) is_rough: bool,
    /// Whether they near the end of its stage.
    pub(super) is_running_out: bool,
    /// The body that the field is for.
    pub(super) size: Size,
}

impl Progress {
    pub(super) fn corner(self) -> Option<u32> {
        self.corner
    }

    pub(super) fn size(self) -> Size {
        self.size
    }

    /// Whether they cannot go far without a new field.
    pub fn is_lost(self) -> bool {
        self.corner.is_none() || self.is_running_out
    }

    pub fn is_sound(self) -> bool {
        (0.0..1e6).contains(&self.berth) && self.from.length() < 1e7
    }

    /// Whether the corner that they walk to is still there.
    pub fn fits(self, ground: &Ground) -> bool {
        self.corner.is_none_or(|corner| corner == TARGET || ground.has_node_of(corner, ground.generation()))
    }

    /// Whether they walk straight to the destination.
    pub fn is_last_leg(self) -> bool {
        self.corner == Some(TARGET) && !self.is_hidden
    }
}

/// Who is on their way.
#[derive(Clone, Copy)]
pub(crate) struct Traveller {
    pub spot: Spot,
    /// Metres that their body needs from a corner.
    pub clearance: f32,
    /// Fixes their own side and taste in routes, which show when others share the destination.
    pub taste: u64,
    /// 1 if they keep to the right, and -1 if to the left.
    pub side: f32,
    /// Metres of the way, if they leave half of it to the oncoming.
    pub shared_width: Option<f32>,
    /// People a square metre ahead, who cannot all take the inside of a corner.
    pub density: f32,
    pub is_queueing: bool,
    /// Whether to check the way ahead again, which jostling and jams can change.
    pub looks_again: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Way {
    Walk(Vec2),
    /// Take the link that starts here and ends there.
    Cross(Spot, Usage),
    /// The field does not reach this far.
    Unknown,
}
