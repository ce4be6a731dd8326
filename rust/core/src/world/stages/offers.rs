//! Tells a script who is free to choose what to do next.

use crate::world::{Event, Id, World};

/// Seconds in which everyone comes round.
const ROUND: f64 = 2.0;

impl World {
    /// Whether they are in the crowd, and have no order and no visit in hand.
    pub fn is_free(&self, id: Id) -> bool {
        self.roster.find(id).is_some_and(|row| self.roster.rows[row].mind.task.behaviour().is_free())
            && !self.early_orders.contains_key(&id)
    }

    /// With `true`, those of every role are offered, and not only those of scripted roles.
    pub fn set_offers_to_all(&mut self, offers_all: bool) {
        self.offers_all = offers_all;
    }

    pub(crate) fn is_scripted(&self, row: usize) -> bool {
        self.offers_all || self.roles.row(self.roster.rows[row].who.role).is_scripted
    }

    /// Goes through this tick's part of the crowd.
    pub(crate) fn offer_choices(&mut self, seconds: f32) {
        if self.roster.count() == 0
            || !self.offers_all && !self.roles.rows().iter().any(|role| role.is_scripted)
        {
            return;
        }
        let count = self.roster.count();
        let [from, to] =
            [self.now - f64::from(seconds), self.now].map(|time| (time / ROUND * count as f64) as usize);
        for row in (from..to.min(from + count)).map(|row| row % count) {
            if self.is_scripted(row) && self.roster.rows[row].mind.task.behaviour().is_free() {
                self.events.push(Event::Undecided(self.roster.rows[row].who.id));
            }
        }
    }
}
