//! The people for whom an instance of the user's own scene stands in, and the pool of those instances.

use std::collections::BTreeMap;

use gentio_core::{Id, Pose, Snapshot};
use godot::classes::PackedScene;
use godot::prelude::*;

use super::{Drivers, near_players, node_of};
use crate::runner::Runner;
use crate::{convert, scene, tree};

/// People who are promoted at once.
pub const MOST: usize = 1024;

pub struct PromotionSettings {
    pub scene: Option<Gd<PackedScene>>,
    /// The most people who are promoted for being near a player.
    pub count: usize,
    /// Metres from a player within which they are, and metres beyond that at which it ends.
    pub distance: f32,
    pub margin: f32,
    pub hides_agent: bool,
}

/// The node that stands in for one person.
pub struct Promoted {
    node: InstanceId,
    scene: InstanceId,
    /// Whether a script asked for it, so that distance does not end it.
    is_pinned: bool,
    has_body: bool,
    /// Whether a load has taken its person out of the crowd. Their id may be in use again.
    is_replaced: bool,
}

impl Promoted {
    pub fn node_id(&self) -> InstanceId {
        self.node
    }

    /// None if it has been freed.
    pub fn node(&self) -> Option<Gd<Node3D>> {
        node_of(self.node)
    }
}

#[derive(Default)]
pub struct Promotions {
    promoted: BTreeMap<Id, Promoted>,
    /// Out of the tree, each with its scene.
    pool: Vec<(Gd<Node3D>, InstanceId)>,
    /// The scene that could not be used, so that this is said once.
    unfit: Option<InstanceId>,
}

impl Promotions {
    pub fn count(&self) -> usize {
        self.promoted.len()
    }

    /// In ascending order.
    pub fn ids(&self) -> impl Iterator<Item = Id> {
        self.promoted.keys().copied()
    }

    /// Those whom a script has promoted.
    pub fn pinned(&self) -> impl Iterator<Item = Id> {
        self.promoted.iter().filter(|it| it.1.is_pinned).map(|it| *it.0)
    }

    pub fn node_of(&self, id: Id) -> Option<Gd<Node3D>> {
        self.promoted.get(&id)?.node()
    }

    /// Whose node `node` is, or is part of.
    pub fn person_of(&self, node: &Gd<Node>) -> Option<Id> {
        let is_it = |it: &Promoted| it.node().is_some_and(|root| tree::holds(&root.upcast(), node));
        self.promoted.iter().find(|entry| is_it(entry.1)).map(|entry| *entry.0)
    }

    /// Whether their node has a collider of its own.
    pub fn has_body(&self, id: Id) -> bool {
        self.promoted.get(&id).is_some_and(|it| it.has_body)
    }

    /// Notes that a load has taken these people out of the crowd.
    pub fn replace(&mut self, ids: &[Id]) {
        ids.iter().for_each(|id| self.promoted.get_mut(id).into_iter().for_each(|it| it.is_replaced = true));
    }

    pub fn is_replaced(&self, id: Id) -> bool {
        self.promoted.get(&id).is_some_and(|it| it.is_replaced)
    }

    /// Whom to demote, and whom to promote.
    pub fn changes(
        &self,
        manager: &Node3D,
        snapshot: Snapshot,
        drivers: &Drivers,
        settings: &PromotionSettings,
    ) -> (Vec<Id>, Vec<Id>) {
        let scene = settings.scene.as_ref().map(Gd::instance_id).filter(|&scene| Some(scene) != self.unfit);
        if scene.is_none() && self.promoted.is_empty() {
            return Default::default();
        }
        let (players, far) = (scene::players(manager), settings.distance + settings.margin);
        let (mut leaving, mut room) = (Vec::new(), if scene.is_some() { settings.count } else { 0 });
        for (&id, promoted) in &self.promoted {
            let position = snapshot
                .people()
                .position(id)
                .filter(|_| promoted.node().is_some_and(|it| !it.is_queued_for_deletion()));
            let is_held = promoted.is_pinned || snapshot.people().is_taken_over(id);
            let is_near = |at| {
                room > 0
                    && scene == Some(promoted.scene)
                    && players.iter().any(|player| player.distance(at) <= far)
            };
            match position {
                _ if promoted.is_replaced => leaving.push(id),
                Some(_) if is_held => {}
                Some(at) if is_near(at) && !snapshot.people().is_away(id) => room -= 1,
                _ => leaving.push(id),
            }
        }
        let is_new = |id| !self.promoted.contains_key(&id) && !snapshot.people().is_taken_over(id);
        let most_skipped = self.count() + drivers.count();
        (leaving, near_players(manager, snapshot, room, settings.distance, most_skipped, is_new))
    }

