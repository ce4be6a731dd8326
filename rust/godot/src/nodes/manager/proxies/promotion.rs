//! People for whom an instance of the user's own scene stands in, and people whom a node moves.
//!
//! The instances' scripts may do anything, so no borrow is held while one runs.

use gentio_core::Id;
use godot::classes::node::{InternalMode, PhysicsInterpolationMode};
use godot::prelude::*;

use crate::nodes::holds;
use crate::nodes::manager::*;
use crate::{convert, level};

/// People who are promoted at once.
pub const MOST: usize = 1024;

struct StandIn {
    node: InstanceId,
    scene: InstanceId,
    /// Whether a script asked for it, so that distance does not end it.
    is_pinned: bool,
    has_body: bool,
    /// Whether a load has taken its person out of the crowd. Their id may be in use again.
    is_orphaned: bool,
}

#[derive(Default)]
pub struct Cast {
    stand_ins: BTreeMap<Id, StandIn>,
    /// Out of the tree, each with its scene.
    spare: Vec<(Gd<Node3D>, InstanceId)>,
    /// The node that moves each of those who were taken over.
    pub drivers: BTreeMap<Id, InstanceId>,
    /// The time of the crowd when they were last read.
    pub driven_at: f64,
    /// The scene that could not be used, so that this is said once.
    unfit: Option<InstanceId>,
}

fn node_of(id: InstanceId) -> Option<Gd<Node3D>> {
    Gd::try_from_instance_id(id).ok()
}

impl Cast {
    pub fn count(&self) -> usize {
        self.stand_ins.len() + self.drivers.len()
    }

    /// Those whom a script has promoted.
    pub fn pinned(&self) -> impl Iterator<Item = Id> {
        self.stand_ins.iter().filter(|it| it.1.is_pinned).map(|it| *it.0)
    }

    /// Whether their stand-in has a collider of its own.
    pub fn has_body(&self, id: Id) -> bool {
        self.stand_ins.get(&id).is_some_and(|it| it.has_body)
    }

    /// Notes that a load has taken these people out of the crowd.
    pub fn replace(&mut self, ids: &[Id]) {
        ids.iter().for_each(|id| self.stand_ins.get_mut(id).into_iter().for_each(|it| it.is_orphaned = true));
    }

    /// Whose stand-in `node` is, or is part of.
    pub fn person_of(&self, node: &Gd<Node>) -> Option<Id> {
        let is_it =
            |stand_in: &StandIn| node_of(stand_in.node).is_some_and(|root| holds(&root.upcast(), node));
        self.stand_ins.iter().find(|entry| is_it(entry.1)).map(|entry| *entry.0)
    }
}

impl Drop for Cast {
    fn drop(&mut self) {
        self.spare.drain(..).map(|it| it.0).filter(Gd::is_instance_valid).for_each(Gd::free);
    }
}

#[godot_api(secondary)]
impl CrowdManager {
    /// Has an instance of [member promotion_scene] stand in for someone until [method demote], and returns it.
    /// The crowd goes on moving it: see [method take_over]. Null for a stale id.
    #[func(gd_self)]
    fn promote(this: Gd<Self>, id: i64) -> Option<Gd<Node3D>> {
        Self::bring_on(this, id, true)
    }

    /// Returns someone to the crowd, as the same person. If they are still near a player, they are promoted again.
    #[func(gd_self)]
    fn demote(this: Gd<Self>, id: i64) {
        Self::send_off(this, id);
    }

    /// The instance that stands in for someone, or null.
    #[func]
    fn get_promoted_node(&self, id: i64) -> Option<Gd<Node3D>> {
        node_of(self.cast.stand_ins.get(&id)?.node)
    }

    /// Those who are promoted, in ascending order.
    #[func]
    fn get_promoted_ids(&self) -> PackedInt64Array {
        self.cast.stand_ins.keys().copied().collect()
    }

    /// From now on someone is wherever `node` is, facing along its +Z, and others make way for them. It may be
    /// their stand-in or any other [Node3D]. [method release], another order or freeing the node ends it.
    #[func]
    fn take_over(&mut self, id: i64, node: Variant) {
        let node = self.present::<Node3D>("take_over", "node", &node);
        if let Some(mut node) = node.filter(|_| self.world.position(id).is_some()) {
            self.behaviors.note(&[id], false);
            self.first_paths.note(&self.level_node(), &node.clone().upcast());
            self.world.take_over(id);
            self.cast.drivers.insert(id, node.instance_id());
            if self.cast.stand_ins.get(&id).is_some_and(|it| it.node == node.instance_id()) {
                node.set_physics_interpolation_mode(PhysicsInterpolationMode::INHERIT);
            }
        }
    }
}

