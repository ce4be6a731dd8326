//! Keeps the simulation's roles, places, sources, obstacles and viewpoints the same as the scene's nodes.
//!
//! The nodes are polled. Nothing tells of a dictionary changed in place, and Godot tells of a move only
//! at the end of the frame.

use gentio_core::{Place, SceneChange, Setting, Source, Viewpoint};
use glam::Vec3;
use godot::classes::{Engine, NavigationObstacle3D};
use godot::prelude::*;

use super::Host;
use super::ground::GroundReader;
use super::obstacles::ObstacleReader;
use super::problems::{self, WarningLog};
use super::viewpoints::viewpoints;
use crate::nodes::{AgentRole, CrowdSource, LcpZone, managers};
use crate::runner::Runner;
use crate::tree::{fingerprint, name_within};
use crate::{convert, report};

#[derive(Default)]
pub struct SceneReader {
    /// Fingerprints of the nodes as they were last read.
    roles: Option<u64>,
    zones: Option<u64>,
    sources: Option<Vec<Source>>,
    viewpoints: Option<Vec<Viewpoint>>,
    obstacles: ObstacleReader,
    ground: GroundReader,
    /// Whether a node has changed since the problems were last looked for.
    has_changed: bool,
    /// Why the zones were last refused.
    refusal: Option<String>,
    warnings: WarningLog,
}

impl SceneReader {
    pub fn ground(&mut self) -> &mut GroundReader {
        &mut self.ground
    }

    /// Has the crowd go along if the whole level has moved, and returns by how much. It comes before any other
    /// reading, since the rest is global.
    pub fn follow_shift(&mut self, runner: &mut Runner) -> Option<Vec3> {
        let by = self.ground.follow_shift()?;
        runner.submit(SceneChange::Shift(by));
        // Whatever has stayed behind is elsewhere in the level now.
        (self.zones, self.sources, self.viewpoints) = (None, None, None);
        Some(by)
    }

    /// Reads the roles, the zones and the sources.
    pub fn read(&mut self, host: &Host, runner: &mut Runner) {
        self.read_roles(host, runner);
        self.read_zones(host, runner);
        self.read_sources(host, runner);
        if self.has_changed && runner.snapshot().is_started() {
            self.report_problems(host, runner);
        }
    }

    /// The same whether or not the zones have changed, as their paths may have.
    pub fn read_with_names(&mut self, host: &Host, runner: &mut Runner) {
        self.zones = None;
        self.read(host, runner);
    }

    pub fn read_roles(&mut self, host: &Host, runner: &mut Runner) {
        let nodes = AgentRole::under(&host.node);
        runner.submit(Setting::OffersAll(managers::has_behaviors(&host.node)));
        let now = Some(fingerprint(&nodes, AgentRole::fingerprint));
        if std::mem::replace(&mut self.roles, now) != now {
            runner.submit(SceneChange::Roles(AgentRole::table(&nodes)));
            self.has_changed = true;
        }
    }

    /// Leaves out those under the manager of which `is_proxy` holds: they would push the person whom they stand for.
    pub fn read_obstacles(&mut self, host: &Host, runner: &mut Runner, is_proxy: impl Fn(&Gd<Node>) -> bool) {
        if host.level.is_inside_tree() {
            let is_left_out = |node: &Gd<NavigationObstacle3D>| {
                host.node.is_ancestor_of(node) && is_proxy(&node.clone().upcast())
            };
            runner.submit(SceneChange::Obstacles(self.obstacles.read(
                host,
                is_left_out,
                self.ground.obstructions(),
            )));
        }
    }

    /// Reads the marked nodes in the world of `manager`, and the cameras there that show any of `render_layers`.
    pub fn read_viewpoints(&mut self, manager: &Node3D, render_layers: u32, runner: &mut Runner) {
        let viewpoints = viewpoints(manager, render_layers);
        if self.viewpoints.as_ref() != Some(&viewpoints) {
            self.viewpoints = Some(viewpoints.clone());
            runner.submit(SceneChange::Viewpoints(viewpoints));
        }
    }

    pub fn report_problems(&mut self, host: &Host, runner: &Runner) {
        self.has_changed = false;
        // There, the Scene dock shows them.
        if !Engine::singleton().is_editor_hint() {
            let found = problems::in_play(host, runner.snapshot(), self.ground.is_on_regions());
            self.warnings.print(&host.node, self.refusal.iter().cloned().chain(found).collect());
        }
    }

    /// A level that is out of the tree keeps the zones that it had.
    fn read_zones(&mut self, host: &Host, runner: &mut Runner) {
        if !host.level.is_inside_tree() {
            return;
        }
        let nodes = LcpZone::within(&host.level);
        let now = Some(fingerprint(&nodes, LcpZone::fingerprint));
        if std::mem::replace(&mut self.zones, now) != now {
            let place = |zone: &Gd<LcpZone>| Place {
                name: name_within(&host.level, &zone.clone().upcast()),
                ..zone.bind().to_place()
            };
            let outcome = runner.apply(SceneChange::Places(nodes.iter().map(place).collect()));
            self.refusal = outcome.err().map(|refusal| report::message(&host.node, refusal));
            self.has_changed = true;
        }
    }

    fn read_sources(&mut self, host: &Host, runner: &mut Runner) {
        let sources: Vec<_> =
            CrowdSource::within(&host.level).iter().map(|it| it.bind().to_source()).collect();
        if self.sources.as_ref() != Some(&sources) {
            runner.submit(SceneChange::Sources(sources.clone()));
            (self.sources, self.has_changed) = (Some(sources), true);
        }
    }
}

/// Tells the simulation where the nodes are that people follow.
pub fn read_followed(runner: &mut Runner) {
    let locate = |(_, key)| {
        let node = convert::node_of::<Node3D>(key).filter(|node| node.is_inside_tree())?;
        Some((key, convert::to_core(node.get_global_position())))
    };
    runner.submit(SceneChange::Followed(runner.snapshot().people().followed().filter_map(locate).collect()));
}
