//! Rows of seats, with aisles between their sections.

use glam::{Vec2, Vec3};

use crate::base::limits;
use crate::base::validate::Validator;

/// Its middle is at the origin, and its seats face -z. The front row is at the height 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SeatBlock {
    pub rows: i64,
    pub columns: i64,
    /// Metres from a seat to the next, and from a row to the next.
    pub spacing: Vec2,
    /// Metres by which each row is above the one before.
    pub rise: f32,
}

impl Default for SeatBlock {
    fn default() -> Self {
        Self { rows: 4, columns: 8, spacing: Vec2::new(0.6, 1.1), rise: 0.0 }
    }
}

impl SeatBlock {
    /// Metres.
    pub const AISLE: f32 = 1.2;
    /// Seats between two aisles, at the most.
    const SECTION: i64 = 14;
    const MOST: i64 = 1000;

    /// What is wrong with it, what is used instead, and how to fix it.
    pub fn problems(self) -> Vec<String> {
        let mut validator = Validator::default();
        self.validated(&mut validator);
        validator.problems
    }

    /// As it is laid out. The other methods are for such a one.
    pub fn usable(self) -> Self {
        self.validated(&mut Validator::default())
    }

    fn validated(self, validator: &mut Validator) -> Self {
        let usual = Self::default();
        let mut count =
            |name, count: i64, most: i64| validator.number(name, count as f32, 1.0..=most as f32, 1.0) as i64;
        let columns = count("columns", self.columns, Self::MOST);
        Self {
            rows: count("rows", self.rows, Self::MOST.min(limits::SEATS as i64 / columns)),
            columns,
            spacing: Vec2::new(
                validator.number("spacing.x", self.spacing.x, 0.4..=10.0, usual.spacing.x),
                validator.number("spacing.y", self.spacing.y, 0.7..=10.0, usual.spacing.y),
            ),
            rise: validator.number("rise", self.rise, 0.0..=2.0, 0.0),
        }
    }

    /// The x of the first seat of each section, and its seats in one row.
    pub fn sections(self) -> impl Iterator<Item = (f32, i64)> + Clone {
        let (count, left) = (self.aisles() + 1, (self.spacing.x - self.size().x) / 2.0);
        let first = move |section: i64| section * self.columns / count;
        (0..count).map(move |it| {
            (left + first(it) as f32 * self.spacing.x + it as f32 * Self::AISLE, first(it + 1) - first(it))
        })
    }

    /// The floor under the middle of a row of seats.
    pub fn row(self, row: i64) -> Vec3 {
        Vec3::new(0.0, row as f32 * self.rise, (row as f32 - (self.rows - 1) as f32 / 2.0) * self.spacing.y)
    }

    /// The floor under each seat.
    pub fn seats(self) -> impl Iterator<Item = Vec3> {
        let across = self
            .sections()
            .flat_map(move |(x, seats)| (0..seats).map(move |it| x + it as f32 * self.spacing.x));
        (0..self.rows).flat_map(move |row| across.clone().map(move |x| self.row(row).with_x(x)))
    }

    /// Without the aisles at its two ends.
    pub fn size(self) -> Vec3 {
        let width = self.columns as f32 * self.spacing.x + self.aisles() as f32 * Self::AISLE;
        Vec3::new(width, self.row(self.rows - 1).y, self.rows as f32 * self.spacing.y)
    }

    fn aisles(self) -> i64 {
        (self.columns - 1) / Self::SECTION
    }
}
