//! People keep to the right on a link, so that they pass those who come the other way.

use glam::Vec2;

use super::fields::Step;
use crate::nav::ground::{Spot, Walkable};

/// Metres to the right of the link's line.
const ASIDE: f32 = 0.3;
/// Metres from its entry within which someone gets on, and the most of that towards the other lane.
const REACHED: f32 = 0.5;
const ASTRAY: f32 = 0.2;

/// One direction of a link. Its ends lie aside as far as the ground allows.
pub(super) struct LinkLane {
    pub entry: Spot,
    pub exit: Spot,
    right: Vec2,
}

impl LinkLane {
    /// None if `step` takes no link.
    pub fn of(ground: Walkable, step: Step) -> Option<Self> {
        let [from, to] = step.is_link.then(|| [step.node, step.next].map(|node| ground.node(node).spot))?;
        let right = (to.at - from.at).normalize_or_zero().perp();
        let [entry, exit] = [from, to].map(|end| ground.slide(end, right * ASIDE));
        Some(Self { entry, exit, right })
    }

    /// Whether someone at `spot` can get on.
    pub fn is_reached(&self, ground: Walkable, spot: Spot) -> bool {
        let offset = self.entry.at - spot.at;
        offset.length() < REACHED && offset.dot(self.right) < ASTRAY && ground.sees(spot, self.entry)
    }
}
