//! One person's body, and how it is drawn from a role.

use rand::RngExt;
use rand_distr::StandardNormal;

use super::growth::{self, Spread};
use super::{Role, speed};
use crate::base::limits;
use crate::base::random::{Random, between};
use crate::nav::Size;

/// Standard deviations beyond which no body is drawn.
const FURTHEST: f32 = 3.0;
/// Draws of a height before a role counts as lying outside the data.
const TRIES: usize = 12;
/// See [`Body::depth`].
const DEPTH: f32 = 0.037;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sex {
    Male,
    Female,
}

/// Years, metres, kilograms and metres a second.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Body {
    pub sex: Sex,
    pub age: f32,
    pub height: f32,
    pub weight: f32,
    pub preferred_speed: f32,
}

/// What is fixed about a body, whatever the role's bounds. The rest is drawn to suit it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Traits {
    pub age: Option<f32>,
    pub height: Option<f32>,
    pub weight: Option<f32>,
    pub preferred_speed: Option<f32>,
    /// In the order of [`super::Personality::NAMES`].
    pub personality: [Option<f32>; 4],
    /// Keys their outfit, and what is drawn of their body.
    pub look_seed: Option<i64>,
}

impl Body {
    /// Draws a body from a validated `role`.
    pub(crate) fn draw(role: &Role, traits: Traits, random: &mut Random) -> Self {
        let sex = role.sex.unwrap_or(if random.random() { Sex::Male } else { Sex::Female });
        let uniform = [role.age, role.height, role.weight].map(|[low, high]| between(random, low, high));
        let age = traits.age.unwrap_or(uniform[0]);
        let [heights, mass_indices] = growth::spreads(sex, age);
        let height = traits.height.unwrap_or_else(|| match role.plausible_bodies {
            true => within(role.height, heights, 1.0, random).unwrap_or(uniform[1]),
            false => uniform[1],
        });
        let weight = traits.weight.unwrap_or_else(|| match role.plausible_bodies {
            true => within(role.weight, mass_indices, height * height, random).unwrap_or(uniform[2]),
            false => uniform[2],
        });
        let mut body = Self { sex, age, height, weight, preferred_speed: 0.0 };
        body.preferred_speed = traits.preferred_speed.unwrap_or_else(|| body.draw_speed(role, random));
        body
    }

    fn draw_speed(&self, role: &Role, random: &mut Random) -> f32 {
        let mean = role.speed_model.speed(self);
        let mean = mean.unwrap_or_else(|| between(random, role.speed[0], role.speed[1]));
        let scattered = mean + role.speed_scatter * deviations(random);
        scattered.max(mean.min(speed::SLOWEST)).min(*limits::SPEED.end())
    }

    /// Metres across the shoulders. A body of even density has a section that follows weight over
    /// height; the factors give the mean breadths of ANSUR II.
    pub fn width(&self) -> f32 {
        let factor = if self.sex == Sex::Male { 0.073 } else { 0.070 };
        factor * (self.weight / self.height).sqrt()
    }

    /// Metres from chest to back, on the same grounds as the width.
    pub fn depth(&self) -> f32 {
        DEPTH * (self.weight / self.height).sqrt()
    }

    /// The kilograms of a body that has this [`Self::size`].
    pub fn weight_of(size: glam::Vec3) -> f32 {
        size.y * (size.z / DEPTH).powi(2)
    }

    /// Width, height and depth.
    pub fn size(&self) -> glam::Vec3 {
        glam::Vec3::new(self.width(), self.height, self.depth())
    }

    pub(crate) fn passing_size(&self) -> Size {
        Size::of(self.width(), self.height)
    }

    /// Metres a second along the level on stairs.
    pub(crate) fn stair_speed(&self, is_up: bool) -> f32 {
        speed::on_stairs(self.age, is_up).min(self.preferred_speed)
    }
}

fn deviations(random: &mut Random) -> f32 {
    random.sample::<f32, _>(StandardNormal).clamp(-FURTHEST, FURTHEST)
}

