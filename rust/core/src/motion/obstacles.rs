//! Things that move among the crowd and do not give way, such as the player or a car.

use std::collections::HashMap;

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use rstar::RTree;
use rstar::primitives::GeomWithData;

use super::Walker;
use super::mover::{HORIZON, Mover};
use super::steering::Advice;
use crate::base::limits;
use crate::base::lists::Lists;
use crate::base::plan::lift;
use crate::nav::Hole;

/// Metres beyond its edge, and beyond where it soon gets, from which an obstacle may matter.
const NOTICE: f32 = 10.0;
/// Metres across a cell of the index, and the cells along each side, after which it repeats.
const CELL: f32 = 16.0;
const CELLS: i32 = 32;
/// Seconds after which a velocity is forgotten.
const STALE: f64 = 1.0;

/// Seconds for which a new one has to stand before routes go round it.
const ARRIVING: f64 = 0.15;
/// Seconds after that by which the ground has its hole, and people heed only that.
const SETTLING: f64 = 1.0;
/// An upright cylinder or, with three corners or more, a prism.
#[derive(Clone, Debug, PartialEq)]
pub struct Obstacle {
    /// Tells it from the others as it moves.
    pub key: u64,
    /// That of its bottom.
    pub position: Vec3,
    pub radius: f32,
    /// Global x and z.
    pub outline: Vec<Vec2>,
    pub height: f32,
    /// Whether only the edge of its outline is closed, and not what that encloses.
    pub is_fence: bool,
}

impl Default for Obstacle {
    fn default() -> Self {
        Self { key: 0, position: Vec3::ZERO, radius: 0.0, outline: Vec::new(), height: 2.0, is_fence: false }
    }
}

impl Obstacle {
    /// Not if it is out of range, has no size or has too many corners.
    pub fn is_usable(&self) -> bool {
        let has_size = self.outline.len() >= 3 || self.radius > 0.0 && self.radius <= limits::DISTANCE;
        let mut corners = self.outline.iter().map(|&corner| lift(corner, 0.0)).chain([self.position]);
        has_size && self.outline.len() <= limits::OUTLINE && corners.all(limits::is_in_range)
    }
}

#[derive(Default)]
pub(crate) struct Obstacles {
    all: Vec<Mover>,
    by_key: HashMap<u64, usize>,
    /// Those that are not settled.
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
        self.by_key = self.all.iter().enumerate().map(|(index, mover)| (mover.key, index)).collect();
        self.index();
    }

    /// The same, where only these have changed.
    pub fn update<'a>(&mut self, moved: impl Iterator<Item = &'a Obstacle>, now: f64) {
        let seconds = (now - std::mem::replace(&mut self.read_at, now)) as f32;
        let mut moved: HashMap<_, _> =
            moved.filter_map(|it| Some((*self.by_key.get(&it.key)?, it))).collect();
        for (index, mover) in self.all.iter_mut().enumerate() {
            match (!moved.is_empty()).then(|| moved.remove(&index)).flatten() {
                Some(obstacle) => {
                    let former = std::mem::replace(mover, Mover::new(obstacle, self.origin, now + ARRIVING));
                    mover.carry_on(former, seconds, now);
                }
                None => mover.measure_velocity(seconds),
            }
        }
        self.index();
    }

    /// Moves their origin by `anchor`, to the ground's. Those that are there at the start have stood long.
    pub fn start_at(&mut self, anchor: Vec3) {
        self.origin += anchor;
        for mover in &mut self.all {
            (mover.position, mover.last) = (mover.position - anchor, mover.last - anchor.xz());
            (mover.resting, mover.parked_at) =
                (mover.resting.clone().moved(-anchor), self.read_at - 2.0 * SETTLING);
        }
        self.index();
    }

    /// They go along with the level.
    pub fn shift(&mut self, by: Vec3) {
        self.origin += by;
    }

    pub fn all(&self) -> &[Mover] {
        &self.all
    }

    pub fn read_at(&self) -> f64 {
        self.read_at
    }

    pub fn restore(&mut self, all: Vec<Mover>, read_at: f64, origin: Vec3) {
        (self.all, self.read_at, self.origin) = (all, read_at, origin);
        self.by_key.clear();
        self.index();
    }

    /// Follows a clock that has jumped by `seconds`.
    pub fn shift_time(&mut self, seconds: f64) {
        self.read_at += seconds;
        self.all.iter_mut().for_each(|mover| mover.parked_at += seconds);
    }

    /// Those that routes go round at the time `now`.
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
        for (index, mover) in (0..).zip(&self.all).filter(|it| !it.1.is_parked(self.read_at - SETTLING)) {
            let (now, reach) = (mover.position.xz(), mover.radius + NOTICE);
            let then = now + mover.velocity * HORIZON;
            let (low, high) = (cell(now.min(then) - reach), cell(now.max(then) + reach));
            let high = high.min(low + CELLS - 1);
            for x in low.x..=high.x {
                pairs.extend((low.y..=high.y).map(|z| (number(IVec2::new(x, z)), index)));
            }
        }
        self.cells =
            if pairs.is_empty() { Lists::default() } else { Lists::new((CELLS * CELLS) as usize, pairs) };
    }

    /// Whether all are left to the ground.
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.cells.len() == 0
    }

    /// Those on the floor of `feet` that may matter there, and some others.
    pub(super) fn near(&self, feet: Vec3) -> impl Iterator<Item = &Mover> + Clone {
        let listed = if self.is_empty() { &[] } else { &self.cells[number(cell(feet.xz()))] };
        let movers = listed.iter().map(|&index| &self.all[index as usize]);
        movers.filter(move |mover| {
            let [low, high] = mover.resting.heights();
            (low..=high).contains(&feet.y)
        })
    }

    #[inline]
    pub(super) fn are_far_from(&self, feet: Vec3) -> bool {
        self.near(feet).next().is_none()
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
            mover.advise(me, goal, self.now, advice);
        }
    }
}

fn cell(at: Vec2) -> IVec2 {
    (at / CELL).floor().as_ivec2()
}

fn number(cell: IVec2) -> u32 {
    ((cell.y & (CELLS - 1)) * CELLS + (cell.x & (CELLS - 1))) as u32
}
