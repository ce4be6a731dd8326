//! Where in the scene a crowd is.

use gentio_core::Refusal;
use gentio_core::{Place, Role, SceneChange, World, limits};
use godot::prelude::*;

use crate::nodes;
use crate::nodes::CrowdSeats;
use crate::nodes::{AgentRole, CrowdSource, LcpZone};
use crate::nodes::{CrowdArea, CrowdPost};

/// A manager's node and its level. A script may free either, so none is kept while one runs.
pub struct Host {
    pub node: Gd<Node3D>,
    /// Where ground and zones are found.
    pub level: Gd<Node>,
    /// The navigation map that a script has chosen. Not valid for that of the level's world.
    pub map: Rid,
    /// The avoidance layers of the obstacles that people heed.
    pub avoidance_mask: u32,
}

impl Host {
    pub fn roles(&self) -> Vec<Role> {
        AgentRole::table(&AgentRole::under(&self.node))
    }

    /// Only in the tree.
    pub fn zone_positions(&self) -> Vec<Vector3> {
        LcpZone::within(&self.level).iter().map(|zone| zone.get_global_position()).collect()
    }

    /// The points of the level that matter most: its zones, sources and posts or, with none, the manager. Only in the tree.
    pub fn focus(&self) -> Vec<Vector3> {
        let mut points = self.zone_positions();
        points.extend(
            nodes::within::<CrowdSource>(&self.level).iter().map(|source| source.get_global_position()),
        );
        points.extend(nodes::within::<CrowdPost>(&self.level).iter().map(|post| post.get_global_position()));
        if points.is_empty() { vec![self.node.get_global_position()] } else { points }
    }

    /// A world that has the roles, the zones and the areas, and is not started. Only in the tree.
    pub fn empty_world(&self) -> World {
        let mut world = World::default();
        self.describe_to(&mut world, |zone| zone.bind().to_place());
        self.give_areas(&mut world).ok();
        world
    }

    /// Gives `world` the areas, if they are within the limits. Only in the tree.
    pub fn give_areas(&self, world: &mut World) -> Result<(), Refusal> {
        let mut areas: Vec<_> =
            nodes::within::<CrowdArea>(&self.level).iter().map(|area| area.bind().to_area()).collect();
        areas.extend(
            nodes::within::<CrowdSeats>(&self.level).iter().flat_map(|seats| seats.bind().to_areas()),
        );
        world.apply(SceneChange::Areas(areas)).map(drop)
    }

    /// Gives `world` the roles, and the zones as `place` reads them. Only in the tree.
    pub fn describe_to(&self, world: &mut World, place: impl Fn(&Gd<LcpZone>) -> Place) {
        let places = LcpZone::within(&self.level).iter().take(limits::PLACES).map(place).collect();
        for change in [SceneChange::Roles(self.roles()), SceneChange::Places(places)] {
            world.apply(change).expect("the zones are within the limit");
        }
    }
}
