//! Finds the shapes near a point in plan.

use glam::{IVec2, Vec2};

use crate::outline;

/// Metres across a bucket, and beyond its edge within which it lists a shape too.
const SIDE: f32 = 0.5;
const MARGIN: f32 = 0.06;

pub(crate) struct Buckets {
    origin: Vec2,
    size: IVec2,
    lists: Vec<Vec<u32>>,
}

impl Buckets {
    /// Each list keeps the order of the convex `outlines`.
    pub fn new<T: AsRef<[Vec2]>>([low, high]: [Vec2; 2], outlines: impl Iterator<Item = T>) -> Self {
        let size = ((high - low) / SIDE).as_ivec2() + 3;
        let mut all =
            Self { origin: low - SIDE, size, lists: vec![Vec::new(); size.element_product() as usize] };
        for (index, outline) in (0..).zip(outlines) {
            all.add(index, outline.as_ref());
        }
        all
    }

    fn add(&mut self, index: u32, corners: &[Vec2]) {
        let axes = outline::sides(corners).map(|(a, b)| (b - a).perp().normalize_or_zero());
        let extents: Vec<_> = axes.map(|axis| (axis, outline::extent(corners, axis))).collect();
        let [low, high] = outline::bounds(corners.iter().copied());
        let (low, high) =
            (self.cell(low - MARGIN).max(IVec2::ZERO), self.cell(high + MARGIN).min(self.size - 1));
        for z in low.y..=high.y {
            for x in low.x..=high.x {
                let centre = self.origin + SIDE * (IVec2::new(x, z).as_vec2() + 0.5);
                let overlaps = |&(axis, [least, most]): &(Vec2, [f32; 2])| {
                    let reach = (SIDE / 2.0 + MARGIN) * axis.abs().element_sum();
                    (least - reach..=most + reach).contains(&centre.dot(axis))
                };
                if extents.iter().all(overlaps) {
                    self.lists[(z * self.size.x + x) as usize].push(index);
                }
            }
        }
    }

    fn cell(&self, at: Vec2) -> IVec2 {
        ((at - self.origin) / SIDE).as_ivec2()
    }

    pub fn at(&self, at: Vec2) -> impl Iterator<Item = usize> {
        let cell = self.cell(at).clamp(IVec2::ZERO, self.size - 1);
        self.lists[(cell.y * self.size.x + cell.x) as usize].iter().map(|&index| index as usize)
    }

    /// The least that `hit` gives for any shape along the way from `a` to `b`.
    pub fn least_along(&self, a: Vec2, b: Vec2, hit: impl Fn(usize) -> Option<f32>) -> Option<f32> {
        let parts = (a.distance(b) / (2.0 * MARGIN)) as u32 + 1;
        let middles = (0..parts).map(|part| a.lerp(b, (part as f32 + 0.5) / parts as f32));
        middles.filter_map(|middle| self.at(middle).filter_map(&hit).reduce(f32::min)).reduce(f32::min)
    }
}
