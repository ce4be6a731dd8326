//! The methods that change the crowd.

use godot::prelude::*;

use super::traits;
use crate::convert::{self, Options};
use crate::nodes::manager::*;

#[godot_api(secondary)]
impl CrowdManager {
    /// Removes everyone, reads the ground again and places the population anew. [signal started] or
    /// [signal start_failed] follows, some frames later.
    #[func]
    fn restart(&mut self) {
        self.begin_again();
    }

    /// Reads the ground again while the crowd walks on, and gives [signal ground_changed] when the new one has taken
    /// over. It is for a bake whose meshes or colliders have changed: regions and links are followed without it.
    #[func]
    fn rebake(&mut self) {
        self.begin_rebake();
    }

    /// Runs the whole ticks that fit in `seconds`, at most 3600, and carries the rest. It reads the zones
    /// and roles first, and draws and signals before it returns. Before the start it does nothing.
    ///
    /// Called from a handler of this node's signals, it leaves its own signals until that handler is done.
    #[func(gd_self)]
    fn advance(this: Gd<Self>, seconds: f64) {
        Self::advance_by(this, seconds);
    }

    /// Adds a person on the ground nearest to each of `positions`, free to wander, and returns their ids.
    /// `role` is a role's name or a tag. `traits` may fix `age`, `height`, `weight`, `preferred_speed`,
    /// `patience`, `sociability`, `assertiveness` and `curiosity`.
    #[func]
    fn spawn(
        &mut self,
        role: StringName,
        positions: PackedVector3Array,
        #[opt(default = &Options::none())] traits: Options,
    ) -> PackedInt64Array {
        let Some(traits) = self.checked("spawn", traits::read(&traits)) else {
            return PackedInt64Array::new();
        };
        self.prepare_to_draw_people();
        self.drawing.invalidate();
        let positions = convert::points(&positions);
        self.await_ground_at(&positions);
        let outcome = self.world.spawn(&role.to_string(), &positions, traits);
        self.checked("spawn", outcome).unwrap_or_default().into()
    }

    /// Removes these people. They are not replaced.
    #[func]
    fn despawn(&mut self, ids: PackedInt64Array) {
        self.drawing.invalidate();
        self.world.despawn(ids.as_slice());
    }

    /// Puts someone on the ground nearest to `position`.
    #[func]
    fn teleport(&mut self, id: i64, position: Vector3) {
        self.drawing.invalidate();
        self.await_ground_at(&[convert::to_core(position)]);
        let outcome = self.world.teleport(id, convert::to_core(position));
        self.checked("teleport", outcome);
    }

    /// They walk to within `radius` metres of `target`, settle round it where there is no room, and hold.
    /// Each gives [signal agent_arrived] or [signal agent_order_failed].
    #[func]
    fn send(&mut self, ids: PackedInt64Array, target: Vector3, #[opt(default = 0.5)] radius: f32) {
        let outcome = self.world.send(ids.as_slice(), convert::to_core(target), radius);
        self.ordered("send", &ids, outcome, true);
    }

    /// As [method send], with one target for each id.
    #[func]
    fn send_each(&mut self, ids: PackedInt64Array, targets: PackedVector3Array) {
        let outcome = self.world.send_each(ids.as_slice(), &convert::points(&targets));
        self.ordered("send_each", &ids, outcome, true);
    }

    /// They visit `zone`, an [LcpZone], whatever their interests and its hours, and wait for room if need be. Then they are free.
    #[func]
    fn visit(&mut self, ids: PackedInt64Array, zone: Variant) {
        let Some(zone) = self.present::<LcpZone>("visit", "zone", &zone).as_ref().map(convert::key) else {
            return;
        };
        let outcome = self.world.visit(ids.as_slice(), zone).or_else(|_| {
            self.read_scene();
            self.world.visit(ids.as_slice(), zone)
        });
        self.ordered("visit", &ids, outcome, false);
    }

    /// They keep near `node`, a [Node3D], until they get another order, or it leaves the tree.
    #[func]
    fn follow(&mut self, ids: PackedInt64Array, node: Variant) {
        let Some(node) = self.present::<Node3D>("follow", "node", &node) else { return };
        self.first_paths.note(&self.level_node(), &node.clone().upcast());
        let outcome = self.world.follow(
            ids.as_slice(),
            convert::key(&node),
            convert::to_core(node.get_global_position()),
        );
        self.ordered("follow", &ids, outcome, false);
    }

    /// They stand where they are, stepping aside for others and back.
    #[func]
    fn hold(&mut self, ids: PackedInt64Array) {
        self.behaviors.note(ids.as_slice(), false);
        self.world.hold(ids.as_slice());
    }

    /// They drop their orders and return to their own life.
    #[func]
    fn release(&mut self, ids: PackedInt64Array) {
        self.behaviors.note(ids.as_slice(), false);
        self.world.release(ids.as_slice());
    }

    /// They walk at `factor` times their preferred speed.
    #[func]
    fn set_pace(&mut self, ids: PackedInt64Array, factor: f32) {
        let outcome = self.world.set_pace(ids.as_slice(), factor);
        self.checked("set_pace", outcome);
    }

    /// They turn towards `point` while they stand.
    #[func]
    fn face(&mut self, ids: PackedInt64Array, point: Vector3) {
        let outcome = self.world.face(ids.as_slice(), convert::to_core(point));
        if self.checked("face", outcome).is_some() {
            self.behaviors.note_detail(ids.as_slice());
        }
    }
}

impl CrowdManager {
    /// Someone may be put on a region that was added a moment ago.
    fn await_ground_at(&mut self, positions: &[glam::Vec3]) {
        if self.world.is_off_ground(positions) {
            self.read_ground();
            self.world.catch_up_ground();
        }
    }

    fn ordered(
        &mut self,
        call: &str,
        ids: &PackedInt64Array,
        outcome: Result<(), gentio_core::Refusal>,
        is_errand: bool,
    ) {
        if self.checked(call, outcome).is_some() {
            self.behaviors.note(ids.as_slice(), is_errand);
        }
    }
}
