//! Sorts the faces into columns, one row at a time.

use glam::IVec2;

use super::column::{Hit, Sounding};
use super::{Facet, Field, Floor, Rules};
use crate::grid::{COLUMNS, SIDE};

/// A field whose floors have no links yet.
pub fn rasterise(facets: Vec<Facet>, rules: Rules) -> Field {
    let mut starting = vec![Vec::new(); SIDE as usize];
    for (index, facet) in facets.iter().enumerate() {
        let rows = facet.triangle.rows();
        if !rows.is_empty() {
            starting[rows.start as usize].push((index as u32, rows.end));
        }
    }
    let (mut floors, mut touching) = (Vec::with_capacity(2 * COLUMNS), Vec::with_capacity(4 * COLUMNS));
    let (mut floor_starts, mut touching_starts) = (vec![0], vec![0]);
    let (mut active, mut sounding) = (Vec::new(), Sounding::default());
    let mut columns: Vec<Vec<Hit>> = vec![Vec::new(); SIDE as usize];
    for (row, starting) in (0..).zip(starting) {
        active.retain(|&(_, end)| row < end);
        active.extend(starting);
        for &(index, _) in &active {
            add_hits(&facets[index as usize], index, row, &mut columns);
        }
        let mut last = 0..0;
        for (x, hits) in columns.iter().enumerate() {
            let (column, start) = (IVec2::new(x as i32, row), floors.len());
            // Over level floors, one column is like the last.
            if rules.is_within(column) && !last.is_empty() && *hits == columns[x - 1] {
                for floor in last {
                    floors.push(Floor { column: column.as_i16vec2(), ..floors[floor] });
                }
            } else if rules.is_within(column) && !hits.is_empty() {
                sounding.find(column, hits, &facets, &rules, &mut floors);
            }
            last = start..floors.len();
            touching.extend(hits.iter().map(|hit| hit.facet));
            floor_starts.push(floors.len() as u32);
            touching_starts.push(touching.len() as u32);
        }
        columns.iter_mut().for_each(Vec::clear);
    }
    Field { rules, facets, floors, floor_starts, touching, touching_starts }
}

fn add_hits(facet: &Facet, index: u32, row: i32, columns: &mut [Vec<Hit>]) {
    let (strip, crossing) = (facet.triangle.strip(row), facet.triangle.crossing(row));
    let (lowest, half_rise) = (strip.min.y as f32, facet.gradient.abs().element_sum() / 2.0);
    let is_level = strip.min.y == strip.max.y;
    for x in strip.columns() {
        let middle = crossing.columns.contains(&x).then(|| crossing.height(x));
        let [low, high] = match middle {
            _ if is_level => [lowest; 2],
            _ if facet.is_steep => strip.heights(x).map(|height| height as f32),
            Some(middle) => [(middle - half_rise).max(lowest); 2],
            None => [strip.heights(x)[0] as f32; 2],
        };
        columns[x as usize].push(Hit { facet: index, low, high, middle });
    }
}
