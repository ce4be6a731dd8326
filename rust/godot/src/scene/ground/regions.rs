//! Godot's navigation nodes as the core's patches and links.

use gentio_core::{Link, Patch, limits};
use glam::Vec3;
use godot::classes::{NavigationLink3D, NavigationMesh, NavigationRegion3D};
use godot::prelude::*;

use crate::{convert, report};

pub fn patch(region: &Gd<NavigationRegion3D>) -> Option<Patch> {
    let mesh = region.get_navigation_mesh()?;
    let transform = region.get_global_transform();
    let scale = transform.basis.col_a().length().min(transform.basis.col_c().length());
    let inset = mesh.get_agent_radius() * scale;
    let mut patch = Patch {
        triangles: Vec::new(),
        inset: if inset.is_finite() { inset } else { 0.0 },
        cost: cost(region.upcast_ref(), region.get_travel_cost()),
        layers: region.get_navigation_layers(),
    };
    let broken = add_polygons(&mut patch, &mesh, transform);
    if broken > 0 {
        let problem = format_args!(
            "{broken} of its polygons are left out, for corners that are missing, not finite or too far away. \
             Check its transform, or bake its mesh again"
        );
        report::warning(region.upcast_ref(), problem);
    }
    Some(patch)
}

pub fn link(link: &Gd<NavigationLink3D>) -> Option<Link> {
    let ends = [link.get_global_start_position(), link.get_global_end_position()].map(convert::to_core);
    if !ends.into_iter().all(limits::is_in_range) {
        let problem =
            "it is left out, for an end that is not finite or too far away. Move its ends onto the ground";
        report::warning(link.upcast_ref(), problem);
        return None;
    }
    Some(Link {
        ends,
        is_two_way: link.is_bidirectional(),
        cost: cost(link.upcast_ref(), link.get_travel_cost()),
        layers: link.get_navigation_layers(),
    })
}

/// Returns how many of the polygons could not be used.
pub fn add_polygons(patch: &mut Patch, mesh: &NavigationMesh, transform: Transform3D) -> usize {
    let vertices = mesh.get_vertices();
    let corner = |&index: &i32| {
        let local = vertices.as_slice().get(usize::try_from(index).ok()?)?;
        Some(convert::to_core(transform * *local)).filter(|&at| limits::is_in_range(at))
    };
    let mut broken = 0;
    for index in 0..mesh.get_polygon_count() {
        match mesh.get_polygon(index).as_slice().iter().map(corner).collect::<Option<Vec<Vec3>>>() {
            Some(corners) if corners.len() >= 3 => patch.add_polygon(&corners),
            _ => broken += 1,
        }
    }
    broken
}

fn cost(node: &Node, travel_cost: f32) -> f32 {
    if travel_cost.is_finite() {
        return travel_cost;
    }
    report::warning(
        node,
        format_args!("travel_cost is {travel_cost}, and counts as 1. Set it to a finite number"),
    );
    1.0
}
