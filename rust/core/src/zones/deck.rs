//! The ground of a carrier, in its own frame: where it is open, and where passengers sit and stand.

use std::collections::BTreeMap;

use gentio_bake::{Bake, BakeSettings, INSET, Solid};
use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use super::Seat;
use crate::base::limits;
use crate::base::plan::{Rect, lift, nearest_on_segment};
use crate::nav::ground::Triangle;
use crate::nav::level::Patch;

/// Metres between those who stand, and from them to an edge or a seat.
const PITCH: f32 = 0.7;
const CLEAR: f32 = 0.25;
/// Metres beyond its edge within which a wall is its own.
const WALL: f32 = 0.35;
/// Metres of an opening, at the most.
const PIECE: f32 = 0.4;
/// Metres above or below it within which feet are on it.
const UNDERFOOT: f32 = 0.6;
/// Metres of headroom under which a baked floor is left out, and from which it has none above it.
const LOW: f32 = 1.4;
const SKY: f32 = 3.5;

#[derive(Debug)]
pub struct Deck {
    pub(crate) patch: Patch,
    floor: Vec<Triangle>,
    pub(crate) bounds: Rect,
    /// The pieces of its edge that have no wall. The deck is to the `perp` side of each.
    pub(crate) openings: Vec<[Vec3; 2]>,
    /// A strip outside each of the other pieces.
    pub(crate) walls: Vec<[Vec3; 3]>,
    /// The seats, and then the places to stand in.
    pub(crate) places: Vec<Seat>,
    pub(crate) seats: usize,
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum DeckError {
    #[error(
        "it has no floor, so it carries nobody. Give it a NavigationRegion3D, or a mesh or a collider to stand on"
    )]
    Empty,
    #[error(
        "its floor is over {} m from it or has over {} triangles, so it carries nobody. Make several carriers of it",
        limits::DECK_SIZE,
        limits::DECK_TRIANGLES
    )]
    TooLarge,
}

impl Deck {
    /// `solids` tell where its edge has a wall.
    pub fn new(patch: Patch, solids: &[Solid], mut seats: Vec<Seat>) -> Result<Self, DeckError> {
        let is_near = |at: &Vec3| at.length() <= limits::DECK_SIZE;
        if patch.triangles.len() > limits::DECK_TRIANGLES
            || !patch.triangles.as_flattened().iter().all(is_near)
        {
            return Err(DeckError::TooLarge);
        }
        let floor: Vec<_> = patch.triangles.iter().filter_map(|&it| Triangle::new(it)).collect();
        let bounds = floor.iter().map(Triangle::bounds).reduce(Rect::union).ok_or(DeckError::Empty)?;
        seats.retain(|it| is_near(&it.position) && it.facing.is_finite());
        let mut deck = Self {
            patch,
            floor,
            bounds,
            openings: Vec::new(),
            walls: Vec::new(),
            seats: seats.len(),
            places: seats,
        };
        let edges = deck.edges();
        let walled: Vec<_>;
        (deck.openings, walled) =
            edges.iter().flat_map(|&it| pieces(it)).partition(|&it| deck.is_open(it, solids));
        for [a, b] in walled {
            let out = outward([a, b]) * (deck.patch.inset + WALL);
            deck.walls.extend([[a, b, b + out], [a, b + out, a + out]]);
        }
        deck.places.extend(deck.standing_places(&edges));
        Ok(deck)
    }

    /// Of the floors that `solids` have. What lies above the highest that is covered is a roof.
    pub fn baked(solids: Vec<Solid>, settings: BakeSettings, seats: Vec<Seat>) -> Result<Self, DeckError> {
        if !solids.iter().flat_map(|it| it.faces.as_flattened()).all(|at| at.length() <= limits::DECK_SIZE) {
            return Err(DeckError::TooLarge);
        }
        let bake = Bake::new(solids.clone(), settings, &[Vec3::ZERO], &BTreeMap::new())
            .map_err(|_| DeckError::Empty)?;
        let mut patch = Patch { inset: INSET, join_margin: 0.0, ..Patch::default() };
        let cells = bake.first_cells().iter().map(|&it| bake.cell(it));
        let floors: Vec<_> = cells
            .flat_map(|cell| {
                Vec::from_iter(cell.triangles.iter().copied().zip(cell.headroom.iter().copied()))
            })
            .filter(|it| it.1 >= LOW)
            .collect();
        if floors.len() > 2 * limits::DECK_TRIANGLES {
            return Err(DeckError::TooLarge);
        }
        let covered: Vec<_> =
            floors.iter().filter(|it| it.1 < SKY).filter_map(|it| Triangle::new(it.0)).collect();
        let inside = covered.iter().map(Triangle::bounds).fold(Rect::EMPTY, Rect::union).grown(1.0);
        let highest = covered.iter().map(|it| it.point(0).y).fold(f32::MIN, f32::max);
        let is_roof = |[a, b, c]: [Vec3; 3]| a.y > highest + LOW && inside.holds((a + b + c).xz() / 3.0);
        patch.triangles.extend(floors.iter().map(|it| it.0).filter(|&it| !is_roof(it)));
        Self::new(patch, &solids, seats)
    }

