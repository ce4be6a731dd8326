//! The cameras that look at a level, and the nodes that the user has marked.

use gentio_core::{Viewpoint, limits};
use glam::{Mat4, Vec3, Vec4};
use godot::classes::rendering_server::ViewportUpdateMode;
use godot::classes::sub_viewport::UpdateMode;
use godot::classes::viewport::Msaa;
use godot::classes::{Camera3D, RenderingServer, SubViewport, Viewport, Window, XrServer};
use godot::prelude::*;

use crate::convert;
use crate::tree::members;

/// Those round a node of this group have full detail.
const MARKED: &str = "gentio_focus";
/// Those round a node of this group have bodies and are promoted, besides.
const PLAYERS: &str = "gentio_player";
/// Godot keeps every viewport in this group.
const VIEWPORTS: &str = "_viewports";
/// Of one headset.
const MOST_VIEWS: u32 = 4;

/// The current camera of each viewport that shows any of `render_layers` in the world of `node`.
pub fn cameras(node: &Node3D, render_layers: u32) -> Vec<Viewpoint> {
    if !node.is_inside_tree() {
        return Vec::new();
    }
    let world = node.get_world_3d();
    let shows_people = |camera: &Gd<Camera3D>| {
        camera.is_inside_tree()
            && camera.get_world_3d() == world
            && camera.get_cull_mask() & render_layers != 0
    };
    let viewports = members::<Viewport>(node, VIEWPORTS).into_iter().filter(|it| !it.is_3d_disabled());
    let cameras = viewports.filter_map(|viewport| {
        let (camera, height) = (viewport.get_camera_3d().filter(shows_people)?, drawn_height(&viewport)?);
        let eyes = viewport.is_using_xr().then(|| eyes_of_headset(&camera)).flatten();
        Some(eyes.unwrap_or_else(|| {
            vec![view(camera.get_camera_transform(), camera.get_camera_projection(), height)]
        }))
    });
    cameras.flatten().collect()
}

/// The marked nodes in the world of `node`, and then the players.
pub fn marked_nodes(node: &Node3D) -> Vec<Gd<Node3D>> {
    let marked =
        members::<Node3D>(node, MARKED).into_iter().filter(|it| it.get_world_3d() == node.get_world_3d());
    marked.chain(player_nodes(node)).collect()
}

/// Each of those sees so many metres all round.
pub fn marks(node: &Node3D, sight: f32) -> impl Iterator<Item = Viewpoint> {
    marked_nodes(node)
        .into_iter()
        .map(move |it| Viewpoint::watcher(convert::to_core(it.get_global_position()), sight))
}

/// Whether any viewport that shows the world of `node` has MSAA.
pub fn is_multisampled(node: &Node3D) -> bool {
    let has_it =
        |it: &Gd<Viewport>| it.get_msaa_3d() != Msaa::DISABLED && it.find_world_3d() == node.get_world_3d();
    members::<Viewport>(node, VIEWPORTS).iter().any(has_it)
}

/// Where the players are that share a world with `node`.
pub fn players(node: &Node3D) -> Vec<Vec3> {
    player_nodes(node).iter().map(|it| convert::to_core(it.get_global_position())).collect()
}

pub fn player_nodes(node: &Node3D) -> Vec<Gd<Node3D>> {
    let mut players = members::<Node3D>(node, PLAYERS);
    players.retain(|it| {
        it.get_world_3d() == node.get_world_3d()
            && limits::is_in_range(convert::to_core(it.get_global_position()))
    });
    players
}

/// The player that `key` names. One from the save of another run may name anything.
pub fn player_of(key: u64) -> Option<Gd<Node3D>> {
    convert::node_of::<Node3D>(key).filter(|it| it.is_in_group(PLAYERS))
}

/// In real pixels, which a stretched canvas does not change. None for a viewport that is not drawn.
fn drawn_height(viewport: &Gd<Viewport>) -> Option<f32> {
    match viewport.clone().try_cast::<Window>() {
        Ok(window) => window.is_visible().then(|| window.get_size().y as f32),
        Err(other) => {
            other.try_cast::<SubViewport>().ok().filter(is_updated).map(|it| it.get_size().y as f32)
        }
    }
}

fn is_updated(viewport: &Gd<SubViewport>) -> bool {
    match viewport.get_update_mode() {
        UpdateMode::DISABLED => false,
        // Only the server knows whether that one update is over.
        UpdateMode::ONCE => {
            RenderingServer::singleton().viewport_get_update_mode(viewport.get_viewport_rid())
                != ViewportUpdateMode::DISABLED
        }
        _ => true,
    }
}

/// None if no headset is on. An `XRCamera3D`'s own projection knows nothing of it.
fn eyes_of_headset(camera: &Camera3D) -> Option<Vec<Viewpoint>> {
    let server = XrServer::singleton();
    let headset = server.get_primary_interface().filter(|it| it.is_initialized())?;
    let (size, near, far) =
        (headset.get_render_target_size(), camera.get_near().into(), camera.get_far().into());
    let views = 0..headset.get_view_count().min(MOST_VIEWS);
    let eye = |index| {
        let projection = headset.get_projection_for_view(index, (size.x / size.y).into(), near, far);
        view(headset.get_transform_for_view(index, server.get_world_origin()), projection, size.y)
    };
    Some(views.map(eye).collect::<Vec<_>>()).filter(|eyes| !eyes.is_empty())
}

fn view(Transform3D { basis, origin }: Transform3D, projection: Projection, height: f32) -> Viewpoint {
    let [x, y, z] = basis.to_cols().map(|axis| convert::to_core(axis).extend(0.0));
    let [a, b, c, d] = projection.cols.map(|column| Vec4::from(column.to_array()));
    Viewpoint::camera(
        Mat4::from_cols(x, y, z, convert::to_core(origin).extend(1.0)),
        Mat4::from_cols(a, b, c, d),
        height,
    )
}
