//! Where in the scene a crowd is.

use gentio_core::Refusal;
use gentio_core::{Area, Place, Role, SceneChange, World, limits, unknown_role};
use godot::prelude::*;

use crate::nodes::{AgentRole, CrowdSource, LcpZone};
use crate::nodes::{CrowdArea, CrowdPost};
use crate::nodes::{CrowdSeats, managers};
use crate::{nodes, tree};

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

    /// With its own, in tree order.
    pub fn managers(&self) -> Vec<Gd<Node>> {
        managers::all_with(&self.node.clone().upcast(), &self.level)
    }

    /// Says whether a post for this role is its own: it goes to the first manager of its level that has such a role.
    pub fn staffing(&self) -> impl Fn(&Gd<Node>, &str) -> bool + use<> {
        let own = self.node.clone().upcast::<Node>();
        let earlier = self.managers().into_iter().take_while(|it| *it != own);
        let earlier: Vec<_> = earlier.map(|it| (managers::level_of(&it), AgentRole::serving(&it))).collect();
        move |post, role| {
            !earlier.iter().any(|(level, roles)| {
                tree::holds(level, post) && (role.is_empty() || unknown_role(roles, role).is_none())
            })
        }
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

    /// Seats that a carrier moves mark no ground. Only in the tree.
    pub fn areas_of(&self, seats: &Gd<CrowdSeats>) -> Vec<Area> {
        if nodes::is_carried(&self.level, seats.clone().upcast()) {
            Vec::new()
        } else {
            seats.bind().to_areas()
        }
    }

    /// Gives `world` the areas, if they are within the limits. Only in the tree.
    pub fn give_areas(&self, world: &mut World) -> Result<(), Refusal> {
        let own = nodes::within::<CrowdArea>(&self.level).into_iter().map(|area| area.bind().to_area());
        let seats =
            nodes::within::<CrowdSeats>(&self.level).into_iter().flat_map(|seats| self.areas_of(&seats));
        world.apply(SceneChange::Areas(own.chain(seats).collect())).map(drop)
    }

    /// Gives `world` the roles, and the zones as `place` reads them. Only in the tree.
    pub fn describe_to(&self, world: &mut World, place: impl Fn(&Gd<LcpZone>) -> Place) {
        let places = LcpZone::within(&self.level).iter().take(limits::PLACES).map(place).collect();
        for change in [SceneChange::Roles(self.roles()), SceneChange::Places(places)] {
            world.apply(change).expect("the zones are within the limit");
        }
    }
}
