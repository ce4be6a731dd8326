//! `AgentRole`: one row of the role table.

use std::hash::{Hash, Hasher};

use gentio_core::{AlarmResponse, Companionship, Personality, RUN_SPEED, Role, Sex, SpeedModel, Steering};
use gentio_figures::built_in::Figure;
use gentio_figures::store::Unreadable;
use godot::classes::INode;
use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use godot::register::info::PropertyInfo;

use super::renames::Renames;
use super::{hide_if, managers, routine};
use crate::character::CrowdCharacter;
use crate::{convert, report, tree};

type Characters = Array<Option<Gd<CrowdCharacter>>>;

/// One kind of person in a crowd.
///
/// Add it as a child of a [CrowdManager]. The node's name is the role's name. A manager with no such
/// child uses eight default roles. Age, height and weight apply to the people made after a change.
#[derive(GodotClass)]
#[class(tool, init, base = Node)]
pub struct AgentRole {
    /// This role's part of the population, relative to the other roles' shares. With 0 its people come
    /// only from [method CrowdManager.spawn].
    #[export(range = (0.0, 10.0, 0.01, or_greater))]
    #[init(val = 1.0)]
    share: f32,

    /// Other names that this role answers to, in [member LcpZone.interests] and
    /// [method CrowdManager.spawn]. Letter case does not matter.
    #[export]
    tags: PackedStringArray,

    /// What it was called before, the latest last. Renaming the node adds to them. Interests, sources, calls and
    /// saves that use one of them still find this role, unless another role has that name now.
    #[export]
    former_names: PackedStringArray,

    /// The colour of its cubes, and of its clothes with [member CrowdManager.tint_by_role].
    #[export(color_no_alpha)]
    #[init(val = color_of(&Role::default()))]
    color: Color,

    /// Its built-in look: [constant FIGURE_PERSON] or [constant FIGURE_DOG].
    #[export(enum = (Person = 0, Dog = 1))]
    #[var(set)]
    figure: i64,

    /// Models of your own, in place of [member figure]. Each of its people has one of them, at even odds.
    #[export]
    characters: Characters,

    /// Its people walk only on regions and links that share a layer with this mask.
    #[export(flags_3d_navigation)]
    #[init(val = 1)]
    navigation_layers: i64,

    /// Whom its part of the population walks with: one of the `COMPANY_` constants.
    #[export(enum = (Auto = 0, Alone = 1, Pet = 2))]
    #[var(set)]
    company: i64,

    /// How its people find their way among others: one of the `STEERING_` constants.
    #[export(enum = (Anticipation = 0, SocialForces = 1, Flocking = 2, Elastic = 3))]
    #[var(set)]
    steering: i64,

    /// With [constant STEERING_ELASTIC], the share of its people who push their way through.
    #[export(range = (0.0, 1.0, 0.01))]
    #[init(val = Role::default().pushy_share)]
    pushy_share: f32,

    /// What its people do when they learn of an alarm: one of the `ALARM_` constants.
    #[export(enum = (Flee = 0, Ignore = 1, Cower = 2, Watch = 3, Approach = 4))]
    #[var(set)]
    alarm_response: i64,
    /// From an hour to the tag of the zone that its people then set off for, such as `{8: &"office", 17: &"home"}`.
    /// Each keeps their own zone of each tag, and sets off up to 45 minutes sooner or later. With an empty tag they
    /// follow their interests. It needs [member CrowdManager.time_of_day].
    #[export]
    schedule: VarDictionary,
    /// From a need to the seconds in which it grows from 0 to 1, such as `{hunger = 3000.0}`. Those in whom it is strong
    /// go to a zone that [member LcpZone.satisfies] it.
    #[export]
    needs: VarDictionary,
    /// [constant SEX_ANY], [constant SEX_MALE] or [constant SEX_FEMALE].
    #[export_group(name = "Body")]
    #[export(enum = (Any = 0, Male = 1, Female = 2))]
    #[var(set)]
    sex: i64,

