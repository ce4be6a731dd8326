//! A place as the user describes it.

use std::sync::Arc;

use glam::{Mat2, Vec2, Vec3, Vec3Swizzles};

use super::Hours;
use crate::agents::{Role, is_same_word, plain, unknown_role};
use crate::base::limits;
use crate::base::math::unit_at;
use crate::base::plan::Rect;
use crate::base::validate::Validator;

/// Metres, before the place's basis applies.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    Circle { radius: f32 },
    Box { size: Vec2 },
}

/// What visitors do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Activity {
    #[default]
    Stroll,
    /// In small circles that face inward.
    Talk,
    Sit,
    /// In a line. The stay is the time at its head.
    Queue,
    Watch,
    /// They leave the crowd.
    Exit,
    /// It is a door, and they go indoors.
    Inside,
}

impl Activity {
    pub const ALL: [Self; 7] =
        [Self::Stroll, Self::Talk, Self::Sit, Self::Queue, Self::Watch, Self::Exit, Self::Inside];
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Seat {
    /// On the seat, or on the floor under it.
    pub position: Vec3,
    /// The x and z of where the sitter looks.
    pub facing: Vec2,
}

/// A place of population concentration: somewhere that attracts or repels some roles.
#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    /// Tells this place from the others when places change.
    pub key: u64,
    /// Does the same from one run to the next.
    pub name: String,
    pub position: Vec3,
    /// Takes the shape's x and z to global ones: rotation and scale.
    pub basis: Mat2,
    pub shape: Shape,
    /// The key of the place that it is nested in. It then has no Voronoi cell.
    pub parent: Option<u64>,
    /// Role names or tags, each with a number from −1 (keeps away) to 1.
    pub interests: Vec<(String, f32)>,
    /// The youngest and oldest whom it attracts, in whole years.
    pub age: [f32; 2],
    /// Visitors at once. 0 is one for each square metre of ground, or at a door no limit, as −1 is.
    pub capacity: i64,
    /// The shortest and longest stay, in seconds.
    pub stay: [f32; 2],
    pub hours: Hours,
    pub activity: Activity,
    /// For [`Activity::Sit`].
    pub seats: Vec<Seat>,
    /// For [`Activity::Queue`]: a line whose end nearer to `position` is the head. With none, it makes its own.
    pub queue: Vec<Vec3>,
    /// For [`Activity::Watch`]. With none, they face `position`.
    pub focus: Option<Vec3>,
    /// The keys of the places that its visitors go on to.
    pub next: Vec<u64>,
    /// For [`Activity::Queue`], the way to those. The crowd works it out.
    pub onward: Option<Vec2>,
    /// What visitors play while they stay.
    pub clips: Vec<Arc<str>>,
    /// What schedules know it by.
    pub tags: Vec<String>,
    /// Needs, each with how much of it a visit takes off.
    pub satisfies: Vec<(String, f32)>,
}

impl Default for Place {
    fn default() -> Self {
        Self {
            key: 0,
            name: String::new(),
            position: Vec3::ZERO,
            basis: Mat2::IDENTITY,
            shape: Shape::Circle { radius: USUAL_SIZE },
            parent: None,
            interests: Vec::new(),
            age: [0.0, *limits::AGE.end()],
            capacity: 0,
            stay: [20.0, 60.0],
            hours: Hours::default(),
            activity: Activity::default(),
            seats: Vec::new(),
            queue: Vec::new(),
            focus: None,
            next: Vec::new(),
            onward: None,
            clips: Vec::new(),
            tags: Vec::new(),
            satisfies: Vec::new(),
        }
    }
}

/// Metres.
const USUAL_SIZE: f32 = 5.0;
const SIZES: std::ops::RangeInclusive<f32> = 0.1..=100_000.0;
/// Seconds.
const STAYS: std::ops::RangeInclusive<f32> = 0.0..=1e9;

impl Place {
    /// What is wrong with this place, what is used instead, and how to fix it.
    pub fn problems(&self, roles: &[Role]) -> Vec<String> {
        let mut validator = Validator::default();
        self.validated(&mut validator);
        validator.problems.extend(self.interests.iter().filter_map(|(name, _)| unknown_role(roles, name)));
        validator.problems
    }

