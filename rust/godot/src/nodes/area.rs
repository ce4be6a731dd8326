//! `CrowdArea`: a box that says how people use the ground in it.

use gentio_core::{Area, Role};
use glam::{Mat3, Vec3};
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use godot::register::info::PropertyInfo;

use super::hide_if;
use crate::convert;

/// A box over any ground that makes it dear, blocked, busier or emptier, or one-way.
///
/// The node is its middle, and its rotation and scale apply. Where areas overlap, the smaller one counts. One that is
/// left as it comes makes plain ground of dear ground, and so is a crossing when it lies over a road. Areas may be
/// added, moved, changed and freed during play.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct CrowdArea {
    /// The box's size, in metres.
    #[export]
    #[var(hint = NONE, hint_string = "suffix:m")]
    #[init(val = Vector3::new(4.0, 2.0, 4.0))]
    size: Vector3,

    /// If true, nobody enters it.
    #[export]
    #[var(set)]
    blocked: bool,

    /// What a metre here counts for in a route, in place of the ground's own cost. Wanderers do not step onto dearer
    /// ground. In an area that has a [member density] or is [member one_way], 1 leaves the ground's own.
    #[export(range = (0.1, 20.0, 0.1, or_greater))]
    #[init(val = 1.0)]
    travel_cost: f32,

    /// How many wanderers a square metre of it holds, over what other ground does. At 0 they keep out, and only those
    /// who are on their way somewhere pass through.
    #[export(range = (0.0, 10.0, 0.05, or_greater))]
    #[init(val = 1.0)]
    density: f32,

    /// If true, people walk through it only along its -Z, unless there is no other way.
    #[export]
    one_way: bool,

    /// The names or tags of the roles that it applies to. Empty, it applies to everyone.
    #[export]
    roles: PackedStringArray,

    base: Base<Node3D>,
}

#[godot_api]
impl CrowdArea {
    #[func]
    fn set_blocked(&mut self, is_blocked: bool) {
        self.blocked = is_blocked;
        self.base_mut().notify_property_list_changed();
    }
}

#[godot_api]
impl INode3D for CrowdArea {
    fn on_notification(&mut self, what: Node3DNotification) {
        if what == Node3DNotification::ENTER_TREE {
            self.base_mut().add_to_group(super::GROUP);
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        super::warnings(self.to_gd().upcast(), |roles| self.problems(roles))
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        hide_if(property, &["travel_cost", "density", "one_way"], self.blocked);
        super::suggest(self.to_gd().upcast(), property);
    }
}

impl CrowdArea {
    pub fn size(&self) -> Vector3 {
        self.size
    }

    /// Only in the tree.
    pub fn to_area(&self) -> Area {
        let transform = convert::affine(self.base().get_global_transform());
        Area {
            position: Vec3::from(transform.translation),
            edges: Mat3::from(transform.matrix3) * Mat3::from_diagonal(convert::to_core(self.size.abs())),
            cost: self.travel_cost,
            is_blocked: self.blocked,
            density: self.density,
            is_one_way: self.one_way,
            roles: convert::words(&self.roles).collect(),
            is_seating: false,
        }
    }

    /// What is wrong with it, each as "cause. Fix". Only in the tree.
    pub fn problems(&self, roles: &[Role]) -> Vec<String> {
        self.to_area().problems(roles)
    }
}
