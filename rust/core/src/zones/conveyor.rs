//! Links that people queue for, and are moved over: doors, jumps, ladders, lifts and escalators.

use glam::{Vec2, Vec3, Vec3Swizzles};
use rstar::RTree;
use rstar::primitives::GeomWithData;

use crate::agents::Ride;
use crate::base::limits;
use crate::base::plan::lift;
use crate::save::city::{LinkRider, Passage};

/// The least seconds that it takes to get on and off; and those into and out of a cabin.
const MOUNTING: f32 = 0.5;
const BOARDING: f32 = 1.6;
/// Metres a second at which people get on and off, and the seconds in which they turn round at a ladder's top.
const STEPPING: f32 = 1.4;
const TURNING_ROUND: f32 = 0.4;
/// The most metres from the upper end to a ladder, which leans only where its ends are further apart than that.
const LEDGE: f32 = 1.5;
/// Metres from an end to the middle of a cabin, and to the right of an escalator's line.
const CABIN: f32 = 1.2;
const LANE: f32 = 0.3;
/// Metres between people in a cabin.
const PITCH: f32 = 0.55;
const GRAVITY: f32 = 9.8;
/// Those that a cabin takes, unless it is told.
const USUAL_CABIN: usize = 8;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum LinkKind {
    #[default]
    Walk,
    Jump,
    /// In file, and one way at a time.
    Ladder,
    /// In batches.
    Lift,
    Escalator,
}

impl LinkKind {
    pub const ALL: [Self; 5] = [Self::Walk, Self::Jump, Self::Ladder, Self::Lift, Self::Escalator];

    /// The factor on what a metre of it counts for in a route, and the metres that getting on adds.
    pub fn costs(self) -> [f32; 2] {
        [[1.0, 0.0], [1.0, 3.0], [3.0, 3.0], [1.0, 15.0], [1.5, 0.0]][self as usize]
    }
}

/// It works the level's link between the same ends.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Conveyor {
    pub key: u64,
    /// Tells it from the others from one run to the next.
    pub name: String,
    pub ends: [Vec3; 2],
    pub kind: LinkKind,
    /// The most people on it at once. With 0, as many as fit.
    pub capacity: usize,
    /// Metres a second. With 0, what is usual for its kind.
    pub speed: f32,
    pub is_two_way: bool,
}

/// Where a rider is, and what they do there.
pub(crate) struct Moment {
    pub position: Vec3,
    /// Zero where they keep theirs.
    pub facing: Vec2,
    pub ride: Ride,
    pub is_walking: bool,
    pub is_over: bool,
}

impl Conveyor {
    pub(crate) fn capacity(&self) -> usize {
        match (self.capacity, self.kind) {
            (0, LinkKind::Lift) => USUAL_CABIN,
            (0, _) => usize::MAX,
            (given, _) => given.min(u16::MAX.into()),
        }
    }

    fn speed(&self) -> f32 {
        if self.speed > 0.0 {
            self.speed.clamp(0.01, *limits::SPEED.end())
        } else {
            [1.3, 3.2, 0.6, 1.5, 0.65][self.kind as usize]
        }
    }

    /// The least seconds between two who get on at one end.
    pub(crate) fn headway(&self) -> f32 {
        match self.kind {
            LinkKind::Walk => 0.0,
            LinkKind::Jump => 1.0,
            LinkKind::Ladder => 1.9 / self.speed(),
            LinkKind::Lift => 0.45,
            LinkKind::Escalator => 0.8 / self.speed(),
        }
    }

    /// The seconds from end to end, without getting on and off.
    pub(crate) fn seconds(&self) -> f32 {
        let [from, to] = self.track(0);
        match self.kind {
            LinkKind::Jump => (from.xz().distance(to.xz()) / self.speed())
                .max((2.0 * (to.y - from.y).abs() / GRAVITY).sqrt() + 0.2),
            _ => (from.distance(to) / self.speed()).max(0.1),
        }
    }

    /// The middle of the floor of a lift's cabin.
    pub(crate) fn cabin(&self, passage: &Passage) -> Vec3 {
        let ([to, from], left) = (self.track(passage.side), passage.left);
        to.lerp(from, left * left * (3.0 - 2.0 * left))
    }

    /// Whether a lift's rider is in its cabin.
    pub(crate) fn has_boarded(rider: &LinkRider) -> bool {
        rider.seconds >= BOARDING
    }

