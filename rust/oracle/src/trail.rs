//! Checks and measures where someone has walked.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::body::Body;
use crate::level::Link;
use crate::terrain::{Floor, HIGHEST_STEP, Terrain};

/// Metres to either side of a link within which someone may be on it.
const LINK_HALF_WIDTH: f32 = 1.0;
/// Metres by which someone's middle may be beyond a ledge.
const OVERHANG: f32 = 0.1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trespass {
    ThroughWall,
    HeadInCeiling,
    OffFloor,
}

/// Points are those of the feet. Nothing counts against someone on a link.
pub struct Referee<'a> {
    pub terrain: &'a dyn Terrain,
    pub links: &'a [Link],
}

impl Referee<'_> {
    /// Whether a move passes through a solid or an obstacle, at the height of the highest step.
    pub fn crosses_wall(&self, a: Vec3, b: Vec3) -> bool {
        let knees = HIGHEST_STEP * Vec3::Y;
        self.terrain.hit(a + knees, b + knees).is_some() && !(self.is_on_link(a) && self.is_on_link(b))
    }

    /// Whether something is over the feet, between the highest step and where a stooping head would be.
    pub fn has_head_in_ceiling(&self, body: Body, at: Vec3) -> bool {
        let head = body.at_least().height;
        let [knees, head] = [HIGHEST_STEP.min(head), head].map(|height| at + height * Vec3::Y);
        self.terrain.hit(knees, head).is_some() && !self.is_on_link(at)
    }

    /// Whether there is no floor within a step of the feet.
    pub fn is_off_floor(&self, at: Vec3) -> bool {
        let mut around = (-1..=1).flat_map(|x| (-1..=1).map(move |z| Vec3::new(x as f32, 0.0, z as f32)));
        self.floor_under(at).is_none()
            && around.all(|it| self.floor_under(at + OVERHANG * it).is_none())
            && !self.is_on_link(at)
    }

    /// The first trespass of each kind, and where it happened.
    pub fn trespasses(&self, body: Body, trail: &[Vec3]) -> Vec<(Trespass, Vec3)> {
        let through = trail.windows(2).find(|it| self.crosses_wall(it[0], it[1])).map(|it| &it[1]);
        let firsts = [
            (Trespass::ThroughWall, through),
            (Trespass::HeadInCeiling, trail.iter().find(|&&it| self.has_head_in_ceiling(body, it))),
            (Trespass::OffFloor, trail.iter().find(|&&it| self.is_off_floor(it))),
        ];
        firsts.into_iter().filter_map(|(kind, at)| Some((kind, *at?))).collect()
    }

    /// Its metres, counted as those of a [`crate::Route`] are.
    pub fn cost(&self, trail: &[Vec3]) -> f32 {
        let cost = |a: Vec3, b: Vec3| match self.floor_under(a.midpoint(b)) {
            Some(floor) => floor.cost * a.xz().distance(b.xz()),
            None => a.distance(b),
        };
        trail.windows(2).map(|it| cost(it[0], it[1])).sum()
    }

    fn floor_under(&self, at: Vec3) -> Option<Floor> {
        let mut nearest = None::<Floor>;
        self.terrain.floors(at.xz(), &mut |floor| {
            if (floor.y - at.y).abs() <= nearest.map_or(HIGHEST_STEP, |it| (it.y - at.y).abs()) {
                nearest = Some(floor);
            }
        });
        nearest
    }

    fn is_on_link(&self, at: Vec3) -> bool {
        self.links.iter().any(|&Link { ends: [a, b], .. }| {
            let (way, offset): (Vec2, Vec2) = ((b - a).xz(), (at - a).xz());
            let aside = offset - way * (offset.dot(way) / way.length_squared()).clamp(0.0, 1.0);
            let heights = a.y.min(b.y) - HIGHEST_STEP..=a.y.max(b.y) + HIGHEST_STEP;
            aside.length() <= LINK_HALF_WIDTH && heights.contains(&at.y)
        })
    }
}
