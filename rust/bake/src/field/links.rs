//! Links the floors that a walker passes between, and drops those that are no use.

use std::mem;

use super::{Field, Floor, LEAST_HEADROOM, NONE};
use crate::grid::{self, COLUMN, WAYS, turned};

/// Columns that the steep face of a kerb may reach to either side of a floor.
const WIDEST_KERB: usize = 24;
/// In square metres.
const SMALLEST_ISLAND: f32 = 1.0;

pub fn join(field: &mut Field) {
    for from in 0..field.floors.len() {
        for way in [0, 1] {
            let (own, back) = (&field.floors[from], turned(way, 2));
            let is_passed_to = |next: &Floor| {
                let opening = own.ceiling.min(next.ceiling) - own.height.max(next.height);
                let is_free = own.is_live && next.is_live && next.links[back] == NONE;
                is_free && opening >= LEAST_HEADROOM && own.step_to(next, way) <= field.rules.climb
            };
            if let Some(to) =
                field.floors_in(own.column() + WAYS[way]).find(|&to| is_passed_to(&field.floors[to]))
            {
                field.floors[from].links[way] = to as u32;
                field.floors[to].links[back] = from as u32;
            }
        }
    }
}

/// Cuts a link wherever a walk round one corner of the grid would end over or under its start.
pub fn cut_coils(field: &mut Field) {
    for floor in 0..field.floors.len().saturating_sub(1) {
        // One end of such a walk has another floor under it.
        if field.floors[floor].column != field.floors[floor + 1].column {
            continue;
        }
        for (way, turn) in (0..4).flat_map(|way| [(way, 1), (way, 3)]) {
            let walk = |at: usize, leg: usize| field.floors[at].link(turned(way, leg * turn));
            if (0..4).try_fold(floor, walk).is_some_and(|end| end != floor) {
                cut(field, floor, way);
            }
        }
    }
}

/// Adds each missing link that one walks round on both sides. A slit one column long has no outline.
pub fn close_slits(field: &mut Field) {
    for from in 0..field.floors.len() {
        for way in [0, 1] {
            let round = |turn: usize| {
                [turn, 0, turn + 2]
                    .into_iter()
                    .try_fold(from, |at, leg| field.floors[at].link(turned(way, leg)))
            };
            if field.floors[from].links[way] == NONE
                && let Some(to) = round(1)
                && round(3) == Some(to)
                && field.floors[to].links[turned(way, 2)] == NONE
            {
                field.floors[from].links[way] = to as u32;
                field.floors[to].links[turned(way, 2)] = from as u32;
            }
        }
    }
}

/// Keeps a steep floor only as part of a kerb.
pub fn drop_steep_slopes(field: &mut Field) {
    let is_slope = |&floor: &usize| {
        let floor = &field.floors[floor];
        floor.steep_way.is_some_and(|way| !is_kerb(field, floor, way.into()))
    };
    let slopes: Vec<_> = field.live().filter(is_slope).collect();
    slopes.into_iter().for_each(|floor| remove(field, floor));
}

/// Whether floors that can be walked lie up and down the slope, within one step of each other.
fn is_kerb(field: &Field, floor: &Floor, way: usize) -> bool {
    let (mut low, mut high, mut climb) = (floor.height, floor.height, field.rules.climb);
    for way in [way, turned(way, 2)] {
        let mut at = floor;
        for _ in 0..WIDEST_KERB {
            let Some(next) = at.link(way) else { return false };
            at = &field.floors[next];
            (low, high) = (low.min(at.height), high.max(at.height));
            if at.steep_way.is_none() {
                break;
            }
        }
        if at.steep_way.is_some() {
            return false;
        }
        climb += at.gradient[way % 2].abs();
    }
    high - low <= climb
}

/// Drops the islands that are small and within the cell, and those too narrow to stand on, as a wall's top is.
pub fn drop_small_islands(field: &mut Field) {
    let (mut is_seen, mut island) = (vec![false; field.floors.len()], Vec::new());
    for seed in 0..field.floors.len() {
        if is_seen[seed] || !field.floors[seed].is_live {
            continue;
        }
        field.flood(seed, &mut island, |floor| !mem::replace(&mut is_seen[floor], true));
        let floors = || island.iter().map(|&floor| &field.floors[floor]);
        let is_small = island.len() as f32 * COLUMN * COLUMN < SMALLEST_ISLAND;
        let is_within = || floors().all(|floor| grid::is_inner(floor.column()));
        if is_small && is_within() || floors().all(|floor| floor.links.contains(&NONE)) {
            island.iter().for_each(|&floor| remove(field, floor));
        }
    }
}

fn cut(field: &mut Field, floor: usize, way: usize) {
    if let Some(next) = field.floors[floor].link(way) {
        field.floors[next].links[turned(way, 2)] = NONE;
        field.floors[floor].links[way] = NONE;
    }
}

fn remove(field: &mut Field, floor: usize) {
    (0..4).for_each(|way| cut(field, floor, way));
    field.floors[floor].is_live = false;
}
