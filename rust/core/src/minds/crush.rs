//! Getting out of a crush. Where streams meet and lock, all who have a choice give up and leave, the outermost
//! first, so that it melts away and does not grow.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::task::Behaviour;
use super::{Mood, Stage, Task, Turn};
use crate::motion::Gait;

/// People a square metre ahead that are a crush. The queue at a door is looser.
const CRUSH: f32 = 5.0;
/// Seconds for which someone of middling patience presses against one.
const PRESSING: f32 = 2.0;
/// Metres within which they see where it thins out, and the people there among whom they are still in it.
const SIGHT: f32 = 2.0;
const THRONG: u32 = 25;
/// Seconds for which they walk on once they are out.
const CLEARING: [f32; 2] = [6.0, 14.0];
/// What the way that they were going counts for, beside metres from the middle of those round them.
const RESOLVE: f32 = 0.15;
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
    if turn.walker.density < CRUSH || turn.walker.stalled < PRESSING * turn.who.personality.endurance() {
        return false;
    }
    let has_a_choice = match turn.thought.mind.task {
        Task::Visit(visit) => visit.stage == Stage::Approaching && !visit.is_bidden,
        Task::Accompany(own) => !own.is_sent && turn.group().is_some_and(|group| group.formation().is_none()),
        task => matches!(task, Task::Wander(_)),
    };
    if has_a_choice {
        turn.thought.mind.task.visit().into_iter().for_each(|visit| turn.leave(visit));
        let direction = -turn.walker.way().0.normalize_or(Vec2::X);
        turn.switch_to(Task::Retreat(Retreat {
            direction,
            until: turn.outlook.now + f64::from(CLEARING[0]),
        }));
    }
    has_a_choice
}

impl Behaviour for Retreat {
    fn act(&self, turn: &mut Turn) {
        let (mut own, (count, middle)) = (*self, turn.throng());
        if count >= THRONG {
            own.direction = (own.direction * RESOLVE - middle).normalize_or(own.direction);
            own.until = turn.later(CLEARING[0], CLEARING[1]);
        } else if turn.outlook.now > own.until {
            return turn.switch_to(Task::wander(own.direction, turn.outlook.now));
        }
        let run = |direction: Vec2| turn.ground.free_run(turn.walker.spot, direction, LOOK, f32::MAX);
        let turned =
            |step: i8| Vec2::from_angle(f32::from(step) * 3.0 / f32::from(TURNS)).rotate(own.direction);
        let mut directions = (0..=TURNS).flat_map(|step| [step, -step]).map(turned);
        own.direction = directions.find(|&it| run(it) > LOOK / 2.0).unwrap_or(own.direction);
        turn.thought.mind.task = Task::Retreat(own);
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

impl Turn<'_> {
    /// How many are in sight, and the way to their middle.
    fn throng(&self) -> (u32, Vec2) {
        let slots = self.outlook.grid.runs(self.at(), SIGHT, self.thought.slot as usize).flatten();
        let present = slots.map(|slot| &self.outlook.walkers[slot]).filter(|other| !other.is_gone);
        let offsets =
            present.map(|other| other.position - self.walker.position).filter(|it| it.length() < SIGHT);
        let (count, sum) =
            offsets.fold((0, Vec2::ZERO), |(count, sum), it| (count + 1, sum + Vec2::new(it.x, it.z)));
        (count, sum / count.max(1) as f32)
    }
}
