//! Tells a level that was edited or streamed since a save from a plainly different one.

use std::collections::BTreeSet;

use glam::Vec3;
use xxhash_rust::xxh3::xxh3_64;

use super::Level;
use crate::nav::ground::Ground;

/// Corners that stand for a level, and the steps to a metre by which they count.
const CORNERS: usize = 1024;
const STEPS_PER_METRE: f32 = 4.0;
/// Of the corners of the level that has fewer, the share that the other has too if they are one.
const SHARED_CORNERS: f32 = 0.5;
/// Of the area that either level has, the share that both have if they are one.
const SHARED_AREA: f32 = 0.7;
/// Points that stand for a level's area, and the metres within which one of them has ground.
const POINTS: usize = 256;
const UNDERFOOT: f32 = 1.0;

/// The smallest hashes of a level's corners (Broder's MinHash). Saves hold them, so the hash never changes.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Corners(BTreeSet<u32>);

impl Corners {
    pub fn of(level: &Level) -> Self {
        let mut corners = Self::default();
        level.for_each_face(|face| corners.add_faces(&[*face]));
        corners
    }

    pub fn add_faces(&mut self, faces: &[[Vec3; 3]]) {
        let hash = |at: &Vec3| {
            xxh3_64((at * STEPS_PER_METRE).round().as_ivec3().to_array().map(i32::to_le_bytes).as_flattened())
                as u32
        };
        self.add(faces.as_flattened().iter().map(hash));
    }

    pub fn add(&mut self, hashes: impl IntoIterator<Item = u32>) {
        let mut bound = self.0.last().copied().filter(|_| self.0.len() == CORNERS).unwrap_or(u32::MAX);
        for hash in hashes {
            if hash < bound && self.0.insert(hash) && self.0.len() > CORNERS {
                bound = self.0.pop_last().unwrap_or(bound);
            }
        }
    }

    pub fn hashes(&self) -> impl Iterator<Item = u32> {
        self.0.iter().copied()
    }

    /// Whether one of the two is, for the most part, a part of the other.
    pub fn overlap(&self, other: &[u32]) -> bool {
        // Above the largest hash that a full sample kept, it cannot say what its level has.
        let own_bound = self.0.last().filter(|_| self.0.len() == CORNERS);
        let other_bound = other.iter().max().filter(|_| other.len() >= CORNERS);
        let bound = own_bound.into_iter().chain(other_bound).copied().min().unwrap_or(u32::MAX);
        let others = other.iter().filter(|&&hash| hash <= bound);
        let fewer = self.0.range(..=bound).count().min(others.clone().count());
        fewer > 0
            && others.filter(|hash| self.0.contains(hash)).count() as f32 >= SHARED_CORNERS * fewer as f32
    }
}

fn face_area(&[a, b, c]: &[Vec3; 3]) -> f64 {
    f64::from((b - a).cross(c - a).length()) / 2.0
}

/// Square metres.
pub(crate) fn area(level: &Level) -> f32 {
    let mut area = 0.0;
    level.for_each_face(|face| area += face_area(face));
    area as f32
}

/// Points, in the level's coordinates, that each stand for an equal part of its area.
pub(crate) fn points(level: &Level) -> Vec<Vec3> {
    /// The steps of a sequence that covers a square evenly (Roberts 2018).
    const STEPS: [f64; 2] = [0.754_877_666, 0.569_840_291];
    let (each, mut passed, mut points) = (f64::from(area(level)) / POINTS as f64, 0.0, Vec::new());
    level.for_each_face(|face @ &[a, b, c]| {
        passed += face_area(face);
        while points.len() < POINTS && (points.len() as f64 + 0.5) * each < passed {
            let [across, along] = STEPS.map(|step| (0.5 + step * points.len() as f64).fract() as f32);
            points.push(a.lerp(b.lerp(c, across), along.sqrt()));
        }
    });
    points
}

/// Whether `grounds`, of `own_area`, are much the same as a level of `area` that has these local `points`. With
/// no area, it is enough that the points have ground.
pub(crate) fn covers_alike(grounds: &[Ground], own_area: f32, points: &[Vec3], area: Option<f32>) -> bool {
    let has_ground =
        |at: &&Vec3| grounds.iter().any(|ground| ground.nearest_within(**at, UNDERFOOT, |_| true).is_some());
    let share = points.iter().filter(has_ground).count() as f32 / points.len() as f32;
    match area {
        Some(area) => share * area >= SHARED_AREA * (own_area + area - share * area),
        None => share >= SHARED_AREA,
    }
}
