//! The list of behaviours. To add one, write its module and name it here.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::Duty;
use super::seating;
use super::sequence;
use super::wander::Wander;
use super::{
    Accompany, Alarmed, Aside, Attack, Errand, Follow, Hold, Mood, Prey, TakenOver, Turn, Visit, VisitStage,
};
use super::{alarm, boarding, casualties, company, kerb, lanes, single_file};
use crate::agents::AlarmResponse;
use crate::nav::ground::Spot;

/// What a person is doing. Times are seconds since the crowd's start.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Task {
    Wander(Wander),
    Visit(Visit),
    Go(Errand),
    Hold(Hold),
    Accompany(Accompany),
    Alarmed(Alarmed),
    Follow(Follow),
    TakenOver(TakenOver),
    Duty(Duty),
    Attack(Attack),
}

/// What may come before the task, the most urgent first. Each says whether it has taken the turn.
pub(super) const INTERRUPTS: [fn(&mut Turn) -> bool; 3] =
    [alarm::heed_alarms, boarding::take_place, company::keep_company];
/// What may overrule the intent that a turn has come to.
pub(super) const CONSTRAINTS: [fn(&mut Turn); 6] = [
    casualties::step_round,
    seating::step_into_lane,
    single_file::take_turns,
    lanes::share_the_way,
    sequence::keep_out,
    kerb::heed_crossings,
];

/// Where a task leads. The world keeps a route there for as long as it does.
#[derive(Clone, Copy)]
pub(crate) enum Goal {
    None,
    Site(u32),
    Spot(Spot),
}

pub(crate) trait Behaviour {
    /// Takes one turn.
    fn act(&self, turn: &mut Turn);

    /// The word for it in the public interface.
    fn name(&self) -> &'static str;

    fn goal(&self) -> Goal {
        Goal::None
    }

    /// Whether they are free to choose what to do next.
    fn is_free(&self) -> bool {
        false
    }

    fn mood(&self) -> Mood {
        Mood::Calm
    }
}

impl Task {
    pub fn behaviour(&self) -> &dyn Behaviour {
        match self {
            Self::Wander(it) => it,
            Self::Visit(it) => it,
            Self::Go(it) => it,
            Self::Hold(it) => it,
            Self::Accompany(it) => it,
            Self::Alarmed(it) => it,
            Self::Attack(it) => it,
            Self::Follow(it) => it,
            Self::TakenOver(it) => it,
            Self::Duty(it) => it,
        }
    }

    pub fn wander(direction: Vec2, now: f64) -> Self {
        Self::Wander(Wander::new(direction, now))
    }

    pub fn hold(home: Vec2, errand: Option<Errand>) -> Self {
        Self::Hold(Hold { home, errand })
    }

    /// Whether a script gave it, and may take it back.
    #[inline]
    pub fn is_order(&self) -> bool {
        match self {
            Self::Go(_) | Self::Hold(_) | Self::Follow(_) | Self::Attack(_) | Self::TakenOver(_) => true,
            Self::Visit(visit) => visit.is_ordered,
            Self::Accompany(own) => own.is_sent,
            Self::Wander(_) | Self::Alarmed(_) | Self::Duty(_) => false,
        }
    }

    /// The same, or whether they have put such a one aside.
    pub fn keeps_order(&self) -> bool {
        self.is_order() || self.alarmed().is_some_and(|it| it.aside.is_order())
    }

    /// Whether it is an order, or to go with someone who may have one.
    pub fn is_directed(&self) -> bool {
        self.is_order() || matches!(self, Self::Accompany(_))
    }

    /// Whether it leaves no time for the rules of the street.
    pub fn is_urgent(&self) -> bool {
        matches!(self, Self::Alarmed(_) | Self::Attack(_))
    }

    /// What they follow, chase or hunt, or will again after an alarm.
    pub fn prey(&self) -> Option<Prey> {
        match *self {
            Self::Follow(Follow { target }) | Self::Alarmed(Alarmed { aside: Aside::Follow(target), .. }) => {
                Some(Prey::Thing(target))
            }
            Self::Attack(Attack { prey, .. })
            | Self::Alarmed(Alarmed { aside: Aside::Attack(prey, _), .. }) => Some(prey),
            _ => None,
        }
    }

    /// Whether they can tell when it next needs a thought, as it hangs on nobody else.
    pub fn is_steady(&self) -> bool {
        let is_steady = |visit: Visit| visit.stage == VisitStage::Approaching || visit.is_staying();
        matches!(self, Self::Go(_) | Self::Hold(_) | Self::Wander(_)) || self.visit().is_some_and(is_steady)
    }

    /// The order that they are carrying out, or have carried out and stand by.
    pub fn errand(&self) -> Option<Errand> {
        match *self {
            Self::Go(errand) => Some(errand),
            Self::Hold(hold) => hold.errand,
            _ => None,
        }
    }

    pub fn visit(&self) -> Option<Visit> {
        if let Self::Visit(visit) = *self { Some(visit) } else { None }
    }

    pub fn alarmed(&self) -> Option<Alarmed> {
        if let Self::Alarmed(own) = *self { Some(own) } else { None }
    }

    pub fn flight(&self) -> Option<Alarmed> {
        self.alarmed().filter(|it| it.response == AlarmResponse::Flee)
    }

    /// The site where they are staying.
    pub fn stays_at(&self) -> Option<u32> {
        self.visit().filter(Visit::is_staying).map(|visit| visit.site)
    }
}
