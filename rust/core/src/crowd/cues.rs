//! The clips and faces that a script has asked for.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::agents::{Cue, CuedClip};
use crate::base::timers::Timers;
use crate::base::{Event, Id};

#[derive(Default)]
pub(crate) struct Cues {
    all: FxHashMap<Id, Cue>,
    /// Those whose clip is one of the user's own, and has not been seen to end.
    with_own_clip: FxHashSet<Id>,
    /// When each clip that is played once ends.
    endings: Timers,
    /// Those that events name.
    clip_names: Vec<Arc<str>>,
}

impl Cues {
    #[inline]
    pub fn get(&self, id: Id) -> Option<&Cue> {
        self.all.get(&id)
    }

    /// In no fixed order.
    pub fn all(&self) -> impl Iterator<Item = (Id, &Cue)> {
        self.all.iter().map(|(&id, cue)| (id, cue))
    }

    pub fn edit(&mut self, id: Id, change: impl FnOnce(&mut Cue)) {
        let mut cue = self.forget(id).unwrap_or_default();
        change(&mut cue);
        self.with_own_clip.extend(cue.clip.as_ref().is_some_and(CuedClip::is_own).then_some(id));
        self.endings.change(id, None, cue.once.as_ref().map(|it| it.until));
        self.all.extend((cue != Cue::default()).then_some((id, cue)));
    }

    pub fn forget(&mut self, id: Id) -> Option<Cue> {
        self.with_own_clip.remove(&id);
        self.all
            .remove(&id)
            .inspect(|cue| self.endings.change(id, cue.once.as_ref().map(|it| it.until), None))
    }

    pub fn clip_names(&self) -> &[Arc<str>] {
        &self.clip_names
    }

    pub fn set_clip_names(&mut self, names: Vec<Arc<str>>) {
        self.clip_names = names;
    }

    /// Tells of the clips that were played once, and are over at the time `now`.
    pub fn finish_clips(&mut self, now: f64, events: &mut Vec<Event>) {
        while let Some(id) = self.endings.due(now) {
            let mut ended = None;
            self.edit(id, |cue| ended = cue.once.take());
            let Some(CuedClip { name, .. }) = ended else { return };
            let number = self.clip_names.iter().position(|it| *it == name).unwrap_or(self.clip_names.len());
            self.clip_names.extend((number == self.clip_names.len()).then_some(name));
            events.push(Event::ClipFinished(id, number as u32));
        }
    }

    /// Keeps the user's own clips at their beginning for those who are on the move, so that they start as they stop.
    pub fn rewind_while_moving(&mut self, now: f64, is_moving: impl Fn(Id) -> bool) {
        self.with_own_clip.retain(|&id| {
            let clip =
                self.all.get_mut(&id).and_then(|cue| cue.clip.as_mut()).filter(|clip| now < clip.until);
            let Some(clip) = clip else { return false };
            if is_moving(id) {
                clip.from = now;
            }
            true
        });
    }
}
