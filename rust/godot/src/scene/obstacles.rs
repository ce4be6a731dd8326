//! Godot's `NavigationObstacle3D` as the core's obstacle.

use gentio_core::Obstacle;
use godot::classes::NavigationObstacle3D;
use godot::prelude::*;

use crate::convert;

/// None for one that is switched off. It is in the tree.
pub fn obstacle(node: &Gd<NavigationObstacle3D>) -> Option<Obstacle> {
    let (transform, corners) = (node.get_global_transform(), node.get_vertices());
    let Transform3D { basis, origin } = transform;
    (node.get_avoidance_enabled() || node.get_affect_navigation_mesh() && corners.len() >= 3).then(|| {
        Obstacle {
            key: convert::key(node),
            position: convert::to_core(origin),
            radius: node.get_radius() * basis.col_a().length().max(basis.col_c().length()),
            outline: corners.as_slice().iter().map(|&corner| convert::to_plan(transform * corner)).collect(),
        }
    })
}
