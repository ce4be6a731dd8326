//! Who is down, and when they get up or are cleared away.

use rustc_hash::FxHashMap;

use crate::agents::{Condition, Fall, FallEnd};
use crate::base::Id;
use crate::base::timers::Timers;

/// Those who are away count.
#[derive(Default)]
pub(crate) struct Falls {
    all: FxHashMap<Id, Fall>,
    /// When each is up again or has sunk away; and when each of the other dead died.
    endings: Timers,
    corpses: Timers,
}

/// How long the dead lie.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Corpses {
    /// Seconds, or 0 for good.
    pub lifetime: f32,
    pub most: usize,
}

impl Corpses {
    pub const USUAL: Self = Self { lifetime: 120.0, most: 5000 };
}

impl Default for Corpses {
    fn default() -> Self {
        Self::USUAL
    }
}

impl Falls {
    pub fn get(&self, id: Id) -> Option<Fall> {
        self.all.get(&id).copied()
    }

    pub fn condition(&self, id: Id) -> Condition {
        self.all.get(&id).map_or(Condition::Up, Fall::condition)
    }

    pub fn is_dead(&self, id: Id) -> bool {
        self.condition(id) == Condition::Dead
    }

    pub fn count(&self) -> usize {
        self.all.len()
    }

    /// In no fixed order.
    pub fn all(&self) -> impl Iterator<Item = (Id, Fall)> {
        self.all.iter().map(|(&id, &fall)| (id, fall))
    }

    pub fn endings(&self) -> &Timers {
        &self.endings
    }

    pub fn corpses(&self) -> &Timers {
        &self.corpses
    }

    pub fn set(&mut self, id: Id, fall: Option<Fall>) {
        let former = match fall {
            Some(fall) => self.all.insert(id, fall),
            None => self.all.remove(&id),
        };
        let [former, new] = [former, fall].map(|it| match it.map(|it| it.end) {
            Some(FallEnd::UpAt(time) | FallEnd::GoneAt(time)) => (Some(time), None),
            Some(FallEnd::DiedAt(time)) => (None, Some(time)),
            None => (None, None),
        });
        self.endings.change(id, former.0, new.0);
        self.corpses.change(id, former.1, new.1);
    }
}
