//! Keeps the simulation's roles, places, sources, obstacles and viewpoints the same as the scene's nodes.

use gentio_core::{Place, SceneChange, Setting, Viewpoint};
use gentio_view::Lamp;
use glam::Vec3;
use godot::classes::light_3d::Param;
use godot::classes::{Engine, Light3D, NavigationObstacle3D, RenderingServer};
use godot::prelude::*;

use super::Host;
use super::directions::DirectionReader;
use super::ground::{CarrierReader, GroundReader};
use super::obstacles::ObstacleReader;
use super::problems::{self, WarningLog};
use super::viewpoints::{cameras, marks};
use crate::nodes::{AgentRole, LcpZone, managers};
use crate::runner::Runner;
use crate::tree::{Changes, Look, READ_WHOLE, Watch, fingerprint, name_within};
use crate::{convert, report};

/// Who sees the crowd.
#[derive(Clone, Copy, PartialEq)]
pub struct Sight {
    /// Cameras that show none of these do not.
    pub render_layers: u32,
    /// Metres within which a player whose camera is not known is taken to.
    pub of_others: f32,
}

#[derive(Default)]
pub struct SceneReader {
    /// The fingerprint of the nodes as they were last read.
    roles: Option<u64>,
    zones: Watch<LcpZone, u64>,
    directions: DirectionReader,
    lamps: Watch<Light3D, Option<Lamp>>,
    viewpoints: Option<Vec<Viewpoint>>,
    /// Where the clients of a server look from, in the level's coordinates.
    clients: Vec<Vec3>,
    obstacles: ObstacleReader,
    ground: GroundReader,
    carriers: CarrierReader,
    /// Whether a node has changed since the problems were last looked for.
    has_changed: bool,
    /// The tags that had room enough then, each with how many people that is.
    room: Vec<(String, usize)>,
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
        self.forget();
        Some(by)
    }

    /// Has the next reading hand on all but the roles and the ground.
    fn forget(&mut self) {
        self.zones.forget();
        self.directions.forget();
        self.lamps.forget();
        self.carriers.forget();
        self.obstacles.forget();
        self.viewpoints = None;
    }

    /// Has the problems looked for again.
    pub fn doubt(&mut self) {
        self.has_changed = true;
    }

    pub fn carriers(&self) -> &CarrierReader {
        &self.carriers
    }

    /// For a crowd that has those of a save.
    pub fn forget_obstacles(&mut self) {
        self.obstacles.forget();
    }

    /// Reads the roles, the zones, the areas, the posts and the sources.
    pub fn read(&mut self, host: &Host, runner: &mut Runner) {
        self.look(host, runner, Look::All);
    }

    /// The same, as closely as `look` says. The problems of zones that are on the move are looked for once those rest.
    pub fn look(&mut self, host: &Host, runner: &mut Runner, look: Look) {
        self.read_roles(host, runner);
        // A level that is out of the tree keeps the zones that it had.
        let is_moving = host.level.is_inside_tree()
            && self.read_zones(host, runner, look)
            && self.zones.all().len() > READ_WHOLE;
        self.read_directions(host, runner, look);
        self.has_changed |= self.is_room_outgrown(runner);
        if self.has_changed && !is_moving && runner.summary().is_started {
            self.report_problems(host, runner);
        }
    }

    /// The same whether or not the zones have changed, as their paths may have.
    pub fn read_with_names(&mut self, host: &Host, runner: &mut Runner) {
        self.zones.forget();
        self.carriers.forget();
        self.directions.forget();
        self.read(host, runner);
    }

    /// The areas, the posts, the sources, the links and the carriers.
    pub fn read_directions(&mut self, host: &Host, runner: &mut Runner, look: Look) {
        self.has_changed |= self.directions.look(host, runner, look) | self.carriers.look(host, runner, look);
        self.ground.leave_out(self.carriers.nodes());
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
    pub fn read_obstacles(
        &mut self,
        host: &Host,
        runner: &mut Runner,
        look: Look,
        is_proxy: impl Fn(&Gd<Node>) -> bool,
    ) {
        if host.level.is_inside_tree() {
            let is_left_out = |node: &Gd<NavigationObstacle3D>| {
                host.node.is_ancestor_of(node) && is_proxy(&node.clone().upcast())
            };
            runner.submit(self.obstacles.read(host, look, is_left_out, self.ground.obstructions()));
        }
    }

    /// The lamps in the viewport of `manager`, if they have changed and the renderer lights a mesh with only a few.
    pub fn read_lamps(&mut self, manager: &Node3D) -> Option<Vec<Lamp>> {
        let is_limited = RenderingServer::singleton().get_current_rendering_method() != "forward_plus";
        let viewport = manager.get_viewport().filter(|_| is_limited)?.upcast();
        let read = |light: &Gd<Light3D>| {
            (light.is_visible_in_tree() && !light.is_class("DirectionalLight3D")).then(|| Lamp {
                position: convert::to_core(light.get_global_position()),
                range: light.get_param(Param::RANGE),
                is_spot: light.is_class("SpotLight3D"),
            })
        };
        let changes = self.lamps.look(&viewport, Look::Glance, |within, _| within, read);
        (!changes.is_empty()).then(|| self.lamps.all().iter().filter_map(|it| it.reading).collect())
    }

    /// Those that were last read.
    pub fn cameras(&self) -> Vec<Viewpoint> {
        self.viewpoints.iter().flatten().copied().filter(Viewpoint::is_camera).collect()
    }

    /// Reads the cameras in the world of `manager` that show any of its layers and, unless it is in lockstep, the marked nodes.
    pub fn read_viewpoints(&mut self, manager: &Node3D, sight: Sight, runner: &mut Runner) {
        let mut viewpoints = cameras(manager, sight.render_layers);
        if !runner.is_lockstep() {
            let clients =
                self.clients.iter().map(|it| Viewpoint::watcher(it + self.ground.shift(), sight.of_others));
            viewpoints.extend(marks(manager, 0.0).chain(clients));
        }
        if self.viewpoints.as_ref() != Some(&viewpoints) {
            self.viewpoints = Some(viewpoints.clone());
            runner.submit(if runner.is_lockstep() { SceneChange::Cameras } else { SceneChange::Viewpoints }(
                viewpoints,
            ));
        }
    }

    /// The same with the marked nodes of a lockstep, which count only at moments that all peers share.
    pub fn read_marks(&mut self, manager: &Node3D, sight: Sight, runner: &mut Runner) {
        self.read_viewpoints(manager, sight, runner);
        if runner.is_lockstep() {
            runner.submit(SceneChange::Marks(marks(manager, sight.of_others).collect()));
        }
    }

    /// Leaves the simulation with none until the next reading.
    pub fn forget_viewpoints(&mut self, runner: &mut Runner) {
        self.viewpoints = None;
        runner.submit(SceneChange::Marks(Vec::new()));
    }

    pub fn set_clients(&mut self, clients: Vec<Vec3>) {
        self.clients = clients;
    }

    pub fn report_problems(&mut self, host: &Host, runner: &Runner) {
        self.has_changed = false;
        // There, the Scene dock shows them.
        if !Engine::singleton().is_editor_hint() {
            self.room = runner.snapshot().days().room();
            let found = problems::in_play(host, runner.snapshot(), self.ground.is_on_regions());
            self.warnings.print(
                &host.node,
                self.refusal
                    .iter()
                    .cloned()
                    .chain(self.directions.refusals())
                    .chain(self.carriers.problems())
                    .chain(found)
                    .collect(),
            );
        }
    }

    /// After people have come or changed their role.
    pub fn report_lack_of_room(&mut self, host: &Host, runner: &Runner) {
        if self.is_room_outgrown(runner) && host.level.is_inside_tree() {
            self.report_problems(host, runner);
        }
    }

    fn is_room_outgrown(&self, runner: &Runner) -> bool {
        self.room.iter().any(|(tag, room)| runner.snapshot().days().wanting(tag) > *room)
    }

    /// Says whether a few have changed, and none has come or gone.
    fn read_zones(&mut self, host: &Host, runner: &mut Runner, look: Look) -> bool {
        /// With more that have changed, all are laid out anew.
        const FEW: usize = 16;
        let read = |zone: &Gd<LcpZone>| fingerprint(std::slice::from_ref(zone), LcpZone::fingerprint);
        let changes = self.zones.look(&host.level, look, |_, _| LcpZone::within(&host.level), read);
        let place = |zone: &Gd<LcpZone>| Place {
            name: name_within(&host.level, &zone.clone().upcast()),
            ..zone.bind().to_place()
        };
        self.has_changed |= !changes.is_empty();
        match changes {
            Changes::Of(changed) if changed.len() <= FEW => {
                changed.iter().for_each(|&it| {
                    runner.submit(SceneChange::Place(place(&self.zones.all()[it].node).into()))
                });
                !changed.is_empty()
            }
            _ => {
                let outcome = runner
                    .apply(SceneChange::Places(self.zones.all().iter().map(|it| place(&it.node)).collect()));
                self.refusal = outcome.err().map(|refusal| report::message(&host.node, refusal));
                false
            }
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
