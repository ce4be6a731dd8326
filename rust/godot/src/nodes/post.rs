//! `CrowdPost`: one person who stands or patrols here.

use gentio_core::{Role, Station};
use godot::classes::notify::Node3DNotification;
use godot::classes::{IMarker3D, Marker3D};
use godot::prelude::*;
use godot::register::info::PropertyInfo;

use crate::convert;

/// One more person, who stands here facing -Z, or patrols, and comes back after any upset.
///
/// With a [Path3D] child they walk along that: round and round if it is closed, else to and fro. They answer an
/// alarm but take no exit, and obey orders until they are released. They are not of the manager's population, and go
/// when the post does. If a script removes them, the post stays empty until its [member role] changes or it enters the
/// level again.
#[derive(GodotClass)]
#[class(tool, init, base = Marker3D)]
pub struct CrowdPost {
    /// The name or a tag of their role. Empty, they are any grown-up.
    #[export]
    role: StringName,

    /// The clip that they play while they stand here, such as `talk`, `wave` or one of their character's own.
    #[export]
    clip: StringName,

    base: Base<Marker3D>,
}

#[godot_api]
impl CrowdPost {}

#[godot_api]
impl IMarker3D for CrowdPost {
    fn on_notification(&mut self, what: Node3DNotification) {
        if what == Node3DNotification::ENTER_TREE {
            self.base_mut().add_to_group(super::GROUP);
        }
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        super::suggest(self.to_gd().upcast(), property);
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let node = self.to_gd().upcast();
        let manager = super::managers::serving(&node);
        super::warnings(node, |roles| self.problems(roles, manager.as_deref()))
    }
}

impl CrowdPost {
    /// Only in the tree. It has no name.
    pub fn to_station(&self) -> Station {
        let Transform3D { basis, origin } = self.base().get_global_transform();
        let children = self.base().get_children();
        Station {
            key: convert::key(&self.to_gd()),
            name: String::new(),
            position: convert::to_core(origin),
            facing: -convert::to_plan(basis.col_c()),
            role: self.role.to_string().trim().into(),
            clip: (!self.clip.is_empty()).then(|| self.clip.to_string().trim().to_lowercase().into()),
            patrol: children.iter_shared().find_map(|child| super::path_points(&child)).unwrap_or_default(),
        }
    }

    /// What is wrong with it, each as "cause. Fix". Only in the tree.
    pub fn problems(&self, roles: &[Role], manager: Option<&Node>) -> Vec<String> {
        let station = self.to_station();
        let has_path = self.base().get_children().iter_shared().any(|child| child.is_class("Path3D"));
        let bare =
            "its Path3D has fewer than two points, so its person stands. Add points, or remove the path";
        let mut problems = station.problems(roles);
        problems.extend((has_path && station.patrol.is_empty()).then(|| bare.into()));
        problems.extend(super::clips::problems(manager, station.clip.as_slice()));
        problems
    }
}
