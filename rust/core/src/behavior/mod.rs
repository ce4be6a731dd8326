//! What people mean to do. A mind has a turn a few times a second: it reads the world as it was
//! after the last tick, and answers with an intent for the body and perhaps a new task. Whatever
//! the task needs from others, such as room in a place, is settled afterwards.
//!
//! Each behaviour is a module, and `task.rs` lists them.

mod alarm;
mod aside;
mod attack;
mod boarding;
mod casualties;
mod closing;
mod company;
mod doorway;
mod duty;
mod errand;
mod escort;
mod flight;
mod gathering;
mod interest;
mod junction;
mod kerb;
mod lanes;
mod march;
mod pace;
mod pastime;
mod perception;
mod prey;
mod pursuit;
mod roaming;
mod seating;
mod sequence;
mod shun;
mod single_file;
mod task;
mod travel;
mod turn;
mod two_way;
mod visit;
mod wander;
mod warm_start;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::agents::{Identity, Mood, Stance};
use crate::groups::Membership;
use crate::nav::routes::{DestinationId, Progress};
pub(crate) use alarm::{Alarm, Alarmed};
pub(crate) use aside::Aside;
pub(crate) use attack::{Attack, Prey};
pub(crate) use company::Accompany;
pub(crate) use duty::Duty;
pub(crate) use errand::{Errand, Hold};
pub(crate) use pastime::SEAT_HEIGHT;
pub(crate) use perception::{DECISION_INTERVAL, Decision, News, Perception};
pub(crate) use prey::{PreyKind, PreyKinds, Sightings};
pub(crate) use pursuit::{Follow, FollowTarget, TakenOver};
pub(crate) use single_file::Passage;
pub(crate) use task::{Goal, Task};
use turn::Turn;
pub(crate) use two_way::TwoWay;
pub(crate) use visit::{UNTIL_PLANNED, Visit, VisitStage};
pub(crate) use warm_start::{Opening, Rounds};

/// All of a person but what moves.
#[derive(Clone)]
pub(crate) struct Record {
    pub who: Identity,
    pub mind: Mind,
}

impl Record {
    /// Reads a little of each part, so that all of it is in the cache soon.
    #[inline]
    pub fn warm(&self) {
        let Self { who, mind } = self;
        std::hint::black_box((
            who.id,
            who.is_pet,
            mind.task.is_order(),
            mind.turns,
            mind.pace,
            mind.route.is_some(),
            mind.is_at_kerb,
        ));
    }

    /// `stalled` is the seconds for which they have wanted to get on and could not.
    pub fn mood(&self, stalled: f32) -> Mood {
        /// Seconds of that after which it shows.
        const VEXED_AFTER: f32 = 2.0;
        match self.mind.task.behaviour().mood() {
            Mood::Calm if stalled > VEXED_AFTER * self.who.personality.endurance() => Mood::Annoyed,
            mood => mood,
        }
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Mind {
    pub task: Task,
    /// The handle that they hold for where the task leads, or for a detour.
    pub route: Option<DestinationId>,
    pub is_on_detour: bool,
    pub progress: Progress,
    pub membership: Option<Membership>,
    /// A factor on the preferred speed.
    pub pace: f32,
    /// The global x and z of what they look at while they stand.
    pub looks_at: Option<Vec2>,
    pub stance: Stance,
    /// Whether they wait for a crossing to open.
    pub is_at_kerb: bool,
    /// The same for a conveyor or a carrier.
    pub awaits_ride: bool,
    /// Whether they stand behind others who wait for a place, whose queue is full.
    pub awaits_room: bool,
    /// Whether they have a post to come back to, and so flee by no exit.
    pub keeps_post: bool,
    pub passage: Passage,
    pub two_way: TwoWay,
    /// The site that they last left or gave up on, and until when they keep from it and what is nested in it.
    pub done_with: Option<(u32, f64)>,
    /// The last alarm that had been raised when they were given their order. They heed only later ones.
    pub ordered_after: u32,
    turns: u32,
}

impl Mind {
    pub fn new(task: Task) -> Self {
        Self {
            task,
            route: None,
            is_on_detour: false,
            progress: Progress::default(),
            membership: None,
            pace: 1.0,
            looks_at: None,
            stance: Stance::Idle,
            is_at_kerb: false,
            awaits_ride: false,
            awaits_room: false,
            keeps_post: false,
            passage: Passage::default(),
            two_way: TwoWay::default(),
            done_with: None,
            ordered_after: 0,
            turns: 0,
        }
    }

    pub fn looking_at(self, looks_at: Option<Vec2>) -> Self {
        Self { looks_at, ..self }
    }

    /// The word for what they do, in the public interface.
    pub fn state(&self) -> &'static str {
        let awaits_room = self.awaits_room && self.task.visit().is_some_and(|it| it.is_approaching());
        if self.is_at_kerb || self.awaits_ride || awaits_room {
            "waiting"
        } else {
            self.task.behaviour().name()
        }
    }
}
