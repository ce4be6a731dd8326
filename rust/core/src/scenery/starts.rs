//! Where the population starts: spread over the ground that connects to the places.

use std::collections::{BTreeSet, HashMap, HashSet};

use glam::{IVec3, Vec3};
use rand::RngExt;

use crate::agents::Walker;
use crate::base::random::Random;
use crate::lod::Viewpoint;
use crate::nav::Size;
use crate::nav::ground::Triangle;
use crate::nav::ground::{Ground, Pieces, Spot};
use crate::zones::Sites;

/// A piece within the bounds of one that is this many times as large can be an island.
const DWARFED: f32 = 4.0;
/// Square metres below which such a piece is one, even if the larger has no place.
const SMALL: f32 = 150.0;
/// Metres across the cells of which each takes one person, while there is a choice.
const ELBOW_ROOM: f32 = 0.8;
/// The density that ground with none counts as, in case there is no other.
const EMPTIEST: f32 = 1e-9;
const FROM_WALLS: f32 = 0.2;
const TRIES: usize = 8;
/// Points that are drawn for each of those, until one is out of sight by so many metres, which hide their company too.
const HIDING_TRIES: usize = 64;
const COMPANY: f32 = 1.0;

pub(crate) struct Starts<'a> {
    grounds: &'a [Ground],
    sites: &'a Sites,
    /// For each ground and size that has been asked for, its triangles with the running total of their weights.
    weights: HashMap<(u32, Size), Vec<(f64, u32)>>,
    taken: HashSet<IVec3>,
    viewpoints: &'a [Viewpoint],
}

impl<'a> Starts<'a> {
    pub fn new(grounds: &'a [Ground], sites: &'a Sites, walkers: &[Walker]) -> Self {
        let taken =
            walkers.iter().filter(|walker| !walker.is_gone).map(|walker| cell(walker.position)).collect();
        Self { grounds, sites, weights: HashMap::new(), taken, viewpoints: &[] }
    }

    /// It draws where none of these sees, as far as there is such ground.
    pub fn hidden_from(self, viewpoints: &'a [Viewpoint]) -> Self {
        Self { viewpoints, ..self }
    }

    /// For someone of `size` on the ground with this `number`. The small start where ordinary people do.
    pub fn draw(&mut self, number: u32, size: Size, random: &mut Random) -> Spot {
        let (ground, size) = (&self.grounds[number as usize], size.at_least(Size::ORDINARY));
        let weights = self.weights.entry((number, size)).or_insert_with(|| {
            let inhabited = Inhabited::of(ground, number as usize, self.sites, size);
            let is_hidden = |it: &Triangle| {
                !self.viewpoints.iter().any(|view| (0..3).all(|corner| view.shows(it.point(corner), COMPANY)))
            };
            let running = |counts: &dyn Fn(&Triangle) -> bool| {
                let (mut total, all) =
                    (0.0, ground.triangles().filter(|it| inhabited.has(it.0) && counts(it.1)));
                Vec::from_iter(all.map(|(id, it)| {
                    total += f64::from(it.area() * it.rules.density().max(EMPTIEST) / (it.cost * it.cost));
                    (total, id)
                }))
            };
            let hidden = running(&is_hidden);
            // With all of the ground in view, it is not looked for again.
            self.viewpoints = if hidden.is_empty() { &[] } else { self.viewpoints };
            if hidden.is_empty() { running(&|_| true) } else { hidden }
        });
        let (mut spot, Some(&(total, _))) = (Spot::default(), weights.last()) else { return Spot::default() };
        let is_seen = |it: Spot| self.viewpoints.iter().any(|view| view.shows(ground.point(it), COMPANY));
        for _ in 0..TRIES {
            for _ in 0..HIDING_TRIES {
                let draw = random.random::<f64>() * total;
                let triangle = weights[weights.partition_point(|entry| entry.0 < draw)].1;
                let [a, b, c] = ground.triangle(triangle).corners;
                let at = a.lerp(b.lerp(c, random.random()), random.random::<f32>().sqrt());
                spot = Spot { at: ground.triangle(triangle).inward(at), triangle };
                if !is_seen(spot) {
                    break;
                }
            }
            if ground.walkable(size).wall_distance(spot) > FROM_WALLS
                && self.taken.insert(cell(ground.point(spot)))
            {
                break;
            }
        }
        spot
    }
}

/// The pieces of a ground on which people of one size start. There is at least one.
pub(crate) struct Inhabited<'a> {
    ground: &'a Ground,
    pub pieces: &'a Pieces,
    numbers: BTreeSet<u32>,
}

impl<'a> Inhabited<'a> {
    /// Of the ground numbered `index`.
    pub fn of(ground: &'a Ground, index: usize, sites: &Sites, size: Size) -> Self {
        let (pieces, floors) =
            (ground.pieces(size), sites.all().iter().filter_map(|site| site.floors[index]));
        let with_places: BTreeSet<_> =
            floors.map(|floor| pieces.number(ground.room_at(floor.anchor))).collect();
        let all = || (0..).zip(pieces.all());
        let is_island = |number: u32| {
            let own = &pieces.all()[number as usize];
            all().filter(|it| it.1.holds_body).any(|(other, piece)| {
                !own.holds_body
                    || piece.area > DWARFED * own.area
                        && piece.bounds.encloses(own.bounds)
                        && (own.area < SMALL || with_places.contains(&other))
            })
        };
        let mut numbers: BTreeSet<_> =
            with_places.iter().copied().filter(|&piece| !is_island(piece)).collect();
        if numbers.is_empty() {
            numbers.extend(
                all().max_by_key(|(_, it)| (it.holds_body, it.area.to_bits())).map(|largest| largest.0),
            );
        }
        Self { ground, pieces, numbers }
    }

    /// Square metres.
    pub fn area(&self) -> f32 {
        self.numbers.iter().map(|&piece| self.pieces.all()[piece as usize].area).sum()
    }

    /// Whether there is a way from any of them to the piece with this number.
    pub fn lead_to(&self, piece: u32) -> bool {
        self.numbers.iter().any(|&from| self.pieces.piece_leads(from, piece))
    }

    pub fn piece_of(&self, triangle: u32) -> u32 {
        self.pieces.number(self.ground.room_at(Spot { triangle, ..Spot::default() }))
    }

    pub fn has(&self, triangle: u32) -> bool {
        self.numbers.contains(&self.piece_of(triangle))
    }
}

fn cell(point: Vec3) -> IVec3 {
    (point / Vec3::new(ELBOW_ROOM, 2.0, ELBOW_ROOM)).round().as_ivec3()
}
