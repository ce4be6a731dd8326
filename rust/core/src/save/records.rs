//! What a save holds. These types are the stored format: the simulation's own may change freely, and these may
//! only gain variants at the end of an enum. Anything else that is new gets a section of its own.
//!
//! Points are global, and times are seconds since the crowd's start. A role, a zone and a followed node are numbers
//! in the save's lists of them.

use super::city::{LinkSignal, Riding, Stay};
use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Crowd {
    pub seed: u64,
    pub now: f64,
    pub hour: Option<f64>,
    pub day_length: f32,
    pub next_id: i64,
    /// People who have ever been added.
    pub added: u64,
    pub last_group: i64,
    pub last_alarm: u32,
    pub alarms: Vec<Alarm>,
    /// Those that have been cleared, each with when. It has a section of its own.
    #[serde(skip)]
    pub cleared_alarms: Vec<(Alarm, f64)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Alarm {
    pub id: u32,
    pub position: Vec3,
    pub radius: f32,
    /// Metres beyond which nobody is told, if there are any. It has a section of its own.
    #[serde(skip)]
    pub spread: Option<f32>,
}

/// Enough to tell the level from another.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Level {
    /// The smallest hashes of the corners of all the ground that the crowd has had.
    pub corners: Vec<u32>,
    /// Points spread over the ground that it had last, and its square metres if they are known.
    pub points: Vec<Vec3>,
    pub area: Option<f32>,
}

/// Enough to know the role again, and for its people if it has gone.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Role {
    pub name: String,
    pub tags: Vec<String>,
    pub color: [f32; 4],
    pub layers: u32,
    /// A `STEERING_` constant.
    pub steering: u8,
    pub pushy_share: f32,
    /// The ranges of age, height and weight, if they are known.
    pub bodies: Option<[[f32; 2]; 3]>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Zone {
    pub name: String,
    pub position: Vec3,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Person {
    pub id: i64,
    /// Keys their randomness.
    pub number: u64,
    pub role: u32,
    pub body: Body,
    /// Patience, sociability, assertiveness and curiosity.
    pub personality: [f32; 4],
    /// Whether they are of the population, and not spawned.
    pub is_resident: bool,
    pub is_pet: bool,
    /// Whether they wait for their ground to come back.
    pub is_away: bool,
    pub position: Vec3,
    pub heading: Vec2,
    pub velocity: Vec3,
    pub footing: Footing,
    /// A factor on the preferred speed.
    pub pace: f32,
    pub looks_at: Option<Vec2>,
    pub is_at_kerb: bool,
    pub task: Task,
    /// An order that is taken up at the next tick.
    pub pending: Option<Pending>,
    pub company: Option<Company>,
    /// Stored in a section of its own, in the order of the people.
    #[serde(skip)]
    pub steps: Steps,
    /// The same.
    #[serde(skip)]
    pub onward: Onward,
    /// The same.
    #[serde(skip)]
    pub action: Action,
    /// The same, as is the next. Someone who is indoors is away.
    #[serde(skip)]
    pub stay: Option<Stay>,
    #[serde(skip)]
    pub riding: Riding,
}

/// What alarms add to someone's task.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Action {
    /// The last alarm that had been raised when they were given their order.
    pub ordered_after: u32,
    /// Whether they go to their target only to stand there again.
    pub is_return: bool,
    /// What they go back to after their alarm. A `Go` is such a return.
    pub aside: Option<Task>,
}

/// Someone who is down.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Fall {
    pub id: i64,
    pub at: f64,
    pub thrown_at: f64,
    /// Metres a second.
    pub rise: f32,
    pub end: FallEnd,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum FallEnd {
    Up(f64),
    Died(f64),
    Gone(f64),
}

/// What a sequence adds to someone's visit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Onward {
    /// Whether the level sent them there, and no script.
    pub is_led: bool,
    /// Whether they have passed any gate that it has.
    pub is_cleared: bool,
    /// The zone that they pass this one for.
    pub goal: Option<u32>,
}

/// The person of a post.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Keeper {
    pub id: i64,
    /// Of their patrol.
    pub leg: u32,
    pub pauses_until: Option<f64>,
}

