//! The grid of columns over a cell and its border. Places on it are in columns, and heights in metres.

use std::ops::Range;

use glam::{DVec2, IVec2, Vec3};

use crate::level::BORDER;
use crate::{CELL_ORIGIN, CELL_SIZE, Cell};

/// The side of a column, in metres.
pub const COLUMN: f32 = 0.125;
/// Columns along each side.
pub const SIDE: i32 = ((CELL_SIZE + 2.0 * BORDER) / COLUMN) as i32;
pub const COLUMNS: usize = (SIDE * SIDE) as usize;
/// The columns of the cell itself, along each side.
pub const INNER: Range<i32> = (BORDER / COLUMN) as i32..SIDE - (BORDER / COLUMN) as i32;
/// To the neighbour in each way. Each is a left turn from the last, with x to the right and z up.
pub const WAYS: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];

/// The way after so many left turns.
pub fn turned(way: usize, turns: usize) -> usize {
    (way + turns) % 4
}

pub fn index(column: IVec2) -> usize {
    (column.y * SIDE + column.x) as usize
}

pub fn contains(column: IVec2) -> bool {
    column.min_element() >= 0 && column.max_element() < SIDE
}

pub fn is_inner(column: IVec2) -> bool {
    column.min_element() >= INNER.start && column.max_element() < INNER.end
}

/// The level's x and z at the grid's first corner.
pub fn origin(cell: Cell) -> DVec2 {
    IVec2::from(cell).as_dvec2() * f64::from(CELL_SIZE) + f64::from(CELL_ORIGIN - BORDER)
}

pub fn to_level(cell: Cell, place: DVec2, height: f32) -> Vec3 {
    let at = (origin(cell) + place * f64::from(COLUMN)).as_vec2();
    Vec3::new(at.x, height, at.y)
}
