//! `LcpZone`: a place that attracts people.

mod edits;
pub(super) mod furniture;

use std::hash::{Hash, Hasher};

use gentio_core::{Activity, HOURS_A_DAY, Hours, Place, Preset, Role, Shape};
use glam::Mat2;
use godot::classes::notify::Node3DNotification;
use godot::classes::{Curve, INode3D};
use godot::prelude::*;
use godot::register::info::PropertyInfo;

use self::edits::CurveEdits;
use self::furniture::{Furniture, FurnitureFingerprint};
use super::{AgentRole, hide_if, managers};
use crate::{convert, report, tree};

const GROUP: &str = "_gentio_zones";
/// Times a day at which `hourly_interest` is read.
const SAMPLES: u8 = 96;

/// A place where people gather, such as a school, a bar or a park.
///
/// People who wander into its Voronoi cell and have an interest in it walk there, stay for a while and
/// leave. Put it on the ground, anywhere in the level of a [CrowdManager]. A zone under another zone is
/// nested in it, and has no cell. Zones may be added, moved, changed and freed during play.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct LcpZone {
    /// [constant SHAPE_CIRCLE] or [constant SHAPE_BOX]. The node's scale and rotation apply to it.
    #[export(enum = (Circle = 0, Box = 1))]
    #[var(set)]
    shape: i64,

    /// The circle's radius, in metres.
    #[export(range = (0.1, 50.0, 0.01, or_greater, suffix = "m"))]
    #[init(val = 5.0)]
    radius: f32,

    /// The box's size, in metres. People use its x and z; y is only drawn in the editor.
    #[export]
    #[var(hint = NONE, hint_string = "suffix:m")]
    #[init(val = Vector3::new(10.0, 2.0, 10.0))]
    size: Vector3,

    /// From a role's name or tag, in any letter case, to a number from -1 (keeps away) to 1 (always
    /// comes), such as `{child = 1.0, adult = 0.1}`. A name beats tags, and among tags the largest
    /// applies. The default roles are tagged `child`, `young`, `adult` or `elderly`, and `male` or `female`.
    #[export]
    interests: VarDictionary,
    /// What schedules know it by, such as `home` or `office`. Letter case does not matter. See [member AgentRole.schedule].
    #[export]
    tags: PackedStringArray,
    /// From a need to how much of it a visit takes off, from 0 to 1, such as `{hunger = 1.0}`. Those who have the need
    /// come for it whatever their interests. See [member AgentRole.needs].
    #[export]
    satisfies: VarDictionary,

    /// The lowest age that is attracted, in years.
    #[export_group(name = "Visitors")]
    #[export(range = (0.0, 150.0, 1.0, or_greater, suffix = "years"))]
    #[init(val = Place::default().age[0])]
    age_min: f32,

    /// The highest age that is attracted, in years.
    #[export(range = (0.0, 150.0, 1.0, or_greater, suffix = "years"))]
    #[init(val = Place::default().age[1])]
    age_max: f32,

    /// The most visitors at a time. 0 is one a square metre, and -1 as many as fit. At a door both are no limit.
    #[export(range = (-1.0, 1000.0, 1.0, or_greater, suffix = "people"))]
    capacity: i64,

    /// The shortest visit, in seconds.
    #[export(range = (0.0, 600.0, 0.1, or_greater, suffix = "s"))]
    #[init(val = Place::default().stay[0])]
    stay_min: f32,

    /// The longest visit, in seconds.
    #[export(range = (0.0, 600.0, 0.1, or_greater, suffix = "s"))]
    #[init(val = Place::default().stay[1])]
    stay_max: f32,

    /// What visitors do: one of the `ACTIVITY_` constants.
    #[export(enum = (Stroll = 0, Talk = 1, Sit = 2, Queue = 3, Watch = 4, Exit = 5, Inside = 6))]
    #[var(set)]
    activity: i64,

    /// The clips that visitors play while they stay, such as `talk`, `cheer` or their character's own. Each takes up
    /// one of them at random every few seconds, so a name that is listed twice is played twice as much. Those who sit
    /// play it above the hips. Empty, they do as the activity has them.
    #[export]
    clips: PackedStringArray,

    /// Where visitors go on to after their stay, whatever their interests: the least busy of those that are open. A
    /// zone whose activity is to queue is then a gate, which nobody passes unserved on the way to these.
    #[export]
    next_zones: Array<Option<Gd<LcpZone>>>,

    /// The hour at which it opens, once the game has set or started the manager's clock. If it equals
    /// [member closes_at], the zone never closes.
    #[export_group(name = "Hours")]
    #[export(range = (0.0, 24.0, 0.25, suffix = "h"))]
    opens_at: f32,

    /// The hour at which its visitors leave. It may be after midnight.
    #[export(range = (0.0, 24.0, 0.25, suffix = "h"))]
    closes_at: f32,

    /// A factor from 0 to 1 on the [member interests] that attract, over a day: the curve's domain runs from
    /// midnight to midnight. With none, or until the clock is set or started, the factor is 1.
    #[export]
    #[var(set)]
    hourly_interest: Option<Gd<Curve>>,

    curve_edits: CurveEdits,
    /// The zone that it is nested in, as of entering the tree.
    parent_zone: Option<u64>,
    furniture: FurnitureFingerprint,
    base: Base<Node3D>,
}

