//! The methods that find people by where they are. They need no physics.

use gentio_core::{Nearby, Refusal, Selection};
use godot::prelude::*;

use super::{CrowdManager, NOBODY};
use crate::convert::{self, Ids};

#[godot_api(secondary)]
impl CrowdManager {
    /// Those whose feet are within `radius` metres of `position`, in ascending order. `role` is a role's name or
    /// a tag; empty, it is everyone.
    #[func]
    fn get_agents_in_radius(
        &mut self,
        position: Vector3,
        radius: f32,
        #[opt(default = "")] role: StringName,
    ) -> PackedInt64Array {
        let find = |nearby: &Nearby, roles: &Selection| {
            nearby.within_radius(convert::to_core(position), radius, roles)
        };
        self.search("get_agents_in_radius", &role, find).into()
    }

    /// Those who stand in the global box `bounds`, or reach into it from below, in ascending order.
    #[func]
    fn get_agents_in_box(&mut self, bounds: Aabb, #[opt(default = "")] role: StringName) -> PackedInt64Array {
        let corners = [bounds.position, bounds.position + bounds.size].map(convert::to_core);
        self.search("get_agents_in_box", &role, |nearby, roles| nearby.within_box(corners, roles)).into()
    }

    /// Up to `count` people, the nearest to `position` first.
    #[func]
    fn get_nearest_agents(
        &mut self,
        position: Vector3,
        count: i64,
        #[opt(default = "")] role: StringName,
    ) -> PackedInt64Array {
        let count = usize::try_from(count).map_err(|_| format!("count is {count}. Pass 0 or more"));
        let Some(count) = self.checked("get_nearest_agents", count) else { return PackedInt64Array::new() };
        let find = |nearby: &Nearby, roles: &Selection| {
            nearby.nearest(convert::to_core(position), count, f32::INFINITY, roles)
        };
        self.search("get_nearest_agents", &role, find).into()
    }

    /// The id of the first person on the line between two points, or -1. Walls do not stop the line. `exclude` is an id or an
    /// array of ids, so that someone can look out of their own eyes.
    #[func]
    fn get_agent_on_ray(
        &mut self,
        from: Vector3,
        to: Vector3,
        #[opt(default = "")] role: StringName,
        #[opt(default = Ids::none())] exclude: Ids,
    ) -> i64 {
        let Some(excluded) = self.checked("get_agent_on_ray", exclude.read("exclude")) else { return NOBODY };
        let find = |nearby: &Nearby, roles: &Selection| {
            nearby.first_on_ray(convert::to_core(from), convert::to_core(to), roles, &excluded)
        };
        self.search("get_agent_on_ray", &role, find).map_or(NOBODY, |met| met.0)
    }

    /// Those within `radius` metres of `point` who are up, face it within 70° and have a clear line to it, in ascending order.
    #[func]
    fn get_witnesses(
        &mut self,
        point: Vector3,
        radius: f32,
        #[opt(default = "")] role: StringName,
    ) -> PackedInt64Array {
        self.search("get_witnesses", &role, |nearby, roles| {
            nearby.witnesses(convert::to_core(point), radius, roles)
        })
        .into()
    }

    /// People a square metre within `radius` metres of `position`, on its floor.
    #[func]
    fn get_density(
        &mut self,
        position: Vector3,
        #[opt(default = 2.0)] radius: f32,
        #[opt(default = "")] role: StringName,
    ) -> f32 {
        self.search("get_density", &role, |nearby, roles| {
            nearby.density(convert::to_core(position), radius, roles)
        })
    }
}

impl CrowdManager {
    fn search<T: Default>(
        &mut self,
        call: &str,
        role: &StringName,
        find: impl Fn(&Nearby, &Selection) -> Result<T, Refusal>,
    ) -> T {
        self.crowd.follow_shift();
        let role = if role.is_empty() { String::new() } else { role.to_string() };
        if self.snapshot().nearby().select(&role).is_err() {
            self.crowd.scene.read_roles(&self.host(), &mut self.crowd.runner);
        }
        self.checked(
            call,
            self.snapshot().nearby().select(&role).and_then(|roles| find(&self.snapshot().nearby(), &roles)),
        )
        .unwrap_or_default()
    }
}
