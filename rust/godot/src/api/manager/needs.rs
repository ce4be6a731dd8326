//! The methods of needs.

use gentio_core::PeopleChange;
use godot::prelude::*;

use super::CrowdManager;

#[godot_api(secondary)]
impl CrowdManager {
    /// How strong one of the [member AgentRole.needs] is in each of them, from 0 to 1. It is 0 where their role lacks it,
    /// and `NAN` for a stale id.
    #[func]
    fn get_need(&mut self, ids: PackedInt64Array, need: StringName) -> PackedFloat32Array {
        self.crowd.scene.read_roles(&self.host(), &mut self.crowd.runner);
        self.checked("get_need", self.snapshot().days().need(ids.as_slice(), &need.to_string()))
            .unwrap_or_default()
            .into()
    }

    /// Sets it, from 0 to 1, in those whose role has it. It grows on from there.
    #[func]
    fn set_need(&mut self, ids: PackedInt64Array, need: StringName, value: f32) {
        self.crowd.scene.read_roles(&self.host(), &mut self.crowd.runner);
        let outcome = self.crowd.runner.apply(PeopleChange::SetNeed(ids.to_vec(), need.to_string(), value));
        self.checked("set_need", outcome);
    }
}
