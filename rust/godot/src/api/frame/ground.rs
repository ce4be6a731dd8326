//! Reads the level's geometry, which runs the scripts of geometry parsers and terrains.

use godot::classes::object::ConnectFlags;
use godot::prelude::*;

use crate::api::CrowdManager;
use crate::scene::ground::{self, Loading};
use crate::{convert, report};

/// The manager is in the tree, and may be gone afterwards.
pub fn load(mut this: Gd<CrowdManager>) -> Result<Box<Loading>, String> {
    let (host, settings, former) = {
        let manager = &mut *this.bind_mut();
        if !manager.schedule.begin_reading() {
            return Err(
                "a geometry parser has asked for the level while that was being read. Call it later".into()
            );
        }
        manager.crowd.follow_shift();
        (manager.host(), manager.ground_settings(), manager.crowd.scene.ground().reading())
    };
    let loading = Loading::of(&host, &settings, former);
    if this.is_instance_valid() {
        this.bind_mut().schedule.end_reading();
    }
    loading
}

/// Begins a new bake of a crowd that has started.
pub fn rebake(mut this: Gd<CrowdManager>) {
    if !super::is_running(&this) || !this.is_inside_tree() {
        return;
    }
    if ground::needs_physics_frame() {
        return call_at(&this.bind(), "physics_frame", rebake);
    }
    let loading = load(this.clone());
    if super::is_running(&this)
        && let Some(loading) = report::checked(this.upcast_ref(), "rebake", loading)
    {
        this.bind_mut().crowd.scene.ground().begin_rebake(loading);
    }
}

/// Calls `step` when the tree next gives `signal`, unless the manager has left it by then.
pub fn call_at(manager: &CrowdManager, signal: &str, step: fn(Gd<CrowdManager>)) {
    let Some(mut tree) = manager.base().get_tree_or_null() else { return };
    let (key, still_stands) = (convert::key(&manager.to_gd()), manager.schedule.ticket());
    let next = Callable::from_fn("read_level", move |_| {
        if still_stands()
            && let Some(this) = convert::node_of(key)
        {
            step(this);
        }
    });
    tree.connect_flags(signal, &next, ConnectFlags::ONE_SHOT);
}
