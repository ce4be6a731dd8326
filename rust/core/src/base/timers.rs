//! People by the time at which something is due for them.

use std::collections::BTreeSet;

use super::Id;

/// Times are seconds since the crowd's start. Of those with one time, the lowest id comes first.
#[derive(Default)]
pub(crate) struct Timers(BTreeSet<(u64, Id)>);

/// The bits of floats that are not negative order as the floats do.
fn key(time: f64) -> u64 {
    time.max(0.0).abs().to_bits()
}

impl Timers {
    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// Someone's time was `former`, and is `new`.
    pub fn change(&mut self, id: Id, former: Option<f64>, new: Option<f64>) {
        former.into_iter().for_each(|time| _ = self.0.remove(&(key(time), id)));
        self.0.extend(new.map(|time| (key(time), id)));
    }

    /// The earliest first.
    pub fn all(&self) -> impl Iterator<Item = (f64, Id)> {
        self.0.iter().map(|&(time, id)| (f64::from_bits(time), id))
    }

    /// Those whose time is later than `after`, and no later than `until`.
    pub fn between(&self, after: f64, until: f64) -> impl Iterator<Item = Id> {
        self.0.range((key(after), Id::MAX)..).take_while(move |it| it.0 <= key(until)).map(|it| it.1)
    }

    /// The earliest, if that is due at the time `now`.
    pub fn due(&self, now: f64) -> Option<Id> {
        self.all().next().filter(|it| it.0 <= now).map(|it| it.1)
    }
}
