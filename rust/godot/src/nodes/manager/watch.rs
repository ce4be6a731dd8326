//! Keeps the world's roles and places the same as the scene's nodes.
//!
//! The nodes are polled. Nothing tells of a dictionary changed in place, and Godot tells of a move only
//! at the end of the frame.

use std::collections::HashSet;

use gentio_core::Notice;
use godot::prelude::*;

use super::CrowdManager;
use crate::level::{self, Obstacles};
use crate::nodes::{AgentRole, LcpZone, fingerprint};
use crate::{convert, report};

/// Warnings printed for one change. A misspelt role copied into a thousand zones needs no more.
const MOST_WARNINGS: usize = 20;

#[derive(Default)]
pub struct Watch {
    pub is_on_regions: bool,
    /// Fingerprints of the nodes as they were last read.
    roles: Option<u64>,
    zones: Option<u64>,
    has_changed: bool,
    obstacles: Obstacles,
    /// Why the zones were last refused.
    refusal: Option<String>,
    /// A problem is printed when it appears, and not again while it lasts.
    warnings: HashSet<String>,
}

impl CrowdManager {
    pub(super) fn read_scene(&mut self) {
        self.read_roles();
        self.read_zones();
        if self.watch.has_changed && self.world.is_started() {
            self.report_problems();
        }
    }

    /// Reads what ticks need beyond that.
    pub(super) fn read_for_ticks(&mut self) {
        self.read_scene();
        self.read_eyes();
        let (level, detail) = (self.level_node(), self.detail());
        let obstacles = if level.is_inside_tree() { self.watch.obstacles.within(&level) } else { Vec::new() };
        self.world.set_obstacles(&obstacles);
        self.world.set_detail(detail);
    }

    pub(super) fn read_eyes(&mut self) {
        let eyes = level::eyes(&self.base());
        if self.world.set_eyes(&eyes) {
            self.drawing.invalidate();
        }
    }

    pub(super) fn read_roles(&mut self) {
        let nodes = AgentRole::under(&self.base());
        let now = Some(fingerprint(&nodes, AgentRole::fingerprint));
        if std::mem::replace(&mut self.watch.roles, now) != now {
            self.world.set_roles(AgentRole::table(&nodes));
            self.drawing.invalidate();
            self.watch.has_changed = true;
        }
    }

    /// A level that is out of the tree keeps the zones that it had.
    fn read_zones(&mut self) {
        let level = self.level_node();
        if !level.is_inside_tree() {
            return;
        }
        let nodes = LcpZone::within(&level);
        let now = Some(fingerprint(&nodes, LcpZone::fingerprint));
        if std::mem::replace(&mut self.watch.zones, now) != now {
            let outcome = self.world.set_places(nodes.iter().map(|zone| zone.bind().to_place()).collect());
            self.watch.refusal = outcome.err().map(|refusal| report::message(&self.base(), refusal));
            self.watch.has_changed = true;
        }
    }

    pub(super) fn report_problems(&mut self) {
        self.watch.has_changed = false;
        let roles = AgentRole::table(&AgentRole::under(&self.base()));
        let mut warnings = Vec::from_iter(self.watch.refusal.clone());
        for role in &roles {
            if let Some(node) = convert::node_of::<Node>(role.key) {
                warnings.extend(role.problems().iter().map(|problem| report::message(&node, problem)));
            }
        }
        for zone in LcpZone::within(&self.level_node()) {
            let problems = zone.bind().problems(&roles);
            warnings.extend(problems.iter().map(|problem| report::message(zone.upcast_ref(), problem)));
        }
        warnings.extend(self.world.notices().into_iter().filter_map(|notice| self.word(notice)));

        let mut fresh = warnings.iter().filter(|&warning| !self.watch.warnings.contains(warning));
        fresh.by_ref().take(MOST_WARNINGS).for_each(|warning| godot_warn!("{warning}"));
        if let more @ 1.. = fresh.count() {
            report::warning(
                &self.base(),
                format_args!("{more} more warnings are left out. Mend those above"),
            );
        }
        self.watch.warnings = warnings.into_iter().collect();
    }

    fn word(&self, notice: Notice) -> Option<String> {
        let (node, problem) = match notice {
            Notice::PlaceOffGround(key) if self.watch.is_on_regions => (
                convert::node_of::<Node>(key)?,
                "it lies off the navigation regions, so nobody can visit it. Move it onto them, or set \
                 the CrowdManager's ground_source to GROUND_BAKE to walk on the whole level"
                    .into(),
            ),
            Notice::PlaceOffGround(key) => (
                convert::node_of(key)?,
                "it lies off the baked ground, so nobody can visit it. Move it onto open ground, within \
                 the CrowdManager's bake_bounds"
                    .into(),
            ),
            Notice::PlaceCutOff(key) => (
                convert::node_of(key)?,
                "it lies on ground that is cut off from the rest, such as a roof or the inside of a closed \
                 house, so the population cannot reach it. Move or widen it onto the street"
                    .into(),
            ),
            Notice::RoleWithoutGround(key) => (
                convert::node_of(key).unwrap_or_else(|| self.to_gd().upcast()),
                format!(
                    "the role \"{}\" has no ground on its navigation_layers. Give it and a region a layer \
                     in common",
                    self.world.roles().iter().find(|role| role.key == key)?.name
                ),
            ),
        };
        Some(report::message(&node, problem))
    }
}
