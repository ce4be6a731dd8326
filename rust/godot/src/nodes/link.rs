//! `CrowdLink`: a door, a jump, a ladder, a lift or an escalator.

use gentio_core::{Conveyor, LinkKind, limits};
use godot::classes::notify::Node3DNotification;
use godot::classes::{INavigationLink3D, NavigationLink3D};
use godot::prelude::*;

use crate::{convert, report};

/// A link that people queue for, and pass as its [member kind] says.
///
/// Put each end on the ground, where people get on or off. Its signals tell the game when to move its own door or lift.
#[derive(GodotClass)]
#[class(tool, init, base = NavigationLink3D)]
pub struct CrowdLink {
    /// One of the `LINK_` constants.
    #[export(enum = (Walk = 0, Jump = 1, Ladder = 2, Lift = 3, Escalator = 4))]
    #[var(set)]
    kind: i64,
    /// The most people on it at once. With 0, as many as fit, and 8 in a lift.
    #[export(range = (0.0, 50.0, 1.0, or_greater, suffix = "people"))]
    #[var(set)]
    capacity: i64,
    /// Metres a second along it. With 0, what is usual for its kind.
    #[export(range = (0.0, 10.0, 0.05, or_greater, suffix = "m/s"))]
    #[var(set)]
    speed: f32,
    base: Base<NavigationLink3D>,
}

#[godot_api]
impl CrowdLink {
    /// People walk over it, as through a door.
    #[constant]
    const LINK_WALK: i32 = 0;
    /// They jump from end to end, one after another.
    #[constant]
    const LINK_JUMP: i32 = 1;
    /// They climb it in file, and one way at a time.
    #[constant]
    const LINK_LADDER: i32 = 2;
    /// They ride in batches, in a cabin that goes between the ends.
    #[constant]
    const LINK_LIFT: i32 = 3;
    /// They stand on it and are carried.
    #[constant]
    const LINK_ESCALATOR: i32 = 4;

    /// Someone has come up to it while nobody was there. Open the door.
    #[signal]
    fn occupied();
    /// The last has left it. Close the door.
    #[signal]
    fn vacated();
    /// Someone has got on.
    #[signal]
    fn agent_entered(id: i64);
    /// Someone has got off.
    #[signal]
    fn agent_left(id: i64);
    /// The cabin has set off, and takes `seconds`. `end` is 0 if it is bound for the link's start, and else 1.
    #[signal]
    fn lift_departed(end: i64, seconds: f32);
    /// The cabin is at the link's start if `end` is 0, and else at its end.
    #[signal]
    fn lift_arrived(end: i64);

    #[func]
    fn set_kind(&mut self, kind: i64) {
        let is_valid = (0..LinkKind::ALL.len() as i64).contains(&kind);
        if report::accepts(&self.base(), "kind", kind, is_valid, "one of the LINK_ constants") {
            self.kind = kind;
        }
    }

    #[func]
    fn set_capacity(&mut self, people: i64) {
        if report::accepts_within(&self.base(), "capacity", people, 0..=u16::MAX.into()) {
            self.capacity = people;
        }
    }

    #[func]
    fn set_speed(&mut self, speed: f32) {
        if report::accepts_within(&self.base(), "speed", speed, 0.0..=*limits::SPEED.end()) {
            self.speed = speed;
        }
    }
}

#[godot_api]
impl INavigationLink3D for CrowdLink {
    fn on_notification(&mut self, what: Node3DNotification) {
        if what == Node3DNotification::ENTER_TREE {
            self.base_mut().add_to_group(super::GROUP);
        }
    }
}

impl CrowdLink {
    pub fn kind(&self) -> LinkKind {
        LinkKind::ALL[self.kind as usize]
    }

    /// Only in the tree. It has no name.
    pub fn to_conveyor(&self) -> Conveyor {
        let (base, transform) = (self.base(), self.base().get_global_transform());
        Conveyor {
            key: convert::key(&self.to_gd()),
            name: String::new(),
            ends: [base.get_start_position(), base.get_end_position()]
                .map(|end| convert::to_core(transform * end)),
            kind: self.kind(),
            capacity: self.capacity as usize,
            speed: self.speed,
            is_two_way: base.is_bidirectional(),
        }
    }
}
