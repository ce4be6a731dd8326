//! Where the population starts: spread over the ground that connects to the places.

use std::collections::{BTreeSet, HashSet};

use glam::{IVec3, Vec3};
use rand::RngExt;

use crate::agents::Walker;
use crate::base::random::Random;
use crate::nav::ground::{Ground, Spot};
use crate::zones::Sites;

/// A piece within the bounds of one that is this many times as large can be an island.
const DWARFED: f32 = 4.0;
/// Square metres below which such a piece is one, even if the larger has no place.
const SMALL: f32 = 150.0;
/// Metres across the cells of which each takes one person, while there is a choice.
const ELBOW_ROOM: f32 = 0.8;
const FROM_WALLS: f32 = 0.2;
const TRIES: usize = 8;

pub(crate) struct Starts {
    /// For each ground, its triangles with the running total of their weights.
    weights: Vec<Vec<(f64, u32)>>,
    taken: HashSet<IVec3>,
}

impl Starts {
    pub fn new(grounds: &[Ground], sites: &Sites, walkers: &[Walker]) -> Self {
        let weigh = |(index, ground): (usize, &Ground)| {
            let (pieces, mut total) = (inhabited_pieces(ground, index, sites), 0.0);
            let triangles =
                (0..).zip(ground.triangles()).filter(|(_, triangle)| pieces.contains(&triangle.piece));
            let running = triangles.map(|(index, triangle)| {
                total += f64::from(triangle.area() / (triangle.cost * triangle.cost));
                (total, index)
            });
            running.collect()
        };
        let taken =
            walkers.iter().filter(|walker| !walker.is_gone).map(|walker| cell(walker.position)).collect();
        Self { weights: grounds.iter().enumerate().map(weigh).collect(), taken }
    }

    pub fn draw(&mut self, grounds: &[Ground], ground: u32, random: &mut Random) -> Spot {
        let (weights, ground) = (&self.weights[ground as usize], &grounds[ground as usize]);
        let mut spot = Spot::default();
        for _ in 0..TRIES {
            let draw = random.random::<f64>() * weights[weights.len() - 1].0;
            let triangle = weights[weights.partition_point(|entry| entry.0 < draw)].1;
            let [a, b, c] = ground.triangle(triangle).corners;
            let at = a.lerp(b.lerp(c, random.random()), random.random::<f32>().sqrt());
            spot = Spot { at: ground.triangle(triangle).inward(at), triangle };
            if ground.wall_distance(spot) > FROM_WALLS && self.taken.insert(cell(ground.point(spot))) {
                break;
            }
        }
        spot
    }
}

/// The pieces of the ground numbered `index` on which people start. There is at least one.
pub(crate) fn inhabited_pieces(ground: &Ground, index: usize, sites: &Sites) -> BTreeSet<u32> {
    let floors = sites.all().iter().filter_map(|site| site.floors[index]);
    let with_places: BTreeSet<_> = floors.map(|floor| ground.piece_at(floor.anchor)).collect();
    let pieces = || (0..).zip(&ground.pieces);
    let is_island = |number: u32| {
        let own = &ground.pieces[number as usize];
        pieces().any(|(other, piece)| {
            piece.area > DWARFED * own.area
                && piece.bounds.encloses(own.bounds)
                && (own.area < SMALL || with_places.contains(&other))
        })
    };
    let mut inhabited: BTreeSet<_> = with_places.iter().copied().filter(|&piece| !is_island(piece)).collect();
    if inhabited.is_empty() {
        inhabited.extend(pieces().max_by(|a, b| a.1.area.total_cmp(&b.1.area)).map(|largest| largest.0));
    }
    inhabited
}

fn cell(point: Vec3) -> IVec3 {
    (point / Vec3::new(ELBOW_ROOM, 2.0, ELBOW_ROOM)).round().as_ivec3()
}
