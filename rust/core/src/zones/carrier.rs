//! Ground that moves: a train, a ferry or a platform.

use std::sync::Arc;

use glam::{Affine3A, Vec3, Vec3Swizzles};

use super::Deck;
use super::deck::outward;
use crate::base::plan::lift;
use crate::nav::Size;
use crate::nav::ground::{Ground, Spot};
use crate::nav::level::Patch;
use crate::save::city::Berth;

/// Metres of gap and of step that people cross to get on, and by which a gangway lies on either side.
const GAP: f32 = 0.5;
const STEP: f32 = 0.45;
const LAP: f32 = 0.1;
/// Metres from a gangway to where people wait.
const PLATFORM: f32 = 1.5;
/// Metres that it may stir, level and upright, and still stand. A ferry bobs.
const STIR: [f32; 2] = [0.03, 0.1];

#[derive(Clone, Debug)]
pub struct Carrier {
    pub key: u64,
    /// Tells it from the others from one run to the next.
    pub name: String,
    pub deck: Arc<Deck>,
    /// Global, and with no scale.
    pub pose: Affine3A,
}

impl Carrier {
    /// Whether it stands as it did at `pose`.
    pub(crate) fn is_at(&self, pose: Affine3A) -> bool {
        let rounding = 8.0 * f32::EPSILON * pose.translation.length();
        self.deck.bounds.corners().into_iter().all(|corner| {
            let moved =
                self.pose.transform_point3(lift(corner, 0.0)) - pose.transform_point3(lift(corner, 0.0));
            moved.xz().length() <= STIR[0] + rounding && moved.y.abs() <= STIR[1] + rounding
        })
    }

    /// Whether the global `point` is on its deck, when it is at `pose`.
    pub(crate) fn holds(&self, pose: Affine3A, point: Vec3) -> bool {
        self.deck.floor_at(pose.inverse().transform_point3(point)).is_some()
    }

    /// Its deck and its gangways as ground, and what keeps people from under it, moved `by` so much.
    pub(crate) fn patches(&self, berth: &Berth, by: Vec3) -> [Patch; 3] {
        /// Metres below its floor within which a platform is level with it, and stays.
        const LEVEL: f32 = 0.12;
        let deck = &self.deck.patch;
        let laid = deck.triangles.iter().map(|it| it.map(|at| berth.pose.transform_point3(at) + by));
        let cover = deck
            .triangles
            .iter()
            .chain(&self.deck.walls)
            .map(|it| it.map(|at| berth.pose.transform_point3(at) + by - Vec3::Y * LEVEL));
        let gangways = berth.gangways.iter().map(|it| it.map(|at| at + by));
        [
            Patch { triangles: laid.collect(), ..*deck },
            Patch { triangles: gangways.collect(), join_margin: 0.0, ..*deck },
            Patch { triangles: cover.collect(), is_cover: true, ..Patch::default() },
        ]
    }

    /// How it lies beside `ground`, whose origin is at `origin`. It has a stop on each side on which that is.
    pub(crate) fn berth(&self, ground: &Ground, origin: Vec3) -> Berth {
        let middle = self.pose.transform_point3(lift(self.deck.bounds.centre(), 0.0));
        let (mut gangways, mut landings) = (Vec::new(), Vec::new());
        for piece in self.deck.openings.iter().map(|it| it.map(|at| self.pose.transform_point3(at))) {
            let way = outward(piece);
            let [Some(left), Some(right)] = piece.map(|end| self.landing(end - origin, way, ground)) else {
                continue;
            };
            let [a, b] = piece.map(|end| end - way * LAP);
            let [c, d] = [right, left].map(|spot| ground.point(spot) + origin + way * LAP);
            gangways.extend([[a, b, c], [a, c, d]]);
            let platform = ground.walkable(Size::POINT).trace(left, left.at + way.xz() * PLATFORM).end;
            let point = ground.point(ground.walkable(Size::POINT).off_walls(platform, 0.5)) + origin;
            landings.push((a.xz().distance(middle.xz()), way, point));
        }
        landings.sort_by(|a, b| a.0.total_cmp(&b.0));
        let opposite = landings.iter().find(|it| it.1.dot(landings[0].1) < -0.5);
        let stops = landings.first().into_iter().chain(opposite).map(|it| it.2).collect();
        Berth { pose: self.pose, gangways, stops, landed_at: None }
    }

    /// The first ground along `way` from a point of its edge.
    fn landing(&self, from: Vec3, way: Vec3, ground: &Ground) -> Option<Spot> {
        /// Metres between the points that are tried, and the most that ground stands back from its edge.
        const PITCH: f32 = 0.1;
        const INSET: f32 = 0.7;
        let reach = GAP + self.deck.patch.inset;
        (1..=((reach + INSET) / PITCH) as u8).map(|it| PITCH * f32::from(it)).find_map(|metres| {
            ground.spots_at((from + way * metres).xz()).find(|&spot| {
                (ground.point(spot).y - from.y).abs() < STEP
                    && metres <= reach + ground.triangle(spot.triangle).inset + PITCH
            })
        })
    }
}
