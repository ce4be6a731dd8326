//! Level of detail. One measure of importance sets how often someone is stepped and thinks, how
//! large their cluster may be, and how they are drawn.

mod budget;
mod viewpoint;

use glam::{Vec3, Vec3Swizzles};

use crate::agents::{COARSEST, FARTHEST, Grade};
use crate::base::plan::Rect;
pub(crate) use budget::Budget;
pub use viewpoint::Viewpoint;

/// Metres: the height by which a person's size on screen is judged, and the reach of their body.
const STATURE: f32 = 1.7;
const BODY: f32 = 2.0;
/// The importance of those whom nothing watches, which a budget with time to spare can raise.
const LEAST_IMPORTANCE: f32 = 1.0 / 64.0;

/// The most ticks in the step of any grade.
const LONGEST_PERIOD: u8 = 64;

/// When clusters are formed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Clustering {
    /// Wherever they save more work than they cost.
    #[default]
    Auto,
    Always,
    Never,
}

/// The settings of the level of detail.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Detail {
    pub is_enabled: bool,
    /// Metres from a viewpoint within which people have full detail, seen or not.
    pub full_distance: f32,
    /// The height on screen, in pixels, from which people have full detail.
    pub full_pixels: f32,
    /// The most seconds that one step of the least important takes. 0 steps everyone at each tick.
    pub longest_step: f32,
    pub clustering: Clustering,
    /// The most people in a cluster of the least important.
    pub cluster_size: u32,
    /// Within a cluster: the radians between headings, the fastest speed over the slowest, and
    /// the metres from end to end.
    pub cluster_angle: f32,
    pub cluster_speed_ratio: f32,
    pub cluster_length: f32,
    /// Whether clusters are formed from nothing at each review, and not updated. It is slower.
    pub rebuilds_clusters: bool,
}

impl Detail {
    pub const FULL: Self = Self { is_enabled: false, ..Self::REDUCED };
    pub const REDUCED: Self = Self {
        is_enabled: true,
        full_distance: 15.0,
        full_pixels: 20.0,
        longest_step: 0.27,
        clustering: Clustering::Auto,
        cluster_size: 16,
        cluster_angle: std::f32::consts::FRAC_PI_6,
        cluster_speed_ratio: 1.25,
        cluster_length: 4.0,
        rebuilds_clusters: false,
    };
}

impl Default for Detail {
    fn default() -> Self {
        Self::FULL
    }
}

/// The settings as they apply to one tick.
#[derive(Clone, Copy)]
pub(crate) struct Policy<'a> {
    pub detail: Detail,
    viewpoints: &'a [Viewpoint],
    /// A factor on everyone's importance.
    boost: f32,
    /// Ticks in the longest step: a power of two.
    pub longest_period: u8,
}

impl<'a> Policy<'a> {
    /// `viewpoints` are relative to the ground's origin, and a tick takes `tick` seconds.
    pub fn new(mut detail: Detail, viewpoints: &'a [Viewpoint], budget: Budget, tick: f32) -> Self {
        if budget.is_strained() {
            detail.longest_step *= 2.0;
            detail.cluster_size *= 2;
            detail.cluster_length *= 1.5;
            detail.cluster_angle *= 1.5;
            detail.cluster_speed_ratio *= 1.1;
        }
        let longest_period = if detail.is_enabled { ticks_within(detail.longest_step, tick) } else { 1 };
        Self { detail, viewpoints, boost: budget.boost(), longest_period }
    }

    /// 1 or more deserves full detail.
    fn importance(&self, feet: Vec3) -> f32 {
        let of_eye = |viewpoint: &Viewpoint| {
            let near = self.detail.full_distance / viewpoint.position.distance(feet).max(f32::MIN_POSITIVE);
            let seen = viewpoint.pixels_within(feet, BODY).map_or(0.0, |pixels| pixels * STATURE);
            near.max(seen / self.detail.full_pixels)
        };
        self.boost * self.viewpoints.iter().map(of_eye).fold(LEAST_IMPORTANCE, f32::max)
    }

    /// Also by how many doublings their step is longer than that grade's: by one for each halving of their importance
    /// below it, while others are watched.
    pub fn grade(&self, feet: Vec3) -> (Grade, u8) {
        if !self.detail.is_enabled {
            return (0, 0);
        }
        let importance = self.importance(feet);
        let [grade, doublings] = [&[1.0, 0.5, 0.25][..], &[0.125, 0.0625]]
            .map(|bounds| bounds.iter().map(|&least| u8::from(importance < least)).sum());
        (grade, if self.has_far_people() { doublings } else { 0 })
    }

    pub fn has_far_people(&self) -> bool {
        !self.viewpoints.is_empty() && self.longest_period > 1
    }

    /// Ticks in the step of someone far: a power of two.
    pub fn far_period(&self) -> u8 {
        self.stretched(self.longest_period, if self.has_far_people() { FARTHEST } else { 0 })
    }

    #[inline]
    pub fn stretched(&self, period: u8, doublings: u8) -> u8 {
        period.min((2 * LONGEST_PERIOD) >> doublings) << doublings
    }

    /// The parts of the plan outside which nobody has one of the two finest grades.
    pub fn watched_areas(&self) -> impl Iterator<Item = Rect> {
        let times = 2.0 * self.boost;
        self.viewpoints.iter().flat_map(move |it| {
            let round = Rect::around([it.position.xz()]).grown(times * self.detail.full_distance);
            [round, it.bounds_at(self.detail.full_pixels / times / STATURE).grown(BODY)]
        })
    }

    /// Ticks in a step at `grade`: a power of two.
    #[inline]
    pub fn period(&self, grade: Grade) -> u8 {
        if grade == 0 { 1 } else { (self.longest_period >> (COARSEST - grade)).max(1) }
    }

    /// The most people in a cluster at `grade`.
    pub fn cluster_size(&self, grade: Grade) -> u32 {
        let size = self.detail.cluster_size;
        if grade == 0 { 1 } else { (size >> (COARSEST - grade)).max(size.min(2)) }
    }
}

/// The largest power of two of ticks that fit in `seconds`, and at least one.
pub(crate) fn ticks_within(seconds: f32, tick: f32) -> u8 {
    1 << ((seconds / tick + 1e-3) as u8).clamp(1, LONGEST_PERIOD).ilog2()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_grade_follows_the_nearest_mark_and_the_size_on_screen() {
        let viewpoints =
            [Viewpoint::mark(Vec3::new(1000.0, 0.0, 0.0)), viewpoint::tests::looking_north(Vec3::ZERO)];
        let policy = Policy::new(Detail::REDUCED, &viewpoints, Budget::default(), 1.0 / 30.0);
        let grades = |z: [f32; 4], x| z.map(|z| policy.grade(Vec3::new(x, 0.0, z)).0);
        assert_eq!(
            [119.0, 121.0, 241.0, -199.0].map(|z| policy.grade(Vec3::new(0.0, 0.0, z)).1),
            [0, 1, 2, 0]
        );
        assert_eq!(grades([14.0, 29.0, 59.0, 61.0], 1000.0), [0, 1, 2, 3]);
        assert_eq!(grades([14.0, 29.0, 59.0, 61.0], 0.0), [0, 1, 2, 3], "behind the camera");
        assert_eq!(grades([-30.0, -61.0, -122.0, -123.0], 0.0), [0, 1, 2, 3], "in view");
        assert_eq!([0, 1, 2, 3].map(|grade| policy.period(grade)), [1, 2, 4, 8]);
    }
}
