//! Things that move among the crowd and do not give way, such as the player or a car.

use std::collections::HashMap;

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use rstar::RTree;
use rstar::primitives::GeomWithData;
use serde::{Deserialize, Serialize};

use super::Walker;
use super::steering::Advice;
use crate::base::limits;
use crate::base::lists::Lists;
use crate::base::plan::lift;
use crate::nav::outline::{self, Hole};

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

/// Seconds for which an outline has to stand before routes go round it, and the same for a new one.
const PARKING: f64 = 1.5;
const ARRIVING: f64 = 0.15;
/// Metres by which a corner may stir and still stand.
const STIR: f32 = 0.02;
/// The most metres a second, beyond a shuffle, at which someone who stands gets out of the way.
const DODGING: f32 = 2.0;

/// An upright cylinder or, with three corners or more, a prism.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Obstacle {
    /// Tells it from the others as it moves.
    pub key: u64,
    pub position: Vec3,
    pub radius: f32,
    /// Global x and z.
    pub outline: Vec<Vec2>,
}

impl Obstacle {
    /// Not if it is out of range, has no size or has too many corners.
    pub(crate) fn is_usable(&self) -> bool {
        let has_size = self.outline.len() >= 3 || self.radius > 0.0 && self.radius <= limits::DISTANCE;
        let mut corners = self.outline.iter().map(|&corner| lift(corner, 0.0)).chain([self.position]);
        has_size && self.outline.len() <= limits::OUTLINE && corners.all(limits::is_in_range)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Mover {
    pub position: Vec3,
    /// That of the circle round it.
    pub radius: f32,
    pub velocity: Vec2,
    /// From its position.
    outline: Vec<Vec2>,
    /// Where it was when its velocity was last taken.
    last: Vec2,
    /// Where it has stood, and from when routes go round that.
    resting: Hole,
    parked_at: f64,
    #[serde(skip)]
    key: u64,
}

#[derive(Default)]
pub(crate) struct Obstacles {
    all: Vec<Mover>,
    cells: Lists<u32>,
    origin: Vec3,
    read_at: f64,
    now: f64,
}

impl Obstacles {
    /// Replaces them. Each one's velocity comes from where it was when they were last set.
    pub fn set<'a>(&mut self, obstacles: impl Iterator<Item = &'a Obstacle>, now: f64) {
        let seconds = (now - std::mem::replace(&mut self.read_at, now)) as f32;
        // Those of a save have no keys, and are known by where they are.
        let (unnamed, named): (Vec<_>, Vec<_>) = self.all.drain(..).partition(|mover| mover.key == 0);
        let mut known: HashMap<_, _> = named.into_iter().map(|mover| (mover.key, mover)).collect();
        let placed = |mover: Mover| GeomWithData::new(mover.position.to_array(), mover);
        let mut unnamed = RTree::bulk_load(unnamed.into_iter().map(placed).collect());
        for obstacle in obstacles {
            let mut mover = Mover::new(obstacle, self.origin, now + ARRIVING);
            let restored = || {
                let at = mover.position.to_array();
                unnamed.locate_within_distance(at, 1.0).next()?;
                unnamed.pop_nearest_neighbor(at).map(|nearest| nearest.data)
            };
            if let Some(former) = known.remove(&obstacle.key).or_else(restored) {
                mover.carry_on(former, seconds, now);
            }
            self.all.push(mover);
        }
        if !self.all.is_empty() {
            self.index();
        }
    }

    /// Takes them from global coordinates to the ground's. Those that are there at the start have stood long.
    pub fn start_at(&mut self, origin: Vec3) {
        self.origin = origin;
        for mover in &mut self.all {
            (mover.position, mover.last, mover.parked_at) =
                (mover.position - origin, mover.last - origin.xz(), 0.0);
        }
        self.index();
    }

    pub fn all(&self) -> &[Mover] {
        &self.all
    }

    pub fn read_at(&self) -> f64 {
        self.read_at
    }

    pub fn restore(&mut self, all: Vec<Mover>, read_at: f64, origin: Vec3) {
        (self.all, self.read_at, self.origin) = (all, read_at, origin);
        self.index();
    }

    /// Follows a clock that has jumped by `seconds`.
    pub fn shift_time(&mut self, seconds: f64) {
        self.read_at += seconds;
        self.all.iter_mut().for_each(|mover| mover.parked_at += seconds);
    }

    /// The outlines that routes go round at the time `now`.
    pub fn holes(&self, now: f64) -> Vec<Hole> {
        self.parked(now).cloned().collect()
    }

    pub fn has_holes(&self, holes: &[Hole], now: f64) -> bool {
        self.parked(now).eq(holes)
    }

    fn parked(&self, now: f64) -> impl Iterator<Item = &Hole> {
        self.all.iter().filter(move |it| it.is_parked(now)).map(|it| &it.resting)
    }

    /// Obstacles that have not been heard of for a while stand still.
    pub fn age(&mut self, now: f64) {
        self.now = now;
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

    /// Those of them that routes do not go round.
    pub(super) fn loose(&self, feet: Vec3) -> impl Iterator<Item = &Mover> {
        self.near(feet).filter(|mover| !mover.is_parked(self.now))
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
            if !mover.may_concern(me, goal, offset) {
                continue;
            }
            let (normal, distance) = mover.edge_from(offset, me.course);
            advice.overlap -= normal * (me.radius - distance).max(0.0);
            advice.room = advice.room.min(distance - me.radius - BERTH);
            if !mover.is_parked(self.now) {
                mover.anticipate(me, goal, (normal, distance), advice);
            }
        }
    }
}

impl Mover {
    pub fn is_sound(&self) -> bool {
        let mut vectors = self.outline.iter().copied().chain([
            self.last,
            self.position.xz(),
            Vec2::new(self.radius, self.position.y),
        ]);
        vectors.all(|it| it.length() < 1e7) && self.velocity.length() <= 2.0 * JUMP && self.resting.is_sound()
    }

