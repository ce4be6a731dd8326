//! The places, and who is in them.

use crate::base::Id;
use crate::scenery::{Scenery, layout};
use crate::zones::{Attendance, Diagram, Place};

#[derive(Clone, Copy)]
pub struct Places<'a> {
    pub(super) scenery: &'a Scenery,
    pub(super) attendance: &'a Attendance,
}

impl<'a> Places<'a> {
    /// As they were last set.
    pub fn all(self) -> &'a [Place] {
        self.scenery.places()
    }

    /// Empty before the start.
    pub fn diagram(self) -> &'a Diagram {
        &self.scenery.sites().diagram
    }

    /// Those who are staying at the place with this key, in ascending order.
    pub fn visitors(self, key: u64) -> Vec<Id> {
        let site = self.scenery.sites().find(key);
        let mut ids: Vec<_> =
            site.into_iter().flat_map(|site| self.attendance[site].visitors()).copied().collect();
        ids.sort_unstable();
        ids
    }

    /// Their names, each with how many are staying there.
    pub fn attendance(self) -> impl Iterator<Item = (&'a str, usize)> {
        self.scenery
            .sites()
            .all()
            .iter()
            .map(|it| (it.place.name.as_str(), self.attendance[it.number].visitors().len()))
    }

    /// Up to `count` new places, fewer if no more fit. `kinds` holds what to copy, each with a weight above
    /// 0; a copy comes with the index of its kind. Nothing is added to the crowd, which must have started.
    pub fn lay_out(self, kinds: &[(Place, f32)], count: usize, seed: u64) -> Vec<(usize, Place)> {
        layout::lay_out(self.scenery, kinds, count, seed)
    }
}
