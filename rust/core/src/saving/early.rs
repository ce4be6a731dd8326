//! A save that was loaded before the start.

use super::ledger::Ledger;
use super::{loading, sections};
use crate::crowd::Keepers;
use crate::crowd::{Alarms, Crowd, presence};
use crate::save::{LoadError, Save};
use crate::scenery::Scenery;
use crate::stepper::Stepper;
use crate::zones::DayClock;

pub(crate) struct EarlySave {
    pub save: Save,
    /// As it was before.
    pub day: DayClock,
}

/// How a crowd began.
#[derive(Debug, PartialEq)]
pub enum Start {
    Fresh,
    /// With the save that was loaded before.
    Loaded,
    /// Without it, for this reason.
    Refused(LoadError),
}

impl EarlySave {
    /// The crowd has just got its ground.
    pub fn resume(self, crowd: &mut Crowd, scenery: &mut Scenery, stepper: &mut Stepper) -> Start {
        let Some(by) = loading::shift_for(&self.save, scenery) else {
            self.undo(crowd, scenery);
            return Start::Refused(LoadError::OtherLevel);
        };
        // A save that nobody has touched since can resume bit for bit.
        let is_untouched = crowd.roster.count() == 0 && !crowd.away.is_edited();
        let mut save = Save {
            crowd: sections::crowd(crowd, scenery.day()),
            cues: sections::cue_records(&crowd.cues),
            falls: sections::fall_records(&crowd.falls),
            ..self.save
        };
        if !(is_untouched && loading::load(&mut save, &[], crowd, scenery, stepper).is_ok()) {
            crowd.keepers = Keepers::restored(&save.keepers, scenery.stations());
            crowd.away.shift(by);
            crowd.transit.shift(by);
            crowd.alarms.shift(by);
            presence::bring_back(crowd, scenery);
        }
        Start::Loaded
    }

    /// Takes out what came with it. The game has not been told of its people, and is not.
    fn undo(self, crowd: &mut Crowd, scenery: &mut Scenery) {
        let told = Ledger::of(crowd, scenery.sites()).before(crowd.events.iter().copied());
        presence::despawn(crowd, scenery, &crowd.away.people().map(|it| it.id).collect::<Vec<_>>());
        let later =
            crowd.alarms.standing().iter().copied().filter(|alarm| alarm.id > self.save.crowd.last_alarm);
        crowd.alarms = Alarms::new(later.collect::<Vec<_>>(), crowd.alarms.last_id());
        crowd.keepers = Keepers::default();
        crowd.population = None;
        scenery.set_day(self.day);
        crowd.events = told.changes_to(&Ledger::of(crowd, scenery.sites()));
    }
}
