//! The clips and faces that a script has asked for.

use rustc_hash::FxHashMap;

use crate::agents::Cue;
use crate::base::Id;

#[derive(Default)]
pub(crate) struct Cues(FxHashMap<Id, Cue>);

impl Cues {
    #[inline]
    pub fn get(&self, id: Id) -> Option<&Cue> {
        self.0.get(&id)
    }

    /// In no fixed order.
    pub fn all(&self) -> impl Iterator<Item = (Id, &Cue)> {
        self.0.iter().map(|(&id, cue)| (id, cue))
    }

    pub fn edit(&mut self, id: Id, change: impl FnOnce(&mut Cue)) {
        let mut cue = self.0.remove(&id).unwrap_or_default();
        change(&mut cue);
        self.0.extend((cue != Cue::default()).then_some((id, cue)));
    }

    pub fn forget(&mut self, id: Id) {
        self.0.remove(&id);
    }
}
