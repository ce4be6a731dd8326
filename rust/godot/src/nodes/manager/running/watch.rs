//! Keeps the world's roles and places the same as the scene's nodes.
//!
//! The nodes are polled. Nothing tells of a dictionary changed in place, and Godot tells of a move only
//! at the end of the frame.

use std::collections::HashSet;

use gentio_core::{Notice, Place, Source, World};
use godot::classes::{Engine, NavigationObstacle3D};
use godot::prelude::*;

use crate::level::{self, Changes, Known, Loading};
use crate::nodes::manager::CrowdManager;
use crate::nodes::{AgentRole, CrowdBehavior, CrowdSource, LcpZone, fingerprint, name_within};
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
    sources: Vec<Source>,
    obstacles: Known<NavigationObstacle3D>,
    pub ground: Changes,
    /// A bake that is under way in play.
    rebake: Option<Box<Loading>>,
    /// Why the zones were last refused.
    refusal: Option<String>,
    /// A problem is printed when it appears, and not again while it lasts.
    warnings: HashSet<String>,
}

impl CrowdManager {
    pub(crate) fn read_scene(&mut self) {
        self.read_roles();
        self.read_zones();
        self.read_sources();
        if self.watch.has_changed && self.world.is_started() {
            self.report_problems();
        }
    }

    /// Reads what ticks need beyond that.
    pub(crate) fn read_for_ticks(&mut self) {
        self.read_scene();
        self.read_eyes();
        self.read_ground();
        self.read_obstacles();
        self.relink();
        self.read_drivers();
        self.read_crossings();
        self.world.move_quarries(|key| {
            let node = convert::node_of::<Node3D>(key).filter(|node| node.is_inside_tree())?;
            Some(convert::to_core(node.get_global_position()))
        });
        let detail = self.detail();
        self.world.set_detail(detail);
    }

    pub(crate) fn read_crossings(&mut self) {
        if let Some(crossings) = self.crossings.poll() {
            self.world.set_crossings(crossings);
        }
    }

    /// A stand-in's own obstacle would push the person whom it stands for.
    pub(crate) fn read_obstacles(&mut self) {
        let level = self.level_node();
        if level.is_inside_tree() {
            let mut nodes = self.watch.obstacles.within(&level);
            nodes.retain(|node| {
                !self.base().is_ancestor_of(node) || self.cast.person_of(&node.clone().upcast()).is_none()
            });
            self.world.set_obstacles(&nodes.iter().filter_map(level::obstacle).collect::<Vec<_>>());
        }
    }

    pub(crate) fn read_ground(&mut self) {
        let root = self.level_node();
        if !root.is_inside_tree() || !self.world.is_started() {
            return;
        }
        match self.watch.rebake.as_mut().map(|loading| loading.poll()) {
            Some(Some(outcome)) => {
                self.watch.rebake = None;
                if let Some(level) = self.checked("rebake", outcome) {
                    self.watch.is_on_regions = level.solid.is_empty();
                    self.watch.ground.keep(&level);
                    self.world.set_level(level);
                }
            }
            Some(None) => {}
            None => {
                if let Some(level) = self.watch.ground.poll(&root) {
                    self.world.set_level(level);
                    self.link_nodes();
                }
            }
        }
        if let Some(problem) = self.world.take_ground_problem() {
            report::error(&self.base(), format_args!("people stay on the ground as it was, as {problem}"));
        }
    }

    pub(crate) fn begin_rebake(&mut self) {
        if self.world.is_started() && self.base().is_inside_tree() {
            let loading = self.begin_loading();
            self.watch.rebake = self.checked("rebake", loading);
            if self.watch.rebake.is_some() {
                self.watch.ground.begin(&self.level_node());
            }
        }
    }

    /// Reads the zones whether or not they have changed, as their paths may have.
    pub(crate) fn read_names(&mut self) {
        self.watch.zones = None;
        self.read_scene();
    }

    fn read_sources(&mut self) {
        let sources: Vec<_> =
            CrowdSource::within(&self.level_node()).iter().map(|it| it.bind().to_source()).collect();
        if sources != self.watch.sources {
            self.world.set_sources(&sources);
            (self.watch.sources, self.watch.has_changed) = (sources, true);
        }
    }

    pub(crate) fn read_eyes(&mut self) {
        let eyes = level::eyes(&self.base());
        if self.world.set_eyes(&eyes) {
            self.drawing.invalidate();
        }
    }

    pub(crate) fn read_roles(&mut self) {
        let (nodes, has_behaviors) =
            (AgentRole::under(&self.base()), !CrowdBehavior::under(&self.base()).is_empty());
        self.world.set_offers_to_all(has_behaviors);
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
            let place = |zone: &Gd<LcpZone>| Place {
                name: name_within(&level, &zone.clone().upcast()),
                ..zone.bind().to_place()
            };
            let outcome = self.world.set_places(nodes.iter().map(place).collect());
            self.watch.refusal = outcome.err().map(|refusal| report::message(&self.base(), refusal));
            self.watch.has_changed = true;
        }
    }

    pub(crate) fn report_problems(&mut self) {
        self.watch.has_changed = false;
        // There, the Scene dock shows them.
        if Engine::singleton().is_editor_hint() {
            return;
        }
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
        for node in CrowdSource::within(&self.level_node()) {
            let mut problems = node.bind().problems(&roles);
            if !self.world.has_ground_for(&node.bind().to_source()) {
                problems.push(CrowdSource::OFF_GROUND.into());
            }
            warnings.extend(problems.iter().map(|problem| report::message(node.upcast_ref(), problem)));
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
        let (node, problem) = word_notice(&self.to_gd(), &self.world, self.watch.is_on_regions, notice)?;
        Some(report::message(&node, problem))
    }
}

/// The node that a notice of `world` is about, and its problem.
pub fn word_notice(
    manager: &Gd<CrowdManager>,
    world: &World,
    is_on_regions: bool,
    notice: Notice,
) -> Option<(Gd<Node>, String)> {
    Some(match notice {
        Notice::PlaceOffGround(key) if is_on_regions => (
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
        Notice::SeatsOutOfReach(key, seats) => (
            convert::node_of(key)?,
            format!(
                "{seats} of its seats have no ground within 2 m, so nobody sits there. Move those markers nearer"
            ),
        ),
        Notice::RoleWithoutGround(key) => (
            convert::node_of(key).unwrap_or_else(|| manager.clone().upcast()),
            format!(
                "the role \"{}\" has no ground on its navigation_layers. Give it and a region a layer \
                     in common",
                world.roles().iter().find(|role| role.key == key)?.name
            ),
        ),
    })
}
