//! What the rules of a cluster need to know of some people, in a form that adds up.

use glam::{Vec2, Vec3Swizzles, Vec4, Vec4Swizzles};

use crate::agents::{Grade, Steering, Walker};
use crate::base::plan::Rect;
use crate::lod::Policy;

/// Aims that lie within this many lengths of a cluster are one goal: each person rounds a corner
/// by their own berth.
const ONE_GOAL: f32 = 2.0;
/// Metres by which the feet of people on one floor may differ.
const ONE_FLOOR: f32 = 1.0;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Summary {
    /// The least and the most of position and direction, then of aim, speed and height.
    low: [Vec4; 2],
    high: [Vec4; 2],
    /// What all must have in common, and whether they do not.
    kind: (u32, (Steering, u16), u8, Grade),
    is_mixed: bool,
    pub count: u32,
    total_speed: f32,
    /// The slot of one of them.
    pub sample: u32,
}

impl Summary {
    pub fn of(slot: u32, walker: &Walker) -> Self {
        let (at, aim, way) = (walker.position.xz(), walker.intent.aim, walker.way().0);
        let directed = |direction: Vec2| Vec4::new(at.x, at.y, direction.x, direction.y);
        let rest = Vec4::new(aim.x, aim.y, walker.intent.speed, walker.position.y);
        let flock = if walker.steering == Steering::Flocking { walker.kin } else { 0 };
        Self {
            low: [directed(way.min(walker.heading)), rest],
            high: [directed(way.max(walker.heading)), rest],
            kind: (walker.ground, (walker.steering, flock), walker.due, walker.grade),
            is_mixed: false,
            count: 1,
            total_speed: walker.intent.speed,
            sample: slot,
        }
    }

    pub fn plus(self, other: &Self) -> Self {
        Self {
            low: [0, 1].map(|part| self.low[part].min(other.low[part])),
            high: [0, 1].map(|part| self.high[part].max(other.high[part])),
            is_mixed: self.is_mixed | other.is_mixed | (self.kind != other.kind),
            count: self.count + other.count,
            total_speed: self.total_speed + other.total_speed,
            ..self
        }
    }

    pub fn bounds(&self) -> Rect {
        Rect { min: self.low[0].xy(), max: self.high[0].xy() }
    }

    pub fn mean_speed(&self) -> f32 {
        self.total_speed / self.count as f32
    }

    /// Four of Guy's five rules, and the cap on size. The fifth needs the ground.
    pub fn is_alike(&self, policy: &Policy) -> bool {
        let (detail, [spread, rest]) = (&policy.detail, [0, 1].map(|part| self.high[part] - self.low[part]));
        let is_within = |spread: Vec2, most: f32| spread.length_squared() <= most * most;
        !self.is_mixed
            && self.count <= policy.cluster_size(self.kind.3)
            && is_within(spread.zw(), chord(detail.cluster_angle))
            && self.high[1].z <= self.low[1].z * detail.cluster_speed_ratio
            && spread.xy().max_element() <= detail.cluster_length
            && is_within(rest.xy(), ONE_GOAL * detail.cluster_length)
            && rest.w <= ONE_FLOOR
    }
}

/// The distance between two unit vectors `angle` radians apart, to within 1% up to a half turn.
fn chord(angle: f32) -> f32 {
    let square = angle * angle;
    angle * (1.0 - square / 24.0 + square * square / 1920.0)
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;
    use crate::agents::{COARSEST, Intent};
    use crate::base::math::unit_at;
    use crate::lod::{Budget, Detail};

    #[test]
    fn each_rule_alone_parts_two_people() {
        let policy = Policy::new(Detail::REDUCED, &[], Budget::default(), 1.0 / 30.0);
        let intent = Intent { aim: Vec2::new(90.0, 0.0), speed: 1.3, ..Intent::default() };
        let one = Walker { heading: Vec2::X, intent, grade: COARSEST, ..Walker::default() };
        let pair = |other: Walker| Summary::of(0, &one).plus(&Summary::of(1, &other));
        assert!(pair(Walker { position: Vec3::X * 3.9, heading: unit_at(0.5), ..one }).is_alike(&policy));
        for (rule, other) in [
            ("heading", Walker { heading: unit_at(0.55), ..one }),
            ("speed", Walker { intent: Intent { speed: 1.7, ..intent }, ..one }),
            ("length", Walker { position: Vec3::X * 4.1, ..one }),
            ("goal", Walker { intent: Intent { aim: Vec2::new(70.0, 0.0), ..intent }, ..one }),
            ("floor", Walker { position: Vec3::Y * 3.0, ..one }),
            ("model", Walker { steering: Steering::Elastic, ..one }),
        ] {
            assert!(!pair(other).is_alike(&policy), "{rule}");
        }
        assert!(!Summary { count: 17, ..pair(one) }.is_alike(&policy), "size");
    }
}