/// A draw of `spread` times `scale` that lies in `bounds`, or the nearer bound if draws keep
/// missing them. None if the bounds lie far outside the spread, as a giant's do.
fn within([low, high]: [f32; 2], spread: Spread, scale: f32, random: &mut Random) -> Option<f32> {
    let (least, most) = (scale * spread.at(-FURTHEST), scale * spread.at(FURTHEST));
    if low > 1.25 * most || high < 0.8 * least {
        return None;
    }
    // Redrawing keeps the spread's shape. Where the median itself is out of bounds it would
    // favour freaks, so there the first draw stands.
    let tries = if (low..=high).contains(&(scale * spread.at(0.0))) { TRIES } else { 1 };
    let mut value = 0.0;
    for _ in 0..tries {
        value = scale * spread.at(deviations(random));
        if (low..=high).contains(&value) {
            break;
        }
    }
    Some(value.clamp(low, high))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::random::{Purpose, keyed};

    fn bodies(role: &Role, traits: Traits) -> Vec<Body> {
        (0..4000).map(|id| Body::draw(role, traits, &mut keyed(1, id, Purpose::Body, 0))).collect()
    }

    fn mean(bodies: &[Body], measure: impl Fn(&Body) -> f32) -> f32 {
        bodies.iter().map(measure).sum::<f32>() / bodies.len() as f32
    }

    #[test]
    fn default_bodies_are_plausible_and_within_their_role() {
        for role in Role::defaults() {
            for body in bodies(&role, Traits::default()) {
                let pairs = [(role.age, body.age), (role.height, body.height), (role.weight, body.weight)];
                assert!(pairs.iter().all(|([low, high], value)| (low..=high).contains(&value)), "{body:?}");
                assert!((12.0..55.0).contains(&(body.weight / body.height.powi(2))), "{body:?}");
                assert!(body.age >= 8.0 || body.height < 1.55, "{body:?}");
            }
        }
    }

    #[test]
    fn heights_follow_the_surveys() {
        let roles = Role::defaults();
        for (role, age, height) in [(0, 10.0, 1.386), (1, 7.0, 1.215), (4, 45.0, 1.766), (7, 75.0, 1.594)] {
            let drawn = bodies(&roles[role], Traits { age: Some(age), ..Traits::default() });
            assert!((mean(&drawn, |body| body.height) - height).abs() < 0.01, "role {role}");
        }
    }

    #[test]
    fn ages_stay_uniform_and_the_smallest_children_weigh_the_least_allowed() {
        let children = bodies(&Role::defaults()[0], Traits::default());
        assert!((mean(&children, |body| body.age) - 9.5).abs() < 0.15);
        let smallest: Vec<_> = children.into_iter().filter(|body| body.age < 5.5).collect();
        assert!(mean(&smallest, |body| body.weight) < 25.5);
    }

    #[test]
    fn giants_vary_inside_their_bounds() {
        let giants = bodies(
            &Role { height: [3.0, 4.0], weight: [900.0, 1500.0], ..Role::default() },
            Traits::default(),
        );
        assert!(
            giants
                .iter()
                .all(|body| (3.0..=4.0).contains(&body.height) && (900.0..=1500.0).contains(&body.weight))
        );
        assert!((mean(&giants, |body| body.height) - 3.5).abs() < 0.03);
    }

    #[test]
    fn uniform_bodies_ignore_age() {
        let role = Role { plausible_bodies: false, ..Role::defaults().remove(0) };
        assert!(bodies(&role, Traits::default()).iter().any(|body| body.age < 6.0 && body.height > 1.6));
    }

    #[test]
    fn scatter_is_a_standard_deviation() {
        let role = Role {
            speed_model: speed::SpeedModel::Range,
            speed: [2.0, 2.0],
            speed_scatter: 0.2,
            ..Role::default()
        };
        let variance = mean(&bodies(&role, Traits::default()), |body| (body.preferred_speed - 2.0).powi(2));
        assert!((variance.sqrt() - 0.2).abs() < 0.01);
    }

    #[test]
    fn the_mean_soldier_has_the_measured_shoulders() {
        let man = Body { sex: Sex::Male, age: 30.0, height: 1.756, weight: 85.5, preferred_speed: 1.0 };
        let woman = Body { sex: Sex::Female, height: 1.628, weight: 67.8, ..man };
        assert!((man.width() - 0.510).abs() < 0.005 && (woman.width() - 0.450).abs() < 0.005);
    }
}
