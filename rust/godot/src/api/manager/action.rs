//! The methods of blows, falls and hunts.

use gentio_core::{Blow, Order};
use godot::prelude::*;

use super::CrowdManager;
use crate::convert;

#[godot_api(secondary)]
impl CrowdManager {
    /// Their state is `dead`: they lie where they fall, take no orders, and are left out of the queries by place. An order
    /// under way gives [signal agent_order_failed]. See [member corpse_lifetime] and [member max_corpses].
    #[func]
    fn kill(&mut self, ids: PackedInt64Array) {
        self.give("kill", Blow::Kill(ids.to_vec()));
    }

    /// The dead get up and return to their own life. Those who have only fallen get up now.
    #[func]
    fn revive(&mut self, ids: PackedInt64Array) {
        self.give("revive", Blow::Revive(ids.to_vec()));
    }

    /// Throws each of them down by `impulse`, in newton seconds: the lighter go further. Their state is `fallen` for
    /// `seconds`, or for as long as it takes to land and get up, which is 2 s at the least. Then they go on with their order.
    #[func]
    fn knock_down(&mut self, ids: PackedInt64Array, impulse: Vector3, #[opt(default = 3.0)] seconds: f32) {
        let outcome = self.crowd.runner.apply(Blow::KnockDown {
            ids: ids.to_vec(),
            impulse: convert::to_core(impulse),
            seconds,
        });
        self.checked("knock_down", outcome);
    }

    /// Knocks down those within `radius` metres who have no wall between, and returns them in ascending order. It throws
    /// someone at `position` by `impulse`, in newton seconds, and those further off by less.
    #[func]
    fn explode(&mut self, position: Vector3, radius: f32, impulse: f32) -> PackedInt64Array {
        self.crowd.follow_shift();
        let outcome =
            self.crowd.runner.apply(Blow::Explode { position: convert::to_core(position), radius, impulse });
        self.checked("explode", outcome).unwrap_or_default().into()
    }

    /// Each goes for someone near and alive whose role has the name or the tag `role`, and then for the next, until they get
    /// another order. Those within `reach` metres of theirs are in [signal agents_in_reach]. Those behind go round to
    /// the flanks, or wait for a gap.
    #[func]
    fn hunt(&mut self, ids: PackedInt64Array, role: StringName, #[opt(default = 1.0)] reach: f32) {
        self.crowd.scene.read_roles(&self.host(), &mut self.crowd.runner);
        let outcome = self.crowd.order(ids.as_slice(), Order::Hunt { prey: role.to_string(), reach });
        self.checked("hunt", outcome);
    }

    /// They make for `node`, a [Node3D], at their full speed and as near as the ground allows, and surround it. Those within
    /// `reach` metres are in [signal agents_in_reach]. It lasts until they get another order, or the node leaves the tree.
    #[func]
    fn chase(&mut self, ids: PackedInt64Array, node: Variant, #[opt(default = 1.0)] reach: f32) {
        let Some(node) = self.checked("chase", convert::present_node::<Node3D>("node", &node)) else {
            return;
        };
        self.crowd.links.note(&self.host().level, &node);
        let (key, position) = (convert::key(&node), convert::to_core(node.get_global_position()));
        let outcome = self.crowd.order(ids.as_slice(), Order::Chase { key, position, reach });
        self.checked("chase", outcome);
    }
}