    fn new(obstacle: &Obstacle, origin: Vec3, parked_at: f64) -> Self {
        let corners = if obstacle.outline.len() >= 3 { &obstacle.outline[..] } else { &[] };
        let outline: Vec<_> = corners.iter().map(|&corner| corner - obstacle.position.xz()).collect();
        let (position, reach) =
            (obstacle.position - origin, outline.iter().map(|it| it.length()).reduce(f32::max));
        let resting = Hole { corners: corners.to_vec(), height: obstacle.position.y };
        let (radius, velocity) = (reach.unwrap_or(obstacle.radius), Vec2::ZERO);
        Self {
            position,
            radius,
            velocity,
            outline,
            last: position.xz(),
            resting,
            parked_at,
            key: obstacle.key,
        }
    }

    /// Takes over from what it was `seconds` ago.
    fn carry_on(&mut self, former: Self, seconds: f32, now: f64) {
        match (self.last - former.last) / seconds {
            _ if seconds == 0.0 => (self.velocity, self.last) = (former.velocity, former.last),
            latest if latest.length() > JUMP => {}
            latest => self.velocity = former.velocity.lerp(latest, (seconds / SMOOTHING).min(1.0)),
        }
        if self.resting.is_within(&former.resting, STIR) {
            (self.resting, self.parked_at) = (former.resting, former.parked_at);
        } else {
            self.parked_at = now + PARKING;
        }
    }

    fn is_parked(&self, now: f64) -> bool {
        !self.outline.is_empty() && now >= self.parked_at
    }

    /// Whether its bounding circle, `offset` from `me`, is close by, on the aim, or soon to be met.
    fn may_concern(&self, me: &Walker, goal: Vec2, offset: Vec2) -> bool {
        const CLOSE: f32 = 1.0;
        let (touch, squared) = (self.radius + me.radius, offset.length_squared());
        if squared > (touch + CLOSE + (self.velocity.length() + me.intent.speed) * HORIZON).powi(2) {
            return false;
        }
        let closing = goal * me.intent.speed - self.velocity;
        let width = (touch + BERTH) * closing.length();
        squared < (touch + CLOSE.max(me.intent.speed * TIME_GAP)).powi(2)
            || self.position.xz().distance_squared(me.intent.aim) < touch * touch
            || (closing.dot(offset) > -width && closing.perp_dot(offset).abs() < width)
    }

    /// The unit vector towards it and the metres to its edge, negative within, for someone whom it is `offset` from.
    fn edge_from(&self, offset: Vec2, fallback: Vec2) -> (Vec2, f32) {
        match self.outline.is_empty() {
            true => (offset.normalize_or(fallback), offset.length() - self.radius),
            false => outline::edge_from(&self.outline, -offset),
        }
    }

    /// Metres from its position to its two sides along the unit vector `axis`.
    fn span(&self, axis: Vec2) -> [f32; 2] {
        let widen = |[low, high]: [f32; 2], metres: f32| [low.min(metres), high.max(metres)];
        match self.outline.is_empty() {
            true => [-self.radius, self.radius],
            false => self.outline.iter().map(|corner| corner.dot(axis)).fold([f32::MAX, f32::MIN], widen),
        }
    }

    fn anticipate(&self, me: &Walker, goal: Vec2, (normal, distance): (Vec2, f32), advice: &mut Advice) {
        let (offset, approach) = ((self.position - me.position).xz(), me.course.dot(normal));
        if approach > 0.1 {
            let allowed = (distance - me.radius) / TIME_GAP + self.velocity.dot(normal).max(0.0);
            advice.speed = advice.speed.min(allowed.max(0.0) / approach);
        }
        let is_home_taken = self.edge_from(self.position.xz() - me.intent.aim, normal).1 < me.radius;
        advice.is_in_the_way |= is_home_taken;

        let (along, closing) = (goal * me.intent.speed - self.velocity).normalize_and_length();
        let ([near, far], [left, right]) = (self.span(along), self.span(along.perp()));
        let (wanted, miss) =
            ((right - left) / 2.0 + me.radius + BERTH, along.perp_dot(offset) + (left + right) / 2.0);
        let until = along.dot(offset) + near - me.radius - BERTH;
        let seconds = until.max(0.0) / closing;
        // Nothing is gained by going round what stands on the aim, or beyond it.
        let is_moot = self.velocity.dot(along) > -0.2 && (is_home_taken || me.way().1 < until);
        let is_ahead = along.dot(offset) + if self.outline.is_empty() { 0.0 } else { far } > 0.0;
        if is_ahead && miss.abs() < wanted && seconds < HORIZON && closing > 0.0 && !is_moot {
            // Nobody runs to get in front of what crosses their way: they slow, and pass behind.
            let side = (KEEP_RIGHT - miss - 0.8 * wanted * along.perp().dot(goal)).signum();
            let sidestep = along.perp() * side * (wanted + side * miss) / (seconds + SOONEST);
            advice.swerve += sidestep;
            advice.speed = advice.speed.min((me.intent.speed + sidestep.dot(me.course)).max(0.0));
            advice.urgency = advice.urgency.max(sidestep.length().min(DODGING));
            advice.is_in_the_way = true;
        }
    }
}

fn cell(at: Vec2) -> IVec2 {
    (at / CELL).floor().as_ivec2()
}

fn number(cell: IVec2) -> u32 {
    ((cell.y & (CELLS - 1)) * CELLS + (cell.x & (CELLS - 1))) as u32
}
