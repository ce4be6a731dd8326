//! Adds, moves and takes away the nodes that stand for people. Any of that may run a script.

use gentio_core::{Adjustment, Command, Id};
use godot::classes::PackedScene;
use godot::classes::node::PhysicsInterpolationMode;
use godot::prelude::*;

use super::adopt;
use crate::api::CrowdManager;
use crate::report;

/// Has the crowd and its nodes go along if the whole level has moved, and returns whether it has.
pub fn follow_shift(this: &mut Gd<CrowdManager>) -> bool {
    let (has_moved, left_behind) = {
        let crowd = &mut this.bind_mut().crowd;
        let has_moved = crowd.follow_shift();
        let is_behind = crowd.proxies.is_behind();
        let left_behind =
            if is_behind { crowd.proxies.take_left_behind(crowd.runner.snapshot()) } else { Vec::new() };
        (has_moved || is_behind, left_behind)
    };
    for (mut node, position) in left_behind.into_iter().filter(|it| it.0.is_instance_valid()) {
        node.set_global_position(position);
        if node.is_instance_valid() {
            node.reset_physics_interpolation();
        }
    }
    has_moved
}

/// Gives those nearest to the players a physics body.
pub fn update_bodies(mut this: Gd<CrowdManager>) {
    let settings = this.bind().body_settings();
    let wanted = {
        let manager = this.bind();
        match manager.crowd.runner.is_busy() {
            true => manager.crowd.proxies.bodies.people(),
            false => manager.crowd.proxies.need_bodies(&manager.base(), manager.snapshot(), &settings),
        }
    };
    let lacking = this.bind_mut().crowd.proxies.bodies.lacking(wanted.len());
    for _ in 0..lacking {
        let node = this.bind_mut().crowd.proxies.bodies.grow();
        adopt(&this, &node);
        if !this.is_instance_valid() {
            return;
        }
    }
    let crowd = &mut this.bind_mut().crowd;
    crowd.proxies.bodies.place(
        wanted,
        |id| crowd.proxies.poses.of(id, &crowd.runner),
        settings.layers,
        &crowd.proxies.players,
    );
}

/// Demotes, promotes, and moves the promoted nodes.
pub fn update_promotions(mut this: Gd<CrowdManager>) {
    let (leaving, coming) = if this.bind().crowd.runner.is_busy() {
        Default::default()
    } else {
        let manager = this.bind();
        let (proxies, settings) = (&manager.crowd.proxies, manager.promotion_settings());
        proxies.promotions.changes(&manager.base(), manager.snapshot(), &proxies.drivers, &settings)
    };
    leaving.into_iter().for_each(|id| demote(this.clone(), id));
    coming.into_iter().for_each(|id| _ = promote(this.clone(), id, false));
    if !this.is_instance_valid() {
        return;
    }
    let ids: Vec<_> = this.bind().crowd.proxies.promotions.ids().collect();
    for id in ids {
        let placement = this.is_instance_valid().then(|| {
            let manager = &mut *this.bind_mut();
            let (is_hidden, crowd) = (manager.promotion_settings().hides_agent, &mut manager.crowd);
            crowd.runner.submit(Command::Adjust(vec![id], Adjustment::Hide(is_hidden)));
            crowd.proxies.promotions.placement(
                id,
                crowd.proxies.poses.of(id, &crowd.runner),
                &crowd.proxies.drivers,
            )
        });
        if let Some((mut node, transform)) = placement.flatten() {
            node.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
            node.set_global_transform(transform);
        }
    }
}

/// With `is_pinned`, distance does not end it.
pub fn promote(mut this: Gd<CrowdManager>, id: Id, is_pinned: bool) -> Option<Gd<Node3D>> {
    if this.is_instance_valid() && this.bind().crowd.proxies.promotions.is_replaced(id) {
        demote(this.clone(), id);
    }
    let (scene, pooled) = {
        let manager = &mut *this.is_instance_valid().then_some(&mut this)?.bind_mut();
        manager.snapshot().people().position(id)?;
        let (settings, promotions) = (manager.promotion_settings(), &mut manager.crowd.proxies.promotions);
        if promotions.renew(id, is_pinned) {
            return promotions.node_of(id);
        }
        let scene = promotions.next_scene(&settings);
        let pooled = scene.as_ref().ok().and_then(|scene| promotions.take_from_pool(scene.instance_id()));
        (manager.checked("promote", scene)?, pooled)
    };
    let mut node = pooled.or_else(|| instantiate(&mut this, &scene))?;
    {
        let manager = &mut *this.bind_mut();
        let (is_hidden, crowd) = (manager.promotion_settings().hides_agent, &mut manager.crowd);
        crowd.proxies.promotions.insert(id, node.clone(), scene.instance_id(), is_pinned, &crowd.runner);
        crowd.runner.submit(Command::Adjust(vec![id], Adjustment::Hide(is_hidden)));
        crowd.drawing.note_urgent_change();
    }
    adopt(&this, &node);
    let are_there =
        |this: &Gd<CrowdManager>, node: &Gd<Node3D>| this.is_instance_valid() && node.is_instance_valid();
    if are_there(&this, &node) && node.has_method("_on_promoted") {
        node.call("_on_promoted", vslice![this, id]);
    }
    if are_there(&this, &node) {
        this.emit_signal("agent_promoted", vslice![id, node]);
    }
    Some(node).filter(Gd::is_instance_valid)
}

pub fn demote(mut this: Gd<CrowdManager>, id: Id) {
    let promoted = this.is_instance_valid().then(|| {
        let crowd = &mut this.bind_mut().crowd;
        crowd.proxies.demote(id, &mut crowd.runner).inspect(|_| crowd.drawing.note_urgent_change())
    });
    let Some(promoted) = promoted.flatten() else { return };
    if let Some(mut node) = promoted.node().filter(|node| node.has_method("_on_demoted")) {
        node.call("_on_demoted", &[]);
    }
    if this.is_instance_valid() {
        this.emit_signal("agent_demoted", vslice![id, promoted.node()]);
    }
    // One that a script has moved elsewhere or is freeing is the script's.
    let is_ours = |node: &Gd<Node3D>| {
        this.is_instance_valid()
            && !node.is_queued_for_deletion()
            && node.get_parent() == Some(this.clone().upcast())
    };
    if let Some(node) = promoted.node().filter(is_ours) {
        this.clone().upcast::<Node>().remove_child(&node);
        if this.is_instance_valid() {
            this.bind_mut().crowd.proxies.promotions.return_to_pool(&promoted);
        } else if node.is_instance_valid() {
            node.free();
        }
    }
}

/// None if the scene is unfit, or if its scripts have freed the manager.
fn instantiate(this: &mut Gd<CrowdManager>, scene: &Gd<PackedScene>) -> Option<Gd<Node3D>> {
    let made = scene.can_instantiate().then(|| scene.instantiate()).flatten();
    match made.map(|node| node.try_cast::<Node3D>()) {
        Some(Ok(node)) if this.is_instance_valid() => return Some(node),
        Some(Ok(node)) => node.free(),
        Some(Err(node)) => node.free(),
        None => {}
    }
    if this.is_instance_valid() {
        this.bind_mut().crowd.proxies.promotions.reject(scene.instance_id());
        report::error(
            this.upcast_ref(),
            "promotion_scene: its root is no Node3D. Give it a scene whose root is one",
        );
    }
    None
}
