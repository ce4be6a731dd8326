//! One row of the role table.

use std::collections::HashSet;

use super::{Personality, RUN_SPEED, Routine, Sex, SpeedModel, Steering};
use crate::base::limits;
use crate::base::validate::Validator;

/// Whom the people of a role walk with, when they are of the population.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Companionship {
    /// Some of them walk in company.
    #[default]
    Social,
    Alone,
    /// Each keeps by an owner.
    Pet,
}

/// What the people of a role do when they learn of an alarm.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum AlarmResponse {
    #[default]
    Flee,
    /// They do not pass it on either.
    Ignore,
    Cower,
    Watch,
    Approach,
}

impl AlarmResponse {
    pub const ALL: [Self; 5] = [Self::Flee, Self::Ignore, Self::Cower, Self::Watch, Self::Approach];
}

/// A kind of person. Ranges are lowest and highest, in years, metres, kilograms and m/s.
#[derive(Clone, Debug, PartialEq)]
pub struct Role {
    /// Tells this role from the others when the table changes.
    pub key: u64,
    pub name: String,
    /// What it was called before, the latest last. See [`Role::yield_names`].
    pub former_names: Vec<String>,
    pub tags: Vec<String>,
    /// Its part of the population, relative to the other roles' shares.
    pub share: f32,
    /// Red, green, blue and alpha, in sRGB.
    pub color: [f32; 4],
    /// None is either, at even odds.
    pub sex: Option<Sex>,
    pub age: [f32; 2],
    pub height: [f32; 2],
    pub weight: [f32; 2],
    /// Whether height follows age and weight follows height. If not, each range is uniform.
    pub plausible_bodies: bool,
    pub speed_model: SpeedModel,
    /// The standard deviation of individual speeds, in m/s.
    pub speed_scatter: f32,
    /// The range of [`SpeedModel::Range`].
    pub speed: [f32; 2],
    /// The m/s above which its people run when one metre tall. It grows as the root of height, and only picks the clip.
    pub run_speed: f32,
    /// Ground and links are open to this role if they share a bit with this.
    pub layers: u32,
    pub steering: Steering,
    /// With [`Steering::Elastic`], the share of its people who are pushy.
    pub pushy_share: f32,
    /// The range of each trait, in the order of [`Personality::NAMES`].
    pub personality: [[f32; 2]; 4],
    pub companionship: Companionship,
    pub alarm_response: AlarmResponse,
    pub routine: Routine,
    /// Whether a script of its own decides for it. Its people then keep company only with each other.
    pub is_scripted: bool,
}

impl Default for Role {
    /// An adult of either sex.
    fn default() -> Self {
        Self {
            key: 0,
            name: String::new(),
            former_names: Vec::new(),
            tags: Vec::new(),
            share: 1.0,
            color: [0.86, 0.22, 0.2, 1.0],
            sex: None,
            age: [33.0, 64.0],
            height: [1.5, 2.0],
            weight: [50.0, 120.0],
            plausible_bodies: true,
            speed_model: SpeedModel::default(),
            speed_scatter: 0.0,
            speed: [1.2, 1.5],
            run_speed: RUN_SPEED,
            layers: 1,
            steering: Steering::default(),
            pushy_share: 0.2,
            personality: [Personality::USUAL_RANGE; 4],
            companionship: Companionship::default(),
            alarm_response: AlarmResponse::default(),
            routine: Routine::default(),
            is_scripted: false,
        }
    }
}

impl Role {
    /// The key of one that is known only from a save.
    pub const NO_KEY: u64 = u64::MAX;

    /// The eight roles of Rebollar Castelán's thesis: four bands of age, each male and female.
    pub fn defaults() -> Vec<Self> {
        let bands = [
            ("Child", [5.0, 14.0], [25.0, 60.0], [0.9, 1.7], [0.2, 0.72, 0.28]),
            ("Young", [15.0, 32.0], [40.0, 120.0], [1.3, 2.0], [0.16, 0.42, 0.9]),
            ("Adult", [33.0, 64.0], [50.0, 120.0], [1.5, 2.0], [0.86, 0.18, 0.16]),
            ("Elderly", [65.0, 99.0], [50.0, 100.0], [1.2, 1.9], [0.56, 0.26, 0.8]),
        ];
        let mut roles = Vec::new();
        for (band, age, weight, height, color) in bands {
            for (sex, word, paleness) in [(Sex::Male, "Male", 0.0), (Sex::Female, "Female", 0.22)] {
                let [red, green, blue] = color.map(|part: f32| part + (1.0 - part) * paleness);
                roles.push(Self {
                    key: roles.len() as u64,
                    name: format!("{band}{word}"),
                    tags: vec![band.to_lowercase(), word.to_lowercase()],
                    color: [red, green, blue, 1.0],
                    sex: Some(sex),
                    age,
                    height,
                    weight,
                    ..Self::default()
                });
            }
        }
        roles
    }

