//! Tells cheaply whether a level has to be read again.

use std::hash::{DefaultHasher, Hash, Hasher};

use godot::prelude::*;

use super::survey::Survey;
use super::{GroundSettings, colliders, solids};

/// A number that changes with the nodes that shape the ground of `root`, which is in the tree. It reads no
/// mesh's vertices, and holds for this run only.
pub fn signature(root: &Gd<Node>, settings: &GroundSettings) -> u64 {
    let survey = Survey::of(root, settings.collision_mask);
    let mut hasher = DefaultHasher::new();
    let mut feed = |values: &[Variant]| values.iter().for_each(|value| value.hash_u32().hash(&mut hasher));
    let GroundSettings { always_bakes, bounds, step_height, slope, .. } = *settings;
    feed(vslice![always_bakes, bounds.unwrap_or_default(), step_height, slope]);
    for region in &survey.regions {
        feed(vslice![
            region.get_global_transform(),
            region.get_travel_cost(),
            region.get_navigation_layers()
        ]);
        if let Some(mesh) = region.get_navigation_mesh() {
            feed(vslice![mesh.get_vertices(), mesh.get_polygon_count(), mesh.get_agent_radius()]);
        }
    }
    for link in &survey.links {
        feed(vslice![link.get_global_start_position(), link.get_global_end_position()]);
        feed(vslice![link.is_bidirectional(), link.get_travel_cost(), link.get_navigation_layers()]);
    }
    if survey.bakes(settings) {
        for (mesh, transform) in survey.visuals.iter().flat_map(solids::placements) {
            feed(vslice![mesh.instance_id(), mesh.get_aabb(), transform]);
        }
        let any_area = gentio_core::Rect { min: glam::Vec2::ZERO, max: glam::Vec2::ONE };
        let faces = [colliders::faces(&survey.bodies), colliders::endless_floors(&survey.bodies, any_area)];
        faces
            .iter()
            .flatten()
            .flatten()
            .for_each(|corner| corner.to_array().map(f32::to_bits).hash(&mut hasher));
    }
    hasher.finish()
}
