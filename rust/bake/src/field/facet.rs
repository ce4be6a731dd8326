//! A face of the level, laid over the grid.

use glam::{DVec3, Vec2, Vec3, Vec3Swizzles};

use crate::grid::{self, COLUMN};
use crate::level::{Role, Site};
use crate::scan::Triangle;

/// Degrees by which a slope may pass the limit, so that a ramp built at the limit is walked.
const SLOPE_SLACK: f64 = 0.1;
/// Degrees past which a face is a wall, whatever the limit.
const STEEPEST: f64 = 85.0;

pub struct Facet {
    pub triangle: Triangle,
    /// Its lowest and highest point.
    pub heights: [f32; 2],
    /// Metres of rise for each column. Of a steep one, only the direction counts.
    pub gradient: Vec2,
    pub is_steep: bool,
    /// What passing down through it adds to the number of solids that one is in.
    pub winding: i32,
    pub role: Role,
}

pub fn facets(site: &Site) -> Vec<Facet> {
    let steepest = libm::tan((f64::from(site.slope) + SLOPE_SLACK).min(STEEPEST).to_radians());
    let origin = grid::origin(site.cell);
    let facet = |&(face, role): &([Vec3; 3], Role)| {
        let corners @ [a, b, c] = face.map(|corner| corner.as_dvec3());
        let outward = (c - a).cross(b - a);
        let is_steep = outward.xz().length() >= steepest * outward.y.abs();
        let gradient = match is_steep {
            true => outward.xz().normalize_or_zero(),
            false => -outward.xz() / outward.y * f64::from(COLUMN),
        };
        let facing = if outward.y > 0.0 { 1 } else { -1 };
        let winding = match role {
            Role::Sheet | Role::Sky => 0,
            Role::Skin | Role::Cap(_) => facing,
            Role::ReversedSkin => -facing,
        };
        let on_grid = |corner: DVec3| {
            let place = (corner.xz() - origin) / f64::from(COLUMN);
            DVec3::new(place.x, corner.y, place.y)
        };
        let heights = [a.y.min(b.y).min(c.y) as f32, a.y.max(b.y).max(c.y) as f32];
        let triangle = Triangle(corners.map(on_grid));
        Facet { triangle, heights, gradient: gradient.as_vec2(), is_steep, winding, role }
    };
    site.faces.iter().map(facet).collect()
}
