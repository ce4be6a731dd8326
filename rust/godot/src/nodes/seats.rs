//! `CrowdSeats`: a block of seats.

use gentio_core::Area;
use gentio_core::{Activity, Seat, SeatBlock};
use godot::classes::Material;
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use godot::register::info::PropertyInfo;

use super::stand::{self, Stand};
use super::{LcpZone, hide_if};
use crate::{convert, report};

/// A block of seats in straight or raked rows, with no node for each.
///
/// Put it under an [LcpZone] whose activity is to sit, or under a carrier. The node is the middle of the block, at the height of the front
/// row's floor, and sitters face its -Z. A wide block gets an aisle after every 14 seats at the most. Each row fills
/// from its middle, so that nobody has to pass those who sit.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct CrowdSeats {
    /// How many rows lie one behind the other.
    #[export(range = (1.0, 50.0, 1.0, or_greater))]
    #[var(set)]
    #[init(val = SeatBlock::default().rows)]
    rows: i64,

    /// How many seats a row has.
    #[export(range = (1.0, 100.0, 1.0, or_greater))]
    #[var(set)]
    #[init(val = SeatBlock::default().columns)]
    columns: i64,

    /// Metres from a seat to the next, and from a row to the next.
    #[export]
    #[var(set, hint = NONE, hint_string = "suffix:m")]
    #[init(val = Vector2::new(SeatBlock::default().spacing.x, SeatBlock::default().spacing.y))]
    spacing: Vector2,

    /// Metres by which each row is above the one before. The level needs steps or a ramp under them, unless
    /// [member builds_stand] is on.
    #[export(range = (0.0, 1.0, 0.01, or_greater, suffix = "m"))]
    #[var(set)]
    rise: f32,

    /// If true it draws benches, and under raked rows terraces, which are part of a baked ground.
    #[export]
    #[var(set)]
    builds_stand: bool,

    /// That of the benches. With none they are wooden brown.
    #[export]
    #[var(set)]
    bench_material: Option<Gd<Material>>,

    stand: Option<Stand>,
    base: Base<Node3D>,
}

#[godot_api]
impl CrowdSeats {
    #[func]
    fn set_rows(&mut self, rows: i64) {
        self.rows = rows;
        self.build();
    }

    #[func]
    fn set_columns(&mut self, columns: i64) {
        self.columns = columns;
        self.build();
    }

    #[func]
    fn set_spacing(&mut self, spacing: Vector2) {
        self.spacing = spacing;
        self.build();
    }

    #[func]
    fn set_rise(&mut self, rise: f32) {
        self.rise = rise;
        self.build();
    }

    #[func]
    fn set_builds_stand(&mut self, builds: bool) {
        self.builds_stand = builds;
        self.build();
        self.base_mut().notify_property_list_changed();
    }

    #[func]
    fn set_bench_material(&mut self, material: Option<Gd<Material>>) {
        self.bench_material = material;
        self.build();
    }
}

#[godot_api]
impl INode3D for CrowdSeats {
    fn on_notification(&mut self, what: Node3DNotification) {
        if what == Node3DNotification::ENTER_TREE {
            self.base_mut().add_to_group(super::GROUP);
            self.build();
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        // As the root of its own scene it is meant to be put under a zone elsewhere.
        let is_placed = self.base().get_owner().is_some();
        let problems = if is_placed { self.problems() } else { self.given().problems() };
        report::configuration_warnings(self.base().instance_id(), problems)
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        hide_if(property, &["bench_material"], !self.builds_stand);
    }
}

impl CrowdSeats {
    pub fn block(&self) -> SeatBlock {
        self.given().usable()
    }

    /// Metres from the floor up to the points that stand for its seats.
    pub fn seat_height(&self) -> f32 {
        if self.builds_stand { stand::SEAT } else { 0.0 }
    }

    /// Only in the tree.
    pub fn seats(&self) -> impl Iterator<Item = Seat> + use<> {
        let (transform, lift) =
            (convert::affine(self.base().get_global_transform()), glam::Vec3::Y * self.seat_height());
        let facing = -convert::to_plan(self.base().get_global_basis().col_c());
        self.block()
            .seats()
            .map(move |floor| Seat { position: transform.transform_point3(floor + lift), facing })
    }

    /// Only in the tree.
    pub fn to_areas(&self) -> Vec<Area> {
        Area::of_seats(self.block(), convert::affine(self.base().get_global_transform())).collect()
    }

    /// What people walk on, if it builds any.
    pub fn terraces(&self) -> Option<Gd<godot::classes::MeshInstance3D>> {
        self.stand.as_ref()?.terraces()
    }

    /// What is wrong with it, each as "cause. Fix".
    pub fn problems(&self) -> Vec<String> {
        let mut above = std::iter::successors(self.base().get_parent(), |node| node.get_parent());
        let misplaced = match above.find_map(|node| node.try_cast::<LcpZone>().ok()) {
            None if self
                .base()
                .get_tree_or_null()
                .and_then(|it| it.get_root())
                .is_some_and(|root| super::is_carried(&root.upcast(), self.to_gd().upcast())) =>
            {
                None
            }
            None => Some("it is under no LcpZone, so nobody sits here. Make it a zone's child".into()),
            Some(zone) if zone.bind().activity() == Activity::Sit => None,
            Some(zone) => Some(format!(
                "the activity of \"{}\" is not to sit, so nobody sits here. Set that to Sit",
                zone.get_name()
            )),
        };
        self.given().problems().into_iter().chain(misplaced).collect()
    }

    fn given(&self) -> SeatBlock {
        let spacing = glam::Vec2::new(self.spacing.x, self.spacing.y);
        SeatBlock { rows: self.rows, columns: self.columns, spacing, rise: self.rise }
    }

    fn build(&mut self) {
        if !self.base().is_inside_tree() {
            return;
        }
        if self.builds_stand && !self.stand.as_ref().is_some_and(Stand::is_whole) {
            let stand = Stand::under(&mut self.base_mut());
            self.stand = Some(stand);
        }
        let (block, material) = (self.builds_stand.then(|| self.block()), self.bench_material.clone());
        self.stand.iter_mut().filter(|it| it.is_whole()).for_each(|it| it.show(block, material.as_ref()));
    }
}
