//! Dense scenes that are drawn at random, and how close people come in them.

use std::collections::HashMap;
use std::f32::consts::{FRAC_PI_2, PI, TAU};

use gentio_core::{Activity, Detail, Id, Place, Shape, Steering, SteeringParams};
use glam::{Vec2, Vec3, Vec3Swizzles};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::levels::{self, Corner, at};
use crate::{Calls, Reads, Run};

/// Metres round someone within which the density is counted.
const ROUND: f32 = 1.5;
/// A scene has locked if nobody gets through for so many seconds.
const LOCKED: f32 = 90.0;
/// Metres along each side of a room, and into it at which someone is through.
const ROOM: f32 = 10.0;
const THROUGH: f32 = 4.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Layout {
    /// A door, a corridor or a bridge between two rooms.
    Passage,
    /// The same with a right angle in the middle.
    Corner,
    /// Two of them that cross, between four rooms.
    Crossing,
    /// A hall that is left by a passage at an alarm.
    Alarm,
}

#[derive(Clone, Copy, Debug)]
pub struct DenseScene {
    pub layout: Layout,
    /// Metres.
    pub width: f32,
    pub length: f32,
    /// From each room, to the opposite one.
    pub people: [usize; 4],
    /// Radians by which the level is turned.
    pub angle: f32,
    pub role: &'static str,
    pub steering: Steering,
    /// With the level of detail on, and nobody seen.
    pub is_unseen: bool,
    pub seed: u64,
}

#[derive(Clone, Copy, Debug)]
pub struct Passing {
    /// Until the last is through. Infinite if it locks.
    pub seconds: f32,
    /// People a square metre, and metres between two of them.
    pub densest: f32,
    pub closest: f32,
}

impl DenseScene {
    pub fn passage(width: f32, length: f32, [there, back]: [usize; 2], seed: u64) -> Self {
        Self {
            layout: Layout::Passage,
            width,
            length,
            people: [there, back, 0, 0],
            angle: 0.0,
            role: "adult",
            steering: Steering::Anticipation,
            is_unseen: false,
            seed,
        }
    }

    pub fn drawn(seed: u64) -> Self {
        use Layout::{Alarm, Corner, Crossing, Passage};
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let layout = [Passage, Passage, Passage, Passage, Corner, Corner, Crossing, Alarm][seed as usize % 8];
        let width = 0.6 + 3.4 * random.random::<f32>().powf(1.5);
        let length = match layout {
            Corner | Crossing => 2.0 * (width + ROOM / 2.0) + random.random_range(0.0..6.0),
            _ if random.random_bool(0.3) => 0.4,
            _ => random.random_range(0.4..20.0),
        };
        let mut people = [(); 4].map(|()| random.random_range(20..=150));
        match layout {
            Alarm => people = [2 * people[0], 0, 0, 0],
            Crossing => people = people.map(|it| if random.random_bool(0.8) { it / 2 } else { 0 }),
            _ => people = [people[0], if random.random_bool(0.9) { people[1] } else { 0 }, 0, 0],
        }
        let is_usual = random.random_bool(0.7);
        Self {
            layout,
            width: if layout == Crossing { width.max(1.2) } else { width },
            length,
            people,
            angle: random.random_range(0.0..TAU),
            role: ["adult", "male", "young", "female"][random.random_range(0..4)],
            steering: Steering::ALL[if is_usual { 0 } else { random.random_range(1..Steering::ALL.len()) }],
            is_unseen: random.random_bool(0.25),
            seed,
        }
    }

    /// Seconds that it would take at 0.7 people a metre and second, which is under half of what passes one way.
    pub fn allowance(&self) -> f32 {
        60.0 + 2.0 * self.length + self.people.iter().sum::<usize>() as f32 / (0.7 * self.width)
    }

    /// The way from the middle to each room. People go to the other of a pair.
    fn arms(&self) -> Vec<Vec2> {
        let angles: &[f32] = match self.layout {
            Layout::Passage | Layout::Alarm => &[PI, 0.0],
            Layout::Corner => &[PI, FRAC_PI_2],
            Layout::Crossing => &[PI, 0.0, FRAC_PI_2, 3.0 * FRAC_PI_2],
        };
        angles.iter().map(|it| Vec2::from_angle(it + self.angle)).collect()
    }

