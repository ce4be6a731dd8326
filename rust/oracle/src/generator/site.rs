//! The ground, and the room that is left on it.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::level::{Level, Obstacle, Solids};
use crate::outline::{self, rectangle};
use crate::prism::Prism;
use crate::random::Random;
use crate::terrain::Terrain;

/// Metres between buildings at the least.
const ALLEY: f32 = 0.4;
/// Metres round a link's end that are kept free.
const LANDING: f32 = 1.0;
/// Tries to find room for a building, and after how many it is drawn anew.
const TRIES: usize = 40;
const TRIES_EACH: usize = 8;
/// The share of solid clutter that may overlap buildings.
const OVERLAP_SHARE: f32 = 0.25;

pub(super) struct Site {
    half: Vec2,
    /// Its first prism is the ground.
    level: Level,
    /// What the buildings take up.
    taken: Vec<Vec<Vec2>>,
}

fn landings(level: &Level) -> impl Iterator<Item = Vec<Vec2>> {
    level.links.iter().flat_map(|it| it.ends).map(|end| outline::regular(end.xz(), LANDING, 8))
}

fn footprints(level: &Level) -> Vec<Vec<Vec2>> {
    let prisms = level.prisms.iter().cloned().chain(level.obstacles.iter().flat_map(Obstacle::prisms));
    prisms.map(|it| it.outline().to_vec()).chain(landings(level)).collect()
}

fn are_apart(some: &[Vec<Vec2>], others: &[Vec<Vec2>], gap: f32) -> bool {
    some.iter().all(|a| others.iter().all(|b| outline::are_apart(a, b, gap)))
}

impl Site {
    pub fn new(half: Vec2) -> Self {
        let ground = Prism::new(rectangle((-half).into(), half.into()), -1.0, 0.0);
        Self { half, level: Level { prisms: vec![ground], ..Level::default() }, taken: Vec::new() }
    }

    pub fn put(&mut self, building: Level) {
        self.taken.extend(footprints(&building));
        self.level.add(building);
    }

    fn anywhere(&self, random: &mut Random, part: &Level) -> Level {
        let turn = if random.chance(0.3) { Vec2::X } else { Vec2::from_angle(random.angle()) };
        part.placed(turn, Vec3::new(random.about(self.half.x), 0.0, random.about(self.half.y)))
    }

    /// Puts one building where it is clear of the others, if it finds such a place.
    pub fn find_room(&mut self, random: &mut Random, draw: impl Fn(&mut Random) -> Level) {
        for _ in 0..TRIES / TRIES_EACH {
            let building = draw(random);
            for _ in 0..TRIES_EACH {
                let placed = self.anywhere(random, &building);
                let prints = footprints(&placed);
                let is_within = prints.iter().flatten().all(|it| it.abs().cmple(self.half).all());
                if is_within && are_apart(&prints, &self.taken, ALLEY) {
                    return self.put(placed);
                }
            }
        }
    }

    /// Drops a thing anywhere, unless it falls on a link's end. An obstacle keeps off the buildings too, so that
    /// its height leaves no doubt about the floors that it closes.
    pub fn strew(&mut self, random: &mut Random, thing: &Level) {
        let placed = self.anywhere(random, thing);
        let (prints, landings) = (footprints(&placed), landings(&self.level).collect::<Vec<_>>());
        let may_overlap = thing.obstacles.is_empty() && random.chance(OVERLAP_SHARE);
        if are_apart(&prints, if may_overlap { &landings } else { &self.taken }, 0.0) {
            self.level.add(placed);
        }
    }

    /// Leaves out the links that lack a level floor round either end.
    pub fn finish(mut self) -> Level {
        /// Metres by which a landing may be uneven.
        const UNEVEN: f32 = 0.01;
        let solids = Solids::of(&self.level);
        let has_floor = |at: Vec2, y: f32| {
            let mut is_found = false;
            solids.floors(at, &mut |floor| is_found |= (floor.y - y).abs() < UNEVEN);
            is_found
        };
        let is_landing = |end: &Vec3| {
            let rings = [0.0, 0.3, 0.6, 0.9].map(|share| outline::regular(end.xz(), share * LANDING, 16));
            rings.iter().flatten().all(|&at| has_floor(at, end.y))
        };
        self.level.links.retain(|link| link.ends.iter().all(is_landing));
        self.level
    }
}
