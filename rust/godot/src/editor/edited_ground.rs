//! The ground of a level that is being edited. It is read in the background, and again when it changes.

use std::thread::{Builder, JoinHandle};
use std::time::Duration;

use gentio_core::{BakedTiles, Rect, World};

use crate::convert;
use crate::scene::Host;
use crate::scene::ground::{self, GroundSettings, Loading, Navigation, Reading};

/// A level that has been read.
pub struct ReadLevel {
    pub reading: Reading,
    /// It has the level's roles and zones, and no people.
    pub world: World,
}

enum Work {
    Baking(Box<Loading>),
    /// Stitching a large ground takes seconds.
    Joining(Box<Reading>, JoinHandle<Result<World, String>>),
}

#[derive(Default)]
pub struct EditedGround {
    /// The last ground that was read, which stands until the next is ready.
    pub found: Option<Box<ReadLevel>>,
    pub problem: Option<String>,
    /// None if the ground is regions.
    pub tiles: Option<BakedTiles>,
    /// Of a ground that was read nevertheless.
    pub warnings: Vec<String>,
    work: Option<Work>,
    navigation: Navigation,
    /// Whether other zones would give another ground.
    follows_focus: bool,
    /// Of the level as it was read, with what lay round the zones.
    signature: Option<(u64, Rect)>,
}

impl EditedGround {
    /// Makes the next review read the level, even if it seems unchanged.
    pub fn doubt(&mut self) {
        self.signature = None;
    }

    /// Begins to read the level if it has changed, and says whether it has. It and its manager are in the tree.
    /// This runs the scripts of geometry parsers.
    pub fn review(&mut self, host: &Host, settings: &GroundSettings) -> bool {
        let around = Rect::around(host.focus().into_iter().map(convert::to_plan));
        let signature = ground::signature(host, settings, &mut self.navigation);
        let is_same =
            self.signature.is_some_and(|was| was.0 == signature && (!self.follows_focus || was.1 == around));
        let is_there = host.node.is_instance_valid() && host.level.is_instance_valid();
        if is_same || !is_there || matches!(self.work, Some(Work::Joining(..))) {
            return false;
        }
        let mut known = BakedTiles::read(settings.saved.as_slice()).unwrap_or_default();
        known.0.extend(self.tiles.clone().unwrap_or_default().0);
        let loading = Loading::begin(host, settings, known, Reading::default());
        self.signature = Some((signature, around));
        self.follows_focus = loading.as_ref().map_or(true, |it| it.follows_focus);
        self.warnings = loading.as_ref().map(|it| it.warnings.clone()).unwrap_or_default();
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
            Some(Work::Baking(mut loading)) => match loading.wait(Duration::ZERO) {
                None => self.work = Some(Work::Baking(loading)),
                Some(outcome) => match outcome.and_then(|reading| self.join(reading, host)) {
                    Ok(work) => self.work = Some(work),
                    Err(problem) => self.end(Err(problem)),
                },
            },
            Some(Work::Joining(reading, thread)) if thread.is_finished() => {
                let world = thread
                    .join()
                    .unwrap_or_else(|_| Err("its ground could not be read. See the Output".into()));
                self.end(world.map(|world| Box::new(ReadLevel { reading: *reading, world })));
            }
            joining => self.work = joining,
        }
        self.work.is_none()
    }

    /// The share that is done, while there is work.
    pub fn progress(&self) -> Option<f32> {
        match &self.work {
            Some(Work::Baking(loading)) => Some(loading.progress()),
            Some(Work::Joining(..)) => Some(1.0),
            None => self.signature.is_none().then_some(0.0),
        }
    }

    fn join(&mut self, reading: Reading, host: &Host) -> Result<Work, String> {
        let bake = reading.level.bake.as_ref();
        self.tiles = bake.map(|bake| BakedTiles(bake.baked()));
        self.follows_focus |= bake.is_some_and(|bake| !bake.is_whole());
        let (mut world, level) = (host.empty_world(), reading.level.clone());
        let start = move || world.start(level).map(|_| world).map_err(|error| error.to_string());
        let thread = Builder::new().name("gentio ground".into()).spawn(start);
        let problem = |error| format!("no thread starts to read its ground: {error}. Close some programs");
        Ok(Work::Joining(Box::new(reading), thread.map_err(problem)?))
    }

    fn end(&mut self, outcome: Result<Box<ReadLevel>, String>) {
        (self.work, self.problem) = (None, outcome.as_ref().err().cloned());
        self.found = outcome.ok();
    }
}

impl Drop for EditedGround {
    /// The thread must not outlive the library's code.
    fn drop(&mut self) {
        if let Some(Work::Joining(_, thread)) = self.work.take() {
            let _ = thread.join();
        }
    }
}