    pub fn outline(&self) -> Vec<Corner> {
        let (half, mouth, mut arms) = (self.width / 2.0, self.length / 2.0, self.arms());
        arms.sort_by(|a, b| a.to_angle().total_cmp(&b.to_angle()));
        let mut outline = Vec::new();
        for (index, arm) in arms.iter().enumerate() {
            let side = [[mouth, half], [mouth, ROOM / 2.0], [mouth + ROOM, ROOM / 2.0]].map(Vec2::from);
            let corners = side.map(|it| it * Vec2::new(1.0, -1.0)).into_iter().chain(side.into_iter().rev());
            let bend = arm.perp_dot(arms[(index + 1) % arms.len()]).round();
            let between = (bend != 0.0).then(|| Vec2::new(bend * half, half));
            outline.extend(corners.chain(between).map(|it| arm.rotate(it).to_array()));
        }
        outline
    }

    /// Shows the crowd to `watcher` twice a second, with the way that each is bound.
    pub fn run(&self, params: SteeringParams, mut watcher: impl FnMut(&Run, &HashMap<Id, Vec2>)) -> Passing {
        let (mut run, ways) = self.set_up(params);
        let (mut passing, mut last) = (Passing { seconds: 0.0, densest: 0.0, closest: f32::INFINITY }, 0.0);
        while run.world.count() > 0 && run.time() < last + LOCKED {
            let count = run.world.count();
            run.advance(0.5);
            let is_through = |&id: &Id| run.position(id).xz().dot(ways[&id]) > self.length / 2.0 + THROUGH;
            run.world.despawn(&run.world.ids().into_iter().filter(is_through).collect::<Vec<_>>());
            last = if run.world.count() < count { run.time() } else { last };
            watcher(&run, &ways);
            if run.time() > 2.0 {
                let (densest, closest) = packing(&run);
                (passing.densest, passing.closest) =
                    (passing.densest.max(densest), passing.closest.min(closest));
            }
        }
        Passing { seconds: if run.world.count() == 0 { last } else { f32::INFINITY }, ..passing }
    }

    fn set_up(&self, params: SteeringParams) -> (Run, HashMap<Id, Vec2>) {
        let mut run = Run::new(levels::room(&self.outline()), self.seed).with(params);
        run.steer_by(self.steering);
        run.world.set_detail(if self.is_unseen { Detail::REDUCED } else { Detail::FULL });
        let (arms, mouth, mut ways) = (self.arms(), self.length / 2.0, HashMap::new());
        let point = |arm: Vec2, [along, across]: Corner| {
            let Vec2 { x, y } = arm.rotate(Vec2::new(mouth + along, across));
            at(x, y)
        };
        for (index, (&arm, count)) in arms.iter().zip(self.people).enumerate() {
            let (near, target) = (if count > 150 { 0.5 } else { 5.0 }, point(arms[index ^ 1], [8.0, 0.0]));
            let places = run.lattice([near, -ROOM / 2.0], [ROOM, ROOM / 2.0], count);
            let spawn = |place: Corner| run.spawn(self.role, point(arm, place), Default::default());
            let ids: Vec<_> = places.into_iter().map(spawn).collect();
            ways.extend(ids.iter().map(|&id| (id, arms[index ^ 1])));
            if self.layout != Layout::Alarm {
                run.send(&ids, target, 2.0);
            } else if count > 0 {
                let (activity, shape) = (Activity::Exit, Shape::Circle { radius: 1.5 });
                let exit = Place { position: target, activity, shape, ..Place::default() };
                run.world.set_places(vec![exit]).expect("one is not too many");
                run.world.raise_alarm(point(arm, [ROOM, 0.0]), 1.5 * ROOM).expect("it is in range");
            }
        }
        (run, ways)
    }
}

/// The most people a square metre round anyone, and the metres between the nearest two.
pub fn packing(run: &Run) -> (f32, f32) {
    let mut points: Vec<Vec3> = run.world.poses(1.0).map(|pose| pose.position).collect();
    points.sort_by(|a, b| a.x.total_cmp(&b.x));
    let (mut counts, mut closest) = (vec![1_u16; points.len()], f32::INFINITY);
    for (index, point) in points.iter().enumerate() {
        for other in (index + 1..points.len()).take_while(|&it| points[it].x < point.x + ROUND) {
            let distance = point.distance(points[other]);
            closest = closest.min(distance);
            [index, other].into_iter().for_each(|it| counts[it] += u16::from(distance < ROUND));
        }
    }
    (f32::from(counts.into_iter().max().unwrap_or(0)) / (PI * ROUND * ROUND), closest)
}