#[godot_api]
impl LcpZone {
    /// A circle of [member radius].
    #[constant]
    const SHAPE_CIRCLE: i32 = 0;
    /// A rectangle of [member size].
    #[constant]
    const SHAPE_BOX: i32 = 1;

    /// Visitors move about inside.
    #[constant]
    const ACTIVITY_STROLL: i32 = 0;
    /// Visitors stand in small circles that face inward.
    #[constant]
    const ACTIVITY_TALK: i32 = 1;
    /// Each [CrowdSeats] under the zone is a block of seats, and each [Marker3D] one seat, whose sitter faces its -Z.
    #[constant]
    const ACTIVITY_SIT: i32 = 2;
    /// Visitors line up along a [Path3D] under the zone, whose end nearer to the zone is the head, or else in a
    /// line of their own. The stay is the time at the head.
    #[constant]
    const ACTIVITY_QUEUE: i32 = 3;
    /// Visitors face the first [Marker3D] under the zone, or else its middle.
    #[constant]
    const ACTIVITY_WATCH: i32 = 4;
    /// Removes those who come to it by their interest, by [method CrowdManager.visit] or in flight.
    #[constant]
    const ACTIVITY_EXIT: i32 = 5;
    /// The zone is a door. Visitors go in: their state is `inside`, they are not drawn, and no query by place finds them.
    #[constant]
    const ACTIVITY_INSIDE: i32 = 6;

    /// Children and a few adults, from 8 to 17.
    #[constant]
    const PRESET_SCHOOL: i32 = 0;
    /// Adults and the young who are of age, talking, from noon to 3.
    #[constant]
    const PRESET_BAR: i32 = 1;
    /// Adults and the elderly, in a queue, from 7 to 20.
    #[constant]
    const PRESET_GREENGROCER: i32 = 2;
    /// Everyone, and children and the elderly most.
    #[constant]
    const PRESET_PARK: i32 = 3;
    /// Everyone, and children least, from 9 to 21.
    #[constant]
    const PRESET_SHOP: i32 = 4;
    /// Everyone, and children least, in a queue.
    #[constant]
    const PRESET_BUS_STOP: i32 = 5;
    /// Everyone, and the elderly most, sitting. It needs seats.
    #[constant]
    const PRESET_BENCH: i32 = 6;
    /// Everyone, and adults and the elderly most, looking and talking.
    #[constant]
    const PRESET_STALL: i32 = 7;
    /// Everyone, and the young most, watching and cheering.
    #[constant]
    const PRESET_STAGE: i32 = 8;
    /// A quick queue that draws nobody by itself. Give it [member next_zones].
    #[constant]
    const PRESET_GATE: i32 = 9;
    /// An exit that draws nobody by itself.
    #[constant]
    const PRESET_EXIT: i32 = 10;
    /// A door with the tag `home`, which draws nobody but by their schedule.
    #[constant]
    const PRESET_HOME: i32 = 11;
    /// A door with the tag `office`, which draws nobody but by their schedule.
    #[constant]
    const PRESET_OFFICE: i32 = 12;

