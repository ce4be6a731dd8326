//! Where someone is and how they move on, in whole steps. Server and client reckon from it alike.

use std::sync::LazyLock;

use glam::{IVec3, Vec2, Vec3, Vec3Swizzles};

use super::Stamp;
use crate::base::{limits, math};

/// Metres, and metres a second.
const STEP: f32 = 0.02;
const SPEED_STEP: f32 = 0.04;
const RADIANS: f32 = std::f32::consts::TAU / 256.0;
/// The most metres a second along an axis.
const FASTEST: f32 = 200.0;
/// The least metres a second at which a velocity can stand for a heading, and the cosine of the angle between the two.
const WALKING: f32 = 0.3;
const ALONG: f32 = 0.985;

static HEADINGS: LazyLock<[Vec2; 256]> =
    LazyLock::new(|| std::array::from_fn(|it| math::unit_at(it as f32 * RADIANS)));

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Motion {
    pub time: Stamp,
    /// In the level's coordinates, or in those of the carrier.
    pub at: IVec3,
    pub velocity: IVec3,
    /// None if they face where they go.
    pub heading: Option<u8>,
    /// The key of its name.
    pub carrier: Option<u32>,
}

impl Motion {
    pub fn new(time: Stamp, position: Vec3, velocity: Vec3, heading: Vec2, carrier: Option<u32>) -> Self {
        let (way, speed) = velocity.xz().normalize_and_length();
        let angle = || (libm::atan2f(heading.y, heading.x) / RADIANS).round() as i32 as u8;
        Self {
            time,
            at: Self::steps(position),
            velocity: (velocity.clamp_length_max(FASTEST) / SPEED_STEP).round().as_ivec3(),
            heading: (speed < WALKING || way.dot(heading) < ALONG).then(angle),
            carrier,
        }
    }

    pub fn steps(position: Vec3) -> IVec3 {
        (position.clamp(Vec3::splat(-limits::DISTANCE), Vec3::splat(limits::DISTANCE)) / STEP)
            .round()
            .as_ivec3()
    }

    pub fn is_sound(&self) -> bool {
        let is_within = |steps: IVec3, most: f32| steps.as_vec3().abs().max_element() <= most + 1.0;
        is_within(self.at, limits::DISTANCE / STEP) && is_within(self.velocity, FASTEST / SPEED_STEP)
    }

    /// Where they are at the server's `time`, if they have gone on so.
    #[inline]
    pub fn position_at(&self, time: f64) -> Vec3 {
        /// Seconds. A server tells again before then of whoever moves.
        const LONGEST: f64 = 60.0;
        self.at.as_vec3() * STEP + self.velocity() * (time - self.time.seconds()).clamp(-1.0, LONGEST) as f32
    }

    #[inline]
    pub fn velocity(&self) -> Vec3 {
        self.velocity.as_vec3() * SPEED_STEP
    }

    pub fn heading(&self) -> Vec2 {
        let along = || self.velocity().xz().normalize_or(Vec2::X);
        self.heading.map_or_else(along, |it| HEADINGS[usize::from(it)])
    }
}
