//! The instances of one mesh.

use glam::Vec3;

/// Each instance has `FLOATS` numbers.
#[derive(Default)]
pub struct Batch<const FLOATS: usize> {
    pub instances: Vec<[f32; FLOATS]>,
    /// The corners of a box that holds them.
    pub low: Vec3,
    pub high: Vec3,
}

impl<const FLOATS: usize> Batch<FLOATS> {
    pub(crate) fn clear(&mut self) {
        self.instances.clear();
        (self.low, self.high) = (Vec3::INFINITY, Vec3::NEG_INFINITY);
    }

    /// All of the instance is within `reach` metres of `feet`.
    pub(crate) fn add(&mut self, instance: [f32; FLOATS], feet: Vec3, reach: f32) {
        self.instances.push(instance);
        (self.low, self.high) = (self.low.min(feet - reach), self.high.max(feet + reach));
    }
}
