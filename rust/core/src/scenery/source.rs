//! Doors and stations that let people in.

use glam::Vec3;

use crate::agents::{Role, unknown_role};
use crate::base::limits;
use crate::base::validate::Validator;

/// The usual share of people who walk in company. In streets it is 22–70% (ETH and UCY recordings).
pub const COMPANY_SHARE: f32 = 0.4;
/// Metres beyond the radius within which there must be ground.
const OFF_GROUND: f32 = 3.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Source {
    pub position: Vec3,
    /// Metres within which people appear.
    pub radius: f32,
    /// People a second. Those for whom there is no room do not come.
    pub rate: f32,
    /// Role names or tags, each with its share. With none, the role table's shares apply.
    pub mix: Vec<(String, f32)>,
    /// The share of its people who come with family or friends.
    pub company_share: f32,
    pub is_only_out_of_sight: bool,
    /// It rests while the crowd has so many people.
    pub most_people: usize,
    /// The key of a place that they visit first, such as an exit.
    pub destination: Option<u64>,
}

impl Default for Source {
    fn default() -> Self {
        Self {
            position: Vec3::ZERO,
            radius: 1.0,
            rate: 1.0,
            mix: Vec::new(),
            company_share: COMPANY_SHARE,
            is_only_out_of_sight: false,
            most_people: limits::PEOPLE,
            destination: None,
        }
    }
}

impl Source {
    /// What is wrong with it, what is used instead, and how to fix it.
    pub fn problems(&self, roles: &[Role]) -> Vec<String> {
        let mut validator = Validator::default();
        self.validated(&mut validator);
        validator.problems.extend(self.mix.iter().filter_map(|(name, _)| unknown_role(roles, name)));
        validator.problems
    }

    /// Metres from its position within which there must be ground.
    pub(crate) fn reach(&self) -> f32 {
        self.radius + OFF_GROUND
    }

    pub(super) fn validated(&self, validator: &mut Validator) -> Self {
        let share = |(name, share): &(String, f32)| {
            (name.clone(), validator.number(&format!("the share of \"{name}\""), *share, 0.0..=1e9, 0.0))
        };
        let mix = self.mix.iter().map(share).collect();
        let rate = validator.number("rate", self.rate, limits::RATE, 0.0);
        Self {
            rate: if limits::is_in_range(self.position) { rate } else { 0.0 },
            radius: validator.number("radius", self.radius, 0.0..=limits::DISTANCE, 1.0),
            company_share: validator.number("company_share", self.company_share, 0.0..=1.0, 0.0),
            mix,
            ..*self
        }
    }
}
