//! Finding room among those who stand round a target. A stream comes from one side, and would pile up there.

use glam::Vec2;

use super::Turn;
use crate::agents::Walker;
use crate::nav::ground::Spot;
use crate::nav::routes::DestinationId;

/// Square metres that each of those who stand round a target takes up.
const STANDING_ROOM: f32 = 0.45;
/// Metres before the edge of the gathering from which someone looks for room.
pub(super) const LOOKING: f32 = 4.0;
/// The place ahead of them is taken if so many have settled within so many metres of it. They go round only for an empty one.
const TAKEN: usize = 3;
const PLACE: f32 = 0.8;
/// Metres within the edge, and along it, at which they look, and how many places they look at to each side.
const WITHIN: f32 = 0.3;
const APART: f32 = 1.5;
const PLACES: usize = 20;
/// Metres from the edge at which they walk along it, and by which they close in on it from one place to the next.
const BERTH: f32 = 1.2;
const CLOSING: f32 = 1.0;
/// The sine of the angle from straight in at which someone is going round.
const BEGUN: f32 = 0.3;
/// Metres behind someone who has settled at which they stop.
const BEHIND: f32 = 1.2;
/// So many who have settled leave no way in: within so many metres, and up to so many times the edge from the target.
/// The second of each is for someone in a throng, which is so many walkers within so many metres.
const WALL: usize = 3;
const WALL_REACH: [f32; 2] = [0.75, 1.0];
const TAIL: [f32; 2] = [2.0, 4.0];
const THRONG: (usize, f32) = (6, 1.5);

/// Those who share a route, and stand within `edge` metres of its `target`.
#[derive(Clone, Copy)]
pub(super) struct Gathering {
    pub route: DestinationId,
    pub target: Spot,
    pub edge: f32,
}

impl Gathering {
    /// As far out as those reach who have settled so far.
    pub fn round(target: Spot, route: DestinationId, turn: &Turn) -> Self {
        Self { route, target, edge: crowd_radius(turn.routes.company(route).1) }
    }

    /// Says whether they make for another side of it.
    pub fn go_round(self, turn: &mut Turn) -> bool {
        let (bearing, distance) = (turn.at() - self.target.at).normalize_and_length();
        if self.edge < APART
            || !(self.edge..self.edge + LOOKING).contains(&distance)
            || !turn.ground.sees(turn.walker.spot, self.target)
            || self.count(turn, bearing).is_none_or(|it| it < TAKEN)
        {
            return false;
        }
        // They keep to the way round that they have begun. From near the edge they take no other, so they come to an end.
        let across = bearing.perp_dot(turn.walker.course);
        let ways =
            if distance > self.edge + BERTH + CLOSING / 2.0 { 2 } else { usize::from(across.abs() > BEGUN) };
        let begun = APART.copysign(across);
        let steps = [begun, -begun].map(|it| Vec2::new(self.edge, it).normalize());
        let leads_to_room = |step: &Vec2| {
            std::iter::successors(Some(step.rotate(bearing)), |it| Some(step.rotate(*it)))
                .take(PLACES)
                .take_while(|it| bearing.perp_dot(*it) * step.y > 0.0)
                .map_while(|it| self.count(turn, it))
                .any(|it| it == 0)
        };
        let Some(step) = steps.into_iter().take(ways).find(leads_to_room) else { return false };
        turn.divert(self.target.at + step.rotate(bearing) * (self.edge + BERTH).max(distance - CLOSING));
        true
    }

    /// Whether they are in it, and someone who has settled is just ahead of them.
    pub fn is_joined(self, turn: &Turn) -> bool {
        let (way, distance) = (self.target.at - turn.at()).normalize_and_length();
        distance < self.edge
            && turn.is_beside(BEHIND, |it| self.holds(it) && (it.spot.at - turn.at()).dot(way) > BEHIND / 2.0)
    }

    /// For someone so many `metres` from the target. Once it `is_full`, a throng stops sooner, or it would press those
    /// in front together. A thin stream does not, or it would grow a spike.
    pub fn bars_the_way(self, turn: &Turn, metres: f32, is_full: bool) -> bool {
        let has_settled = |it: &Walker| self.holds(it);
        let is_barred = |kind: usize| {
            metres < TAIL[kind] * self.edge
                && turn.neighbours(WALL_REACH[kind]).filter(|it| has_settled(it)).count() >= WALL
                && turn.is_beside(WALL_REACH[kind], has_settled)
        };
        is_barred(0)
            || is_full
                && is_barred(1)
                && turn.neighbours(THRONG.1).filter(|it| it.is_walking()).count() >= THRONG.0
    }

    /// How many stand at its edge on that `bearing`, up to `TAKEN`. None if a wall comes before the edge.
    fn count(self, turn: &Turn, bearing: Vec2) -> Option<usize> {
        let trace = turn.ground.trace(self.target, self.target.at + bearing * (self.edge - WITHIN));
        trace.wall.is_none().then(|| {
            let there = turn.others_near(turn.ground.point(trace.end), PLACE);
            there.filter(|it| self.holds(it)).take(TAKEN).count()
        })
    }

    /// Whether `other` has settled in it.
    pub fn holds(self, other: &Walker) -> bool {
        other.settled_at == Some(self.route)
    }
}

/// Metres from a target that so many people fill.
pub(super) fn crowd_radius(settled: u32) -> f32 {
    (settled as f32 * STANDING_ROOM / std::f32::consts::PI).sqrt()
}