    /// The lowest age, in years.
    #[export(range = (0.0, 100.0, 1.0, or_greater, suffix = "years"))]
    #[init(val = Role::default().age[0])]
    age_min: f32,

    /// The highest age, in years.
    #[export(range = (0.0, 100.0, 1.0, or_greater, suffix = "years"))]
    #[init(val = Role::default().age[1])]
    age_max: f32,

    /// The lowest height, in metres.
    #[export(range = (0.1, 2.5, 0.01, or_greater, suffix = "m"))]
    #[init(val = Role::default().height[0])]
    height_min: f32,

    /// The greatest height, in metres.
    #[export(range = (0.1, 2.5, 0.01, or_greater, suffix = "m"))]
    #[init(val = Role::default().height[1])]
    height_max: f32,

    /// The lowest weight, in kilograms.
    #[export(range = (1.0, 200.0, 0.5, or_greater, suffix = "kg"))]
    #[init(val = Role::default().weight[0])]
    weight_min: f32,

    /// The greatest weight, in kilograms.
    #[export(range = (1.0, 200.0, 0.5, or_greater, suffix = "kg"))]
    #[init(val = Role::default().weight[1])]
    weight_max: f32,

    /// If true, height follows age and sex, and weight follows height, within the ranges above. If
    /// false, each is drawn uniformly from its range.
    #[export]
    #[init(val = true)]
    plausible_bodies: bool,

    /// Where preferred speed comes from: one of the regressions of Samson et al. 2001, each of which
    /// adds a term to the one before, or [constant SPEED_RANGE].
    #[export_group(name = "Speed", prefix = "speed_")]
    #[export(enum = (Sex = 0, Age = 1, Height = 2, Weight = 3, Range = 4))]
    #[var(set)]
    #[init(val = Self::SPEED_WEIGHT.into())]
    speed_model: i64,

    /// The standard deviation of each person's own difference from the model, in metres a second. Real
    /// crowds show about 0.2.
    #[export(range = (0.0, 1.0, 0.01, suffix = "m/s"))]
    speed_scatter: f32,

    /// The lowest preferred speed with [constant SPEED_RANGE], in metres a second.
    #[export(range = (0.1, 5.0, 0.01, or_greater, suffix = "m/s"))]
    #[init(val = Role::default().speed[0])]
    speed_min: f32,

    /// The highest preferred speed with [constant SPEED_RANGE], in metres a second.
    #[export(range = (0.1, 5.0, 0.01, or_greater, suffix = "m/s"))]
    #[init(val = Role::default().speed[1])]
    speed_max: f32,

    /// The least patience, from 0 to 1. The patient wait longer for room and join longer queues.
    #[export_group(name = "Personality")]
    #[export(range = (0.0, 1.0, 0.01))]
    #[init(val = Personality::USUAL_RANGE[0])]
    patience_min: f32,

    /// The most patience, from 0 to 1.
    #[export(range = (0.0, 1.0, 0.01))]
    #[init(val = Personality::USUAL_RANGE[1])]
    patience_max: f32,

    /// The least sociability, from 0 to 1. The sociable more often have company, and do more of the talking.
    #[export(range = (0.0, 1.0, 0.01))]
    #[init(val = Personality::USUAL_RANGE[0])]
    sociability_min: f32,

    /// The most sociability, from 0 to 1.
    #[export(range = (0.0, 1.0, 0.01))]
    #[init(val = Personality::USUAL_RANGE[1])]
    sociability_max: f32,

    /// The least assertiveness, from 0 to 1. The assertive follow more closely and give way less.
    #[export(range = (0.0, 1.0, 0.01))]
    #[init(val = Personality::USUAL_RANGE[0])]
    assertiveness_min: f32,

    /// The most assertiveness, from 0 to 1.
    #[export(range = (0.0, 1.0, 0.01))]
    #[init(val = Personality::USUAL_RANGE[1])]
    assertiveness_max: f32,