    /// The height of the floor that feet at `point` are on.
    pub(crate) fn floor_at(&self, point: Vec3) -> Option<f32> {
        let under = self.floor.iter().filter(|it| it.contains(point.xz())).map(|it| it.height_at(point.xz()));
        self.bounds
            .grown(0.01)
            .holds(point.xz())
            .then(|| under.into_iter().find(|it| (it - point.y).abs() < UNDERFOOT))?
    }

    /// The sides that have no floor beyond them.
    fn edges(&self) -> Vec<[Vec3; 2]> {
        let key = |ends: [Vec3; 2]| ends.map(|it| (it + 0.0).to_array().map(f32::to_bits));
        let sides =
            || self.floor.iter().flat_map(|it| (0..3).map(|side| [it.point(side), it.point(side + 1)]));
        let all: rustc_hash::FxHashSet<_> = sides().map(key).collect();
        let is_bare = |&[a, b]: &[Vec3; 2]| self.floor_at(a.midpoint(b) + outward([a, b]) * 0.02).is_none();
        sides().filter(|&[a, b]| !all.contains(&key([b, a]))).filter(is_bare).collect()
    }

    fn is_open(&self, piece: [Vec3; 2], solids: &[Solid]) -> bool {
        let way = outward(piece) * (self.patch.inset + WALL);
        let starts = [0.6, 1.2].map(|height| piece[0].midpoint(piece[1]) + Vec3::Y * height);
        !solids
            .iter()
            .flat_map(|it| &it.faces)
            .any(|face| starts.iter().any(|&start| pierces(start, way, face)))
    }

    fn standing_places(&self, edges: &[[Vec3; 2]]) -> Vec<Seat> {
        let is_clear = |at: &Vec3| {
            let is_by = |other: Vec2, height: f32, metres: f32| {
                other.distance(at.xz()) < metres && (height - at.y).abs() < 1.0
            };
            !edges.iter().any(|[a, b]| {
                is_by(nearest_on_segment(at.xz(), a.xz(), b.xz()), a.y, CLEAR - self.patch.inset)
            }) && !self.places.iter().any(|it| is_by(it.position.xz(), it.position.y, 2.0 * CLEAR))
        };
        let (middle, mut places) = (self.bounds.centre(), Vec::new());
        for triangle in &self.floor {
            let [low, high] = [triangle.bounds().min, triangle.bounds().max]
                .map(|it| ((it - middle) / PITCH).floor().as_ivec2());
            for cell in (low.x..=high.x).flat_map(|x| (low.y..=high.y).map(move |z| IVec2::new(x, z))) {
                // The odd offset keeps points off the sides that triangles share.
                let at = middle + (cell.as_vec2() + Vec2::new(0.013, 0.007)) * PITCH;
                let position =
                    triangle.contains(at).then(|| lift(at, triangle.height_at(at))).filter(is_clear);
                places.extend(position.map(|position| Seat { position, facing: Vec2::ZERO }));
            }
        }
        places
    }
}

/// The level unit vector that leads off the deck over a piece of its edge.
pub(crate) fn outward([a, b]: [Vec3; 2]) -> Vec3 {
    lift(-(b - a).xz().normalize_or_zero().perp(), 0.0)
}

fn pieces([a, b]: [Vec3; 2]) -> impl Iterator<Item = [Vec3; 2]> {
    let count = (a.distance(b) / PIECE).ceil();
    (0..count as u16).map(move |it| [it, it + 1].map(|end| a.lerp(b, f32::from(end) / count)))
}

/// Whether the line from `start` by `way` meets `face`.
fn pierces(start: Vec3, way: Vec3, face: &[Vec3; 3]) -> bool {
    let [a, b, c] = face.map(|it| it - start);
    let (turns, normal) = ([a.cross(b), b.cross(c), c.cross(a)].map(|it| it.dot(way)), (b - a).cross(c - a));
    (turns.iter().all(|&it| it >= 0.0) || turns.iter().all(|&it| it <= 0.0))
        && (0.0..=1.0).contains(&(a.dot(normal) / way.dot(normal)))
}
