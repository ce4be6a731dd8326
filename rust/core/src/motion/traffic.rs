//! Who comes the other way, further off than steering looks.

use glam::Vec2;

use super::Grid;
use crate::nav::ground::Section;

/// Metres of a way that one search of the grid covers.
const STRETCH: f32 = 4.0;
/// The cosine of the angle within which someone comes on.
const ONCOMING: f32 = 0.5;
/// Metres by which a floor may differ from one's own, and by which more for each metre along the way.
const FLOOR: [f32; 2] = [1.5, 0.4];

impl Grid {
    /// How many walk against the axis of `way` between two distances along it, for someone whose feet are at `height`.
    /// Each has to be in a slot that `counts`. It stops counting once there are `enough`.
    pub fn oncoming(
        &self,
        way: Section,
        [from, to]: [f32; 2],
        height: f32,
        enough: u32,
        counts: impl Fn(usize) -> bool,
    ) -> u32 {
        let ([x, y, z], [heading_x, heading_z]) = (self.columns.positions(), self.columns.headings());
        let (mut count, mut start, half) = (0, from, way.width / 2.0);
        while start < to && count < enough {
            let length = STRETCH.min(to - start) / 2.0;
            let middle = way.point(Vec2::X * (start + length));
            let reach = (way.axis.abs() * length + way.axis.perp().abs() * half).max_element();
            let floor = FLOOR[0] + FLOOR[1] * (start - from);
            for run in self.runs(middle, reach, 0) {
                let [x, y, z, heading_x, heading_z] =
                    [x, y, z, heading_x, heading_z].map(|it| &it[run.clone()]);
                for index in 0..run.len() {
                    let (x, z) = (x[index] - middle.x, z[index] - middle.y);
                    let comes_on = ((x * way.axis.x + z * way.axis.y).abs() < length)
                        & ((z * way.axis.x - x * way.axis.y).abs() < half)
                        & ((y[index] - height).abs() < floor)
                        & (heading_x[index] * way.axis.x + heading_z[index] * way.axis.y < -ONCOMING);
                    count += u32::from(comes_on && (count >= enough || counts(run.start + index)));
                }
            }
            start += STRETCH;
        }
        count
    }
}
