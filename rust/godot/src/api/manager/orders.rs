//! The methods that give orders, and say how they stand.

use gentio_core::{Adjustment, Command, Order};
use godot::prelude::*;

use super::CrowdManager;
use crate::convert;
use crate::nodes::LcpZone;

#[godot_api(secondary)]
impl CrowdManager {
    /// They walk to within `radius` metres of `target`, settle round it where there is no room, and hold.
    /// Each gives [signal agent_arrived] or [signal agent_order_failed].
    ///
    /// Their company goes on without them, though a small child stays with a grown-up, and a group from
    /// [method form_group] follows its leader.
    #[func]
    fn send(&mut self, ids: PackedInt64Array, target: Vector3, #[opt(default = 0.5)] radius: f32) {
        let outcome =
            self.crowd.order(ids.as_slice(), Order::Send { target: convert::to_core(target), radius });
        self.checked("send", outcome);
    }

    /// As [method send], with one target for each id.
    #[func]
    fn send_each(&mut self, ids: PackedInt64Array, targets: PackedVector3Array) {
        let outcome = self.crowd.order(ids.as_slice(), Order::SendEach(convert::points(&targets)));
        self.checked("send_each", outcome);
    }

    /// They visit `zone`, an [LcpZone], whatever their interests and its hours, and wait for room if need be. Then
    /// they are free. Each gives [signal agent_arrived] as their stay begins, or [signal agent_order_failed].
    #[func]
    fn visit(&mut self, ids: PackedInt64Array, zone: Variant) {
        self.crowd.follow_shift();
        let Some(zone) = self.checked("visit", convert::present_node::<LcpZone>("zone", &zone)) else {
            return;
        };
        let order = Order::Visit(convert::key(&zone));
        // The zone may have been added a moment ago.
        let outcome = self.crowd.order(ids.as_slice(), order.clone()).or_else(|_| {
            self.crowd.scene.read(&self.host(), &mut self.crowd.runner);
            self.crowd.order(ids.as_slice(), order)
        });
        self.checked("visit", outcome);
    }

    /// They keep near `node`, a [Node3D], until they get another order, or it leaves the tree.
    #[func]
    fn follow(&mut self, ids: PackedInt64Array, node: Variant) {
        let Some(node) = self.checked("follow", convert::present_node::<Node3D>("node", &node)) else {
            return;
        };
        self.crowd.links.note(&self.host().level, &node);
        let (key, position) = (convert::key(&node), convert::to_core(node.get_global_position()));
        let outcome = self.crowd.order(ids.as_slice(), Order::Follow { key, position });
        self.checked("follow", outcome);
    }

    /// They stand where they are, stepping aside for others and back.
    #[func]
    fn hold(&mut self, ids: PackedInt64Array) {
        let outcome = self.crowd.order(ids.as_slice(), Order::Hold);
        self.checked("hold", outcome);
    }

    /// They drop their orders, with no signal, and return to their own life.
    #[func]
    fn release(&mut self, ids: PackedInt64Array) {
        let outcome = self.crowd.order(ids.as_slice(), Order::Release);
        self.checked("release", outcome);
    }

    /// They walk at `factor` times their preferred speed.
    #[func]
    fn set_pace(&mut self, ids: PackedInt64Array, factor: f32) {
        let outcome = self.crowd.runner.apply(Command::Adjust(ids.to_vec(), Adjustment::Pace(factor)));
        self.checked("set_pace", outcome);
    }

    /// They turn towards `point` while they stand.
    #[func]
    fn face(&mut self, ids: PackedInt64Array, point: Vector3) {
        self.crowd.follow_shift();
        let outcome =
            self.crowd.runner.apply(Command::Adjust(ids.to_vec(), Adjustment::Face(convert::to_core(point))));
        if self.checked("face", outcome).is_some() {
            self.crowd.proxies.behaviors.note_detail(ids.as_slice());
        }
    }

    /// How each one's latest order stands, in the order asked: `none`, `active`, `arrived`, `unreachable` (there
    /// is no way), `stuck` (they got no nearer for a while) or `interrupted`. A stale id gives `none`.
    #[func]
    fn get_orders(&self, ids: PackedInt64Array) -> PackedStringArray {
        let people = self.snapshot().people();
        ids.as_slice().iter().map(|&id| GString::from(people.order(id).name())).collect()
    }

    /// The corners that still lie ahead of someone, and last where they are going. Empty for a stale id, for
    /// someone who is going nowhere, and until a tick has found their route.
    #[func]
    fn get_route(&mut self, id: i64) -> PackedVector3Array {
        self.crowd.follow_shift();
        self.snapshot().people().corners(id).into_iter().map(convert::to_godot).collect()
    }
}