impl CrowdManager {
    /// Moves those who were taken over to where their nodes are.
    pub(crate) fn read_drivers(&mut self) {
        let (now, tick) = (self.world.time(), 1.0 / self.tick_rate as f64);
        let seconds = (now - std::mem::replace(&mut self.cast.driven_at, now)).clamp(tick, 8.0 * tick);
        self.cast.drivers.retain(|&id, &mut node| {
            let node = node_of(node).filter(|node| node.is_inside_tree());
            match node.map(|node| node.get_global_transform()) {
                _ if !self.world.is_taken_over(id) => {}
                Some(Transform3D { basis, origin }) => {
                    self.world.drive(
                        id,
                        convert::to_core(origin),
                        convert::to_plan(basis.col_c()),
                        seconds as f32,
                    );
                }
                None => self.world.release(&[id]),
            }
            self.world.is_taken_over(id)
        });
    }

    /// Demotes, promotes, and moves the stand-ins.
    pub(crate) fn direct_cast(mut this: Gd<Self>) {
        let (leaving, coming) = this.bind().changes_of_cast();
        leaving.into_iter().for_each(|id| Self::send_off(this.clone(), id));
        coming.into_iter().for_each(|id| _ = Self::bring_on(this.clone(), id, false));
        let ids: Vec<_> = if this.is_instance_valid() {
            this.bind().cast.stand_ins.keys().copied().collect()
        } else {
            Vec::new()
        };
        for id in ids {
            let placing = this.is_instance_valid().then(|| this.bind_mut().placing(id)).flatten();
            if let Some((mut node, transform)) = placing {
                node.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
                node.set_global_transform(transform);
            }
        }
    }

    fn changes_of_cast(&self) -> (Vec<Id>, Vec<Id>) {
        let scene = self
            .promotion_scene
            .as_ref()
            .map(Gd::instance_id)
            .filter(|&scene| Some(scene) != self.cast.unfit);
        if scene.is_none() && self.cast.stand_ins.is_empty() {
            return Default::default();
        }
        let (players, far) = (level::players(&self.base()), self.promotion_distance + self.promotion_margin);
        let (mut leaving, mut room) =
            (Vec::new(), if scene.is_some() { self.promotion_count as usize } else { 0 });
        for (&id, stand_in) in &self.cast.stand_ins {
            let position = self
                .world
                .position(id)
                .filter(|_| node_of(stand_in.node).is_some_and(|it| !it.is_queued_for_deletion()));
            let is_held = stand_in.is_pinned || self.world.is_taken_over(id);
            let is_near = |at| {
                room > 0
                    && scene == Some(stand_in.scene)
                    && players.iter().any(|player| player.distance(at) <= far)
            };
            match position {
                _ if stand_in.is_orphaned => leaving.push(id),
                Some(_) if is_held => {}
                Some(at) if is_near(at) && !self.world.is_away(id) => room -= 1,
                _ => leaving.push(id),
            }
        }
        let is_new = |id| !self.cast.stand_ins.contains_key(&id) && !self.world.is_taken_over(id);
        (leaving, self.near_players(room, self.promotion_distance, is_new))
    }

    /// Where someone's stand-in belongs, unless a script moves it.
    fn placing(&mut self, id: Id) -> Option<(Gd<Node3D>, Transform3D)> {
        self.world.set_hidden(id, self.promotion_hides_agent);
        let node = self.get_promoted_node(id).filter(|node| node.is_inside_tree())?;
        let pose = self
            .world
            .pose_of(id, self.clock.blend())
            .filter(|_| self.cast.drivers.get(&id) != Some(&node.instance_id()))?;
        let basis = Basis::from_axis_angle(Vector3::UP, pose.heading.x.atan2(pose.heading.y))
            * Basis::from_scale(node.get_scale());
        Some((node, Transform3D::new(basis, convert::to_godot(pose.position))))
    }

