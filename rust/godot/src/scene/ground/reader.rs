//! Keeps the simulation's ground the same as the level's, in play.

use std::time::Duration;

use gentio_core::{Level, Obstacle, SceneChange};
use glam::Vec3;
use godot::classes::{GridMap, NavigationLink3D, NavigationRegion3D};

use super::navigation::{NavigationMap, NavigationNodes};
use super::{Loading, Reading};
use crate::report;
use crate::runner::Runner;
use crate::scene::Host;
use crate::tree::ClassIndex;

#[derive(Default)]
pub struct GroundReader {
    regions: ClassIndex<NavigationRegion3D>,
    links: ClassIndex<NavigationLink3D>,
    grids: ClassIndex<GridMap>,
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
        self.reading = reading;
        self.reading.level.clone()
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

    /// How far the whole level has moved since the last call, if at all.
    pub fn follow_shift(&mut self) -> Option<Vec3> {
        self.reading.shifts.follow()
    }

    /// Hands on a bake that has ended. Returns whether regions or links have changed, and hands those on.
    /// A shift must have been followed first.
    pub fn read(&mut self, host: &Host, runner: &mut Runner) -> bool {
        if !host.level.is_inside_tree() || !runner.snapshot().is_started() {
            return false;
        }
        let is_baked_anew = self.take_rebake(host);
        let level = &host.level;
        let nodes = NavigationNodes {
            regions: self.regions.within(level),
            links: self.links.within(level),
            grids: self.grids.within(level),
        };
        let Reading { navigation, shifts, .. } = &mut self.reading;
        let has_changed = navigation.read(&nodes, NavigationMap::of(level, host.map), shifts.offset());
        shifts.settle(level, navigation.anchors());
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
    fn take_rebake(&mut self, host: &Host) -> bool {
        let Some(outcome) = self.rebake.as_mut().and_then(|loading| loading.wait(Duration::ZERO)) else {
            return false;
        };
        self.rebake = None;
        let Some(new) = report::checked(&host.node, "rebake", outcome) else { return false };
        self.reading.shifts.watch_solids_of(new.shifts);
        (self.reading.level, self.reading.obstructions) = (new.level, new.obstructions);
        true
    }
}