    pub(crate) fn moment(&self, rider: &LinkRider, passage: &Passage) -> Moment {
        let [start, end] = self.track(rider.side);
        let way =
            (self.ends[1] - self.ends[0]).xz().normalize_or_zero() * if rider.side == 0 { 1.0 } else { -1.0 };
        let walk = |from: Vec3, to: Vec3, share: f32, is_last: bool| {
            let is_walking = (0.0..1.0).contains(&share) && from.distance(to) > 0.1;
            let facing = if is_walking { (to - from).xz().normalize_or(way) } else { way };
            let position = from.lerp(to, share.clamp(0.0, 1.0));
            Moment { position, facing, ride: Ride::Link, is_walking, is_over: is_last && share >= 1.0 }
        };
        if self.kind == LinkKind::Lift {
            let place = self.cabin(passage)
                + lift(way.normalize_or(Vec2::X).rotate(self.place_in_cabin(rider.place)), 0.0);
            return match passage.left == 0.0 && passage.side != rider.side {
                true => walk(place, rider.to, rider.seconds / BOARDING, true),
                false => walk(rider.from, place, rider.seconds / BOARDING, false),
            };
        }
        let [on, off] = [rider.from.distance(start), end.distance(rider.to)]
            .map(|metres| (metres / STEPPING).max(MOUNTING));
        let (seconds, whole) = (rider.seconds - on, self.seconds());
        let rises = end.y > start.y;
        let facing = if self.kind == LinkKind::Ladder && !rises { -way } else { way };
        if seconds < 0.0 {
            return Moment {
                facing: if seconds < -TURNING_ROUND { way } else { facing },
                ..walk(rider.from, start, rider.seconds / on, false)
            };
        } else if seconds > whole {
            return walk(end, rider.to, (seconds - whole) / off, true);
        }
        let (ride, arc) = match self.kind {
            LinkKind::Jump => (Ride::Jumping, GRAVITY / 2.0 * seconds * (whole - seconds)),
            LinkKind::Ladder => (if rises { Ride::Climbing } else { Ride::Descending }, 0.0),
            _ => (Ride::Link, 0.0),
        };
        let position = start.lerp(end, seconds / whole) + Vec3::Y * arc;
        Moment { position, facing, ride, is_walking: false, is_over: false }
    }

    /// Where the part begins and ends that is not walked, for someone from this `side`.
    fn track(&self, side: u8) -> [Vec3; 2] {
        let [from, to] = [side, 1 - side].map(|it| self.ends[usize::from(it)]);
        let (way, across) = (to - from).xz().normalize_and_length();
        let along = |metres: f32| if across > 1e-3 { lift(way * metres, 0.0) } else { Vec3::ZERO };
        match self.kind {
            LinkKind::Ladder if to.y > from.y => [from, to - along(LEDGE.min(across))],
            LinkKind::Ladder => [from + along(LEDGE.min(across)), to],
            LinkKind::Lift => [from + along(CABIN.min(across / 2.0)), to - along(CABIN.min(across / 2.0))],
            LinkKind::Escalator if self.is_two_way => [from, to].map(|it| it + along(LANE).cross(Vec3::Y)),
            _ => [from, to],
        }
    }

    /// From its middle: ahead, and aside. The first go furthest in.
    fn place_in_cabin(&self, place: u16) -> Vec2 {
        let columns = (self.capacity() as f32).sqrt().ceil();
        let (rows, place) = ((self.capacity() as f32 / columns).ceil(), f32::from(place));
        Vec2::new((rows - 1.0) / 2.0 - (place / columns).floor(), place % columns - (columns - 1.0) / 2.0)
            * PITCH
    }
}

/// All of a level's, and a way to find that of a link. They are global.
#[derive(Default)]
pub(crate) struct Conveyors {
    all: Vec<Conveyor>,
    /// Each twice, as both its ends in either order.
    tree: RTree<GeomWithData<[f32; 6], (u32, u8)>>,
}

fn joined([from, to]: [Vec3; 2]) -> [f32; 6] {
    [from.x, from.y, from.z, to.x, to.y, to.z]
}

impl Conveyors {
    /// Those out of range are left out.
    pub fn new(mut all: Vec<Conveyor>) -> Self {
        all.retain(|it| it.ends.into_iter().all(limits::is_in_range));
        all.truncate(limits::LINKS);
        let entries = (0..).zip(&all).flat_map(|(number, &Conveyor { ends: [a, b], .. })| {
            [GeomWithData::new(joined([a, b]), (number, 0)), GeomWithData::new(joined([b, a]), (number, 1))]
        });
        Self { tree: RTree::bulk_load(entries.collect()), all }
    }

    pub fn all(&self) -> &[Conveyor] {
        &self.all
    }

    /// The number of the one whose ends are nearest to these, and the side of the first.
    pub fn between(&self, ends: [Vec3; 2]) -> Option<(u32, u8)> {
        /// Metres by which both ends together may lie off the ground.
        const FURTHEST: f32 = 8.0;
        let nearest = self.tree.nearest_neighbor_iter_with_distance_2(joined(ends)).next()?;
        (nearest.1 < FURTHEST * FURTHEST).then_some(nearest.0.data)
    }

    pub fn shift(&mut self, by: Vec3) {
        self.all.iter_mut().flat_map(|it| &mut it.ends).for_each(|end| *end += by);
        *self = Self::new(std::mem::take(&mut self.all));
    }
}
