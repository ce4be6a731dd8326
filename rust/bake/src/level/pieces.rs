//! Tells the connected pieces of each solid that have an inside from those that are only surfaces.

use disjoint::DisjointSet;
use glam::{Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::is_sound;
use crate::Solid;

/// A solid with more faces is taken for a terrain, which has no inside.
const MOST_FACES: usize = 1_000_000;
/// Corners are one if they round to the same multiple of this many metres.
const WELD: f64 = 1.0 / 4096.0;
/// Metres above a piece's lowest point within which an opening is its missing bottom.
const BOTTOM_SLACK: f32 = 0.05;
/// A closed piece that is smaller in any direction, in metres, is no room, however it is wound.
const SMALLEST_ROOM: f32 = 1.8;
/// The least size, in metres, of a sky round other things.
const SMALLEST_SKY: Vec3 = Vec3::new(30.0, 10.0, 30.0);
/// The least size of a sky over an empty floor.
const SMALLEST_EMPTY_SKY: Vec3 = Vec3::new(100.0, 40.0, 100.0);
/// Only so many of the widest pieces can be a sky.
const MOST_SKIES: usize = 16;

/// What a face says of the space beside it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// Nothing: either side may be a floor.
    Sheet,
    /// It is the top of a sky, where nobody walks.
    Sky,
    /// Matter lies behind it.
    Skin,
    /// Matter lies in front of it.
    ReversedSkin,
    /// Matter lies behind it, down to this height.
    Cap(f32),
}

impl Role {
    pub(super) fn words(self) -> [u32; 2] {
        match self {
            Self::Sheet => [0, 0],
            Self::Sky => [1, 0],
            Self::Skin => [2, 0],
            Self::ReversedSkin => [3, 0],
            Self::Cap(bottom) => [4, bottom.to_bits()],
        }
    }
}

#[derive(Clone, Default)]
struct Piece {
    min: Vec3,
    max: Vec3,
    /// Sums in which a side cancels the same side run backwards: of all sides, and of those off the bottom.
    open_sides: u64,
    open_upper_sides: u64,
    /// Positive if it is wound outwards.
    volume: f64,
    /// Whether there may be ground in it, however it is wound.
    is_enclosure: bool,
    /// Whether it is wide, and most of the narrower pieces lie in it.
    holds_most: bool,
}

/// The pieces of a solid, and the piece of each face.
#[derive(Default)]
struct Pieces {
    pieces: Vec<Piece>,
    of_face: Vec<Option<u32>>,
}

/// The role of each face of each solid that is used. Where a list is empty, all are sheets. `terrain` is the square metres
/// of the level's terrains.
pub fn roles(solids: &[Solid], is_used: &[bool], terrain: f32) -> Vec<Vec<Role>> {
    let is_split = |index: usize| is_used[index] && solids[index].faces.len() <= MOST_FACES;
    let mut all: Vec<_> = (0..solids.len())
        .map(|index| if is_split(index) { split(&solids[index]) } else { Pieces::default() })
        .collect();
    mark_enclosures(solids, &mut all, terrain);
    solids.iter().zip(&all).map(|(solid, pieces)| pieces.roles(solid)).collect()
}

fn split(solid: &Solid) -> Pieces {
    let (mut numbers, mut hashes, mut joined) = (FxHashMap::default(), Vec::new(), DisjointSet::new());
    numbers.reserve(solid.faces.len());
    let mut weld = |corner: Vec3| {
        let key = corner.to_array().map(|it| (f64::from(it) / WELD).round() as i64);
        *numbers.entry(key).or_insert_with(|| {
            hashes.push(xxh3_64(key.map(i64::to_le_bytes).as_flattened()));
            joined.add_singleton()
        })
    };
    let welded: Vec<_> = solid.faces.iter().map(|face| is_sound(face).then(|| face.map(&mut weld))).collect();
    for &[a, b, c] in welded.iter().flatten() {
        joined.join(a, b);
        joined.join(a, c);
    }

    let (mut found, mut of_root) = (Pieces::default(), vec![None; hashes.len()]);
    for (&[a, b, c], corners) in solid.faces.iter().zip(&welded) {
        let index = corners.map(|corners| {
            let index = *of_root[joined.root_of(corners[0])].get_or_insert(found.pieces.len() as u32);
            if index as usize == found.pieces.len() {
                found.pieces.push(Piece { min: a, max: a, ..Piece::default() });
            }
            let piece = &mut found.pieces[index as usize];
            (piece.min, piece.max) = (piece.min.min(a).min(b).min(c), piece.max.max(a).max(b).max(c));
            index
        });
        found.of_face.push(index);
    }
    for ((face, corners), index) in solid.faces.iter().zip(&welded).zip(&found.of_face) {
        if let (Some(corners), Some(index)) = (corners, index) {
            found.pieces[*index as usize].add(face, corners.map(|corner| hashes[corner]));
        }
    }
    found
}