    /// The least curiosity, from 0 to 1. The curious go to places further off.
    #[export(range = (0.0, 1.0, 0.01))]
    #[init(val = Personality::USUAL_RANGE[0])]
    curiosity_min: f32,

    /// The most curiosity, from 0 to 1.
    #[export(range = (0.0, 1.0, 0.01))]
    #[init(val = Personality::USUAL_RANGE[1])]
    curiosity_max: f32,

    renames: Renames,
    base: Base<Node>,
}

/// By the value of `sex`, and of `speed_model`.
const SEXES: [Option<Sex>; 3] = [None, Some(Sex::Male), Some(Sex::Female)];
const SPEED_MODELS: [SpeedModel; 5] =
    [SpeedModel::Sex, SpeedModel::Age, SpeedModel::Height, SpeedModel::Weight, SpeedModel::Range];

#[godot_api]
impl AgentRole {
    /// One of eight people, by age and sex.
    #[constant]
    const FIGURE_PERSON: i32 = 0;
    /// A dog. Its height is that of the top of its head.
    #[constant]
    const FIGURE_DOG: i32 = 1;

    /// People walk in company as [member CrowdManager.company_share] says, and dogs are pets.
    #[constant]
    const COMPANY_AUTO: i32 = 0;
    /// They all walk alone.
    #[constant]
    const COMPANY_ALONE: i32 = 1;
    /// Each keeps by an owner, who is a grown-up of the population.
    #[constant]
    const COMPANY_PET: i32 = 2;

    /// Men and women alike.
    #[constant]
    const SEX_ANY: i32 = 0;
    /// Men and boys.
    #[constant]
    const SEX_MALE: i32 = 1;
    /// Women and girls.
    #[constant]
    const SEX_FEMALE: i32 = 2;

    /// Speed follows sex alone.
    #[constant]
    const SPEED_SEX: i32 = 0;
    /// Speed follows sex and age.
    #[constant]
    const SPEED_AGE: i32 = 1;
    /// Speed follows sex, age and height.
    #[constant]
    const SPEED_HEIGHT: i32 = 2;
    /// Speed follows sex, age, height and weight.
    #[constant]
    const SPEED_WEIGHT: i32 = 3;
    /// Speed is drawn between [member speed_min] and [member speed_max].
    #[constant]
    const SPEED_RANGE: i32 = 4;

    /// Keeps a time gap and sidesteps in good time. It is fitted to recordings of real crowds.
    #[constant]
    const STEERING_ANTICIPATION: i32 = 0;
    /// Is repelled by others along its route.
    #[constant]
    const STEERING_SOCIAL_FORCES: i32 = 1;
    /// Keeps together and in line with those of its role, as a herd or pigeons do.
    #[constant]
    const STEERING_FLOCKING: i32 = 2;
    /// Social forces, along a route that bends round moving obstacles from afar. See [member pushy_share].
    #[constant]
    const STEERING_ELASTIC: i32 = 3;

    /// They run to an exit or, with none, away.
    #[constant]
    const ALARM_FLEE: i32 = 0;
    /// They go on as before, and tell nobody.
    #[constant]
    const ALARM_IGNORE: i32 = 1;
    /// They crouch where they are.
    #[constant]
    const ALARM_COWER: i32 = 2;
    /// They stop, and turn to it.
    #[constant]
    const ALARM_WATCH: i32 = 3;
    /// They run to it, and stand round it.
    #[constant]
    const ALARM_APPROACH: i32 = 4;

    #[func]
    fn set_alarm_response(&mut self, response: i64) {
        let is_valid = (0..AlarmResponse::ALL.len() as i64).contains(&response);
        if report::accepts(&self.base(), "alarm_response", response, is_valid, "one of the ALARM_ constants")
        {
            self.alarm_response = response;
        }
    }

    #[func]
    fn set_steering(&mut self, steering: i64) {
        let is_valid = (0..Steering::ALL.len() as i64).contains(&steering);
        if report::accepts(&self.base(), "steering", steering, is_valid, "one of the STEERING_ constants") {
            self.steering = steering;
            self.base_mut().notify_property_list_changed();
        }
    }

