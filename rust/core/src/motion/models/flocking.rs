//! Reynolds's steering behaviours (1987, 1999): seek the goal, keep apart from everyone, and
//! align and cohere with those of one's own role.

use fearless_simd::{f32x8, prelude::*};
use glam::Vec2;

use super::forces::balanced;
use crate::motion::meeting::{Meeting, Tally, Vectors};
use crate::motion::neighbours::Sight;
use crate::motion::steering::{Advice, Model, Question};
use crate::motion::{Walker, neighbours};

/// Metres within which others of the role are the flock.
const FLOCK: f32 = 5.0;
/// The distance from which others are kept away from, in shoulder widths.
const APART: f32 = 2.4;
/// Metres a second of separation at no distance, and the weight of someone behind.
const SEPARATION: f32 = 2.6;
const BEHIND: f32 = 0.15;
/// The share of the separation from an oncoming one that leads to the side that people keep to.
const KEEP_SIDE: f32 = 0.5;
/// Alignment, as a share of the wanted speed; cohesion, as that share for each metre to the middle.
const ALIGNMENT: f32 = 0.8;
const COHESION: f32 = 0.15;
/// Metres from the aim within which the flock's pull fades, so that each can arrive and pass a door.
const FADE: f32 = 2.5;

pub(super) struct Flocking;

impl Model for Flocking {
    #[inline(always)]
    fn sight(&self, me: &Walker) -> Sight {
        Sight { ahead: me.course * 0.3, radius: (2.0 * APART * me.radius).max(1.5) }
    }

    #[inline(always)]
    fn advise<S: Simd>(&self, question: Question<S>) -> Advice {
        let Question { simd, me, slot, goal, seen, cluster, scene, seconds, contacts, side } = question;
        let (towards, walks) = (Vectors::splat(simd, goal), f32::from(!me.is_standing()));
        let (mut away, mut tally) =
            (Vectors::splat(simd, Vec2::ZERO), Tally::new(simd, me, seconds, contacts));
        for pack in seen {
            let them = Meeting::new(me, pack);
            tally.add(&them);
            let nearness = (f32x8::splat(simd, 1.0) - them.distance / (them.shoulders * APART)).max(0.0);
            let facing = them.normal.dot(towards);
            let weight =
                ((facing + 1.0) * (0.5 - 0.5 * BEHIND) + BEHIND) * them.walks.max(walks) * (them.share + 0.5);
            let push = nearness * nearness * weight * SEPARATION;
            let oncoming = (-them.heading.dot(towards)).max(0.0) * facing.max(0.0);
            away = away.plus(them.normal, -push).plus(towards.right(), push * oncoming * (KEEP_SIDE * side));
        }
        let mut advice = balanced(me, goal, away.sum(), tally.advice(cluster));
        if !me.is_standing() {
            let (middle, heading) = neighbours::flock(simd, scene.grid, slot, me, FLOCK);
            let pull = (heading * ALIGNMENT + middle * COHESION).reject_from_normalized(goal);
            let weight = (me.way().1 * FADE.recip()).min(1.0) * (1.0 - me.impatience());
            advice.swerve += pull * (me.intent.speed * weight);
        }
        advice
    }
}
