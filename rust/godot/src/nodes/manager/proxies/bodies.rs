//! A small pool of physics bodies, which follow the people nearest to the players.

use gentio_core::{Id, Pose, Selection};
use glam::Vec3;
use godot::classes::node::{InternalMode, PhysicsInterpolationMode};
use godot::classes::physics_server_3d::BodyMode;
use godot::classes::{AnimatableBody3D, CapsuleShape3D, PhysicsServer3D};
use godot::prelude::*;

use crate::nodes::manager::*;
use crate::{convert, level};

/// Bodies of one manager.
pub const MOST: i64 = 4096;
/// Metres in one frame above which a body is put in its place, and does not sweep there.
const JUMP: f32 = 1.0;
/// A body's radius over the shoulders' width. People are less deep than wide.
const GIRTH: f32 = 0.45;

struct Body {
    node: Gd<AnimatableBody3D>,
    shape: Gd<CapsuleShape3D>,
    /// Whom it follows, and where it was put.
    follows: Option<(Id, Vec3)>,
}

#[derive(Default)]
pub struct Bodies(Vec<Body>);

impl Bodies {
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
        Self { node, shape, follows: None }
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

#[godot_api(secondary)]
impl CrowdManager {
    /// The person whom `node` stands for, or -1. It may be a collider that a ray or an [Area3D] met, an instance
    /// of [member promotion_scene], or a node of one.
    #[func]
    fn get_agent_from_node(&self, node: Variant) -> i64 {
        let node = node.try_to::<Gd<Node>>().ok();
        let is_it = |body: &&Body| {
            node.as_ref().is_some_and(|node| node.instance_id() == body.node.instance_id_unchecked())
        };
        let of_body = self.bodies.0.iter().find(is_it).and_then(|body| body.follows).map(|it| it.0);
        of_body.or_else(|| self.cast.person_of(node.as_ref()?)).unwrap_or(NOBODY)
    }

    /// Shoves each of them by `impulse`, in newton seconds: the lighter go further. Then they go on as before.
    #[func]
    fn apply_impulse(&mut self, ids: PackedInt64Array, impulse: Vector3) {
        let outcome = self.world.push(ids.as_slice(), convert::to_core(impulse));
        self.checked("apply_impulse", outcome);
    }
}

impl CrowdManager {
    /// Up to `count` people whom `counts` takes, within `reach` metres of a player, the nearest first.
    pub(crate) fn near_players(&self, count: usize, reach: f32, counts: impl Fn(Id) -> bool) -> Vec<Id> {
        let (mut found, mut seen) = (Vec::new(), std::collections::HashSet::new());
        for player in level::players(&self.base()).into_iter().filter(|_| count > 0) {
            let near = self
                .world
                .nearest(player, count + self.cast.count(), reach, &Selection::ALL)
                .unwrap_or_default();
            found.extend(
                near.into_iter()
                    .filter(|&id| counts(id))
                    .filter_map(|id| Some((self.world.position(id)?.distance(player), id))),
            );
        }
        found.sort_by(|a, b| a.0.total_cmp(&b.0));
        found.into_iter().map(|it| it.1).filter(|&id| seen.insert(id)).take(count).collect()
    }

    /// Adding a node may run a script, so it holds no borrow while it does.
    pub(crate) fn place_bodies(mut this: Gd<Self>) {
        let (mut wanted, lacking) = {
            let manager = &mut *this.bind_mut();
            manager.bodies.0.retain(|body| body.node.is_instance_valid());
            let needs_one = |id| {
                !(manager.world.is_taken_over(id)
                    || manager.promotion_hides_agent && manager.cast.has_body(id))
            };
            let wanted =
                manager.near_players(manager.physics_count as usize, manager.physics_distance, needs_one);
            let lacking = wanted.len().saturating_sub(manager.bodies.0.len());
            (wanted, lacking)
        };
        for body in std::iter::repeat_with(Body::new).take(lacking) {
            let node = body.node.clone();
            this.bind_mut().bodies.0.push(body);
            this.clone().upcast::<Node>().add_child_ex(&node).internal(InternalMode::BACK).done();
            if !this.is_instance_valid() {
                return;
            }
        }
        let manager = &mut *this.bind_mut();
        wanted.sort_unstable();
        let bodies = manager
            .bodies
            .0
            .iter_mut()
            .filter(|body| body.node.is_instance_valid() && body.node.is_inside_tree());
        let (kept, spare): (Vec<_>, Vec<_>) =
            bodies.partition(|body| body.follows.is_some_and(|it| wanted.binary_search(&it.0).is_ok()));
        let followed: std::collections::HashSet<_> =
            kept.iter().filter_map(|body| Some(body.follows?.0)).collect();
        let mut fresh = wanted.iter().copied().filter(|id| !followed.contains(id));
        for body in kept.into_iter().chain(spare) {
            let id = body.follows.map(|it| it.0).filter(|id| followed.contains(id)).or_else(|| fresh.next());
            match id.and_then(|id| manager.world.pose_of(id, manager.clock.blend())) {
                Some(pose) => body.follow(&pose, manager.physics_layers as u32),
                None => body.follows.take().into_iter().for_each(|_| body.node.set_collision_layer(0)),
            }
        }
    }
}
