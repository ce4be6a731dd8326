//! The methods of `LcpZone` that ask its manager.

use godot::prelude::*;

use super::{CrowdManager, estimate_around};
use crate::convert;
use crate::nodes::LcpZone;

#[godot_api(secondary)]
impl LcpZone {
    /// The ids of those who have arrived and are staying. Where crowds share a level, they are those of
    /// the first [CrowdManager] in the tree.
    #[func(gd_self)]
    fn get_visitors(this: Gd<Self>) -> PackedInt64Array {
        let manager = CrowdManager::serving(&this.clone().upcast());
        manager
            .map(|manager| {
                manager.bind().crowd.runner.snapshot().places().visitors(convert::key(&this)).into()
            })
            .unwrap_or_default()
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