    /// None for a place that is nowhere.
    pub(crate) fn validated(&self, validator: &mut Validator) -> Option<Self> {
        let usual = Self::default();
        if !limits::is_in_range(self.position) {
            let cause =
                format!("its position is not finite or is over {} m from the origin", limits::DISTANCE);
            validator.problems.push(cause + ", so it is left out. Fix its transform.");
            return None;
        }
        let axes = [self.basis.x_axis, self.basis.y_axis];
        let is_usable = self.basis.determinant().abs() > 1e-8 && axes.iter().all(|axis| axis.length() < 1e6);
        if !is_usable {
            let cause = "seen from above its scale or tilt leaves it no usable area, so both are ignored.";
            validator.problems.push(format!("{cause} Fix its transform."));
        }
        if self.capacity < -1 {
            let cause = format!("capacity is {}, so there is no limit.", self.capacity);
            validator.problems.push(cause + " Set it to -1 or more.");
        }
        if self.activity == Activity::Sit && self.seats.is_empty() {
            let cause = "its activity is to sit and it has no seat, so nobody visits it.";
            validator
                .problems
                .push(format!("{cause} Add a CrowdSeats under it, or a Marker3D for each seat."));
        }
        if self.seats.len() > limits::SEATS {
            let cause = format!("it has {} seats, and only {} are used.", self.seats.len(), limits::SEATS);
            validator.problems.push(cause + " Share them out among several zones.");
        }
        let is_usable_seat = |seat: &&Seat| limits::is_in_range(seat.position) && seat.facing.is_finite();
        let mut size = |name, value| validator.number(name, value, SIZES, USUAL_SIZE);
        let shape = match self.shape {
            Shape::Circle { radius } => Shape::Circle { radius: size("radius", radius) },
            Shape::Box { size: Vec2 { x, y } } => {
                Shape::Box { size: Vec2::new(size("size.x", x), size("size.z", y)) }
            }
        };
        let interests = self.interests.iter().map(|(name, value)| {
            (name.clone(), validator.number(&format!("the interest of \"{name}\""), *value, -1.0..=1.0, 0.0))
        });
        let interests = interests.collect();
        let satisfies = self.satisfies.iter().map(|(need, amount)| {
            (
                plain(need).collect(),
                validator.number(&format!("what it satisfies of \"{need}\""), *amount, 0.0..=1.0, 0.0),
            )
        });
        let satisfies = satisfies.filter(|it| it.1 > 0.0).collect();
        Some(Self {
            basis: if is_usable { self.basis } else { Mat2::IDENTITY },
            shape,
            interests,
            satisfies,
            tags: self.tags.iter().map(|tag| plain(tag).collect()).collect(),
            age: validator.range("age", self.age, limits::AGE, usual.age),
            stay: validator.range("stay", self.stay, STAYS, usual.stay),
            hours: self.hours.validated(validator),
            seats: self.seats.iter().filter(is_usable_seat).copied().collect(),
            queue: self.queue.iter().copied().filter(|&point| limits::is_in_range(point)).collect(),
            focus: self.focus.filter(|&point| limits::is_in_range(point)),
            name: self.name.clone(),
            next: self.next.clone(),
            clips: self.clips.clone(),
            ..*self
        })
    }

    /// For a plain word, and a place that was validated, as is the next.
    pub(crate) fn is_tagged(&self, tag: &str) -> bool {
        self.tags.iter().any(|it| it == tag)
    }

    pub(crate) fn relief(&self, need: &str) -> f32 {
        self.satisfies.iter().find(|it| it.0 == need).map_or(0.0, |it| it.1)
    }

    pub(crate) fn moved(mut self, by: Vec3) -> Self {
        let seats = self.seats.iter_mut().map(|seat| &mut seat.position);
        seats
            .chain(&mut self.queue)
            .chain(&mut self.focus)
            .chain([&mut self.position])
            .for_each(|at| *at += by);
        self
    }

    /// The edge of its shape, as global x and z. Empty for a place that is nowhere.
    pub fn outline(&self) -> Vec<Vec2> {
        const SEGMENTS: u8 = 48;
        let Some(place) = self.validated(&mut Validator::default()) else { return Vec::new() };
        let local = match place.shape {
            Shape::Circle { radius } => {
                let step = std::f32::consts::TAU / f32::from(SEGMENTS);
                (0..SEGMENTS).map(|index| unit_at(f32::from(index) * step) * radius).collect()
            }
            Shape::Box { size } => Rect { min: -size / 2.0, max: size / 2.0 }.corners().to_vec(),
        };
        local.into_iter().map(|at| place.position.xz() + place.basis * at).collect()
    }

    /// A name beats former names, of which the latest applies, and those beat tags. Among tags the largest applies.
    pub fn interest_of(&self, role: &Role) -> f32 {
        let largest = |matches: &dyn Fn(&str) -> bool| {
            self.interests.iter().filter(|entry| matches(&entry.0)).map(|entry| entry.1).reduce(f32::max)
        };
        let mut names = role.former_names.iter().chain([&role.name]).rev();
        let named = names.find_map(|own| largest(&|name| is_same_word(own, name)));
        named.or_else(|| largest(&|tag| role.is_tagged(tag))).unwrap_or(0.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_beats_tags_and_the_largest_tag_applies() {
        let interests = [("CHILD", 0.8), ("female", 0.3), ("childmale", -0.5)];
        let place = Place {
            interests: interests.map(|(name, value)| (name.into(), value)).into(),
            ..Place::default()
        };
        let found: Vec<_> = Role::defaults()[..4].iter().map(|role| place.interest_of(role)).collect();
        assert_eq!(found, [-0.5, 0.8, 0.0, 0.3]);
    }

    #[test]
    fn a_former_name_comes_between_the_name_and_the_tags_unless_another_role_has_it() {
        let words = |words: &[&str]| words.iter().map(|&word| word.into()).collect();
        let role = |name: &str, former| Role {
            name: name.into(),
            former_names: words(former),
            tags: words(&["any"]),
            ..Role::default()
        };
        let mut roles = [
            role("Named", &["Old"]),
            role("Twice", &["Old", "LATE"]),
            role("Once", &["Old"]),
            role("Ousted", &["named"]),
        ];
        Role::yield_names(&mut roles);
        let interests = [("named", 0.1), ("late", 0.2), ("old", 0.3), ("any", 0.4)];
        let place = Place {
            interests: interests.map(|(name, value)| (name.into(), value)).into(),
            ..Place::default()
        };
        assert_eq!(roles.each_ref().map(|role| place.interest_of(role)), [0.1, 0.2, 0.3, 0.4]);
        assert!(place.problems(&roles).is_empty());
    }

    #[test]
    fn each_bad_value_is_one_problem() {
        let place = Place {
            basis: Mat2::ZERO,
            shape: Shape::Circle { radius: f32::NAN },
            interests: vec![("yuong".into(), 7.0)],
            stay: [9.0, 3.0],
            ..Place::default()
        };
        assert_eq!(place.problems(&Role::defaults()).len(), 5);
        assert!(place.outline().iter().all(|at| (at.length() - USUAL_SIZE).abs() < 1e-4));
        assert!(Place::default().problems(&[]).is_empty());
    }
}