/// Finds the skies, and the two-sided rooms: wide pieces that hold most of the narrower ones.
fn mark_enclosures(solids: &[Solid], all: &mut [Pieces], terrain: f32) {
    let ids = all.iter().enumerate().flat_map(|(solid, it)| (0..it.pieces.len()).map(move |it| (solid, it)));
    let least_size = |solid: usize| match solids[solid].is_two_sided {
        true => Vec3::splat(SMALLEST_ROOM),
        false => SMALLEST_SKY,
    };
    let mut large: Vec<_> =
        ids.filter(|&(solid, it)| all[solid].pieces[it].size().cmpge(least_size(solid)).all()).collect();
    large.sort_by(|a, b| all[b.0].pieces[b.1].area().total_cmp(&all[a.0].pieces[a.1].area()));
    for (solid, index) in large.into_iter().take(MOST_SKIES) {
        let piece = &all[solid].pieces[index];
        let others = || all.iter().flat_map(|it| &it.pieces);
        let narrower = || others().filter(|other| other.area() < piece.area());
        let is_widest = terrain <= piece.area() && others().all(|other| other.area() <= piece.area());
        let holds_most = 2 * narrower().filter(|other| piece.holds(other)).count() > narrower().count();
        let is_roomy =
            piece.size().cmpge(SMALLEST_EMPTY_SKY).all() || solids[solid].is_two_sided && is_widest;
        let is_enclosure = holds_most || is_roomy && narrower().next().is_none();
        let piece = &mut all[solid].pieces[index];
        (piece.is_enclosure, piece.holds_most) = (is_enclosure, holds_most);
    }
}

impl Piece {
    fn add(&mut self, face: &[Vec3; 3], hashes: [u64; 3]) {
        let directed = |from: u64, to: u64| from.wrapping_mul(to.rotate_left(29));
        for (from, to) in [(0, 1), (1, 2), (2, 0)] {
            let side = directed(hashes[from], hashes[to]).wrapping_sub(directed(hashes[to], hashes[from]));
            self.open_sides = self.open_sides.wrapping_add(side);
            if face[from].y.max(face[to].y) > self.min.y + BOTTOM_SLACK {
                self.open_upper_sides = self.open_upper_sides.wrapping_add(side);
            }
        }
        let [a, b, c] = face.map(|corner| corner.as_dvec3() - self.min.as_dvec3());
        self.volume += a.dot(c.cross(b)) / 6.0;
    }

    fn size(&self) -> Vec3 {
        self.max - self.min
    }

    fn area(&self) -> f32 {
        self.size().xz().element_product()
    }

    /// Whether the other lies within it in plan, and has its top within it.
    fn holds(&self, other: &Self) -> bool {
        let is_within =
            self.min.xz().cmple(other.min.xz()).all() && other.max.xz().cmple(self.max.xz()).all();
        is_within && (self.min.y - BOTTOM_SLACK..self.max.y - BOTTOM_SLACK).contains(&other.max.y)
    }

    fn role(&self, is_two_sided: bool, is_cavity: bool) -> Role {
        let is_closed = self.open_sides == 0;
        let is_cap = self.open_upper_sides == 0 && self.size().y > BOTTOM_SLACK;
        match self.volume > 0.0 {
            _ if self.is_enclosure => Role::Sheet,
            true if is_closed => Role::Skin,
            true if is_cap => Role::Cap(self.min.y),
            false if is_closed && is_cavity => Role::Skin,
            false if is_closed && (is_two_sided || self.size().min_element() < SMALLEST_ROOM) => {
                Role::ReversedSkin
            }
            _ => Role::Sheet,
        }
    }
}

impl Pieces {
    fn roles(&self, solid: &Solid) -> Vec<Role> {
        let outward = self.pieces.iter().filter(|piece| piece.open_sides == 0 && piece.volume > 0.0);
        let hull =
            outward.cloned().reduce(|a, b| Piece { min: a.min.min(b.min), max: a.max.max(b.max), ..a });
        let role = |piece: &Piece| {
            piece.role(solid.is_two_sided, hull.as_ref().is_some_and(|hull| hull.holds(piece)))
        };
        let roles: Vec<_> = self.pieces.iter().map(role).collect();
        if roles.iter().all(|&it| it == Role::Sheet) && !self.pieces.iter().any(|it| it.holds_most) {
            return Vec::new();
        }
        let of_face = |(face, index): (&[Vec3; 3], &Option<u32>)| {
            let Some(index) = index.map(|it| it as usize) else { return Role::Sheet };
            let piece = &self.pieces[index];
            let is_shell = piece.holds_most && piece.open_upper_sides == 0;
            let is_upper = face.iter().all(|corner| corner.y > (piece.min.y + piece.max.y) / 2.0);
            if is_shell && is_upper && !solid.is_two_sided { Role::Sky } else { roles[index] }
        };
        solid.faces.iter().zip(&self.of_face).map(of_face).collect()
    }
}
