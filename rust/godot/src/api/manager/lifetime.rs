//! The methods that start the crowd, let time pass, and add and remove people.

use gentio_core::PeopleChange;
use godot::prelude::*;

use super::{CrowdManager, traits};
use crate::api::frame;
use crate::convert::{self, Options};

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
    #[func(gd_self)]
    fn rebake(this: Gd<Self>) {
        frame::ground::rebake(this);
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
    /// `patience`, `sociability`, `assertiveness` and `curiosity`. With `look_seed`, a whole number, the same seed and role
    /// give the same outfit and body.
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
        let positions = convert::points(&positions);
        self.crowd.update_ground_at(&host, &positions);
        let outcome =
            self.crowd.runner.apply(PeopleChange::Spawn { role: role.to_string(), positions, traits });
        self.crowd.scene.report_lack_of_room(&host, &self.crowd.runner);
        self.checked("spawn", outcome).unwrap_or_default().into()
    }

    /// Gives them the role that has this name, or one that has this tag. Their body, their place, their order and their
    /// values stay.
    #[func]
    fn set_role(&mut self, ids: PackedInt64Array, role: StringName) {
        let host = self.host();
        self.crowd.scene.read_roles(&host, &mut self.crowd.runner);
        let outcome = self.crowd.runner.apply(PeopleChange::SetRole(ids.to_vec(), role.to_string()));
        self.crowd.scene.report_lack_of_room(&host, &self.crowd.runner);
        self.checked("set_role", outcome);
    }

    /// Removes these people. They are not replaced.
    #[func]
    fn despawn(&mut self, ids: PackedInt64Array) {
        self.give("despawn", PeopleChange::Despawn(ids.to_vec()));
    }

    /// Puts someone on the ground nearest to `position`.
    #[func]
    fn teleport(&mut self, id: i64, position: Vector3) {
        let position = convert::to_core(position);
        self.crowd.update_ground_at(&self.host(), &[position]);
        let outcome = self.crowd.runner.apply(PeopleChange::Teleport { id, position });
        self.checked("teleport", outcome);
    }
}
