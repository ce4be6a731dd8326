//! Keeps a step out of other people's bodies, whatever has asked for it.

use glam::Vec2;

/// Only the nearest so many count.
const MOST: usize = 6;

/// For each of those who are within a step: the unit vector towards them, and the metres that may be gone along it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Contacts {
    all: [(Vec2, f32); MOST],
    count: usize,
}

impl Contacts {
    pub const NONE: Self = Self { all: [(Vec2::ZERO, 0.0); MOST], count: 0 };

    #[inline(always)]
    pub(super) fn clear(&mut self) {
        self.count = 0;
    }

    #[inline(always)]
    pub(super) fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// The other may take the other half of the `gap` between their bodies at the same time.
    #[inline]
    pub(super) fn add(&mut self, normal: Vec2, gap: f32) {
        let contact = (normal, gap.max(0.0) / 2.0);
        if self.count < MOST {
            self.all[self.count] = contact;
            self.count += 1;
        } else if let Some(furthest) = self.all.iter_mut().max_by(|a, b| a.1.total_cmp(&b.1))
            && furthest.1 > contact.1
        {
            *furthest = contact;
        }
    }

    /// `step`, sliding along those whom it would enter.
    pub(super) fn slide(&self, step: Vec2) -> Vec2 {
        let slide =
            |step: Vec2, &(normal, room): &(Vec2, f32)| step - normal * (step.dot(normal) - room).max(0.0);
        let all = &self.all[..self.count];
        let step = all.iter().chain(all).fold(step, slide);
        step * self.share_of(step)
    }

    /// How much of `step` enters nobody.
    pub(super) fn share_of(&self, step: Vec2) -> f32 {
        const ROUNDING: f32 = 1e-4;
        let share = |&(normal, room): &(Vec2, f32)| (room + ROUNDING) / step.dot(normal).max(ROUNDING);
        self.all[..self.count].iter().map(share).fold(1.0, f32::min)
    }
}
