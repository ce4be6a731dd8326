//! The quick way for a cell in which every column is alike: one of level floors that reach right across it.

use glam::{DVec2, IVec2};

use super::column::{Hit, Sounding};
use super::{Facet, Rules};
use crate::grid::{self, INNER, SIDE};
use crate::{BakedCell, Cell};

/// The cell's ground, if it is such a cell.
pub fn open_ground(cell: Cell, facets: &[Facet], rules: &Rules) -> Option<BakedCell> {
    let is_level = |facet: &Facet| facet.heights[0] == facet.heights[1] && !facet.is_steep;
    if rules.bounds != [0..SIDE, 0..SIDE] || !facets.iter().all(is_level) {
        return None;
    }
    let mut order: Vec<_> = (0..facets.len()).collect();
    let layer = |&facet: &usize| (facets[facet].heights[0].to_bits(), facets[facet].winding);
    order.sort_by_key(layer);
    let mut hits = Vec::new();
    for layer in order.chunk_by(|a, b| layer(a) == layer(b)) {
        let first = &facets[layer[0]];
        let members = layer.iter().map(|&facet| &facets[facet]);
        if members.clone().any(|facet| facet.role != first.role) || !covers_once(members) {
            return None;
        }
        let [low, high] = first.heights;
        hits.push(Hit { facet: layer[0] as u32, low, high, middle: Some(low) });
    }

    let (mut floors, mut ground) = (Vec::new(), BakedCell::default());
    Sounding::default().find(IVec2::ZERO, &hits, facets, rules, &mut floors);
    let (near, far) = (f64::from(INNER.start), f64::from(INNER.end));
    for floor in floors {
        let corners = [[near, near], [far, near], [far, far], [near, far]];
        let [a, b, c, d] = corners.map(|place| grid::to_level(cell, DVec2::from(place), floor.height));
        ground.triangles.extend([[a, b, c], [a, c, d]]);
        ground.headroom.extend([floor.headroom(); 2]);
    }
    Some(ground)
}

/// Whether exactly one of the facets covers each column's middle.
fn covers_once<'a>(facets: impl Iterator<Item = &'a Facet>) -> bool {
    let mut runs = Vec::new();
    for Facet { triangle, .. } in facets {
        let crossed = triangle.rows().map(|row| (row, triangle.crossing(row).columns));
        runs.extend(
            crossed.filter(|it| !it.1.is_empty()).map(|(row, it)| [it.start, it.end].map(|x| row * SIDE + x)),
        );
    }
    runs.sort_unstable();
    runs.iter().try_fold(0, |reached, &[start, end]| (start == reached).then_some(end)) == Some(SIDE * SIDE)
}