    /// Sets the interests, ages, stay, activity, clips, hours and [member satisfies] to those of one of the `PRESET_`
    /// constants, and adds its name to the [member tags], in place of another preset's. The shape, the capacity and
    /// [member next_zones] stay.
    #[func]
    pub fn apply_preset(&mut self, preset: i64) {
        let Some(place) =
            usize::try_from(preset).ok().and_then(|at| Preset::ALL.get(at)).map(|it| it.place())
        else {
            return report::error(
                &self.base(),
                format_args!("apply_preset: preset is {preset}. Pass one of the PRESET_ constants"),
            );
        };
        // A fraction that is exact in 32 bits would show its last digits in the inspector.
        let plain = |number: f32| (f64::from(number) * 100.0).round() / 100.0;
        (self.interests, self.satisfies) = Default::default();
        place.satisfies.iter().for_each(|(need, amount)| self.satisfies.set(need.as_str(), plain(*amount)));
        let own = convert::words(&self.tags).filter(|tag| Preset::ALL.iter().all(|it| it.tag() != *tag));
        self.tags = own.chain(place.tags.clone()).map(|tag| GString::from(&tag)).collect();
        place.interests.iter().for_each(|(tag, interest)| self.interests.set(tag.as_str(), plain(*interest)));
        ([self.age_min, self.age_max], [self.stay_min, self.stay_max]) = (place.age, place.stay);
        ([self.opens_at, self.closes_at], self.activity) = (place.hours.open, place.activity as i64);
        self.clips = place.clips.iter().map(|clip| GString::from(&**clip)).collect();
        let (mut curve, steps) = (Curve::new_gd(), place.hours.factors.len());
        curve.set_max_domain(HOURS_A_DAY);
        for hour in (0..=steps).map(|step| HOURS_A_DAY * step as f32 / steps as f32) {
            curve.add_point(Vector2::new(hour, place.hours.factor(hour)));
        }
        self.set_hourly_interest(Some(curve));
    }

    #[func]
    fn set_activity(&mut self, activity: i64) {
        let is_valid = (0..Activity::ALL.len() as i64).contains(&activity);
        if report::accepts(&self.base(), "activity", activity, is_valid, "one of the ACTIVITY_ constants") {
            self.activity = activity;
        }
    }

    #[func]
    fn set_hourly_interest(&mut self, curve: Option<Gd<Curve>>) {
        if curve != self.hourly_interest && self.base().is_inside_tree() {
            self.curve_edits.listen_to(curve.clone());
        }
        self.hourly_interest = curve;
    }

    #[func]
    fn set_shape(&mut self, shape: i64) {
        let is_valid = [Self::SHAPE_CIRCLE, Self::SHAPE_BOX].map(i64::from).contains(&shape);
        if report::accepts(&self.base(), "shape", shape, is_valid, "SHAPE_CIRCLE or SHAPE_BOX") {
            self.shape = shape;
            self.base_mut().notify_property_list_changed();
        }
    }
}

#[godot_api]
impl INode3D for LcpZone {
    fn on_notification(&mut self, what: Node3DNotification) {
        if what == Node3DNotification::ENTER_TREE {
            self.base_mut().add_to_group(GROUP);
            let mut above = std::iter::successors(self.base().get_parent(), |node| node.get_parent());
            self.parent_zone =
                above.find_map(|node| node.try_cast::<Self>().ok()).map(|zone| convert::key(&zone));
            self.curve_edits.listen_to(self.hourly_interest.clone());
        } else if what == Node3DNotification::EXIT_TREE {
            self.curve_edits.stop();
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        if !self.base().is_inside_tree() {
            return PackedStringArray::new();
        }
        // A scene with no manager may be instanced under any role table, so its names are taken on trust.
        let named = |(name, _)| Role { name, ..Role::default() };
        let manager = managers::serving(&self.to_gd().upcast());
        let roles = match &manager {
            Some(manager) => AgentRole::table(&AgentRole::under(manager)),
            None => self.to_place().interests.into_iter().map(named).collect(),
        };
        report::configuration_warnings(self.base().instance_id(), self.problems(&roles, manager.as_deref()))
    }

    fn on_set(&mut self, property: StringName, value: Variant) -> bool {
        let Some(zones) =
            (property == "next_zones").then(|| super::retyped(&self.base(), "next_zones", &value))
        else {
            return false;
        };
        zones.into_iter().for_each(|zones| self.next_zones = zones);
        true
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        hide_if(property, &["radius"], self.is_box());
        hide_if(property, &["size"], !self.is_box());
        super::suggest(self.to_gd().upcast(), property);
    }
}

impl LcpZone {
    /// The zones in `level`, in tree order.
    pub fn within(level: &Gd<Node>) -> Vec<Gd<Self>> {
        let mut zones = tree::members::<Self>(level, GROUP);
        zones.retain(|zone| tree::holds(level, &zone.clone().upcast()));
        zones
    }

    pub fn is_box(&self) -> bool {
        self.shape == Self::SHAPE_BOX.into()
    }

    /// Metres from the centre to the edge along each of the node's own axes.
    pub fn reach(&self) -> Vector3 {
        if self.is_box() { self.size / 2.0 } else { Vector3::new(self.radius, 0.0, self.radius) }
    }

