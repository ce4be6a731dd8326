//! Sorts the triangles of a cell into tiles and rooms.

use disjoint::DisjointSet;

use super::draft::Draft;
use crate::nav::level::Window;
use crate::nav::size::Clearance;

/// Where a triangle of the draft goes.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Part {
    pub tile: usize,
    pub room: u32,
    /// Its number in the tile.
    pub id: u32,
}

pub(super) struct Parts {
    /// None for those outside the cell.
    of_triangle: Vec<Option<Part>>,
    /// For each tile, how many triangles and rooms it has.
    counts: Vec<[u32; 2]>,
}

impl Parts {
    pub fn of(draft: &Draft, window: &Window) -> Self {
        let is_inside: Vec<_> = draft.triangles().map(|(_, it)| window.holds(it)).collect();
        let inside = || (0..is_inside.len()).filter(|&it| is_inside[it]);
        let [mut tiles, mut rooms] = [(); 2].map(|()| DisjointSet::with_len(is_inside.len()));
        for own in inside() {
            for (span, _) in draft.ground.openings(own as u32).filter(|it| is_inside[it.0.beyond as usize]) {
                tiles.join(own, span.beyond as usize);
                if span.clearance == Clearance::OPEN {
                    rooms.join(own, span.beyond as usize);
                }
            }
        }
        let mut parts = Self { of_triangle: vec![None; is_inside.len()], counts: Vec::new() };
        let (mut tile_numbers, mut room_numbers) = (vec![None; is_inside.len()], vec![None; is_inside.len()]);
        for own in inside() {
            let tile = *tile_numbers[tiles.root_of(own)].get_or_insert_with(|| {
                parts.counts.push([0; 2]);
                parts.counts.len() - 1
            });
            let [triangles, count] = &mut parts.counts[tile];
            let room =
                *room_numbers[rooms.root_of(own)].get_or_insert_with(|| std::mem::replace(count, *count + 1));
            parts.of_triangle[own] =
                Some(Part { tile, room, id: std::mem::replace(triangles, *triangles + 1) });
        }
        parts
    }

    pub fn get(&self, triangle: u32) -> Option<Part> {
        self.of_triangle[triangle as usize]
    }

    /// The triangles in the cell.
    pub fn inside(&self) -> impl Iterator<Item = (u32, Part)> {
        (0..).zip(&self.of_triangle).filter_map(|(triangle, part)| Some((triangle, (*part)?)))
    }

    pub fn tile_of(&self, triangle: u32) -> Option<usize> {
        self.get(triangle).map(|it| it.tile)
    }

    pub fn share_room(&self, [one, other]: [u32; 2]) -> bool {
        self.get(one).map(|it| (it.tile, it.room)) == self.get(other).map(|it| (it.tile, it.room))
    }

    pub fn tiles(&self) -> usize {
        self.counts.len()
    }
}
