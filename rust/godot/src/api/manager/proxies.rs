//! The methods of bodies, promoted people and people whom a node moves.

use gentio_core::{Adjustment, Command, Order};
use godot::classes::node::PhysicsInterpolationMode;
use godot::prelude::*;

use super::{CrowdManager, NOBODY};
use crate::api::frame;
use crate::convert;

#[godot_api(secondary)]
impl CrowdManager {
    /// The person whom `node` stands for, or -1. It may be a collider that a ray or an [Area3D] met, an instance
    /// of [member promotion_scene], or a node of one.
    #[func]
    fn get_agent_from_node(&self, node: Variant) -> i64 {
        let node = node.try_to::<Gd<Node>>().ok();
        node.and_then(|node| self.crowd.proxies.person_of(&node)).unwrap_or(NOBODY)
    }

    /// Shoves each of them by `impulse`, in newton seconds: the lighter go further. Then they go on as before.
    #[func]
    fn apply_impulse(&mut self, ids: PackedInt64Array, impulse: Vector3) {
        let outcome = self
            .crowd
            .runner
            .apply(Command::Adjust(ids.to_vec(), Adjustment::Push(convert::to_core(impulse))));
        self.checked("apply_impulse", outcome);
    }

    /// Has an instance of [member promotion_scene] stand in for someone until [method demote], and returns it.
    /// The crowd goes on moving it: see [method take_over]. Null for a stale id.
    #[func(gd_self)]
    fn promote(this: Gd<Self>, id: i64) -> Option<Gd<Node3D>> {
        frame::promote(this, id, true)
    }

    /// Returns someone to the crowd, as the same person. If they are still near a player, they are promoted again.
    #[func(gd_self)]
    fn demote(this: Gd<Self>, id: i64) {
        frame::demote(this, id);
    }

    /// The instance that stands in for someone, or null.
    #[func]
    fn get_promoted_node(&self, id: i64) -> Option<Gd<Node3D>> {
        self.crowd.proxies.promotions.node_of(id)
    }

    /// Those who are promoted, in ascending order.
    #[func]
    fn get_promoted_ids(&self) -> PackedInt64Array {
        self.crowd.proxies.promotions.ids().collect()
    }

    /// From now on someone is wherever `node` is, facing along its +Z, and others make way for them. It may be
    /// their stand-in or any other [Node3D]. [method release], another order or freeing the node ends it.
    #[func]
    fn take_over(&mut self, id: i64, node: Variant) {
        self.crowd.follow_shift();
        let node = self.checked("take_over", convert::present_node::<Node3D>("node", &node));
        if let Some(mut node) = node.filter(|_| self.snapshot().people().has(id)) {
            self.crowd.links.note(&self.host().level, &node);
            let outcome = self.crowd.order(&[id], Order::TakeOver);
            if self.checked("take_over", outcome).is_none() {
                return;
            }
            self.crowd.proxies.drivers.set(id, node.instance_id());
            if self.crowd.proxies.promotions.node_of(id).as_ref() == Some(&node) {
                node.set_physics_interpolation_mode(PhysicsInterpolationMode::INHERIT);
            }
        }
    }
}
