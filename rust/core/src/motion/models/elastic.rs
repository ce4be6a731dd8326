//! Elastic routes, after AERO (Sud et al. 2007): the way ahead is a band of beads on springs,
//! which moving obstacles push aside long before they are met. Social forces do the rest, and
//! weigh less with the pushy.

use fearless_simd::Simd;
use glam::{Vec2, Vec3Swizzles};

use super::forces::Forces;
use crate::motion::neighbours::Sight;
use crate::motion::steering::{Advice, Model, Question};
use crate::motion::{Obstacles, Walker};

const PUSHY: Forces = Forces { strength: 0.25, range: 0.2 };
/// The band's beads, with both fixed ends, and its greatest length in metres.
const BEADS: usize = 10;
const LENGTH: f32 = 12.0;
/// Rounds of pushing and pulling.
const ROUNDS: usize = 12;
/// Metres that the band keeps between the shoulders and an obstacle.
const BERTH: f32 = 0.8;
/// Metres by which a band that runs through an obstacle's middle goes to the right.
const KEEP_RIGHT: f32 = 0.05;

pub(super) struct Elastic;

impl Model for Elastic {
    #[inline(always)]
    fn sight(&self, me: &Walker) -> Sight {
        Forces::POLITE.sight(me)
    }

    #[inline(always)]
    fn advise<S: Simd>(&self, question: Question<S>) -> Advice {
        let (me, straight, obstacles) = (question.me, question.goal, question.scene.obstacles);
        let goal =
            if obstacles.is_empty() || me.is_standing() { straight } else { bend(me, straight, obstacles) };
        let advice = if me.is_pushy { PUSHY } else { Forces::POLITE }.advise(Question { goal, ..question });
        Advice { swerve: advice.swerve + (goal - straight) * me.intent.speed, ..advice }
    }
}

/// The direction in which the band leaves `me`. Beads move only across it.
fn bend(me: &Walker, along: Vec2, obstacles: &Obstacles) -> Vec2 {
    let gap = me.way().1.min(LENGTH) / (BEADS - 1) as f32;
    // For each bead, how far to the right it must be at least and may be at most.
    let mut limits = [[f32::MIN, f32::MAX]; BEADS];
    for mover in obstacles.loose(me.position) {
        let (offset, room) = ((mover.position - me.position).xz(), mover.radius + me.radius + BERTH);
        // From a bead to where the obstacle will be when the bead is reached.
        let from_bead = |bead: usize| {
            let metres = bead as f32 * gap;
            let then = offset + mover.velocity * (metres / me.intent.speed.max(0.1));
            Vec2::new(along.dot(then) - metres, along.perp_dot(then))
        };
        let nearest =
            (0..BEADS).map(from_bead).min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
        let passes_right = nearest.is_some_and(|nearest| nearest.y < KEEP_RIGHT);
        // An obstacle that comes fast can slip between two beads.
        let slack = gap / 2.0 * (1.0 + mover.velocity.dot(along).abs() / me.intent.speed.max(0.1));
        for (bead, [least, most]) in limits.iter_mut().enumerate() {
            let Vec2 { x: ahead, y: aside } = from_bead(bead);
            let square = room * room - (ahead.abs() - slack).max(0.0).powi(2);
            if square > aside * aside && passes_right {
                *least = least.max(aside + square.sqrt());
            } else if square > aside * aside {
                *most = most.min(aside - square.sqrt());
            }
        }
    }
    let mut beads = [0.0; BEADS];
    for _ in 0..ROUNDS {
        for bead in (1..BEADS - 1).rev() {
            beads[bead] =
                f32::midpoint(beads[bead - 1], beads[bead + 1]).max(limits[bead][0]).min(limits[bead][1]);
        }
    }
    (along * gap + along.perp() * beads[1].clamp(-2.0 * gap, 2.0 * gap)).normalize_or(along)
}
