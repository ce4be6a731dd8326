//! The methods of `LcpZone` that ask its manager.

use godot::prelude::*;

use super::{CrowdManager, estimate_around};
use crate::convert;
use crate::nodes::LcpZone;

#[godot_api(secondary)]
impl LcpZone {
    /// The ids of those who have arrived and are staying, in ascending order. Where crowds share a level they are those of
    /// all, and [method CrowdManager.has_agent] tells whose each is.
    #[func(gd_self)]
    fn get_visitors(this: Gd<Self>) -> PackedInt64Array {
        let visitors =
            |manager: &Gd<CrowdManager>| manager.bind().snapshot().places().visitors(convert::key(&this));
        let mut ids: Vec<_> =
            CrowdManager::all_serving(&this.clone().upcast()).iter().flat_map(visitors).collect();
        ids.sort_unstable();
        ids.into()
    }

    /// Its Voronoi cell as global x and z, clipped to a rectangle round the ground and the zones. Empty
    /// for a nested zone.
    #[func(gd_self)]
    fn get_cell(this: Gd<Self>) -> PackedVector2Array {
        let (node, key) = (this.clone().upcast(), convert::key(&this));
        let in_play = CrowdManager::serving(&node).and_then(|manager| {
            let manager = manager.bind();
            let snapshot = manager.crowd.runner.snapshot();
            snapshot.is_started().then(|| snapshot.places().diagram().cell(key).to_vec())
        });
        let cell = in_play.unwrap_or_else(|| estimate_around(&node).diagram().cell(key).to_vec());
        cell.iter().map(|corner| Vector2::new(corner.x, corner.y)).collect()
    }
}
