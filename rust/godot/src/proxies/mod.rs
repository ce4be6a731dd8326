//! The game's nodes and values that stand for people, or govern them. Nothing here runs a script.

mod agent_data;
mod behaviors;
pub mod bodies;
mod crossings;
mod cued;
mod drivers;
mod nearest;
mod players;
mod poses;
pub mod promotion;

use gentio_core::{Adjustment, Command, Event, Id, Order, Snapshot};
use glam::Vec3;
use godot::prelude::*;

use self::agent_data::AgentData;
use self::behaviors::Behaviors;
pub use self::behaviors::Message;
use self::bodies::{Bodies, BodySettings};
pub use self::crossings::CrossingNodes;
pub use self::cued::CuedObjects;
use self::drivers::Drivers;
use self::nearest::near_players;
use self::players::Players;
use self::poses::ShownPoses;
use self::promotion::{Promoted, Promotions};
use crate::convert;
use crate::runner::Runner;

#[derive(Default)]
pub struct Proxies {
    pub bodies: Bodies,
    pub promotions: Promotions,
    pub drivers: Drivers,
    pub crossings: CrossingNodes,
    pub data: AgentData,
    pub behaviors: Behaviors,
    pub poses: ShownPoses,
    pub players: Players,
    pub cued: CuedObjects,
    /// How far the level has been shifted since the promoted nodes were last moved.
    shift: Option<Vec3>,
}

impl Proxies {
    /// Whose body or promoted node `node` is, or is part of.
    pub fn person_of(&self, node: &Gd<Node>) -> Option<Id> {
        self.bodies.person_of(node).or_else(|| self.promotions.person_of(node))
    }

    /// Those whom the game has an interest in, and a fall in the population should spare.
    pub fn in_use(&self) -> Vec<Id> {
        self.data.all().map(|it| it.0).chain(self.promotions.pinned()).collect()
    }

    /// Those who should have a physics body, the nearest to a player first.
    pub fn need_bodies(&self, manager: &Node3D, snapshot: Snapshot, settings: &BodySettings) -> Vec<Id> {
        let needs_one = |id| {
            !(snapshot.people().is_taken_over(id)
                || snapshot.people().is_down(id)
                || settings.skips_promoted && self.promotions.has_body(id))
        };
        let most_skipped = self.promotions.count() + self.drivers.count() + snapshot.people().down_count();
        near_players(manager, snapshot, settings.count, settings.distance, most_skipped, needs_one)
    }

    pub fn note_shift(&mut self, by: Vec3) {
        *self.shift.get_or_insert_default() += by;
        self.crossings.invalidate();
        self.players.shift(by);
    }

    /// Whether a shift has been noted, and not yet taken.
    pub fn is_behind(&self) -> bool {
        self.shift.is_some()
    }

    /// After a shift, each promoted node that moves its person and has stayed behind, with where it belongs. It is
    /// top level, so it does not go along with its parent.
    pub fn take_left_behind(&mut self, snapshot: Snapshot) -> Vec<(Gd<Node3D>, Vector3)> {
        let Some(by) = self.shift.take() else { return Vec::new() };
        let left_behind = |(id, driver)| {
            let node =
                self.promotions.node_of(id).filter(|it| it.instance_id() == driver && it.is_inside_tree())?;
            let (at, person) =
                (convert::to_core(node.get_global_position()), snapshot.people().position(id)?);
            (person.distance(at + by) < person.distance(at)).then(|| (node, convert::to_godot(at + by)))
        };
        self.drivers.all().filter_map(left_behind).collect()
    }

    /// Returns someone to the crowd. Their node is still in the tree.
    pub fn demote(&mut self, id: Id, runner: &mut Runner) -> Option<Promoted> {
        let promoted = self.promotions.remove(id)?;
        if self.drivers.node_of(id) == Some(promoted.node_id()) {
            self.drivers.read(runner);
            runner.submit(Command::Order(vec![id], Order::Release));
        }
        runner.submit(Command::Adjust(vec![id], Adjustment::Hide(false)));
        Some(promoted)
    }

    /// Takes note of `event` before its handlers run, so that a save made by one has that.
    pub fn note(&mut self, event: Event) {
        match event {
            Event::Removed(id) => self.data.begin_removal(id),
            Event::Arrived(id) | Event::OrderFailed(id) => self.behaviors.note_errand_over(id),
            Event::Hit { by, impulse, .. } => players::slow(by, impulse, &self.players),
            Event::Undecided(id) => self.behaviors.offer(id),
            _ => {}
        }
    }

    /// Forgets someone who has gone, once any handlers have heard of `event`.
    pub fn note_signalled(&mut self, event: Event, snapshot: Snapshot) {
        let Event::Removed(id) = event else { return };
        // A load may have put someone under the same id.
        let is_back = snapshot.people().has(id);
        self.data.end_removal(id, is_back);
        if !is_back {
            self.behaviors.forget(id);
        }
    }
}

fn node_of(id: InstanceId) -> Option<Gd<Node3D>> {
    Gd::try_from_instance_id(id).ok()
}