    fn bring_on(mut this: Gd<Self>, id: Id, is_pinned: bool) -> Option<Gd<Node3D>> {
        if this.is_instance_valid() && this.bind().cast.stand_ins.get(&id).is_some_and(|it| it.is_orphaned) {
            Self::send_off(this.clone(), id);
        }
        let (scene, spare) = {
            let manager = &mut *this.is_instance_valid().then_some(&mut this)?.bind_mut();
            manager.world.position(id)?;
            if let Some(stand_in) = manager.cast.stand_ins.get_mut(&id) {
                stand_in.is_pinned |= is_pinned;
                return node_of(stand_in.node);
            }
            let scene = manager.checked("promote", manager.scene_to_promote_with())?;
            manager.cast.spare.retain(|it| it.0.is_instance_valid());
            let spare = manager.cast.spare.iter().rposition(|it| it.1 == scene.instance_id());
            (scene, spare.map(|index| manager.cast.spare.swap_remove(index).0))
        };
        let made = spare.map(Ok).or_else(|| {
            scene.can_instantiate().then(|| scene.instantiate())?.map(|node| node.try_cast::<Node3D>())
        });
        let mut node = match made {
            Some(Ok(node)) if this.is_instance_valid() => node,
            other => {
                other.into_iter().for_each(|node| node.map_or_else(|node| node, Gd::upcast).free());
                let manager = &mut *this.is_instance_valid().then_some(&mut this)?.bind_mut();
                manager.cast.unfit = Some(scene.instance_id());
                return manager.checked(
                    "promotion_scene",
                    Err("its root is no Node3D. Give it a scene whose root is one"),
                );
            }
        };
        let has_body = node.is_class("PhysicsBody3D")
            || !node.find_children_ex("").type_("PhysicsBody3D").owned(false).done().is_empty();
        {
            let manager = &mut *this.bind_mut();
            manager.cast.stand_ins.insert(
                id,
                StandIn {
                    node: node.instance_id(),
                    scene: scene.instance_id(),
                    is_pinned,
                    has_body,
                    is_orphaned: false,
                },
            );
            manager.world.set_hidden(id, manager.promotion_hides_agent);
            manager.drawing.invalidate();
            node.set_as_top_level(true);
            if let Some(pose) = manager.world.pose_of(id, manager.clock.blend()) {
                node.set_position(convert::to_godot(pose.position));
                node.set_rotation(Vector3::UP * pose.heading.x.atan2(pose.heading.y));
            }
        }
        this.clone().upcast::<Node>().add_child_ex(&node).internal(InternalMode::BACK).done();
        let are_there =
            |this: &Gd<Self>, node: &Gd<Node3D>| this.is_instance_valid() && node.is_instance_valid();
        if are_there(&this, &node) && node.has_method("_on_promoted") {
            node.call("_on_promoted", vslice![this, id]);
        }
        if are_there(&this, &node) {
            this.emit_signal("agent_promoted", vslice![id, node]);
        }
        Some(node).filter(Gd::is_instance_valid)
    }

    fn scene_to_promote_with(&self) -> Result<Gd<PackedScene>, String> {
        if self.cast.stand_ins.len() >= MOST {
            return Err(format!("{MOST} people are promoted, which is the limit. Demote some"));
        }
        self.promotion_scene
            .clone()
            .ok_or_else(|| "promotion_scene is empty. Set it to the scene that stands in for a person".into())
    }

    fn send_off(mut this: Gd<Self>, id: Id) {
        let stand_in = this.is_instance_valid().then(|| this.bind_mut().dismiss(id)).flatten();
        let Some(StandIn { node, scene, .. }) = stand_in else { return };
        if let Some(mut node) = node_of(node).filter(|node| node.has_method("_on_demoted")) {
            node.call("_on_demoted", &[]);
        }
        if this.is_instance_valid() {
            this.emit_signal("agent_demoted", vslice![id, node_of(node)]);
        }
        // One that a script has moved elsewhere or is freeing is the script's.
        let is_ours = |node: &Gd<Node3D>| {
            this.is_instance_valid()
                && !node.is_queued_for_deletion()
                && node.get_parent() == Some(this.clone().upcast())
        };
        if let Some(node) = node_of(node).filter(is_ours) {
            this.clone().upcast::<Node>().remove_child(&node);
            match (this.is_instance_valid(), node.is_instance_valid()) {
                (true, true) => this.bind_mut().cast.spare.push((node, scene)),
                (false, true) => node.free(),
                _ => {}
            }
        }
    }

    fn dismiss(&mut self, id: Id) -> Option<StandIn> {
        let stand_in = self.cast.stand_ins.remove(&id)?;
        if self.cast.drivers.get(&id) == Some(&stand_in.node) {
            self.read_drivers();
            self.world.release(&[id]);
        }
        self.world.set_hidden(id, false);
        self.drawing.invalidate();
        Some(stand_in)
    }
}
