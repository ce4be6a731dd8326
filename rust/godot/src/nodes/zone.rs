//! `LcpZone`: a place that attracts people.

use std::hash::{Hash, Hasher};

use gentio_core::{Place, Role, Shape};
use glam::Mat2;
use godot::classes::INode3D;
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use godot::register::info::PropertyInfo;

use super::{AgentRole, CrowdManager, hide_if};
use crate::level::Sketch;
use crate::{convert, report};

const GROUP: &str = "_gentio_zones";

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
    #[export_group(name = "Visitors")]
    #[export]
    interests: VarDictionary,

    /// The lowest age that is attracted, in years.
    #[export(range = (0.0, 150.0, 1.0, or_greater, suffix = "years"))]
    #[init(val = Place::default().age[0])]
    age_min: f32,

    /// The highest age that is attracted, in years.
    #[export(range = (0.0, 150.0, 1.0, or_greater, suffix = "years"))]
    #[init(val = Place::default().age[1])]
    age_max: f32,

    /// The most visitors at a time. 0 is one a square metre, and -1 is no limit.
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

    /// The ids of those who have arrived and are staying. Where crowds share a level, they are those of
    /// the first [CrowdManager] in the tree.
    #[func(gd_self)]
    fn get_visitors(this: Gd<Self>) -> PackedInt64Array {
        let manager = CrowdManager::serving(&this.clone().upcast());
        manager.map(|manager| manager.bind().visitors(convert::key(&this)).into()).unwrap_or_default()
    }

    /// Its Voronoi cell as global x and z, clipped to a rectangle round the ground and the zones. Empty
    /// for a nested zone.
    #[func(gd_self)]
    fn get_cell(this: Gd<Self>) -> PackedVector2Array {
        let (node, key) = (this.clone().upcast(), convert::key(&this));
        let in_play = CrowdManager::serving(&node).and_then(|manager| manager.bind().cell(key));
        let cell = in_play.unwrap_or_else(|| Sketch::around(&node).diagram().cell(key).to_vec());
        cell.iter().map(|corner| Vector2::new(corner.x, corner.y)).collect()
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
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        if !self.base().is_inside_tree() {
            return PackedStringArray::new();
        }
        // A scene with no manager may be instanced under any role table, so its names are taken on trust.
        let named = |(name, _)| Role { name, ..Role::default() };
        let roles = match CrowdManager::serving(&self.to_gd().upcast()) {
            Some(manager) => AgentRole::table(&AgentRole::under(manager.upcast_ref())),
            None => self.to_place().interests.into_iter().map(named).collect(),
        };
        report::configuration_warnings(self.problems(&roles))
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        hide_if(property, &["radius"], self.is_box());
        hide_if(property, &["size"], !self.is_box());
    }
}

impl LcpZone {
    /// The zones in `level`, in tree order.
    pub fn within(level: &Gd<Node>) -> Vec<Gd<Self>> {
        let mut zones = super::members::<Self>(level, GROUP);
        zones.retain(|zone| super::holds(level, &zone.clone().upcast()));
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
        [self.radius, self.age_min, self.age_max, self.stay_min, self.stay_max]
            .map(f32::to_bits)
            .hash(hasher);
        (self.base().instance_id(), self.shape, self.capacity, self.is_nested()).hash(hasher);
        self.interests.hash_u32().hash(hasher);
    }

    /// Only in the tree.
    pub fn to_place(&self) -> Place {
        let Transform3D { basis, origin } = self.base().get_global_transform();
        Place {
            key: convert::key(&self.to_gd()),
            position: convert::to_core(origin),
            basis: Mat2::from_cols(convert::to_plan(basis.col_a()), convert::to_plan(basis.col_c())),
            shape: match self.is_box() {
                true => Shape::Box { size: convert::to_plan(self.size) },
                false => Shape::Circle { radius: self.radius },
            },
            is_nested: self.is_nested(),
            interests: self.interests.iter_shared().filter_map(|entry| interest(&entry)).collect(),
            age: [self.age_min, self.age_max],
            capacity: self.capacity,
            stay: [self.stay_min, self.stay_max],
        }
    }

    /// What is wrong with it, each as "cause. Mend". Only in the tree.
    pub fn problems(&self, roles: &[Role]) -> Vec<String> {
        let unreadable = self.interests.iter_shared().filter(|entry| interest(entry).is_none());
        let explain = |(name, value): (Variant, Variant)| {
            format!(
                "the interest \"{name}\" = {value} is ignored. Give a role's name or tag as the key, and a \
                 number from -1 to 1 as the value"
            )
        };
        unreadable.map(explain).chain(self.to_place().problems(roles)).collect()
    }

    fn is_nested(&self) -> bool {
        std::iter::successors(self.base().get_parent(), |node| node.get_parent())
            .any(|node| node.try_cast::<Self>().is_ok())
    }
}

fn interest((name, value): &(Variant, Variant)) -> Option<(String, f32)> {
    convert::text(name).zip(convert::number(value))
}
