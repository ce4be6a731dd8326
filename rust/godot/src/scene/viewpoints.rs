//! The cameras that look at a level, and the nodes that the user has marked.

use gentio_core::{Viewpoint, limits};
use glam::{Mat4, Vec3, Vec4};
use godot::classes::{Camera3D, SubViewport, Viewport, Window};
use godot::prelude::*;

use crate::convert;
use crate::tree::members;

/// Those round a node of this group have full detail.
const MARKED: &str = "gentio_focus";
/// Those round a node of this group have bodies and are promoted, besides.
const PLAYERS: &str = "gentio_player";
/// Godot keeps every viewport in this group.
const VIEWPORTS: &str = "_viewports";

/// The current camera of each viewport that shows the world of `node`, then the marked nodes in it.
pub fn viewpoints(node: &Node3D) -> Vec<Viewpoint> {
    if !node.is_inside_tree() {
        return Vec::new();
    }
    let world = node.get_world_3d();
    let viewports = members::<Viewport>(node, VIEWPORTS).into_iter().filter(|it| !it.is_3d_disabled());
    let cameras = viewports.filter_map(|viewport| {
        let camera =
            viewport.get_camera_3d().filter(|it| it.is_inside_tree() && it.get_world_3d() == world)?;
        Some(viewpoint_of(&camera, height_of(viewport)))
    });
    let marked = members::<Node3D>(node, MARKED).into_iter().filter(|it| it.get_world_3d() == world);
    cameras
        .chain(
            marked
                .map(|it| convert::to_core(it.get_global_position()))
                .chain(players(node))
                .map(Viewpoint::mark),
        )
        .collect()
}

/// Where the players are that share a world with `node`.
pub fn players(node: &Node3D) -> Vec<Vec3> {
    let players =
        members::<Node3D>(node, PLAYERS).into_iter().filter(|it| it.get_world_3d() == node.get_world_3d());
    players
        .map(|it| convert::to_core(it.get_global_position()))
        .filter(|&at| limits::is_in_range(at))
        .collect()
}

/// In real pixels, which a stretched canvas does not change.
fn height_of(viewport: Gd<Viewport>) -> f32 {
    match viewport.try_cast::<Window>() {
        Ok(window) => window.get_size().y as f32,
        Err(other) => other.try_cast::<SubViewport>().map_or(0.0, |it| it.get_size().y as f32),
    }
}

fn viewpoint_of(camera: &Camera3D, height: f32) -> Viewpoint {
    let Transform3D { basis, origin } = camera.get_camera_transform();
    let [x, y, z] = basis.to_cols().map(|axis| convert::to_core(axis).extend(0.0));
    let [a, b, c, d] = camera.get_camera_projection().cols.map(|column| Vec4::from(column.to_array()));
    Viewpoint::camera(
        Mat4::from_cols(x, y, z, convert::to_core(origin).extend(1.0)),
        Mat4::from_cols(a, b, c, d),
        height,
    )
}
