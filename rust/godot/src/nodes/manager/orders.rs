//! The methods that change the crowd.

use godot::prelude::*;

use super::*;
use crate::convert::{self, Options};

#[godot_api(secondary)]
impl CrowdManager {
    /// Removes everyone, reads the ground again and places the population anew. [signal started] or
    /// [signal start_failed] follows, some frames later.
    #[func]
    fn restart(&mut self) {
        self.begin_again();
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
    /// `role` is a role's name or a tag. `traits` may fix `age`, `height`, `weight` and `preferred_speed`.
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
        let outcome = self.world.spawn(&role.to_string(), &convert::points(&positions), traits);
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
        let outcome = self.world.teleport(id, convert::to_core(position));
        self.checked("teleport", outcome);
    }

    /// They walk to within `radius` metres of `target`, settle round it where there is no room, and hold.
    /// Each gives [signal agent_arrived] or [signal agent_order_failed].
    #[func]
    fn send(&mut self, ids: PackedInt64Array, target: Vector3, #[opt(default = 0.5)] radius: f32) {
        let outcome = self.world.send(ids.as_slice(), convert::to_core(target), radius);
        self.checked("send", outcome);
    }

    /// As [method send], with one target for each id.
    #[func]
    fn send_each(&mut self, ids: PackedInt64Array, targets: PackedVector3Array) {
        let outcome = self.world.send_each(ids.as_slice(), &convert::points(&targets));
        self.checked("send_each", outcome);
    }

    /// They stand where they are, stepping aside for others and back.
    #[func]
    fn hold(&mut self, ids: PackedInt64Array) {
        self.world.hold(ids.as_slice());
    }

    /// They drop their orders and return to their own life.
    #[func]
    fn release(&mut self, ids: PackedInt64Array) {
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
        self.checked("face", outcome);
    }
}
