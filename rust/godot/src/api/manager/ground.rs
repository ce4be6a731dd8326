//! The methods that ask about the ground.

use gentio_core::limits;
use glam::Vec3;
use godot::prelude::*;

use super::CrowdManager;
use crate::scene::ground::NavigationMap;
use crate::{convert, report};

/// Metres from a point at which it counts as reached: the default of `send`.
const REACH: f32 = 0.5;
/// Metres from the ground within which a point is on it.
const ON_GROUND: f32 = 0.01;

#[godot_api(secondary)]
impl CrowdManager {
    /// Puts the crowd on a map of [NavigationServer3D], as [method NavigationAgent3D.set_navigation_map] puts an
    /// agent. Only the regions, links and obstacles on that map count. An empty [RID] is the map of the level's world.
    #[func]
    fn set_navigation_map(&mut self, map: Rid) {
        let is_valid = !map.is_valid() || NavigationMap::is_map(map);
        let allowed = "a map from NavigationServer3D.map_create(), or to RID()";
        if report::accepts(&self.base(), "the navigation map", map, is_valid, allowed) {
            self.chosen_map = map;
        }
    }

    /// The map that the crowd is on. It is empty outside the tree, unless one was set.
    #[func]
    fn get_navigation_map(&self) -> Rid {
        NavigationMap::of(&self.host().level, self.chosen_map).rid
    }

    /// The point nearest to `point` on which someone can stand. A region that was added in this frame counts. It is
    /// not finite while there is no ground, as before the start.
    #[func]
    fn get_closest_ground(&mut self, point: Vector3) -> Vector3 {
        self.crowd.follow_shift();
        let closest = self.checked("get_closest_ground", point_in(point)).and_then(|point| {
            self.crowd.explore(point, None);
            let closest = self.snapshot().ground().closest(point);
            let is_on_ground = closest.is_some_and(|it| it.distance(point) < ON_GROUND);
            if !is_on_ground && self.crowd.update_ground(&self.host()) {
                return self.snapshot().ground().closest(point);
            }
            closest
        });
        convert::to_godot(closest.unwrap_or(Vec3::NAN))
    }

    /// Whether [method send] would find someone a way to `point`. A region that was added in this frame counts.
    /// False for a stale id, and before the start.
    #[func]
    fn is_reachable(&mut self, id: i64, point: Vector3) -> bool {
        let Some(point) = self.checked("is_reachable", point_in(point)) else { return false };
        self.crowd.follow_shift();
        self.crowd.explore(point, Some(id));
        let can_reach = |manager: &Self| manager.snapshot().people().can_reach(id, point, REACH);
        can_reach(self) || self.crowd.update_ground(&self.host()) && can_reach(self)
    }
}

fn point_in(point: Vector3) -> Result<Vec3, String> {
    let problem =
        || format!("point is {point}. Pass a finite point within {} m of the origin", limits::DISTANCE);
    Some(convert::to_core(point)).filter(|&it| limits::is_in_range(it)).ok_or_else(problem)
}
