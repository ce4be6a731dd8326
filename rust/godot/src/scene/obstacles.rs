//! Godot's obstacles as the core's: `NavigationObstacle3D` nodes, and those made on the navigation server.

use std::collections::HashSet;

use gentio_core::Obstacle;
use glam::Vec2;
use godot::classes::node::ProcessMode;
use godot::classes::{NavigationObstacle3D, NavigationServer3D};
use godot::prelude::*;

use super::Host;
use super::ground::NavigationMap;
use crate::convert;
use crate::tree::ClassIndex;

/// Set in the key of an obstacle's circle, which counts beside its outline. No RID has this bit.
const SECOND_SHAPE: u64 = 1 << 63;
/// Godot scales an obstacle by no less.
const LEAST_SCALE: f32 = 0.001;
/// Metres. In Godot one with no height still stops those on its own floor.
const LOWEST: f32 = 0.1;

#[derive(Default)]
pub struct ObstacleReader {
    nodes: ClassIndex<NavigationObstacle3D>,
    /// The RIDs of nodes. The server keeps each on its map for a moment after the node has gone.
    of_nodes: HashSet<Rid>,
}

impl ObstacleReader {
    /// Those that people heed, in a level that is in the tree. `fixed` ones have no keys yet.
    pub fn read(
        &mut self,
        host: &Host,
        is_left_out: impl Fn(&Gd<NavigationObstacle3D>) -> bool,
        fixed: impl Iterator<Item = Obstacle>,
    ) -> Vec<Obstacle> {
        let (map, mut all) = (NavigationMap::of(&host.level, host.map), Vec::new());
        let (ours, others) = self.nodes.within_and_without(&host.level);
        for node in ours.iter().filter(|node| !is_left_out(node)) {
            all.extend(
                Shape::of_node(node, map.rid, host.avoidance_mask).into_iter().flat_map(Shape::obstacles),
            );
        }
        let server = NavigationServer3D::singleton();
        let on_map = if map.exists { server.map_get_obstacles(map.rid) } else { Array::new() };
        let former = std::mem::replace(
            &mut self.of_nodes,
            ours.iter().chain(&others).map(|it| it.get_rid()).collect(),
        );
        let mut unowned: Vec<_> = on_map.iter_shared().filter(|rid| !self.of_nodes.contains(rid)).collect();
        self.of_nodes.extend(unowned.extract_if(.., |rid| former.contains(rid)));
        unowned.sort_unstable();
        let shapes =
            unowned.into_iter().filter_map(|rid| Shape::of_server(&server, rid, host.avoidance_mask));
        all.extend(shapes.flat_map(Shape::obstacles));
        all.extend((1..).zip(fixed).map(|(number, it)| Obstacle { key: SECOND_SHAPE | number, ..it }));
        all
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
