//! Getting out of a crush. Where streams meet and lock, all who have a choice give up and make for the nearest
//! room, and those who see them turn back before they are caught. So it melts away and is not fed.

use std::f32::consts::TAU;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::task::Behaviour;
use super::visit;
use super::{Mood, Task, Turn, VisitStage};
use crate::agents::{Gait, Walker};
use crate::base::math::unit_at;
use crate::base::plan::lift;

/// People a square metre ahead that are a crush. The queue at a door is looser.
const CRUSH: f32 = 5.0;
/// Seconds for which someone of middling patience presses against one.
const PRESSING: f32 = 2.0;
/// From this density they look out for one: so many metres ahead, over so many round there, for so many people.
const WARY: f32 = 3.0;
const AHEAD: f32 = 2.5;
const GLANCE: f32 = 1.5;
const WITNESSES: usize = 2;
/// They are still in it while there are so many people within so many metres.
const THRONG: usize = 25;
const SIGHT: f32 = 2.0;
/// Seconds for which they walk on once they are out.
const CLEARING: [f32; 2] = [6.0, 14.0];
/// They weigh so many ways out, each by the people at every stride, until these are few.
const WAYS: u8 = 12;
const STRIDE: f32 = 2.0;
const STRIDES: u8 = 10;
const FEW: usize = 6;
/// What a right angle off their way counts for, and a wall before there is room, in people to get past.
const RESOLVE: f32 = 8.0;
const DEAD_END: f32 = 200.0;
/// Metres that they look ahead for walls, and the directions that they weigh to each side if there is one.
const LOOK: f32 = 2.0;
const TURNS: i8 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Retreat {
    direction: Vec2,
    until: f64,
}

impl Retreat {
    pub fn is_sound(&self) -> bool {
        (0.5..2.0).contains(&self.direction.length())
    }
}

/// Has someone who is under no order turn back from a crush.
pub(super) fn heed_crush(turn: &mut Turn) -> bool {
    if turn.walker.density < WARY {
        return false;
    }
    let has_a_choice = match turn.decision.mind.task {
        Task::Visit(visit) => visit.stage == VisitStage::Approaching && !visit.is_ordered,
        Task::Accompany(own) => !own.is_sent && turn.group().is_some_and(|group| group.formation().is_none()),
        task => matches!(task, Task::Wander(_)),
    };
    let is_held =
        turn.walker.density >= CRUSH && turn.walker.stalled >= PRESSING * turn.who.personality.endurance();
    let turns_back = has_a_choice && (is_held || sees_a_crush(turn));
    if turns_back {
        turn.decision.mind.task.visit().into_iter().for_each(|visit| visit::leave(turn, visit));
        let direction = -turn.walker.way().0.normalize_or(Vec2::X);
        turn.switch_to(Task::Retreat(Retreat {
            direction,
            until: turn.perception.now + f64::from(CLEARING[0]),
        }));
    }
    turns_back
}

impl Behaviour for Retreat {
    fn act(&self, turn: &mut Turn) {
        let mut own = *self;
        if people_round(turn, turn.at(), SIGHT).count() >= THRONG {
            own.direction = way_to_room(turn, own.direction);
            own.until = turn.later(CLEARING[0], CLEARING[1]);
        } else if turn.perception.now > own.until {
            return turn.switch_to(Task::wander(own.direction, turn.perception.now));
        }
        let run = |direction: Vec2| turn.ground.free_run(turn.walker.spot, direction, LOOK, f32::MAX);
        let turned = |step: i8| unit_at(f32::from(step) * 3.0 / f32::from(TURNS)).rotate(own.direction);
        let mut directions = (0..=TURNS).flat_map(|step| [step, -step]).map(turned);
        own.direction = directions.find(|&it| run(it) > LOOK / 2.0).unwrap_or(own.direction);
        turn.decision.mind.task = Task::Retreat(own);
        turn.walk(Gait::Walk, turn.at() + own.direction * run(own.direction).max(LOOK / 2.0));
    }

    fn name(&self) -> &'static str {
        "wandering"
    }

    fn is_free(&self) -> bool {
        true
    }

    fn mood(&self) -> Mood {
        Mood::Annoyed
    }
}

/// Whether those just ahead are pressed together and trying to get out.
fn sees_a_crush(turn: &Turn) -> bool {
    let way = turn.walker.way().0.normalize_or(Vec2::X);
    let ahead = turn.ground.trace(turn.walker.spot, turn.at() + way * AHEAD).end.at;
    let is_caught = |other: &&Walker| {
        other.density > CRUSH
            && matches!(turn.perception.records[other.row as usize].mind.task, Task::Retreat(_))
    };
    people_round(turn, ahead, GLANCE).filter(is_caught).nth(WITNESSES - 1).is_some()
}

/// The direction in which there are the fewest to get past.
fn way_to_room(turn: &Turn, going: Vec2) -> Vec2 {
    let toil = |direction: Vec2| {
        let run = turn.ground.free_run(turn.walker.spot, direction, STRIDE * f32::from(STRIDES), f32::MAX);
        let mut toil = RESOLVE * (1.0 - direction.dot(going));
        for distance in (1..=STRIDES).map(|stride| f32::from(stride) * STRIDE) {
            if distance > run {
                return toil + DEAD_END;
            }
            let people = people_round(turn, turn.at() + direction * distance, STRIDE / 2.0).count();
            toil += people as f32;
            if people < FEW {
                break;
            }
        }
        toil
    };
    let ways = (0..WAYS).map(|way| unit_at(f32::from(way) * TAU / f32::from(WAYS)).rotate(going));
    let easiest = ways.map(|way| (toil(way), way)).min_by(|a, b| a.0.total_cmp(&b.0));
    easiest.map_or(going, |it| it.1.normalize())
}

/// Those within `reach` metres of a point at their own height.
fn people_round<'a>(turn: &Turn<'a>, point: Vec2, reach: f32) -> impl Iterator<Item = &'a Walker> {
    let centre = lift(point, turn.walker.position.y);
    let slots = turn.perception.grid.runs(point, reach, turn.decision.slot as usize).flatten();
    slots
        .map(|slot| &turn.perception.walkers[slot])
        .filter(move |other| !other.is_gone && other.position.distance_squared(centre) < reach * reach)
}
