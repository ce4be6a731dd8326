//! Cuts a triangle into the grid's rows.

use std::ops::Range;

use glam::{DVec2, DVec3, Vec3Swizzles};

use crate::grid::SIDE;

/// With x and z in columns, and y in metres.
#[derive(Clone, Copy)]
pub struct Triangle(pub [DVec3; 3]);

/// A triangle's part within one row, as x and y round its outline.
pub struct Strip {
    points: [DVec2; 6],
    count: usize,
    pub min: DVec2,
    pub max: DVec2,
}

/// Where the middle line of a row crosses a triangle.
#[derive(Default)]
pub struct Crossing {
    /// Those whose middles it covers. Of two triangles that share a side, just one covers a middle on it.
    pub columns: Range<i32>,
    start: DVec2,
    rise: f64,
}

fn touched(low: f64, high: f64) -> Range<i32> {
    (low.max(0.0) as i32)..((high + 1.0).min(SIDE.into()) as i32)
}

impl Triangle {
    /// The rows that it touches.
    pub fn rows(&self) -> Range<i32> {
        let [a, b, c] = self.0;
        touched(a.z.min(b.z).min(c.z), a.z.max(b.z).max(c.z))
    }

    fn sides(&self) -> [[DVec3; 2]; 3] {
        let [a, b, c] = self.0;
        [[a, b], [b, c], [c, a]]
    }

    pub fn strip(&self, row: i32) -> Strip {
        let (near, far) = (f64::from(row), f64::from(row + 1));
        let mut strip = Strip { points: [DVec2::ZERO; 6], count: 0, min: DVec2::MAX, max: DVec2::MIN };
        for [from, to] in self.sides() {
            if from.z.max(to.z) < near || from.z.min(to.z) > far {
                continue;
            }
            for end in [from, to] {
                let z = end.z.clamp(near, far);
                let point = if z == end.z { end.xy() } else { at_z(from, to, z) };
                (strip.points[strip.count], strip.count) = (point, strip.count + 1);
                (strip.min, strip.max) = (strip.min.min(point), strip.max.max(point));
            }
        }
        strip
    }

    pub fn crossing(&self, row: i32) -> Crossing {
        let z = f64::from(row) + 0.5;
        let [a, b, c] = self.0;
        let (alone, others) = match self.0.map(|corner| corner.z <= z) {
            [true, true, true] | [false, false, false] => return Crossing::default(),
            [_, second, third] if second == third => (a, [b, c]),
            [first, _, third] if first == third => (b, [a, c]),
            _ => (c, [a, b]),
        };
        let (a, b) = (at_z(alone, others[0], z), at_z(alone, others[1], z));
        let (start, end) = if a.x < b.x { (a, b) } else { (b, a) };
        // The first middle at or past `x`.
        let first = |x: f64| SIDE - (f64::from(SIDE) + 0.5 - x).clamp(0.0, SIDE.into()) as i32;
        Crossing { columns: first(start.x)..first(end.x), start, rise: (end.y - start.y) / (end.x - start.x) }
    }
}

/// The x and y of a side at `z`. They are the same whichever way the side runs.
fn at_z(from: DVec3, to: DVec3, z: f64) -> DVec2 {
    let (near, far) = if from.z < to.z { (from, to) } else { (to, from) };
    near.xy() + (far.xy() - near.xy()) * ((z - near.z) / (far.z - near.z))
}

impl Strip {
    /// The columns that it touches.
    pub fn columns(&self) -> Range<i32> {
        touched(self.min.x, self.max.x)
    }

    /// Its lowest and highest point within a column.
    pub fn heights(&self, column: i32) -> [f64; 2] {
        let (left, right) = (f64::from(column), f64::from(column + 1));
        if left <= self.min.x && self.max.x <= right {
            return [self.min.y, self.max.y];
        }
        let (mut low, mut high, mut from) = (self.max.y, self.min.y, self.points[self.count - 1]);
        for &to in &self.points[..self.count] {
            if from.x.max(to.x) >= left && from.x.min(to.x) <= right {
                for end in [from, to] {
                    let x = end.x.clamp(left, right);
                    let y = if x == end.x {
                        end.y
                    } else {
                        end.y + (x - end.x) * (to.y - from.y) / (to.x - from.x)
                    };
                    (low, high) = (low.min(y), high.max(y));
                }
            }
            from = to;
        }
        [low, high]
    }
}

impl Crossing {
    /// The triangle's height at the middle of one of `columns`.
    pub fn height(&self, column: i32) -> f32 {
        (self.start.y + (f64::from(column) + 0.5 - self.start.x) * self.rise) as f32
    }
}
