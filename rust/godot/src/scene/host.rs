//! Where in the scene a crowd is.

use gentio_core::{Place, Role, SceneChange, World, limits};
use godot::prelude::*;

use crate::nodes::{AgentRole, LcpZone};

/// A manager's node and its level. A script may free either, so none is kept while one runs.
pub struct Host {
    pub node: Gd<Node3D>,
    /// Where ground and zones are found.
    pub level: Gd<Node>,
}

impl Host {
    pub fn roles(&self) -> Vec<Role> {
        AgentRole::table(&AgentRole::under(&self.node))
    }

    /// The points of the level that matter most. Only in the tree.
    pub fn focus(&self) -> Vec<Vector3> {
        let zones = LcpZone::within(&self.level);
        match zones.is_empty() {
            true => vec![self.node.get_global_position()],
            false => zones.iter().map(|zone| zone.get_global_position()).collect(),
        }
    }

    /// A world that has the roles and the zones, and is not started. Only in the tree.
    pub fn empty_world(&self) -> World {
        let mut world = World::default();
        self.describe_to(&mut world, |zone| zone.bind().to_place());
        world
    }

    /// Gives `world` the roles, and the zones as `place` reads them. Only in the tree.
    pub fn describe_to(&self, world: &mut World, place: impl Fn(&Gd<LcpZone>) -> Place) {
        let places = LcpZone::within(&self.level).iter().take(limits::PLACES).map(place).collect();
        for change in [SceneChange::Roles(self.roles()), SceneChange::Places(places)] {
            world.apply(change).expect("the zones are within the limit");
        }
    }
}
