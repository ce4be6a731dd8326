//! Godot's obstacles as the core's: `NavigationObstacle3D` nodes, and those made on the navigation server.

use std::collections::HashSet;

use gentio_core::{Obstacle, SceneChange};
use glam::Vec2;
use godot::classes::node::ProcessMode;
use godot::classes::{NavigationObstacle3D, NavigationServer3D};
use godot::prelude::*;

use super::Host;
use super::ground::NavigationMap;
use crate::convert;
use crate::tree::{Changes, Look, READ_WHOLE, Watch};

/// Set in the key of an obstacle's circle, which counts beside its outline. No RID has this bit.
const SECOND_SHAPE: u64 = 1 << 63;
/// Godot scales an obstacle by no less.
const LEAST_SCALE: f32 = 0.001;
/// Metres. In Godot one with no height still stops those on its own floor.
const LOWEST: f32 = 0.1;

#[derive(Default)]
pub struct ObstacleReader {
    nodes: Watch<NavigationObstacle3D, Vec<Obstacle>>,
    /// The RIDs of nodes. The server keeps each on its map for a moment after the node has gone.
    of_nodes: HashSet<Rid>,
    /// Those of the server and the fixed ones, as they were last read.
    others: Vec<Obstacle>,
    /// The keys that each node gave.
    keys: Vec<Vec<u64>>,
    /// The map and the mask that they were read for.
    terms: Option<(Rid, u32)>,
    /// Glances until the server's list is read again.
    rest: usize,
}

impl ObstacleReader {
    /// Has the next reading hand them all on.
    pub fn forget(&mut self) {
        self.nodes.forget();
    }

    /// What has become of those that people heed, in a level that is in the tree. `fixed` ones have no keys yet.
    pub fn read(
        &mut self,
        host: &Host,
        look: Look,
        is_left_out: impl Fn(&Gd<NavigationObstacle3D>) -> bool,
        fixed: impl Iterator<Item = Obstacle>,
    ) -> SceneChange {
        let (map, mask) = (NavigationMap::of(&host.level, host.map), host.avoidance_mask);
        if self.terms.replace((map.rid, mask)) != self.terms {
            self.forget();
        }
        let list = |ours: Vec<Gd<NavigationObstacle3D>>, others: Vec<Gd<NavigationObstacle3D>>| {
            let on_map = if map.exists {
                NavigationServer3D::singleton().map_get_obstacles(map.rid)
            } else {
                Array::new()
            };
            let lingering: Vec<_> = on_map.iter_shared().filter(|rid| self.of_nodes.contains(rid)).collect();
            self.of_nodes = ours.iter().chain(&others).map(|it| it.get_rid()).chain(lingering).collect();
            ours
        };
        let read = |node: &Gd<_>| {
            let shape = (!is_left_out(node)).then(|| Shape::of_node(node, map.rid, mask)).flatten();
            shape.into_iter().flat_map(Shape::obstacles).collect::<Vec<_>>()
        };
        let changes = self.nodes.look(&host.level, look, list, read);
        let mut others = self.made_on_server(&map, mask, look);
        others.extend((1..).zip(fixed).map(|(number, it)| Obstacle { key: SECOND_SHAPE | number, ..it }));
        let (former, nodes) = (std::mem::replace(&mut self.others, others), self.nodes.all());
        let keys =
            |all: &[Obstacle]| all.iter().map(|it| it.key * u64::from(it.is_usable())).collect::<Vec<_>>();
        match changes {
            Changes::Of(changed)
                if keys(&former) == keys(&self.others)
                    && changed.iter().all(|&it| keys(&nodes[it].reading) == self.keys[it]) =>
            {
                let moved = self.others.iter().zip(&former).filter(|it| it.0 != it.1).map(|it| it.0);
                SceneChange::MovedObstacles(
                    changed.iter().flat_map(|&it| &nodes[it].reading).chain(moved).cloned().collect(),
                )
            }
            _ => {
                self.keys = nodes.iter().map(|it| keys(&it.reading)).collect();
                SceneChange::Obstacles(
                    nodes.iter().flat_map(|it| &it.reading).chain(&self.others).cloned().collect(),
                )
            }
        }
    }

    /// While there are none, a long list is read less often.
    fn made_on_server(&mut self, map: &NavigationMap, mask: u32, look: Look) -> Vec<Obstacle> {
        self.rest = if look == Look::All { 0 } else { self.rest.saturating_sub(1) };
        if self.rest > 0 || !map.exists {
            return Vec::new();
        }
        let server = NavigationServer3D::singleton();
        let on_map = server.map_get_obstacles(map.rid);
        let mut unowned: Vec<_> = on_map.iter_shared().filter(|rid| !self.of_nodes.contains(rid)).collect();
        self.rest = if unowned.is_empty() { on_map.len() / READ_WHOLE } else { 0 };
        unowned.sort_unstable();
        unowned
            .into_iter()
            .filter_map(|rid| Shape::of_server(&server, rid, mask))
            .flat_map(Shape::obstacles)
            .collect()
    }
}