    #[func]
    fn set_company(&mut self, company: i64) {
        let is_valid = (Self::COMPANY_AUTO.into()..=Self::COMPANY_PET.into()).contains(&company);
        if report::accepts(&self.base(), "company", company, is_valid, "one of the COMPANY_ constants") {
            self.company = company;
        }
    }

    #[func]
    fn set_figure(&mut self, figure: i64) {
        let is_valid = [Self::FIGURE_PERSON, Self::FIGURE_DOG].map(i64::from).contains(&figure);
        if report::accepts(&self.base(), "figure", figure, is_valid, "FIGURE_PERSON or FIGURE_DOG") {
            self.figure = figure;
        }
    }

    #[func]
    fn set_sex(&mut self, sex: i64) {
        let is_valid = (0..SEXES.len() as i64).contains(&sex);
        if report::accepts(&self.base(), "sex", sex, is_valid, "SEX_ANY, SEX_MALE or SEX_FEMALE") {
            self.sex = sex;
        }
    }

    #[func]
    fn set_speed_model(&mut self, model: i64) {
        let is_valid = (0..SPEED_MODELS.len() as i64).contains(&model);
        if report::accepts(&self.base(), "speed_model", model, is_valid, "one of the SPEED_ constants") {
            self.speed_model = model;
            self.base_mut().notify_property_list_changed();
        }
    }
}

#[godot_api]
impl INode for AgentRole {
    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            NodeNotification::ENTER_TREE => self.note_entry(),
            NodeNotification::PATH_RENAMED if self.base().is_inside_tree() => self.note_rename(),
            NodeNotification::EDITOR_PRE_SAVE => self.renames.note_save(),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let node = self.to_gd().upcast::<Node>();
        let mut problems = [self.to_role().problems(), self.unreadable()].concat();
        let unbaked = self.listed_characters().filter(|(_, character)| !character.bind().is_baked());
        problems.extend(unbaked.map(|(index, _)| CrowdCharacter::problem(index, Unreadable::Empty)));
        if self.manager().is_none() && tree::home(&node) != node {
            problems.push("a role has no effect here. Make it a child of a CrowdManager".into());
        }
        report::configuration_warnings(node.instance_id(), problems)
    }

    fn on_set(&mut self, property: StringName, value: Variant) -> bool {
        let Some(list) =
            (property == "characters").then(|| super::retyped(&self.base(), "characters", &value))
        else {
            return false;
        };
        list.into_iter().for_each(|list| self.characters = list);
        true
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        hide_if(property, &["speed_min", "speed_max"], self.speed_model != Self::SPEED_RANGE.into());
        hide_if(property, &["pushy_share"], self.steering != Self::STEERING_ELASTIC.into());
    }
}

impl AgentRole {
    /// The entries of its dictionaries that are ignored.
    pub fn unreadable(&self) -> Vec<String> {
        routine::problems(&self.schedule, &self.needs)
    }

    pub fn is_dog(&self) -> bool {
        self.figure == Self::FIGURE_DOG.into()
    }

    /// With the place of each in the array, whose empty places are skipped.
    pub fn listed_characters(&self) -> impl Iterator<Item = (usize, Gd<CrowdCharacter>)> {
        self.characters.iter_shared().enumerate().filter_map(|(index, character)| Some((index, character?)))
    }

