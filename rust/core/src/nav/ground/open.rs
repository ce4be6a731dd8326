//! Whether a patch of ground is free of walls.

use super::{Ground, Side, Spot};
use crate::base::plan::Rect;
use crate::nav::size::Clearance;

/// An area over more triangles than this is taken not to be open.
const MOST_TRIANGLES: usize = 24;

impl Ground {
    /// Whether no wall, narrow gap or lower ceiling enters `area`, on the floor of `within`, which lies in it.
    pub(crate) fn is_open(&self, within: Spot, area: Rect) -> bool {
        let (mut reached, mut count) = ([within.triangle; MOST_TRIANGLES], 1);
        for next in 0..MOST_TRIANGLES {
            if next == count {
                break;
            }
            let triangle = self.triangle(reached[next]);
            for side in (0..3).filter(|&side| area.meets_segment(triangle.side(side))) {
                let is_closed = match triangle.sides[side] {
                    Side::Wall => true,
                    Side::Open(_) => false,
                    Side::Partial(_) => {
                        self.walls_of(reached[next]).iter().any(|wall| area.meets_segment(wall.ends))
                    }
                };
                if is_closed {
                    return false;
                }
                for span in self.spans_of(triangle, side) {
                    if span.clearance != Clearance::OPEN {
                        return false;
                    }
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
