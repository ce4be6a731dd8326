//! Keeps the simulation's ground the same as the level's, in play.

use std::time::Duration;

use gentio_core::{Level, Obstacle, SceneChange};
use glam::Vec3;

use super::navigation::{NavigationMap, NavigationWatch};
use super::{Loading, Reading};
use crate::report;
use crate::runner::Runner;
use crate::scene::Host;
use crate::tree::Look;
use godot::prelude::*;

#[derive(Default)]
pub struct GroundReader {
    watch: NavigationWatch,
    reading: Reading,
    /// A bake that is under way in play.
    rebake: Option<Box<Loading>>,
}

impl GroundReader {
    pub fn is_on_regions(&self) -> bool {
        self.reading.level.bake.is_none()
    }

    /// Follows the level from `reading` on, and returns it.
    pub fn begin(&mut self, reading: Reading) -> Level {
        (self.reading, self.watch) = (reading, NavigationWatch::default());
        self.reading.level.clone()
    }

    /// What is under these `carriers` is no part of the level's ground.
    pub fn leave_out(&mut self, carriers: &[Gd<Node3D>]) {
        self.watch.leave_out(carriers);
    }

    /// What a new bake goes on from.
    pub fn reading(&self) -> Reading {
        self.reading.clone()
    }

    pub fn begin_rebake(&mut self, loading: Box<Loading>) {
        self.rebake = Some(loading);
    }

    /// What geometry parsers keep out of the bake. They are global, and have no keys.
    pub fn obstructions(&self) -> impl Iterator<Item = Obstacle> {
        let offset = self.reading.shifts.offset().metres();
        self.reading.obstructions.iter().map(move |it| super::moved(it.clone(), offset))
    }

    /// How far the whole level has moved since the start.
    pub fn shift(&self) -> Vec3 {
        self.reading.shifts.offset().metres()
    }

    /// How far the whole level has moved since the last call, if at all.
    pub fn follow_shift(&mut self) -> Option<Vec3> {
        self.reading.shifts.follow()
    }

    /// Hands on a bake that has ended. Returns whether regions or links have changed, and hands those on.
    /// A shift must have been followed first.
    pub fn read(&mut self, host: &Host, runner: &mut Runner, look: Look) -> bool {
        if !host.level.is_inside_tree() || !runner.snapshot().is_started() {
            return false;
        }
        let is_baked_anew =
            self.take_rebake(host, if runner.is_lockstep() { Duration::MAX } else { Duration::ZERO });
        let (Reading { navigation, shifts, .. }, map) =
            (&mut self.reading, NavigationMap::of(&host.level, host.map));
        let nodes = self.watch.look(&host.level, map, look, navigation.has_server_links());
        let has_changed = nodes.is_some_and(|nodes| navigation.read(&nodes, map, shifts.offset()));
        if has_changed {
            shifts.watch_regions(navigation.anchors());
        }
        shifts.settle(&host.level);
        if has_changed || is_baked_anew {
            self.reading.renew_level();
            runner.submit(SceneChange::Level(self.reading.level.clone()));
        }
        if let Some(problem) = runner.take_ground_problem() {
            report::error(&host.node, format_args!("people stay on the ground as it was, as {problem}"));
        }
        has_changed
    }

    /// Returns whether one has ended well. The regions and the shifts have been followed in the meantime.
    fn take_rebake(&mut self, host: &Host, patience: Duration) -> bool {
        let Some(outcome) = self.rebake.as_mut().and_then(|loading| loading.wait(patience)) else {
            return false;
        };
        self.rebake = None;
        let Some(new) = report::checked(&host.node, "rebake", outcome) else { return false };
        self.reading.shifts.watch_solids_of(new.shifts);
        (self.reading.level, self.reading.obstructions) = (new.level, new.obstructions);
        true
    }
}
