//! The ground of a level that is being edited. It is read in the background, and again when it changes.

use std::thread::{Builder, JoinHandle};

use gentio_core::{Level, Rect, World};

use crate::convert;
use crate::scene::Host;
use crate::scene::ground::{self, BakedTiles, GroundSettings, Loading};

/// A level that has been read.
pub struct ReadLevel {
    pub level: Level,
    /// It has the level's roles and zones, and no people.
    pub world: World,
}

enum Work {
    Baking(Box<Loading>),
    /// Stitching a large ground takes seconds.
    Joining(JoinHandle<Result<Box<ReadLevel>, String>>),
}

#[derive(Default)]
pub struct EditedGround {
    /// The last ground that was read, which stands until the next is ready.
    pub found: Option<Box<ReadLevel>>,
    pub problem: Option<String>,
    /// None if the ground is regions.
    pub tiles: Option<BakedTiles>,
    work: Option<Work>,
    /// Of the level as it was read, with what lay round the zones if that had a say.
    signature: Option<(u64, Option<Rect>)>,
}

impl EditedGround {
    /// Makes the next review read the level, even if it seems unchanged.
    pub fn doubt(&mut self) {
        self.signature = None;
    }

    /// Begins to read the level if it has changed, and says whether it has. It and its manager are in the tree.
    pub fn review(&mut self, host: &Host, settings: &GroundSettings) -> bool {
        let focus = host.focus();
        let (signature, around) = (
            ground::signature(&host.level, settings),
            Rect::around(focus.iter().copied().map(convert::to_plan)),
        );
        let is_same =
            self.signature.is_some_and(|was| was.0 == signature && was.1.is_none_or(|was| was == around));
        if is_same || matches!(self.work, Some(Work::Joining(_))) {
            return false;
        }
        let mut known = BakedTiles::read(settings.saved.as_slice()).unwrap_or_default();
        known.0.extend(self.tiles.clone().unwrap_or_default().0);
        let loading = Loading::begin(&host.level, settings, &focus, &known);
        self.signature =
            Some((signature, loading.as_ref().map_or(true, |it| it.follows_focus).then_some(around)));
        match loading {
            Ok(loading) => self.work = Some(Work::Baking(Box::new(loading))),
            Err(problem) => self.end(Err(problem)),
        }
        true
    }

    /// Takes one frame's step, and says whether it was the last.
    pub fn advance(&mut self, host: &Host) -> bool {
        match self.work.take() {
            None => return false,
            Some(Work::Baking(mut loading)) => match loading.poll() {
                None => self.work = Some(Work::Baking(loading)),
                Some(level) => {
                    self.tiles = loading.into_tiles();
                    match level.and_then(|level| join(level, host)) {
                        Ok(thread) => self.work = Some(Work::Joining(thread)),
                        Err(problem) => self.end(Err(problem)),
                    }
                }
            },
            Some(Work::Joining(thread)) if thread.is_finished() => {
                self.end(
                    thread
                        .join()
                        .unwrap_or_else(|_| Err("its ground could not be read. See the Output".into())),
                );
            }
            joining => self.work = joining,
        }
        self.work.is_none()
    }

    /// The share that is done, while there is work.
    pub fn progress(&self) -> Option<f32> {
        match &self.work {
            Some(Work::Baking(loading)) => Some(loading.progress()),
            Some(Work::Joining(_)) => Some(1.0),
            None => self.signature.is_none().then_some(0.0),
        }
    }

    fn end(&mut self, outcome: Result<Box<ReadLevel>, String>) {
        (self.work, self.problem) = (None, outcome.as_ref().err().cloned());
        self.found = outcome.ok();
    }
}

fn join(level: Level, host: &Host) -> Result<JoinHandle<Result<Box<ReadLevel>, String>>, String> {
    let mut world = host.empty_world();
    let start = move || {
        world.start(level.clone()).map_err(|error| error.to_string())?;
        Ok(Box::new(ReadLevel { level, world }))
    };
    let thread = Builder::new().name("gentio ground".into()).spawn(start);
    thread.map_err(|error| format!("no thread starts to read its ground: {error}. Close some programs"))
}

impl Drop for EditedGround {
    /// The thread must not outlive the library's code.
    fn drop(&mut self) {
        if let Some(Work::Joining(thread)) = self.work.take() {
            let _ = thread.join();
        }
    }
}
