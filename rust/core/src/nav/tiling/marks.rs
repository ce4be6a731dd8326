//! Cuts the ground along the cell's border, the holes and the edges of the meshes that lie on it, and gives the parts
//! their costs and layers.

use glam::Vec3;
use rustc_hash::FxHashSet;

use super::cut::{Cutter, Cutters};
use super::holes::Holes;
use crate::base::plan::{Rect, sides};
use crate::nav::ground::{BoxIndex, Triangle};
use crate::nav::level::{Mesh, Window};

/// Metres above or below the ground within which a mesh lies on it.
const REACH: f32 = 1.0;
/// Ends of links beyond which each gets a corner, so that no triangle has many.
const FEW_ENDS: usize = 8;

/// The ground that is open to `layers`. `meshes` are in order of precedence.
pub(super) fn lay(window: &Window, meshes: &[Mesh], holes: &Holes, layers: u32) -> Vec<Triangle> {
    let is_even = meshes.windows(2).all(|pair| pair[0].paving.is_like(&pair[1].paving));
    let marking = if is_even { &[] } else { &meshes[..meshes.len() - 1] };
    let marks: Vec<_> = marking.iter().flat_map(|mesh| &mesh.triangles).collect();
    let index = BoxIndex::new(marks.iter().map(|it| it.bounds()));
    let cutters = cutters(window, marking, holes, layers);

    let mut open = Vec::new();
    for (number, mesh) in meshes.iter().enumerate().filter(|(_, mesh)| !mesh.paving.is_mark) {
        let is_marked_by = |other: usize| other < number && meshes[other].paving.marks(&mesh.paving);
        let parts =
            mesh.triangles.iter().flat_map(|it| cutters.cut(it, |it| it.mesh.is_none_or(is_marked_by)));
        for part in parts {
            let middle = part.middle();
            let lies_on = |mark: &&Triangle| {
                mark.contains(part.centre()) && (mark.height_at(part.centre()) - middle.y).abs() < REACH
            };
            let near =
                index.within(Rect::around([part.centre()])).map(|it| marks[it as usize]).filter(lies_on);
            let mark = near.map(|it| it.patch as usize).filter(|&it| is_marked_by(it)).min();
            let paving = mark.map_or(&mesh.paving, |it| &meshes[it].paving);
            let own_layers = if paving.is_part_of(&mesh.paving) { paving.layers } else { mesh.paving.layers };
            if own_layers & layers != 0 && !holes.cover(middle) {
                open.push(Triangle {
                    cost: paving.cost,
                    enter_cost: paving.enter_cost,
                    owner: paving.owner,
                    ..part
                });
            }
        }
    }
    open
}

fn cutters(window: &Window, marking: &[Mesh], holes: &Holes, layers: u32) -> Cutters {
    let corners = window.area.corners();
    let border = sides(&corners).map(|ends| Cutter { ends, heights: [f32::MIN, f32::MAX], mesh: None });
    let edges = marking.iter().enumerate().flat_map(|(number, mesh)| {
        edges(mesh).into_iter().map(move |ends| Cutter { mesh: Some(number), ..Cutter::along(ends, REACH) })
    });
    let links =
        window.links.iter().filter(|it| it.1.layers & layers != 0 && window.links.len() > FEW_ENDS / 2);
    let ends = links.flat_map(|it| it.1.ends).map(|end| Cutter::along([end; 2], window.link_reach));
    let near = holes.cutters().chain(edges).chain(ends).filter(|it| window.reach().meets_segment(it.ends));
    Cutters::new(border.chain(near).collect())
}

/// The sides that no two of its triangles share.
fn edges(mesh: &Mesh) -> Vec<[Vec3; 2]> {
    let all = || mesh.triangles.iter().flat_map(|it| [0, 1, 2].map(|side| (it, side)));
    let known: FxHashSet<_> =
        all().map(|(it, side)| [it.corner_key(side), it.corner_key(side + 1)]).collect();
    let own = all().filter(|&(it, side)| !known.contains(&[it.corner_key(side + 1), it.corner_key(side)]));
    own.map(|(it, side)| [it.point(side), it.point(side + 1)]).collect()
}