/// All of it is global.
struct Shape {
    rid: Rid,
    position: Vector3,
    /// 0 for one with 3D avoidance, whose sphere is only for agents that fly.
    radius: f32,
    height: f32,
    outline: Vec<Vec2>,
    /// Whether it is cut out of a bake, and not only avoided.
    is_cut_out: bool,
}

impl Shape {
    fn of_node(node: &Gd<NavigationObstacle3D>, map: Rid, mask: u32) -> Option<Self> {
        let is_cut_out = node.get_affect_navigation_mesh();
        let is_avoided = || {
            node.get_avoidance_enabled()
                && node.get_avoidance_layers() & mask != 0
                && node.get_navigation_map() == map
                && !is_disabled(node.upcast_ref())
        };
        (is_cut_out || is_avoided()).then(|| {
            let (Transform3D { basis, origin }, corners) = (node.get_global_transform(), node.get_vertices());
            let scale = Vector3::from_array(basis.to_cols().map(|axis| axis.length().max(LEAST_SCALE)));
            // An outline takes the yaw and the scale only.
            let is_turned = !corners.is_empty() && basis.is_finite() && basis.determinant() != 0.0;
            let turn = Vec2::from_angle(if is_turned { -node.get_global_rotation().y } else { 0.0 });
            let place =
                |&corner: &Vector3| convert::to_plan(origin) + turn.rotate(convert::to_plan(corner * scale));
            let radius = if is_cut_out || !node.get_use_3d_avoidance() { node.get_radius() } else { 0.0 };
            Self {
                rid: node.get_rid(),
                position: origin,
                radius: radius * scale.x.max(scale.y).max(scale.z),
                height: node.get_height() * scale.y,
                outline: corners.as_slice().iter().map(place).collect(),
                is_cut_out,
            }
        })
    }

    fn of_server(server: &NavigationServer3D, rid: Rid, mask: u32) -> Option<Self> {
        let is_avoided = server.obstacle_get_avoidance_enabled(rid)
            && server.obstacle_get_avoidance_layers(rid) & mask != 0
            && !server.obstacle_get_paused(rid);
        is_avoided.then(|| {
            let (position, corners) = (server.obstacle_get_position(rid), server.obstacle_get_vertices(rid));
            Self {
                rid,
                position,
                radius: if server.obstacle_get_use_3d_avoidance(rid) {
                    0.0
                } else {
                    server.obstacle_get_radius(rid)
                },
                height: server.obstacle_get_height(rid),
                outline: corners
                    .as_slice()
                    .iter()
                    .map(|&corner| convert::to_plan(position + corner))
                    .collect(),
                is_cut_out: false,
            }
        })
    }

    fn obstacles(self) -> impl Iterator<Item = Obstacle> {
        let (key, position, height) =
            (self.rid.to_u64(), convert::to_core(self.position), self.height.max(LOWEST));
        let circle = (self.radius > 0.0).then(|| {
            // Godot's bake cuts a circle out from a radius below its middle.
            let depth = if self.is_cut_out { self.radius } else { 0.0 };
            let (position, height) = (position.with_y(position.y - depth), height + depth);
            Obstacle { key: key | SECOND_SHAPE, position, radius: self.radius, height, ..Obstacle::default() }
        });
        let is_fence = !self.is_cut_out && keeps_in(&self.outline);
        let outline = (self.outline.len() >= 3).then_some(Obstacle {
            key,
            position,
            radius: 0.0,
            outline: self.outline,
            height,
            is_fence,
        });
        outline.into_iter().chain(circle)
    }
}

/// Whether it is wound so that Godot's agents are pushed in, and not out.
fn keeps_in(outline: &[Vec2]) -> bool {
    outline.windows(2).map(|side| (side[0] - outline[0]).perp_dot(side[1] - outline[0])).sum::<f32>() < 0.0
}

/// Whether its `process_mode` is disabled, or the one that it inherits. A pause does not count: a crowd that
/// starts behind a loading screen needs its obstacles.
fn is_disabled(node: &Node) -> bool {
    let above =
        std::iter::successors(node.get_parent(), |it| it.get_parent()).map(|it| it.get_process_mode());
    let mut modes = std::iter::once(node.get_process_mode()).chain(above);
    !node.can_process() && modes.find(|&mode| mode != ProcessMode::INHERIT) == Some(ProcessMode::DISABLED)
}
