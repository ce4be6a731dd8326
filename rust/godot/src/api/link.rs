//! The methods of `CrowdLink` that ask its manager.

use godot::prelude::*;

use super::CrowdManager;
use crate::convert;
use crate::nodes::CrowdLink;

#[godot_api(secondary)]
impl CrowdLink {
    /// The ids of those who are on it.
    #[func(gd_self)]
    fn get_riders(this: Gd<Self>) -> PackedInt64Array {
        let managers = CrowdManager::all_serving(&this.clone().upcast());
        managers.iter().flat_map(|it| it.bind().snapshot().riders(convert::key(&this))).collect()
    }

    /// The global middle of the floor of a lift's cabin, as of the last tick. Before the start it is the link's start.
    #[func(gd_self)]
    fn get_lift_position(this: Gd<Self>) -> Vector3 {
        let cabin = CrowdManager::serving(&this.clone().upcast())
            .and_then(|it| it.bind().snapshot().cabin(convert::key(&this)));
        cabin.map_or_else(|| this.get_global_start_position(), convert::to_godot)
    }
}
