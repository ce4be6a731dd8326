//! Whether a patch of ground is free of walls.

use glam::Vec2;

use super::triangle::Side;
use super::{Ground, Spot};
use crate::base::plan::Rect;

/// An area over more triangles than this is taken not to be open.
const MOST_TRIANGLES: usize = 24;

impl Ground {
    /// Whether no wall enters `area`, on the floor of `within`, which lies in it.
    pub(crate) fn is_open(&self, within: Spot, area: Rect) -> bool {
        let (mut reached, mut count) = ([within.triangle; MOST_TRIANGLES], 1);
        for next in 0..MOST_TRIANGLES {
            if next == count {
                break;
            }
            let triangle = self.triangle(reached[next]);
            for side in (0..3).filter(|&side| enters(triangle.side(side), area)) {
                let is_closed = match triangle.sides[side] {
                    Side::Wall => true,
                    Side::Open(_) => false,
                    Side::Partial(_) => self.walls[reached[next]].iter().any(|wall| enters(wall.ends, area)),
                };
                if is_closed {
                    return false;
                }
                for span in self.spans_of(triangle.sides[side]) {
                    if !reached[..count].contains(&span.beyond) {
                        let Some(free) = reached.get_mut(count) else { return false };
                        (*free, count) = (span.beyond, count + 1);
                    }
                }
            }
        }
        true
    }
}

fn enters([a, b]: [Vec2; 2], area: Rect) -> bool {
    let normal = (b - a).perp();
    !area.intersection(Rect { min: a.min(b), max: a.max(b) }).is_empty()
        && normal.dot(area.centre() - a).abs() <= normal.abs().dot(area.size()) / 2.0
}
