//! A started crowd with a clock.

use gentio_core::{Event, Id, Level, Role, Steering, SteeringParams, Traits, World};
use glam::{Vec2, Vec3};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::levels::{Corner, at};
use crate::{Calls, Reads};

/// Seconds.
pub const TICK: f32 = 1.0 / 30.0;

/// Its methods panic where the world refuses.
pub struct Run {
    pub world: World,
    pub random: Xoshiro256PlusPlus,
    /// Everything that has happened.
    pub events: Vec<Event>,
    ticks: u32,
}

impl Run {
    /// An empty crowd on one thread.
    pub fn new(level: Level, seed: u64) -> Self {
        let mut world = World::new(1);
        world.set_seed(seed);
        world.set_threads(1);
        world.start(level).expect("the level has ground");
        Self { world, random: Xoshiro256PlusPlus::seed_from_u64(seed), events: Vec::new(), ticks: 0 }
    }

    pub fn with(mut self, params: SteeringParams) -> Self {
        self.world.apply(gentio_core::Setting::Steering(params)).expect("it is never refused");
        self
    }

    /// Gives every role this model.
    pub fn steer_by(&mut self, steering: Steering) {
        self.world.set_roles(
            self.world.snapshot().roles().iter().map(|role| Role { steering, ..role.clone() }).collect(),
        );
    }

    /// Seconds since the start.
    pub fn time(&self) -> f32 {
        self.ticks as f32 * TICK
    }

    pub fn advance(&mut self, seconds: f32) {
        for _ in 0..(seconds / TICK).round() as u32 {
            self.world.tick(TICK);
            self.ticks += 1;
        }
        self.world.take_events(&mut self.events);
    }

    pub fn spawn(&mut self, role: &str, position: Vec3, traits: Traits) -> Id {
        self.world.spawn(role, &[position], traits).expect("the role exists")[0]
    }

    /// `count` points of a slightly shaken lattice between two corners.
    pub fn lattice(&mut self, from: Corner, to: Corner, count: usize) -> Vec<Corner> {
        let (from, size) = (Vec2::from(from), Vec2::from(to) - Vec2::from(from));
        let columns = ((count as f32 * (size.x / size.y).abs()).sqrt().ceil() as usize).max(1);
        let pitch = size / Vec2::new(columns as f32, count.div_ceil(columns) as f32);
        let point = |index: usize| {
            let shake = Vec2::from_array([(); 2].map(|()| self.random.random_range(0.4..0.6)));
            (from + pitch * (Vec2::new((index % columns) as f32, (index / columns) as f32) + shake)).into()
        };
        (0..count).map(point).collect()
    }

    /// Spawns someone on each of those.
    pub fn fill(&mut self, role: &str, from: Corner, to: Corner, count: usize) -> Vec<Id> {
        let points = self.lattice(from, to, count);
        points.into_iter().map(|[x, z]| self.spawn(role, at(x, z), Traits::default())).collect()
    }

    pub fn send(&mut self, ids: &[Id], target: Vec3, radius: f32) {
        self.world.send(ids, target, radius).expect("the target is in range");
    }

    pub fn position(&self, id: Id) -> Vec3 {
        self.world.position(id).expect("the person exists")
    }

    /// Runs until everyone is through, removing each who is. Returns their times in order, and
    /// infinity for those still there after `limit` seconds.
    pub fn drain(&mut self, limit: f32, is_through: impl Fn(Id, Vec3) -> bool) -> Vec<f32> {
        let (mut ids, mut times) = (self.world.ids(), Vec::new());
        while !ids.is_empty() && self.time() < limit {
            self.advance(0.1);
            let through: Vec<_> = ids.extract_if(.., |&mut id| is_through(id, self.position(id))).collect();
            self.world.despawn(&through);
            times.extend(through.iter().map(|_| self.time()));
        }
        times.extend(ids.iter().map(|_| f32::INFINITY));
        times
    }

    /// Metres between the two who are nearest to each other.
    pub fn closest_pair(&self) -> f32 {
        let points: Vec<_> = self.world.poses(1.0).map(|pose| pose.position).collect();
        let pairs = (0..points.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
        pairs.map(|(a, b)| points[a].distance(points[b])).fold(f32::INFINITY, f32::min)
    }
}
