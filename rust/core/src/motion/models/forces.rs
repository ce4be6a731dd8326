//! Social forces, after Helbing and Molnár 1995: each neighbour repels, more so from the front and
//! from where they will be in a moment. The advice is the velocity at which those forces balance
//! the drive to the goal.

use fearless_simd::{f32x8, prelude::*};
use glam::Vec2;

use crate::motion::Walker;
use crate::motion::meeting::{Meeting, Tally, Vectors};
use crate::motion::neighbours::{Sight, TINY};
use crate::motion::steering::{Advice, Model, Question};

/// Metres within which others are felt.
const SIGHT: f32 = 2.0;
/// Seconds ahead at which a neighbour is also imagined.
const FORESIGHT: f32 = 1.0;
/// The weight of someone behind, against 1 for someone ahead.
const BEHIND: f32 = 0.1;
/// The share of the repulsion from an oncoming person that pushes to the side that people keep to.
const KEEP_SIDE: f32 = 0.4;
/// The share of their speed that repulsion never takes, when patience is fresh and when it is spent.
const CREEP: [f32; 2] = [0.05, 0.2];

#[derive(Clone, Copy)]
pub(super) struct Forces {
    /// Metres a second of repulsion when shoulders touch, and the metres over which it falls to 1/e.
    pub strength: f32,
    pub range: f32,
}

impl Forces {
    pub const POLITE: Self = Self { strength: 0.6, range: 0.3 };

    /// The repulsion at a distance, with a power that is close to the exponential.
    #[inline(always)]
    fn repulsion<S: Simd>(&self, gap: f32x8<S>) -> f32x8<S> {
        let root = (gap.max(-0.1) * (-0.25 / self.range) + 1.0).max(0.0);
        (root * root) * (root * root) * self.strength
    }
}

impl Model for Forces {
    #[inline(always)]
    fn sight(&self, me: &Walker) -> Sight {
        Sight { ahead: me.course * 0.5, radius: SIGHT.max(4.0 * me.radius) }
    }

    #[inline(always)]
    fn advise<S: Simd>(
        &self,
        Question { simd, me, goal, seen, cluster, seconds, contacts, side, .. }: Question<S>,
    ) -> Advice {
        let (towards, walks) = (Vectors::splat(simd, goal), f32::from(!me.is_standing()));
        let velocity = Vectors::splat(simd, me.course * me.speed);
        let (mut force, mut tally) =
            (Vectors::splat(simd, Vec2::ZERO), Tally::new(simd, me, seconds, contacts));
        for pack in seen {
            let them = Meeting::new(me, pack);
            tally.add(&them);
            let facing = them.normal.dot(towards);
            let weight =
                ((facing + 1.0) * (0.5 - 0.5 * BEHIND) + BEHIND) * them.walks.max(walks) * (them.share + 0.5);
            let now = self.repulsion(them.distance - them.shoulders) * weight;
            let oncoming = (-them.heading.dot(towards)).max(0.0) * facing.max(0.0);
            force = force.plus(them.normal, -now).plus(towards.right(), now * oncoming * (KEEP_SIDE * side));

            let relative = velocity.plus(them.heading, -them.speed);
            let when = (them.offset.dot(relative) / relative.dot(relative).max(TINY)).max(0.0).min(FORESIGHT);
            let then = them.offset.plus(relative, -when);
            let distance = then.dot(then).sqrt().max(TINY);
            let soon = self.repulsion(distance - them.shoulders) * weight * when * (0.5 / FORESIGHT);
            force = force.plus(then, -soon / distance);
        }
        balanced(me, goal, force.sum(), tally.advice(cluster))
    }
}

/// `advice` with `push`, in metres a second, as both a turn and a brake.
#[inline(always)]
pub(super) fn balanced(me: &Walker, goal: Vec2, push: Vec2, advice: Advice) -> Advice {
    /// The share of the wanted velocity that turning may cancel.
    const MOST_BACKWARD: f32 = 0.5;
    let wanted = me.intent.speed;
    if me.is_standing() {
        return Advice { swerve: push, speed: wanted, ..advice };
    }
    let least = wanted * (CREEP[0] + (CREEP[1] - CREEP[0]) * me.impatience());
    Advice {
        swerve: push + goal * (-push.dot(goal) - MOST_BACKWARD * wanted).max(0.0),
        speed: (wanted + push.dot(me.course)).min(wanted).max(least),
        ..advice
    }
}