    /// Feeds `hasher` all that `to_role` and the drawing read.
    pub fn fingerprint(&self, hasher: &mut impl Hasher) {
        let Color { r, g, b, a } = self.color;
        let ranges =
            [self.age_min, self.age_max, self.height_min, self.height_max, self.weight_min, self.weight_max];
        ranges.map(f32::to_bits).hash(hasher);
        [self.share, self.pushy_share, self.speed_scatter, self.speed_min, self.speed_max, r, g, b, a]
            .map(f32::to_bits)
            .hash(hasher);
        (self.sex, self.steering, self.speed_model, self.navigation_layers, self.plausible_bodies)
            .hash(hasher);
        (
            self.figure,
            self.company,
            self.alarm_response,
            self.is_scripted(),
            self.personality().map(|range| range.map(f32::to_bits)),
        )
            .hash(hasher);
        self.listed_characters().for_each(|(_, it)| (it.instance_id(), it.bind().revision()).hash(hasher));
        (self.base().instance_id(), self.base().get_name(), self.tags.as_slice()).hash(hasher);
        (self.former_names.as_slice(), self.schedule.hash_u32(), self.needs.hash_u32()).hash(hasher);
    }

    /// The one in whose table it is.
    fn manager(&self) -> Option<Gd<Node>> {
        self.base().get_parent().filter(|parent| managers::is_manager(parent))
    }

    /// A duplicate comes with the former names of its original, which stay with that.
    fn note_entry(&mut self) {
        let node = self.to_gd();
        if self.renames.enter(node.upcast_ref()) && !self.former_names.is_empty() {
            let siblings = self.manager().map(|it| Self::under(it.upcast_ref())).unwrap_or_default();
            let is_original =
                |other: &Self| other.renames.has_begun() && other.former_names == self.former_names;
            if siblings.iter().any(|other| *other != node && is_original(&other.bind())) {
                self.former_names.clear();
            }
        }
    }

    fn note_rename(&mut self) {
        let node = self.to_gd();
        let names = self.renames.follow(node.upcast_ref(), &self.former_names);
        if let Some(names) = names.filter(|_| self.manager().is_some()) {
            self.former_names = names;
        }
    }

    pub(super) fn to_role(&self) -> Role {
        let Color { r, g, b, a } = self.color;
        Role {
            key: convert::key(&self.to_gd()),
            name: self.base().get_name().to_string(),
            former_names: self.former_names.as_slice().iter().map(GString::to_string).collect(),
            tags: self.tags.as_slice().iter().map(GString::to_string).collect(),
            share: self.share,
            color: [r, g, b, a],
            sex: SEXES[self.sex as usize],
            age: [self.age_min, self.age_max],
            height: [self.height_min, self.height_max],
            weight: [self.weight_min, self.weight_max],
            plausible_bodies: self.plausible_bodies,
            speed_model: SPEED_MODELS[self.speed_model as usize],
            speed_scatter: self.speed_scatter,
            speed: [self.speed_min, self.speed_max],
            run_speed: self.run_speed(),
            layers: self.navigation_layers as u32,
            steering: Steering::ALL[self.steering as usize],
            pushy_share: self.pushy_share,
            personality: self.personality(),
            companionship: match self.company as i32 {
                Self::COMPANY_ALONE => Companionship::Alone,
                Self::COMPANY_AUTO if !self.is_dog() => Companionship::Social,
                _ => Companionship::Pet,
            },
            alarm_response: AlarmResponse::ALL[self.alarm_response as usize],
            is_scripted: self.is_scripted(),
            routine: routine::read(&self.schedule, &self.needs),
        }
    }

    /// Characters run when people do, whatever figure they replace.
    fn run_speed(&self) -> f32 {
        let has_characters = self.listed_characters().any(|(_, it)| it.bind().is_baked());
        if self.is_dog() && !has_characters { Figure::Dog.run_speed() } else { RUN_SPEED }
    }

    fn personality(&self) -> [[f32; 2]; 4] {
        [
            [self.patience_min, self.patience_max],
            [self.sociability_min, self.sociability_max],
            [self.assertiveness_min, self.assertiveness_max],
            [self.curiosity_min, self.curiosity_max],
        ]
    }

    fn is_scripted(&self) -> bool {
        managers::has_behaviors(&self.base())
    }
}

pub fn color_of(role: &Role) -> Color {
    let [r, g, b, a] = role.color;
    Color { r, g, b, a }
}
