//! Walks a level and sorts out the nodes that shape its ground.

use godot::classes::{
    AnimatableBody3D, Camera3D, CsgShape3D, GeometryInstance3D, GridMap, MeshInstance3D, MultiMeshInstance3D,
    NavigationObstacle3D, PathFollow3D, PhysicsBody3D, Skeleton3D, SoftBody3D, StaticBody3D, Viewport,
};
use godot::prelude::*;

use super::geometry::is_terrain;
use super::navigation::NavigationNodes;
use crate::nodes::CARRIERS;
use crate::nodes::CrowdSeats;
use crate::nodes::managers;

/// People walk through the nodes in this group, and through everything under them.
const PASSABLE: &str = "gentio_passable";
/// A mesh that shows only from further than this many metres stands in for others, and is not there from near by.
const FAR_ONLY: f32 = 5.0;

/// All in tree order.
#[derive(Default)]
pub struct Survey {
    pub navigation: NavigationNodes,
    pub bodies: Vec<Gd<StaticBody3D>>,
    pub colliding_grids: Vec<Gd<GridMap>>,
    pub visuals: Vec<Visual>,
    /// Every node that is not passable. The servers and other addons may have geometry for any of them.
    pub solid: Vec<Gd<Node>>,
    pub collision_mask: u32,
}

pub enum Visual {
    Mesh(Gd<MeshInstance3D>),
    MultiMesh(Gd<MultiMeshInstance3D>),
    Csg(Gd<CsgShape3D>),
    Grid(Gd<GridMap>),
}

impl Visual {
    pub fn node(&self) -> Gd<Node3D> {
        match self {
            Self::Mesh(node) => node.clone().upcast(),
            Self::MultiMesh(node) => node.clone().upcast(),
            Self::Csg(node) => node.clone().upcast(),
            Self::Grid(node) => node.clone().upcast(),
        }
    }
}

/// What a node inherits from those above it.
#[derive(Clone, Copy)]
struct Inherited {
    is_solid: bool,
    /// Whether its meshes count, as well as its colliders.
    is_seen: bool,
    /// Whether it is under a terrain, whose MultiMeshes are the grass and the stones that are painted on it.
    is_on_terrain: bool,
}

impl Survey {
    pub fn of(root: &Gd<Node>, collision_mask: u32) -> Self {
        let mut survey = Self { collision_mask, ..Self::default() };
        let mut pending =
            vec![(root.clone(), Inherited { is_solid: true, is_seen: true, is_on_terrain: false })];
        while let Some((node, mut inherited)) = pending.pop() {
            let children: Vec<_> = node.get_children().iter_shared().collect();
            if node != *root {
                if node.is_queued_for_deletion() || is::<Viewport>(&node) || node.is_in_group(CARRIERS) {
                    continue;
                }
                inherited.is_solid &= !is_passable(&node, &children);
                inherited.is_seen &= inherited.is_solid && survey.is_seen(&node, &children);
            }
            inherited.is_on_terrain |= is_terrain(&node);
            survey.note(&node, inherited);
            pending.extend(children.into_iter().rev().map(|child| (child, inherited)));
        }
        survey
    }

    fn note(&mut self, node: &Gd<Node>, inherited: Inherited) {
        self.navigation.regions.extend(cast(node));
        self.navigation.links.extend(cast(node));
        self.navigation.grids.extend(cast(node));
        if inherited.is_solid && !node.is_in_group(managers::GROUP) {
            self.solid.push(node.clone());
        }
        if inherited.is_solid && self.is_on_mask(node) == Some(true) {
            self.bodies.extend(cast(node));
            self.colliding_grids.extend(cast(node));
        }
        let terraces =
            cast::<CrowdSeats>(node).filter(|_| inherited.is_seen).and_then(|it| it.bind().terraces());
        self.visuals.extend(terraces.map(Visual::Mesh));
        let is_far_only =
            || cast::<GeometryInstance3D>(node).is_some_and(|it| it.get_visibility_range_begin() > FAR_ONLY);
        if inherited.is_seen && (self.is_on_mask(node) == Some(true) || !is_far_only()) {
            let mesh =
                cast::<MeshInstance3D>(node).filter(|node| node.get_mesh().is_some()).map(Visual::Mesh);
            let csg = || cast::<CsgShape3D>(node).filter(|shape| shape.is_root_shape()).map(Visual::Csg);
            let is_painted = inherited.is_on_terrain && node.get_owner().is_none();
            let many = || cast(node).filter(|_| !is_painted).map(Visual::MultiMesh);
            self.visuals.extend(mesh.or_else(csg).or_else(many).or_else(|| cast(node).map(Visual::Grid)));
        }
    }

    /// A hidden mesh is no wall, unless it is CSG that collides. Nor is the mesh of a body that the mask
    /// leaves out, be it the body's child or, as Godot imports them, its parent.
    fn is_seen(&self, node: &Gd<Node>, children: &[Gd<Node>]) -> bool {
        let is_visible = || cast::<Node3D>(node).is_none_or(|node| node.is_visible());
        let child_bodies = || children.iter().filter_map(|child| self.is_on_mask(child)).reduce(|a, b| a | b);
        match self.is_on_mask(node) {
            Some(false) => is::<GridMap>(node) && is_visible() && !has_shapes(node),
            Some(true) => is::<CsgShape3D>(node) || is_visible(),
            None => is_visible() && !(is::<MeshInstance3D>(node) && child_bodies() == Some(false)),
        }
    }

    /// `None` for a node that has no static collision.
    fn is_on_mask(&self, node: &Gd<Node>) -> Option<bool> {
        let colliding =
            || cast::<CsgShape3D>(node).filter(|shape| shape.is_root_shape() && shape.is_using_collision());
        let layers = (cast::<StaticBody3D>(node).map(|body| body.get_collision_layer()))
            .or_else(|| cast::<GridMap>(node).map(|map| map.get_collision_layer()))
            .or_else(|| colliding().map(|shape| shape.get_collision_layer()))?;
        Some(layers & self.collision_mask != 0)
    }
}

fn is_passable(node: &Gd<Node>, children: &[Gd<Node>]) -> bool {
    let is_body = is::<PhysicsBody3D>(node);
    let moves = (is_body && !is::<StaticBody3D>(node))
        || is::<AnimatableBody3D>(node)
        || is::<SoftBody3D>(node)
        || is::<Skeleton3D>(node)
        || is::<PathFollow3D>(node)
        || is::<Camera3D>(node);
    // One that is only there to shape a bake does not stand for its parent.
    let stands_for_it = |child: &Gd<Node>| {
        cast::<NavigationObstacle3D>(child)
            .is_some_and(|it| it.get_avoidance_enabled() || !it.get_affect_navigation_mesh())
    };
    let carries_obstacle = (is_body || is::<GeometryInstance3D>(node)) && children.iter().any(stands_for_it);
    moves || carries_obstacle || is::<NavigationObstacle3D>(node) || node.is_in_group(PASSABLE)
}

fn has_shapes(map: &Gd<Node>) -> bool {
    let library = cast::<GridMap>(map).and_then(|map| map.get_mesh_library());
    library.is_some_and(|library| {
        library.get_item_list().as_slice().iter().any(|&item| !library.get_item_shapes(item).is_empty())
    })
}

fn cast<T: Inherits<Node>>(node: &Gd<Node>) -> Option<Gd<T>> {
    node.clone().try_cast().ok()
}

fn is<T: Inherits<Node>>(node: &Gd<Node>) -> bool {
    cast::<T>(node).is_some()
}