    /// Returns whether someone is promoted already. If so, and with `is_pinned`, distance no longer ends that.
    pub fn renew(&mut self, id: Id, is_pinned: bool) -> bool {
        self.promoted.get_mut(&id).map(|it| it.is_pinned |= is_pinned).is_some()
    }

    /// The scene for one more person.
    pub fn next_scene(&self, settings: &PromotionSettings) -> Result<Gd<PackedScene>, String> {
        if self.promoted.len() >= MOST {
            return Err(format!("{MOST} people are promoted, which is the limit. Demote some"));
        }
        let unset = || "promotion_scene is empty. Set it to the scene that stands in for a person".into();
        settings.scene.clone().ok_or_else(unset)
    }

    /// Nobody is promoted with `scene` for being near.
    pub fn reject(&mut self, scene: InstanceId) {
        self.unfit = Some(scene);
    }

    pub fn take_from_pool(&mut self, scene: InstanceId) -> Option<Gd<Node3D>> {
        self.pool.retain(|it| it.0.is_instance_valid());
        let index = self.pool.iter().rposition(|it| it.1 == scene)?;
        Some(self.pool.swap_remove(index).0)
    }

    /// Its node is out of the tree.
    pub fn return_to_pool(&mut self, promoted: &Promoted) {
        self.pool.extend(promoted.node().map(|node| (node, promoted.scene)));
    }

    /// Has `node`, an instance of `scene` that is not in the tree yet, stand in for someone.
    pub fn insert(
        &mut self,
        id: Id,
        mut node: Gd<Node3D>,
        scene: InstanceId,
        is_pinned: bool,
        runner: &Runner,
    ) {
        let has_body = node.is_class("PhysicsBody3D")
            || !node.find_children_ex("").type_("PhysicsBody3D").owned(false).done().is_empty();
        let promoted = Promoted { node: node.instance_id(), scene, is_pinned, has_body, is_replaced: false };
        self.promoted.insert(id, promoted);
        node.set_as_top_level(true);
        if let Some(pose) = runner.snapshot().poses().of(id, runner.clock().blend()) {
            node.set_position(convert::to_godot(pose.position));
            node.set_rotation(Vector3::UP * yaw_of(&pose));
        }
    }

    pub(super) fn remove(&mut self, id: Id) -> Option<Promoted> {
        self.promoted.remove(&id)
    }

    /// Someone's node and where it belongs, unless a script moves it.
    pub fn placement(
        &self,
        id: Id,
        pose: Option<Pose>,
        drivers: &Drivers,
    ) -> Option<(Gd<Node3D>, Transform3D)> {
        let node = self.node_of(id).filter(|node| node.is_inside_tree())?;
        let pose = pose.filter(|_| drivers.node_of(id) != Some(node.instance_id()))?;
        let basis = Basis::from_axis_angle(Vector3::UP, yaw_of(&pose)) * Basis::from_scale(node.get_scale());
        Some((node, Transform3D::new(basis, convert::to_godot(pose.position))))
    }
}

impl Drop for Promotions {
    fn drop(&mut self) {
        self.pool.drain(..).map(|it| it.0).filter(Gd::is_instance_valid).for_each(Gd::free);
    }
}

/// Radians about +Y that turn +Z to where they face.
fn yaw_of(pose: &Pose) -> f32 {
    pose.heading.x.atan2(pose.heading.y)
}