/// What the phase of someone's walk follows from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Steps {
    /// Tenths of a millimetre.
    pub walked: i32,
    pub run: i32,
    /// 0 stands, 1 walks, 2 runs.
    pub movement: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Body {
    pub is_female: bool,
    pub age: f32,
    pub height: f32,
    pub weight: f32,
    pub preferred_speed: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Footing {
    Ground,
    /// On a seat, or moved by the game. This is the ground that they belong to.
    Above(Vec3),
    /// On a link that they took at `from`, with so many metres of it behind them.
    Link {
        from: Vec3,
        to: Vec2,
        covered: f32,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Task {
    Wander,
    Visit(Visit),
    Go(Target),
    /// With the target that brought them there.
    Hold {
        home: Vec2,
        reached: Option<Target>,
    },
    Accompany {
        is_sent: bool,
    },
    Flee {
        alarm: u32,
    },
    Follow(u32),
    TakenOver,
    /// A kind is a number in the save's list of the words for those who are hunted.
    Hunt {
        kind: u32,
        reach: f32,
    },
    Chase {
        node: u32,
        reach: f32,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Target {
    pub point: Vec3,
    pub radius: f32,
    pub given_at: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Visit {
    pub zone: u32,
    pub stage: VisitStage,
    pub until: f64,
    pub is_ordered: bool,
    /// Whether they only bring a companion there.
    pub is_escort: bool,
    /// Their place among those who stay, or among those who wait.
    pub turn: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum VisitStage {
    Approaching,
    Waiting(Vec2),
    Entering,
    Staying(Vec2),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Pending {
    Send { point: Vec3, radius: f32 },
    Visit(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Company {
    pub group: i64,
    /// The leader's is 0.
    pub rank: u16,
    /// Of a script's group: a `FORMATION_` constant, and whether `group_formed` has been given.
    pub formation: Option<(u8, bool)>,
}

/// How someone's orders stand.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Order {
    pub id: i64,
    /// Whether the one that they are carrying out, if any, ends in a signal.
    pub open: Option<bool>,
    /// Of the latest: 0 arrived, 1 unreachable, 2 stuck, 3 interrupted.
    pub outcome: Option<u8>,
}

/// What a script has asked someone to show.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Cue {
    pub id: i64,
    /// Its name, its start and its end.
    pub clip: Option<(String, f64, f64)>,
    /// 0 calm, 1 happy, 2 annoyed, 3 afraid.
    pub mood: Option<u8>,
    /// It has a section of its own.
    #[serde(skip)]
    pub looks: Looks,
    /// The same.
    #[serde(skip)]
    pub acting: Acting,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Acting {
    /// The name, the start and the end of a clip that is played once.
    pub once: Option<(String, f64, f64)>,
    pub jostled_at: Option<f64>,
    pub look_seed: Option<i64>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Looks {
    pub tint: Option<[u8; 4]>,
    pub gait: Option<String>,
    /// The engine's keys for a node, and for the mesh on each bone.
    pub watched: Option<u64>,
    pub props: Vec<(String, u64)>,
}

/// One that is due.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Signal {
    Spawned(i64),
    Removed(i64),
    Arrived(i64),
    OrderFailed(i64),
    Entered(i64, u32),
    Left(i64, u32),
    Undecided(i64),
    Formed(i64),
    GroundChanged,
    /// With a number in the save's list of clips.
    ClipFinished(i64, u32),
    InReach(i64, Option<i64>),
    /// With the engine's key for the node, the speed and the impulse.
    Hit(i64, u64, f32, f32),
    Bumped(i64, u64),
    /// With a number in the save's list of conveyors.
    Link(u32, LinkSignal),
}

impl Person {
    /// Their own, and any that they have put aside.
    pub fn tasks(&self) -> impl Iterator<Item = Task> {
        [Some(self.task), self.action.aside].into_iter().flatten()
    }

    pub fn tasks_mut(&mut self) -> impl Iterator<Item = &mut Task> {
        [Some(&mut self.task), self.action.aside.as_mut()].into_iter().flatten()
    }

    /// The node that they follow or chase, or will again.
    pub fn followed(&self) -> Option<u32> {
        self.tasks().find_map(|it| {
            if let Task::Follow(node) | Task::Chase { node, .. } = it { Some(node) } else { None }
        })
    }

    /// Gives the zones that they name other numbers.
    pub fn renumber_zones(&mut self, mut new: impl FnMut(u32) -> u32) {
        for task in self.tasks_mut() {
            if let Task::Visit(visit) = task {
                visit.zone = new(visit.zone);
            }
        }
        self.onward.goal = self.onward.goal.map(&mut new);
        if let Some(Pending::Visit(zone)) = &mut self.pending {
            *zone = new(*zone);
        }
    }

    /// The zone where they are staying.
    pub fn stays_at(&self) -> Option<u32> {
        match self.task {
            Task::Visit(Visit { zone, stage: VisitStage::Staying(_), .. }) if !self.is_away => Some(zone),
            _ => None,
        }
    }

    /// Whether a script has given them anything to do.
    pub fn is_directed(&self) -> bool {
        self.has_order()
            || self.stay.is_some_and(|it| it.is_ordered)
            || self.pending.is_some()
            || self.company.is_some_and(|it| it.formation.is_some())
            || self.pace != 1.0
            || self.looks_at.is_some()
    }

    /// Whether their task is one that a script may take back.
    pub fn has_order(&self) -> bool {
        match self.task {
            Task::Wander => false,
            Task::Flee { .. } => self.action.aside.is_some_and(|it| !matches!(it, Task::Visit(_))),
            Task::Visit(visit) => visit.is_ordered,
            Task::Accompany { is_sent } => is_sent,
            Task::Go(_) | Task::Hold { .. } | Task::Follow(_) | Task::TakenOver => true,
            Task::Hunt { .. } | Task::Chase { .. } => true,
        }
    }

    /// Where the ground that they need lies.
    pub fn foothold(&self) -> Vec3 {
        match self.footing {
            Footing::Ground => self.position,
            Footing::Above(ground) | Footing::Link { from: ground, .. } => ground,
        }
    }
}
