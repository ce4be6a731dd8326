//! Lays someone who has fallen along a slope or a flight of stairs.

use glam::{Vec2, Vec3};

use crate::person::VisiblePerson;

/// Heights to their left and ahead, and as far the other way, at which the floor is tried.
const REACH: Vec2 = Vec2::new(0.25, 0.5);
/// The most rise for a metre that an instance holds.
const STEEPEST: f32 = 63.0 / 64.0;
/// Metres by which the edges of steps may raise them.
const MOST_LIFT: f32 = 0.2;
/// Seconds in which they do most of their way to another incline.
const LAG: f32 = 0.15;

#[derive(Clone, Copy, Default)]
pub struct Incline {
    /// The rise for a metre to their left and ahead, and the metres by which they are raised.
    now: Vec3,
    wanted: Vec3,
    /// The position and the heading at which that was measured. Most who lie stay put.
    measured: Option<(Vec3, Vec2)>,
}

impl Incline {
    /// After so many `seconds`: the rise for a metre to their left and ahead, and the metres by which they are raised.
    #[inline]
    pub fn advance(
        &mut self,
        person: &VisiblePerson,
        seconds: f32,
        floor: impl Fn(Vec3) -> Option<f32>,
    ) -> (Vec2, f32) {
        let place = person.is_down.then_some((person.position, person.heading));
        if std::mem::replace(&mut self.measured, place) != place {
            self.wanted = place.and_then(|_| measure(person, floor)).unwrap_or_default();
        }
        self.now = self.now.lerp(self.wanted, (seconds / LAG).min(1.0));
        (self.now.truncate(), self.now.z)
    }
}

fn measure(person: &VisiblePerson, floor: impl Fn(Vec3) -> Option<f32>) -> Option<Vec3> {
    let reach = REACH * person.height;
    let at = |left: f32, ahead: f32| floor(person.position + person.turned(Vec3::new(left, 0.0, ahead)));
    let rise = Vec2::new(at(reach.x, 0.0)? - at(-reach.x, 0.0)?, at(0.0, reach.y)? - at(0.0, -reach.y)?);
    let slope = (rise / (2.0 * reach)).clamp(Vec2::splat(-STEEPEST), Vec2::splat(STEEPEST));
    let own = at(0.0, 0.0)?;
    let over = |ahead: f32| Some(at(0.0, ahead)? - own - slope.y * ahead);
    let lift = [-0.5, -0.2, 0.2, 0.5].into_iter().filter_map(|it| over(it * reach.y)).fold(0.0, f32::max);
    Some(slope.extend(lift.min(MOST_LIFT)))
}
