//! What a level has that can be given a cost, for the editor's list and for a click.

use std::collections::BTreeSet;

use gentio_core::Rect;
use glam::{Vec3, Vec3Swizzles};
use godot::builtin::math::ApproxEq;
use godot::classes::Geometry3D;
use godot::prelude::*;

use super::geometry::solids::{self, Extent};
use super::geometry::{Form, Geometry, Piece, costs, names};
use super::survey::Survey;
use crate::convert;

/// Metres above and below the ground within which its surface lies.
const REACH: f32 = 0.6;

/// A kind and a name.
pub type Name = (&'static str, String);

fn pieces(level: &Gd<Node>, collision_mask: u32) -> Vec<Piece> {
    Geometry::of_nodes(&Survey::of(level, collision_mask)).pieces
}

/// Sorted.
pub fn all(level: &Gd<Node>, collision_mask: u32) -> Vec<Name> {
    let mut found = BTreeSet::new();
    for (_, names) in names::of(&pieces(level, collision_mask)) {
        let own = names.surfaces().flat_map(|surface| names.of_surface(surface));
        found.extend(own.map(|(name, kind)| (kind, name.to_string())));
    }
    found.into_iter().collect()
}

/// The node and the names of the surface that shows at this `point` of the ground.
pub fn at(level: &Gd<Node>, collision_mask: u32, point: Vec3) -> Option<(Option<InstanceId>, Vec<Name>)> {
    let (mut pieces, area) = (pieces(level, collision_mask), Rect::around([point.xz()]).grown(REACH));
    pieces.retain(|piece| piece.may_touch(area));
    let [from, to] = [REACH, -REACH].map(|rise| convert::to_godot(point + Vec3::Y * rise));
    let top = |piece: &Piece| {
        let solids = solids::read([piece].into_iter(), Extent { area, endless: area }, Vec3::ZERO).ok()?;
        let of_terrains = solids.terrains.iter().flat_map(|it| it.faces());
        let near = solids
            .meshes
            .iter()
            .flat_map(solids::upward)
            .chain(of_terrains)
            .filter(|face| Rect::around(face.map(|it| it.xz())).meets(area));
        let hits = near.map(|face| face.map(convert::to_godot)).filter_map(|[a, b, c]| {
            Geometry3D::singleton().segment_intersects_triangle(from, to, a, b, c).try_to::<Vector3>().ok()
        });
        hits.map(|hit| hit.y).reduce(f32::max)
    };
    let mut hits = Vec::new();
    for (piece, names) in names::of(&pieces) {
        let forms = if let Form::Mesh(mesh) = &*piece.form {
            costs::surfaces_of(mesh)
        } else {
            vec![piece.form.clone()]
        };
        for (surface, form) in forms.into_iter().enumerate() {
            let own: Vec<_> =
                names.of_surface(surface).map(|(name, kind)| (kind, name.to_string())).collect();
            hits.extend(top(&Piece { form, ..piece.clone() }).map(|height| (height, piece.node, own)));
        }
    }
    // Meshes come after colliders, and have more names.
    let best = hits
        .into_iter()
        .reduce(|best, hit| if hit.0 > best.0 || hit.0.approx_eq(&best.0) { hit } else { best });
    best.map(|(_, node, names)| (node, names))
}
