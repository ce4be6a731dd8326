//! Round things that move among the crowd and do not give way, such as the player.

use std::collections::HashMap;

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use super::Walker;
use super::steering::Advice;
use crate::lists::Lists;

/// Metres beyond its edge from which an obstacle may matter, and the seconds of its travel on top.
const NOTICE: f32 = 10.0;
const HORIZON: f32 = 2.5;
/// Metres across a cell of the index, and the cells along each side, after which it repeats.
const CELL: f32 = 16.0;
const CELLS: i32 = 32;
/// Metres between shoulders and obstacle at which people mean to pass.
const BERTH: f32 = 0.25;
/// Seconds before the meeting by which a sidestep is complete, and that are left free in front.
const SOONEST: f32 = 0.3;
const TIME_GAP: f32 = 0.4;
/// Metres by which a dead-on meeting is passed on the right.
const KEEP_RIGHT: f32 = 0.05;
/// Metres above or below the feet within which an obstacle is on the same floor.
const SAME_FLOOR: f32 = 2.0;
/// Metres a second above which a move is a jump, and gives no velocity.
const JUMP: f32 = 60.0;
/// Seconds over which a velocity is smoothed, and after which it is forgotten.
const SMOOTHING: f32 = 0.1;
const STALE: f64 = 1.0;

/// An upright cylinder.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Obstacle {
    /// Tells it from the others as it moves.
    pub key: u64,
    pub position: Vec3,
    pub radius: f32,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Mover {
    pub position: Vec3,
    pub radius: f32,
    pub velocity: Vec2,
    /// Where it was when its velocity was last taken.
    last: Vec2,
}

#[derive(Default)]
pub(crate) struct Obstacles {
    all: Vec<Mover>,
    by_key: HashMap<u64, usize>,
    cells: Lists<u32>,
    read_at: f64,
}

impl Obstacles {
    /// Replaces them. Each one's velocity comes from where it was when they were last set.
    pub fn set(&mut self, obstacles: impl Iterator<Item = Obstacle> + Clone, now: f64) {
        let seconds = (now - std::mem::replace(&mut self.read_at, now)) as f32;
        let moved = obstacles.clone().map(|Obstacle { key, position, radius }| {
            let fresh = Mover { position, radius, velocity: Vec2::ZERO, last: position.xz() };
            let Some(&Mover { velocity, last, .. }) = self.by_key.get(&key).map(|&index| &self.all[index])
            else {
                return fresh;
            };
            match (position.xz() - last) / seconds {
                _ if seconds == 0.0 => Mover { velocity, last, ..fresh },
                latest if latest.length() > JUMP => fresh,
                latest => Mover { velocity: velocity.lerp(latest, (seconds / SMOOTHING).min(1.0)), ..fresh },
            }
        });
        self.all = moved.collect();
        self.by_key = obstacles.enumerate().map(|(index, it)| (it.key, index)).collect();
        if !self.all.is_empty() {
            self.index();
        }
    }

    /// Obstacles that have not been heard of for a while stand still.
    pub fn age(&mut self, now: f64) {
        if now > self.read_at + STALE {
            self.all.iter_mut().for_each(|mover| mover.velocity = Vec2::ZERO);
        }
    }

    fn index(&mut self) {
        let mut pairs = Vec::new();
        for (index, mover) in (0..).zip(&self.all) {
            let (now, reach) = (mover.position.xz(), mover.radius + NOTICE);
            let then = now + mover.velocity * HORIZON;
            let (low, high) = (cell(now.min(then) - reach), cell(now.max(then) + reach));
            let high = high.min(low + CELLS - 1);
            for x in low.x..=high.x {
                pairs.extend((low.y..=high.y).map(|z| (number(IVec2::new(x, z)), index)));
            }
        }
        self.cells = Lists::new((CELLS * CELLS) as usize, pairs);
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// Those on the floor of `feet` that may matter there, and some others.
    pub(super) fn near(&self, feet: Vec3) -> impl Iterator<Item = &Mover> + Clone {
        let listed = if self.is_empty() { &[] } else { &self.cells[number(cell(feet.xz()))] };
        let movers = listed.iter().map(|&index| &self.all[index as usize]);
        movers.filter(move |mover| (mover.position.y - feet.y).abs() < SAME_FLOOR)
    }

    /// Whether anyone within `reach` metres of `feet` may have to turn for one soon.
    pub fn may_disturb(&self, feet: Vec3, reach: f32) -> bool {
        const WALK: f32 = 1.5;
        self.near(feet).any(|it| {
            it.position.xz().distance(feet.xz()) < reach + it.radius + (it.velocity.length() + WALK) * HORIZON
        })
    }

    /// Adds the sidestep, the slowing and the push that they call for.
    pub(super) fn amend(&self, me: &Walker, goal: Vec2, advice: &mut Advice) {
        for mover in self.near(me.position) {
            let offset = (mover.position - me.position).xz();
            let (normal, distance) = (offset.normalize_or(me.course), offset.length());
            let (touch, wanted) = (mover.radius + me.radius, mover.radius + me.radius + BERTH);
            advice.overlap -= normal * (touch - distance).max(0.0);
            advice.room = advice.room.min(distance - wanted);
            let approach = me.course.dot(normal);
            if approach > 0.1 {
                let allowed = (distance - touch) / TIME_GAP + mover.velocity.dot(normal).max(0.0);
                advice.speed = advice.speed.min(allowed.max(0.0) / approach);
            }
            let is_home_taken = me.intent.aim.distance(mover.position.xz()) < touch;
            advice.is_in_the_way |= is_home_taken;

            let (along, closing) = (goal * me.intent.speed - mover.velocity).normalize_and_length();
            let (until, miss) = (along.dot(offset), along.perp_dot(offset));
            let seconds = (until - wanted).max(0.0) / closing;
            // Nothing is gained by going round what stands on the aim, or beyond it.
            let is_moot = mover.velocity.dot(along) > -0.2 && (is_home_taken || me.way().1 < until - wanted);
            if until > 0.0 && miss.abs() < wanted && seconds < HORIZON && !is_moot {
                // Nobody runs to get in front of what crosses their way: they slow, and pass behind.
                let side = (KEEP_RIGHT - miss - 0.8 * wanted * along.perp().dot(goal)).signum();
                let sidestep = along.perp() * side * (wanted + side * miss) / (seconds + SOONEST);
                advice.swerve += sidestep;
                advice.speed = advice.speed.min((me.intent.speed + sidestep.dot(me.course)).max(0.0));
                advice.is_in_the_way = true;
            }
        }
    }
}

fn cell(at: Vec2) -> IVec2 {
    (at / CELL).floor().as_ivec2()
}

fn number(cell: IVec2) -> u32 {
    ((cell.y & (CELLS - 1)) * CELLS + (cell.x & (CELLS - 1))) as u32
}
