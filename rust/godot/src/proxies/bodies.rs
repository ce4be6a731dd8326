//! A small pool of physics bodies, which follow the people nearest to the players.

use std::collections::HashSet;

use gentio_core::{Id, Pose};
use glam::Vec3;
use godot::classes::node::PhysicsInterpolationMode;
use godot::classes::physics_server_3d::BodyMode;
use godot::classes::{AnimatableBody3D, CapsuleShape3D, PhysicsBody3D, PhysicsServer3D};
use godot::prelude::*;

use super::Players;
use crate::convert;

/// Bodies of one manager.
pub const MOST: i64 = 4096;
/// Metres in one frame above which a body is put in its place, and does not sweep there.
const JUMP: f32 = 1.0;
/// A body's radius over the shoulders' width. People are less deep than wide.
const GIRTH: f32 = 0.45;

pub struct BodySettings {
    /// The most people who have one.
    pub count: usize,
    /// Metres from a player within which they do.
    pub distance: f32,
    pub layers: u32,
    /// Whether someone whose promoted node has a collider goes without.
    pub skips_promoted: bool,
}

struct Body {
    node: Gd<AnimatableBody3D>,
    shape: Gd<CapsuleShape3D>,
    /// Whom it follows, and where it was put.
    follows: Option<(Id, Vec3)>,
    /// The keys of the players that pass through it, as they knock its person down.
    yields_to: Vec<u64>,
}

#[derive(Default)]
pub struct Bodies(Vec<Body>);

impl Bodies {
    pub fn person_of(&self, node: &Gd<Node>) -> Option<Id> {
        let body = self.0.iter().find(|body| body.node.instance_id_unchecked() == node.instance_id())?;
        body.follows.map(|it| it.0)
    }

    /// Those who have one.
    pub fn people(&self) -> Vec<Id> {
        self.0.iter().filter_map(|body| Some(body.follows?.0)).collect()
    }

    /// Forgets those that have been freed, and returns how many more it takes to have `count`.
    pub fn lacking(&mut self, count: usize) -> usize {
        self.0.retain(|body| body.node.is_instance_valid());
        count.saturating_sub(self.0.len())
    }

    /// A new one, which has to be added to the tree.
    pub fn grow(&mut self) -> Gd<AnimatableBody3D> {
        let body = Body::new();
        let node = body.node.clone();
        self.0.push(body);
        node
    }

    /// Puts one on each of the `wanted`, the same as before if they had one, and switches the rest off.
    pub fn place(
        &mut self,
        mut wanted: Vec<Id>,
        mut pose_of: impl FnMut(Id) -> Option<Pose>,
        layers: u32,
        players: &Players,
    ) {
        wanted.sort_unstable();
        let bodies =
            self.0.iter_mut().filter(|body| body.node.is_instance_valid() && body.node.is_inside_tree());
        let (kept, spare): (Vec<_>, Vec<_>) =
            bodies.partition(|body| body.follows.is_some_and(|it| wanted.binary_search(&it.0).is_ok()));
        let followed: HashSet<_> = kept.iter().filter_map(|body| Some(body.follows?.0)).collect();
        let mut fresh = wanted.iter().copied().filter(|id| !followed.contains(id));
        for body in kept.into_iter().chain(spare) {
            let id = body.follows.map(|it| it.0).filter(|id| followed.contains(id)).or_else(|| fresh.next());
            match id.and_then(&mut pose_of) {
                Some(pose) => {
                    body.yield_to(players.overrunning(gentio_core::Body::weight_of(pose.size)).collect());
                    body.follow(&pose, layers)
                }
                None => body.follows.take().into_iter().for_each(|_| body.node.set_collision_layer(0)),
            }
        }
    }

    /// Their ids may be other people's now.
    pub fn let_go(&mut self) {
        for body in self.0.iter_mut().filter(|body| body.node.is_instance_valid()) {
            body.follows = None;
            body.node.set_collision_layer(0);
        }
    }
}

impl Body {
    fn new() -> Self {
        let (mut node, shape) = (AnimatableBody3D::new_alloc(), CapsuleShape3D::new_gd());
        node.set_sync_to_physics(false);
        node.set_as_top_level(true);
        node.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
        node.set_collision_layer(0);
        node.set_collision_mask(0);
        let itself = node.clone();
        let owner = node.create_shape_owner(&itself);
        node.shape_owner_add_shape(owner, &shape);
        Self { node, shape, follows: None, yields_to: Vec::new() }
    }

    fn yield_to(&mut self, keys: Vec<u64>) {
        if keys != self.yields_to {
            let body = |key: &u64| convert::node_of::<PhysicsBody3D>(*key);
            self.yields_to
                .iter()
                .filter_map(body)
                .for_each(|it| self.node.remove_collision_exception_with(&it));
            keys.iter().filter_map(body).for_each(|it| self.node.add_collision_exception_with(&it));
            self.yields_to = keys;
        }
    }

    fn follow(&mut self, pose: &Pose, layer: u32) {
        let (height, middle) = (pose.size.y, pose.position + Vec3::Y * pose.size.y / 2.0);
        let former = self.follows.replace((pose.id, middle)).filter(|former| former.0 == pose.id);
        if former.is_none() {
            self.shape.set_radius((GIRTH * pose.size.x).min(height / 2.0));
            self.shape.set_height(height);
        }
        // A kinematic body would take a jump for a speed, and hurl whatever it lands on.
        let jumps = former.is_none_or(|former| former.1.distance(middle) > JUMP);
        let rid = self.node.get_rid();
        if jumps {
            PhysicsServer3D::singleton().body_set_mode(rid, BodyMode::STATIC);
        }
        self.node.set_position(convert::to_godot(middle));
        self.node.force_update_transform();
        if jumps {
            PhysicsServer3D::singleton().body_set_mode(rid, BodyMode::KINEMATIC);
        }
        if self.node.get_collision_layer() != layer {
            self.node.set_collision_layer(layer);
        }
    }
}
