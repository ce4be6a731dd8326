//! Walking in a formation, at its head or in a place of it.

use super::Turn;
use super::company::Companion;
use crate::ground::Spot;
use crate::groups::{Drill, Group};
use crate::motion::Gait;

/// Metres that the members may lag, on average, before the leader slows; the lag at which the leader would
/// stop; and the least share of the pace that is kept all the same.
const SLACK: f32 = 0.4;
const STRUNG_OUT: f32 = 3.0;
const SLOWEST: f32 = 0.45;
/// Metres a second below which the formation stands.
const HALTED: f32 = 0.12;
/// Metres from their place at which someone stops, and from which they walk up to it again.
const THERE: f32 = 0.25;
const ASTRAY: f32 = 0.6;
/// Metres from their place within which someone who is held up has arrived, and the seconds that it takes.
const NEAR: f32 = 2.0;
const RESIGNED: f32 = 1.5;
/// Metres that a place which lies in a wall is moved out of it.
const FROM_WALL: f32 = 0.4;
/// The factor on their own speed, or the formation's, that someone hurries with.
const HURRY: f32 = 1.3;
/// Those who march together keep a time gap that is shorter by one more than this.
const IN_STEP: f32 = 1.6;
/// The most seconds between a member's turns, seen or not.
const ATTENTION: f32 = 0.7;
/// People a square metre ahead from which a march is a queue like any other.
const PACKED: f32 = 2.2;

impl Turn<'_> {
    /// Keeps the formation's pace, and says whether the turn went on gathering it.
    pub(super) fn lead_march(&mut self, group: &Group, drill: &Drill) -> bool {
        if self.rank() > 0 {
            return false;
        }
        if let Some(place) = drill.point(0).filter(|_| drill.is_gathering()) {
            let base = self.own_spot(drill.ground, drill.base);
            self.eagerness += IN_STEP;
            self.take_place(self.in_sight_of(base, place), base, drill);
            return true;
        }
        self.speed = group.pace * (1.0 - (drill.lag - SLACK) / STRUNG_OUT).clamp(SLOWEST, 1.0);
        self.eagerness += IN_STEP;
        false
    }

    /// Says whether they stand in their place.
    pub(super) fn march(&mut self, group: &Group, drill: &Drill, leader: Companion) -> bool {
        let Some(place) = drill.point(self.rank()) else {
            self.escort(leader);
            return false;
        };
        self.thought.rest = self.thought.rest.min(ATTENTION);
        let [base, rally] = [drill.base, drill.rally].map(|spot| self.own_spot(drill.ground, spot));
        let (goal, hurry) =
            (self.in_sight_of(base, place), HURRY * self.speed.max(group.pace).max(drill.speed));
        self.eagerness += if self.walker.density < PACKED { IN_STEP } else { 0.0 };
        if drill.speed < HALTED || drill.is_gathering() {
            return self.take_place(goal, rally, drill);
        }
        // A pillar between them and the leader is no reason to leave their place.
        let is_in_place =
            place.distance(self.at()) < NEAR && self.ground.trace(self.walker.spot, place).wall.is_none();
        let is_kept = (is_in_place || self.sees(goal))
            && self.keep_station(
                if is_in_place { place } else { goal.at },
                drill.forward,
                drill.speed,
                hurry,
                false,
            );
        if !is_kept {
            self.speed = hurry;
            self.make_for(rally);
        }
        false
    }

    /// `place`, or the nearest to it that the ground leads straight to from `base`.
    fn in_sight_of(&self, base: Spot, place: glam::Vec2) -> Spot {
        let trace = self.ground.trace(base, place);
        match trace.wall {
            None => trace.end,
            Some(normal) => {
                let clear = self.ground.trace(trace.end, trace.end.at + normal * FROM_WALL).end;
                self.ground.slide(clear, (place - clear.at).reject_from_normalized(normal))
            }
        }
    }

    /// Walks to `goal`, by way of `rally` if it is out of sight, and says whether they stand there.
    fn take_place(&mut self, goal: Spot, rally: Spot, drill: &Drill) -> bool {
        let gap = goal.at.distance(self.at());
        let is_resigned = self.walker.stalled > RESIGNED * if gap < NEAR { 1.0 } else { 3.0 };
        let is_there = gap < if self.walker.is_standing() { ASTRAY } else { THERE };
        if is_there
            || is_resigned && !drill.is_gathering() && self.is_beside(1.0, |other| other.is_standing())
        {
            self.stand(if is_there { goal.at } else { self.at() });
            self.face(drill.forward);
            self.thought.rest += if is_there { 0.0 } else { 2.0 * RESIGNED };
            return true;
        }
        if self.ground.has_reached(self.ground.trace(self.walker.spot, goal.at), goal) {
            self.walk(Gait::Halt, goal.at);
        } else {
            self.make_for(if rally.at.distance(self.at()) > NEAR { rally } else { goal });
        }
        false
    }
}
