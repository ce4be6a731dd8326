//! Cuts the ground along the cell's border, the holes and the edges of what lies on it, and gives the parts their costs,
//! layers and rules.

use glam::Vec2;
use glam::Vec3;
use rustc_hash::FxHashSet;

use super::cut::{Cutter, Cutters};
use super::holes::Holes;
use crate::base::plan::{Rect, sides};
use crate::nav::ground::Rules;
use crate::nav::ground::{BoxIndex, Triangle};
use crate::nav::level::{Access, Tract};
use crate::nav::level::{Mesh, Window};

/// Metres above or below the ground within which a mesh lies on it.
const REACH: f32 = 1.0;
/// Ends of links beyond which each gets a corner, so that no triangle has many.
const FEW_ENDS: usize = 8;

/// The ground that is open to `access`. `meshes` are in order of precedence.
pub(super) fn lay(window: &Window, meshes: &[Mesh], holes: &Holes, access: Access) -> Vec<Triangle> {
    let tracts: Vec<_> = window.tracts.iter().filter(|it| !it.is_blocked && it.applies_to(access)).collect();
    let layers = access.layers;
    let is_even = meshes.windows(2).all(|pair| pair[0].paving.is_like(&pair[1].paving));
    let marking = if is_even { &[] } else { &meshes[..meshes.len() - 1] };
    let marks: Vec<_> = marking.iter().flat_map(|mesh| &mesh.triangles).collect();
    let index = BoxIndex::new(marks.iter().map(|it| it.bounds()));
    let cutters = cutters(window, marking, &tracts, holes, layers);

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
            let (mut mark, mut is_covered) = (None::<usize>, false);
            for (other, triangle) in near.map(|it| (it.patch as usize, it)).filter(|it| is_marked_by(it.0)) {
                match meshes[other].paving.is_cover {
                    true => is_covered |= triangle.height_at(part.centre()) > middle.y,
                    false => mark = Some(mark.map_or(other, |it| it.min(other))),
                }
            }
            let paving = mark.map_or(&mesh.paving, |it| &meshes[it].paving);
            let own_layers = if paving.is_part_of(&mesh.paving) { paving.layers } else { mesh.paving.layers };
            if own_layers & layers != 0 && !is_covered && !holes.cover(middle) {
                let paint = window.paint.as_ref().filter(|_| mark.is_none());
                let cost = paint.and_then(|it| it.cost_of(&part, window.anchor)).unwrap_or(paving.cost);
                let (cost, rules) = under(&tracts, middle, cost);
                open.push(Triangle {
                    cost,
                    rules,
                    enter_cost: paving.enter_cost,
                    owner: paving.owner,
                    ..part
                });
            }
        }
    }
    open
}

/// The cost and the rules at a `point` of ground that costs `own`. Of each thing, the smallest tract that says it counts.
fn under(tracts: &[&Tract], point: Vec3, own: f32) -> (f32, Rules) {
    let over = || tracts.iter().filter(|it| it.covers(point));
    let cost = over().find_map(|it| it.cost).unwrap_or(own);
    let way = over().map(|it| it.way).find(|&it| it != Vec2::ZERO).unwrap_or_default();
    let density = over().map(|it| it.density).find(|&it| it != 1.0).unwrap_or(1.0);
    let dearest = over().filter(|it| !it.is_seating).filter_map(|it| it.cost).fold(own, f32::max);
    (cost, Rules::new(way, density, dearest >= Rules::ROAD))
}

fn cutters(window: &Window, marking: &[Mesh], tracts: &[&Tract], holes: &Holes, layers: u32) -> Cutters {
    let corners = window.area.corners();
    let border = sides(&corners).map(|ends| Cutter { ends, heights: [f32::MIN, f32::MAX], mesh: None });
    let edges = marking.iter().enumerate().flat_map(|(number, mesh)| {
        edges(mesh).into_iter().map(move |ends| Cutter { mesh: Some(number), ..Cutter::along(ends, REACH) })
    });
    let links =
        window.links.iter().filter(|it| it.1.layers & layers != 0 && window.links.len() > FEW_ENDS / 2);
    let ends = links.flat_map(|it| it.1.ends).map(|end| Cutter::along([end; 2], window.link_reach));
    let rims = tracts
        .iter()
        .flat_map(|it| sides(&it.corners).map(|ends| Cutter { ends, heights: it.heights, mesh: None }));
    let edges = edges.chain(rims).chain(window.borders().map(|ends| Cutter::along(ends, REACH)));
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