    /// What is wrong with this role, what is used instead, and how to fix it.
    pub fn problems(&self) -> Vec<String> {
        let mut validator = Validator::default();
        self.validated(&mut validator);
        validator.problems
    }

    pub(crate) fn validated(&self, validator: &mut Validator) -> Self {
        const LARGEST_SHARE: f32 = 1e9;
        let usual = Self::default();
        Self {
            share: validator.number("share", self.share, 0.0..=LARGEST_SHARE, 0.0),
            age: validator.range("age", self.age, limits::AGE, usual.age),
            height: validator.range("height", self.height, limits::HEIGHT, usual.height),
            weight: validator.range("weight", self.weight, limits::WEIGHT, usual.weight),
            speed: validator.range("speed", self.speed, limits::SPEED, usual.speed),
            speed_scatter: validator.number("speed_scatter", self.speed_scatter, limits::SPEED, 0.0),
            pushy_share: validator.number("pushy_share", self.pushy_share, 0.0..=1.0, usual.pushy_share),
            personality: std::array::from_fn(|index| {
                validator.range(
                    Personality::NAMES[index],
                    self.personality[index],
                    0.0..=1.0,
                    Personality::USUAL_RANGE,
                )
            }),
            routine: self.routine.validated(validator),
            ..self.clone()
        }
    }

    pub fn is_named(&self, name: &str) -> bool {
        is_same_word(&self.name, name)
    }

    pub fn was_named(&self, name: &str) -> bool {
        self.former_names.iter().any(|own| is_same_word(own, name))
    }

    /// Takes from each of `roles` the former names that one of them has now.
    pub fn yield_names(roles: &mut [Self]) {
        let key = |name: &String| plain(name).collect::<String>();
        let taken: HashSet<_> = roles.iter().map(|role| key(&role.name)).collect();
        roles.iter_mut().for_each(|role| role.former_names.retain(|name| !taken.contains(&key(name))));
    }

    pub fn is_tagged(&self, tag: &str) -> bool {
        self.tags.iter().any(|own| is_same_word(own, tag))
    }
}

/// Whether two names or tags count as one.
pub fn is_same_word(a: &str, b: &str) -> bool {
    plain(a).eq(plain(b))
}

/// The letters by which names and tags are compared.
pub(crate) fn plain(word: &str) -> impl Iterator<Item = char> {
    word.trim().chars().flat_map(char::to_lowercase)
}

/// Says so, with the likeliest fix, if no role has `name` as its name, a former name or a tag.
pub fn unknown_role(roles: &[Role], name: &str) -> Option<String> {
    const MOST_EDITS: usize = 3;
    if roles.iter().any(|role| role.is_named(name) || role.was_named(name) || role.is_tagged(name)) {
        return None;
    }
    let words = roles.iter().flat_map(|role| role.tags.iter().chain([&role.name]));
    let edits = |word: &String| strsim::damerau_levenshtein(&word.to_lowercase(), &name.to_lowercase());
    let is_close = |word: &&String| edits(word) <= MOST_EDITS.min(word.chars().count() / 2);
    let fix = match words.min_by_key(|word| edits(word)).filter(is_close) {
        Some(word) => format!("Did you mean \"{word}\"?"),
        None => {
            let names: Vec<_> = roles.iter().map(|role| role.name.as_str()).collect();
            format!("Use one of these, or a tag of theirs: {}.", names.join(", "))
        }
    };
    Some(format!("no role is named or tagged \"{name}\". {fix}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_misspelt_role_gets_a_suggestion_and_letter_case_does_not_matter() {
        let roles = Role::defaults();
        let message = "no role is named or tagged \"yuong\". Did you mean \"young\"?";
        assert_eq!(unknown_role(&roles, "yuong").as_deref(), Some(message));
        assert!(unknown_role(&roles, "policeman").unwrap().contains("ChildMale, ChildFemale"));
        assert_eq!([unknown_role(&roles, "YOUNG"), unknown_role(&roles, "adultmale")], [None, None]);
    }

    #[test]
    fn bad_numbers_are_corrected_and_named() {
        let role = Role { age: [60.0, 20.0], height: [f32::NAN, 2.0], share: -1.0, ..Role::default() };
        let validated = role.validated(&mut Validator::default());
        assert_eq!((validated.age, validated.height, validated.share), ([20.0, 60.0], [1.5, 2.0], 0.0));
        let subjects: Vec<_> =
            role.problems().iter().map(|text| text.split(' ').next().unwrap().to_owned()).collect();
        assert_eq!(subjects, ["share", "age_min", "height_min"]);
        assert!(validated.problems().is_empty());
    }
}
