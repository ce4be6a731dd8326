//! Finds the floors in one column, from the faces that touch it.

use glam::{IVec2, Vec2};

use super::{Facet, Floor, LEAST_HEADROOM, NONE, Rules, SMALLEST_STEP};
use crate::level::Role;

/// Only so many of a column's floors are kept, from the bottom up.
const MOST_FLOORS: usize = 64;
/// Metres under its rim that a solid with no bottom still fills.
const CAP_DEPTH: f32 = 0.25;

/// A face's part within a column.
#[derive(Clone, Copy, PartialEq)]
pub struct Hit {
    pub facet: u32,
    pub low: f32,
    /// For a face that can be walked, this is `low`: its own rise is no step.
    pub high: f32,
    /// Its height at the column's middle, if it covers that.
    pub middle: Option<f32>,
}

#[derive(Clone, Copy, PartialEq)]
enum Passing {
    Face,
    /// A face that can be walked and misses the middle.
    Ledge,
    /// Where a solid with no bottom ends.
    Rim,
}

/// Buffers that are kept from column to column.
#[derive(Default)]
pub struct Sounding {
    /// What a plumb line through the middle passes: height, facet and how.
    passed: Vec<(f32, u32, Passing)>,
    /// Those with room above them, and the height of what is next above.
    open: Vec<((f32, u32, Passing), f32)>,
}

impl Sounding {
    /// Adds the column's floors, from the top down. Ledges come as floors that are not live.
    pub fn find(
        &mut self,
        column: IVec2,
        hits: &[Hit],
        facets: &[Facet],
        rules: &Rules,
        floors: &mut Vec<Floor>,
    ) {
        self.plumb(hits, facets);
        self.find_open(facets, rules);
        for &((height, facet, passing), above) in &self.open[self.open.len().saturating_sub(MOST_FLOORS)..] {
            let Facet { is_steep, gradient, .. } = facets[facet as usize];
            let is_along_z = gradient.y.abs() > gradient.x.abs();
            let gradient = if is_steep { Vec2::ZERO } else { gradient };
            let [knee, head] = rules.body(height, gradient);
            let ceiling =
                hits.iter().filter(|hit| hit.high > knee).fold(above, |least, hit| least.min(hit.low));
            if ceiling >= head.min(above) {
                floors.push(Floor {
                    column: column.as_i16vec2(),
                    height,
                    ceiling,
                    gradient,
                    links: [NONE; 4],
                    steep_way: is_steep.then_some(is_along_z.into()),
                    is_live: passing == Passing::Face,
                });
            }
        }
    }

    fn plumb(&mut self, hits: &[Hit], facets: &[Facet]) {
        self.passed.clear();
        for hit in hits {
            let facet = &facets[hit.facet as usize];
            match hit.middle {
                Some(height) => {
                    self.passed.push((height, hit.facet, Passing::Face));
                    if let Role::Cap(bottom) = facet.role {
                        self.passed.push((bottom - CAP_DEPTH, hit.facet, Passing::Rim));
                    }
                }
                None if !facet.is_steep => self.passed.push((hit.low, hit.facet, Passing::Ledge)),
                None => {}
            }
        }
        self.passed.sort_by(|a, b| b.0.total_cmp(&a.0));
    }

    fn find_open(&mut self, facets: &[Facet], rules: &Rules) {
        self.open.clear();
        let (mut above, mut solids, mut last_ledge) = (f32::INFINITY, 0, f32::INFINITY);
        for &passed @ (height, facet, passing) in &self.passed {
            let facet = &facets[facet as usize];
            let is_open = solids <= 0
                && above - height >= LEAST_HEADROOM
                && facet.role != Role::Sky
                && (rules.heights[0]..=rules.heights[1]).contains(&height);
            match passing {
                Passing::Rim => solids -= facet.winding,
                Passing::Ledge if is_open && last_ledge - height >= LEAST_HEADROOM => {
                    self.open.push((passed, above));
                    last_ledge = height;
                }
                Passing::Ledge => {}
                Passing::Face => {
                    self.open.pop_if(|((ledge, _, how), _)| {
                        *how == Passing::Ledge && *ledge - height <= SMALLEST_STEP
                    });
                    if is_open {
                        self.open.push((passed, above));
                    }
                    (above, solids) = (height, solids + facet.winding);
                }
            }
        }
    }
}
