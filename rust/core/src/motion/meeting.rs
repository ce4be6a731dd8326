//! What every steering model needs to know of someone and eight of their neighbours.

use fearless_simd::{f32x8, prelude::*};
use glam::Vec2;

use super::contacts::Contacts;
use super::locomotion::FASTEST_PUSH;
use super::neighbours::Pack;
use super::steering::Advice;
use super::{LANES, Walker};

/// Metres ahead over which density is judged, and the half width in metres of who counts as one.
const CROWD_RANGE: f32 = 1.7;
pub(super) const USUAL_RADIUS: f32 = 0.23;
/// Turns a sum of [`Meeting::bulk`] into people a square metre. Weighted by the cosine ahead, its
/// falloff adds up to half the range squared over the plane.
pub(super) const PER_BULK: f32 = 2.0 / (CROWD_RANGE * CROWD_RANGE * USUAL_RADIUS * USUAL_RADIUS);
/// The part of a body that does not yield has this radius in metres, plus a share of its own.
const CORE: f32 = 0.1;
const CORE_SHARE: f32 = 0.22;
/// The share of that which no pressure enters.
const SOLID: f32 = 0.88;
/// Seconds before cores would touch from which they push apart.
const BRACING: f32 = 0.08;
/// Metres beyond the shoulders within which a passer-by keeps someone from stepping back.
const PASSING: f32 = 0.45;

/// Eight vectors in plan view.
#[derive(Clone, Copy)]
pub(super) struct Vectors<S: Simd> {
    pub x: f32x8<S>,
    pub z: f32x8<S>,
}

impl<S: Simd> Vectors<S> {
    #[inline(always)]
    pub fn splat(simd: S, vector: Vec2) -> Self {
        Self { x: f32x8::splat(simd, vector.x), z: f32x8::splat(simd, vector.y) }
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> f32x8<S> {
        self.x * other.x + self.z * other.z
    }

    /// Positive where `other` lies to the right, as seen from above along `self`.
    #[inline(always)]
    pub fn cross(self, other: Self) -> f32x8<S> {
        self.x * other.z - self.z * other.x
    }

    #[inline(always)]
    pub fn right(self) -> Self {
        Self { x: -self.z, z: self.x }
    }

    /// `self + other * factor`.
    #[inline(always)]
    pub fn plus(self, other: Self, factor: f32x8<S>) -> Self {
        Self { x: self.x + other.x * factor, z: self.z + other.z * factor }
    }

    #[inline(always)]
    pub fn sum(self) -> Vec2 {
        Vec2::new(self.x.reduce_sum(), self.z.reduce_sum())
    }
}

pub(super) struct Meeting<S: Simd> {
    pub offset: Vectors<S>,
    pub distance: f32x8<S>,
    /// The unit vectors towards them.
    pub normal: Vectors<S>,
    pub heading: Vectors<S>,
    pub speed: f32x8<S>,
    /// 1 for those who walk, and 0 for those who stand.
    pub walks: f32x8<S>,
    /// The distance at which shoulders touch.
    pub shoulders: f32x8<S>,
    /// The part of the giving way that falls to the one who looks.
    pub share: f32x8<S>,
    /// Metres that the one who looks has to yield, to end the overlap of their cores.
    pub pressed: f32x8<S>,
    /// Metres between the parts of their bodies that nothing presses together.
    pub gap: f32x8<S>,
    /// What each adds to the crowd's density.
    pub bulk: f32x8<S>,
}

impl<S: Simd> Meeting<S> {
    #[inline(always)]
    pub fn new(me: &Walker, them: Pack<S>) -> Self {
        let one = f32x8::splat(them.x.simd, 1.0);
        let offset = Vectors { x: them.x, z: them.z };
        let heading = Vectors { x: them.heading_x, z: them.heading_z };
        let (square, walks) = (offset.dot(offset), heading.dot(heading));
        let distance = square.sqrt();
        let inverse = one / distance;

        let their_inertia = them.inertia * (walks * me.intent.deference + 1.0);
        let my_inertia = (them.deference * f32::from(!me.is_standing()) + 1.0) * me.effective_inertia();
        let share = their_inertia / (their_inertia + my_inertia);
        let my_core = (CORE + CORE_SHARE * me.radius).min(me.radius);
        let cores = (them.radius * CORE_SHARE + CORE).min(them.radius) + my_core;
        let normal = Vectors { x: them.x * inverse, z: them.z * inverse };
        let closing =
            normal.dot(Vectors::splat(them.x.simd, me.course * me.speed).plus(heading, -them.speed));
        Self {
            offset,
            distance,
            normal,
            heading,
            speed: them.speed,
            walks,
            shoulders: them.radius + me.radius,
            share,
            pressed: (cores - distance + closing.max(0.0) * BRACING).max(0.0) * share,
            gap: distance - cores * SOLID,
            bulk: bulk(square, them.radius),
        }
    }
}

/// What people of this radius, at this squared distance, add to a crowd.
#[inline(always)]
pub(super) fn bulk<S: Simd>(square: f32x8<S>, radius: f32x8<S>) -> f32x8<S> {
    (square * -(CROWD_RANGE * CROWD_RANGE).recip() + 1.0).max(0.0) * radius * radius
}

/// Adds up the parts of the advice that are the same in every model.
pub(super) struct Tally<'a, S: Simd> {
    contacts: &'a mut Contacts,
    /// Metres of a gap that two steps may close.
    reach: f32,
    /// The seconds of their step if they are remote, else 0.
    long_step: f32,
    course: Vectors<S>,
    is_standing: bool,
    overlap: Vectors<S>,
    throng: f32x8<S>,
    nearest: f32x8<S>,
    /// The least room between their shoulders and those of someone who walks.
    passing: f32x8<S>,
}

