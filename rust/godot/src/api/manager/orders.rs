//! The methods that change the crowd.

use godot::prelude::*;

use super::{CrowdManager, traits};
use crate::api::frame;
use crate::convert::{self, Options};
use crate::nodes::LcpZone;

#[godot_api(secondary)]
impl CrowdManager {
    /// Removes everyone, reads the ground again and places the population anew. [signal started] or
    /// [signal start_failed] follows, some frames later.
    #[func]
    fn restart(&mut self) {
        self.crowd.reset(&self.host(), &mut self.population);
        frame::start::schedule(self);
    }

    /// Reads the ground again while the crowd walks on, and gives [signal ground_changed] when the new one has taken
    /// over. It is for a bake whose meshes or colliders have changed: regions and links are followed without it.
    #[func]
    fn rebake(&mut self) {
        if self.snapshot().is_started() && self.base().is_inside_tree() {
            let (host, settings) = (self.host(), self.ground_settings());
            self.crowd.scene.ground().begin_rebake(&host, &settings);
        }
    }

    /// Runs the whole ticks that fit in `seconds`, at most 3600, and carries the rest. It reads the zones
    /// and roles first, and draws and signals before it returns. Before the start it does nothing.
    ///
    /// Called from a handler of this node's signals, it leaves its own signals until that handler is done.
    #[func(gd_self)]
    fn advance(mut this: Gd<Self>, seconds: f64) {
        let outcome = this.bind_mut().schedule.spend(seconds);
        if this.bind().checked("advance", outcome).is_some() {
            frame::run(this, seconds, None);
        }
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
        let host = self.host();
        self.crowd.prepare_to_spawn(&host, self.random_seed.cast_unsigned());
        self.crowd.runner.note_change();
        let positions = convert::points(&positions);
        self.crowd.await_ground_at(&host, &positions);
        let outcome = self.crowd.runner.world().spawn(&role.to_string(), &positions, traits);
        self.checked("spawn", outcome).unwrap_or_default().into()
    }

    /// Removes these people. They are not replaced.
    #[func]
    fn despawn(&mut self, ids: PackedInt64Array) {
        self.crowd.runner.note_change();
        self.crowd.runner.world().despawn(ids.as_slice());
    }

    /// Puts someone on the ground nearest to `position`.
    #[func]
    fn teleport(&mut self, id: i64, position: Vector3) {
        self.crowd.runner.note_change();
        self.crowd.await_ground_at(&self.host(), &[convert::to_core(position)]);
        let outcome = self.crowd.runner.world().teleport(id, convert::to_core(position));
        self.checked("teleport", outcome);
    }

    /// They walk to within `radius` metres of `target`, settle round it where there is no room, and hold.
    /// Each gives [signal agent_arrived] or [signal agent_order_failed].
    #[func]
    fn send(&mut self, ids: PackedInt64Array, target: Vector3, #[opt(default = 0.5)] radius: f32) {
        let outcome = self.crowd.runner.world().send(ids.as_slice(), convert::to_core(target), radius);
        self.ordered("send", &ids, outcome, true);
    }

    /// As [method send], with one target for each id.
    #[func]
    fn send_each(&mut self, ids: PackedInt64Array, targets: PackedVector3Array) {
        let outcome = self.crowd.runner.world().send_each(ids.as_slice(), &convert::points(&targets));
        self.ordered("send_each", &ids, outcome, true);
    }

    /// They visit `zone`, an [LcpZone], whatever their interests and its hours, and wait for room if need be. Then they are free.
    #[func]
    fn visit(&mut self, ids: PackedInt64Array, zone: Variant) {
        let Some(zone) =
            self.checked("visit", convert::present_node::<LcpZone>("zone", &zone)).as_ref().map(convert::key)
        else {
            return;
        };
        let outcome = self.crowd.runner.world().visit(ids.as_slice(), zone).or_else(|_| {
            self.crowd.scene.read(&self.host(), &mut self.crowd.runner);
            self.crowd.runner.world().visit(ids.as_slice(), zone)
        });
        self.ordered("visit", &ids, outcome, false);
    }

    /// They keep near `node`, a [Node3D], until they get another order, or it leaves the tree.
    #[func]
    fn follow(&mut self, ids: PackedInt64Array, node: Variant) {
        let Some(node) = self.checked("follow", convert::present_node::<Node3D>("node", &node)) else {
            return;
        };
        self.crowd.links.note(&self.host().level, &node);
        let outcome = self.crowd.runner.world().follow(
            ids.as_slice(),
            convert::key(&node),
            convert::to_core(node.get_global_position()),
        );
        self.ordered("follow", &ids, outcome, false);
    }

    /// They stand where they are, stepping aside for others and back.
    #[func]
    fn hold(&mut self, ids: PackedInt64Array) {
        self.crowd.proxies.behaviors.note(ids.as_slice(), false);
        self.crowd.runner.world().hold(ids.as_slice());
    }

    /// They drop their orders and return to their own life.
    #[func]
    fn release(&mut self, ids: PackedInt64Array) {
        self.crowd.proxies.behaviors.note(ids.as_slice(), false);
        self.crowd.runner.world().release(ids.as_slice());
    }

    /// They walk at `factor` times their preferred speed.
    #[func]
    fn set_pace(&mut self, ids: PackedInt64Array, factor: f32) {
        let outcome = self.crowd.runner.world().set_pace(ids.as_slice(), factor);
        self.checked("set_pace", outcome);
    }

    /// They turn towards `point` while they stand.
    #[func]
    fn face(&mut self, ids: PackedInt64Array, point: Vector3) {
        let outcome = self.crowd.runner.world().face(ids.as_slice(), convert::to_core(point));
        if self.checked("face", outcome).is_some() {
            self.crowd.proxies.behaviors.note_detail(ids.as_slice());
        }
    }
}

impl CrowdManager {
    fn ordered(
        &mut self,
        call: &str,
        ids: &PackedInt64Array,
        outcome: Result<(), gentio_core::Refusal>,
        is_errand: bool,
    ) {
        if self.checked(call, outcome).is_some() {
            self.crowd.proxies.behaviors.note(ids.as_slice(), is_errand);
        }
    }
}
