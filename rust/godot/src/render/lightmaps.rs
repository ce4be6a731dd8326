//! Has Forward+ compile its lightmap shaders before people need them.
//!
//! Godot 4.6 builds those shaders once it draws something that a lightmap lights, but by then it has queued pipelines that
//! need them. These fail or, with few worker threads, wait for ever. Under a lightmap that has only probes, people are the
//! first such thing. Motion vectors are in the same group of shaders, and Godot builds those in time.

use godot::classes::node::InternalMode;
use godot::classes::sub_viewport::UpdateMode;
use godot::classes::{Camera3D, LightmapGi, RenderingServer, SubViewport};
use godot::prelude::*;

/// If the viewport of `parent` has such a lightmap, draws one empty frame with motion vectors ahead of it.
pub fn prime_lightmap_shaders(mut parent: Gd<Node>) {
    let mut server = RenderingServer::singleton();
    if server.get_current_rendering_method() != "forward_plus" || !has_lightmap_of_probes(&parent) {
        return;
    }
    let mut primer = SubViewport::new_alloc();
    primer.set_size(Vector2i::splat(32));
    primer.set_use_own_world_3d(true);
    primer.set_use_taa(true);
    primer.set_update_mode(UpdateMode::ONCE);
    primer.add_child(&Camera3D::new_alloc());
    parent.add_child_ex(&primer).internal(InternalMode::BACK).done();
    server.connect("frame_post_draw", &primer.callable("queue_free"));
}

fn has_lightmap_of_probes(node: &Gd<Node>) -> bool {
    let found = node.get_viewport().map(|it| it.find_children_ex("").type_("LightmapGI").owned(false).done());
    (found.unwrap_or_default().iter_shared())
        .filter_map(|it| it.try_cast::<LightmapGi>().ok()?.get_light_data())
        .any(|data| data.get_user_count() == 0)
}