    /// Feeds `hasher` all that `to_place` reads. Only in the tree.
    pub fn fingerprint(&self, hasher: &mut impl Hasher) {
        let Transform3D { basis: Basis { rows: [x, y, z] }, origin } = self.base().get_global_transform();
        [x, y, z, origin, self.size].map(|vector| vector.to_array().map(f32::to_bits)).hash(hasher);
        [
            self.radius,
            self.age_min,
            self.age_max,
            self.stay_min,
            self.stay_max,
            self.opens_at,
            self.closes_at,
        ]
        .map(f32::to_bits)
        .hash(hasher);
        (self.base().instance_id(), self.shape, self.capacity, self.parent_zone, self.activity).hash(hasher);
        (self.hourly_interest.as_ref().map(Gd::instance_id), self.curve_edits.count()).hash(hasher);
        self.furniture.poll(&self.base(), self.activity()).hash(hasher);
        (self.interests.hash_u32(), self.satisfies.hash_u32()).hash(hasher);
        self.next_keys().for_each(|key| key.hash(hasher));
        [&self.clips, &self.tags].iter().for_each(|words| words.as_slice().hash(hasher));
    }

    /// Only in the tree.
    pub fn to_place(&self) -> Place {
        let Transform3D { basis, origin } = self.base().get_global_transform();
        let Furniture { seats, queue, focus } = Furniture::of(&self.base(), self.activity());
        Place {
            key: convert::key(&self.to_gd()),
            name: self.base().get_name().to_string(),
            position: convert::to_core(origin),
            basis: Mat2::from_cols(convert::to_plan(basis.col_a()), convert::to_plan(basis.col_c())),
            shape: match self.is_box() {
                true => Shape::Box { size: convert::to_plan(self.size) },
                false => Shape::Circle { radius: self.radius },
            },
            parent: self.parent_zone,
            interests: convert::named_numbers(&self.interests),
            tags: convert::words(&self.tags).collect(),
            satisfies: convert::named_numbers(&self.satisfies),
            age: [self.age_min, self.age_max],
            capacity: self.capacity,
            stay: [self.stay_min, self.stay_max],
            hours: Hours { open: [self.opens_at, self.closes_at], factors: self.hourly_factors() },
            activity: self.activity(),
            seats,
            queue,
            focus,
            next: self.next_keys().flatten().collect(),
            onward: None,
            clips: convert::words(&self.clips).map(|clip| clip.to_lowercase().into()).collect(),
        }
    }

    /// What is wrong with it, each as "cause. Fix". Only in the tree.
    pub fn problems(&self, roles: &[Role], manager: Option<&Node>) -> Vec<String> {
        let unreadable =
            |property, table, wanted| super::unreadable(property, table, convert::named_number, wanted);
        let place = self.to_place();
        let nowhere = "an entry of its next_zones is empty, so that way leads nowhere. Assign a zone to it, or remove it";
        let nowhere = self.next_keys().any(|key| key.is_none()).then(|| nowhere.into());
        let beyond =
            "it is an exit, so nobody goes on to its next_zones. Clear those, or choose another activity";
        let beyond = (place.activity == Activity::Exit && !place.next.is_empty()).then(|| beyond.into());
        let clips = super::clips::problems(manager, &place.clips);
        unreadable("interests", &self.interests, "a role's name or tag as the key, and a number from -1 to 1")
            .into_iter()
            .chain(unreadable("satisfies", &self.satisfies, "a need as the key, and a number from 0 to 1"))
            .chain(place.problems(roles))
            .chain(nowhere)
            .chain(beyond)
            .chain(clips)
            .collect()
    }

    /// None for an entry that is empty, or has been freed.
    fn next_keys(&self) -> impl Iterator<Item = Option<u64>> {
        (0..self.next_zones.len()).map(|index| {
            let entry = self.next_zones.clone().upcast_any_array().at(index);
            Some(entry.try_to::<Gd<Object>>().ok()?.instance_id().to_i64().cast_unsigned())
        })
    }

    pub fn activity(&self) -> Activity {
        Activity::ALL[self.activity as usize]
    }

    fn hourly_factors(&self) -> Vec<f32> {
        let Some(curve) = self.hourly_interest.as_ref().filter(|curve| curve.get_point_count() > 0) else {
            return Vec::new();
        };
        let at = |sample: u8| {
            curve.get_min_domain() + curve.get_domain_range() * f32::from(sample) / f32::from(SAMPLES)
        };
        (0..SAMPLES).map(|sample| curve.sample(at(sample))).collect()
    }
}