impl<'a, S: Simd> Tally<'a, S> {
    #[inline(always)]
    pub fn new(simd: S, me: &Walker, seconds: f32, contacts: &'a mut Contacts) -> Self {
        Self {
            contacts,
            reach: 2.0 * seconds * me.speed.max(FASTEST_PUSH),
            long_step: if me.remoteness > 0 { seconds } else { 0.0 },
            course: Vectors::splat(simd, me.course),
            is_standing: me.is_standing(),
            overlap: Vectors::splat(simd, Vec2::ZERO),
            throng: f32x8::splat(simd, 0.0),
            nearest: f32x8::splat(simd, f32::MAX),
            passing: f32x8::splat(simd, PASSING),
        }
    }

    #[inline(always)]
    pub fn add(&mut self, them: &Meeting<S>) {
        self.overlap = self.overlap.plus(them.normal, -them.pressed);
        self.nearest = self.nearest.min(them.distance - them.shoulders);
        self.throng += them.bulk * them.normal.dot(self.course).max(0.0);
        let mut gap = them.gap;
        if self.long_step > 0.0 {
            // Whoever walks away leaves their half of it, or the remote would lag behind each other.
            let away = (them.normal.dot(them.heading) * them.speed).max(0.0);
            gap += gap.min(away * (2.0 * self.long_step)).max(0.0);
        }
        let mut close = gap.simd_lt(self.reach).to_bitmask();
        while close != 0 {
            let lane = close.trailing_zeros() as usize % LANES;
            self.contacts.add(Vec2::new(them.normal.x[lane], them.normal.z[lane]), gap[lane]);
            close &= close - 1;
        }
        if self.is_standing {
            self.passing = them
                .walks
                .simd_gt(0.5)
                .select(self.passing.min(them.distance - them.shoulders), self.passing);
        }
    }

    /// It has no swerve and no speed yet. `cluster` is bulk that they did not see.
    #[inline(always)]
    pub fn advice(self, cluster: f32) -> Advice {
        Advice {
            density: (self.throng.reduce_sum() + cluster) * PER_BULK,
            overlap: self.overlap.sum(),
            room: self.nearest.reduce_min(),
            is_in_the_way: self.is_standing && self.passing.reduce_min() < PASSING,
            ..Advice::default()
        }
    }
}
