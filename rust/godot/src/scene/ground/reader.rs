//! Keeps the simulation's ground the same as the level's, in play.

use gentio_core::{Level, SceneChange};
use godot::prelude::*;

use super::changes::Changes;
use super::{GroundSettings, Loading};
use crate::report;
use crate::runner::Runner;
use crate::scene::Host;

#[derive(Default)]
pub struct GroundReader {
    changes: Changes,
    /// A bake that is under way in play.
    rebake: Option<Box<Loading>>,
    is_on_regions: bool,
}

impl GroundReader {
    pub fn is_on_regions(&self) -> bool {
        self.is_on_regions
    }

    /// Notes the regions and links of `root` as a level is read from them.
    pub fn begin(&mut self, root: &Gd<Node>) {
        self.changes.begin(root);
    }

    /// Notes the level that came of that.
    pub fn keep(&mut self, level: &Level) {
        self.is_on_regions = level.solid.is_empty();
        self.changes.keep(level);
    }

    pub fn begin_rebake(&mut self, host: &Host, settings: &GroundSettings) {
        self.rebake = report::checked(&host.node, "rebake", Loading::of(host, settings));
        if self.rebake.is_some() {
            self.begin(&host.level);
        }
    }

    /// Hands on a bake that has ended. Else returns whether regions or links have changed, and hands those on.
    pub fn read(&mut self, host: &Host, runner: &mut Runner) -> bool {
        if !host.level.is_inside_tree() || !runner.snapshot().is_started() {
            return false;
        }
        let mut has_changed = false;
        let level = match self.rebake.as_mut() {
            Some(loading) => loading.poll().and_then(|outcome| {
                self.rebake = None;
                report::checked(&host.node, "rebake", outcome).inspect(|level| self.keep(level))
            }),
            None => self.changes.poll(&host.level).inspect(|_| has_changed = true),
        };
        if let Some(level) = level {
            runner.submit(SceneChange::Level(level));
        }
        if let Some(problem) = runner.take_ground_problem() {
            report::error(&host.node, format_args!("people stay on the ground as it was, as {problem}"));
        }
        has_changed
    }
}
