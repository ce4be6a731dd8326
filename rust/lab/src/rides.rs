//! Links that people queue for, and carriers.

use std::sync::Arc;

use gentio_core::{Carrier, Conveyor, Deck, Link, LinkKind, SceneChange, Seat, Usage};
use glam::{Affine3A, Vec2, Vec3};

use crate::Run;
use crate::levels::{self, at};

/// The level needs the link, and the scene the conveyor.
pub fn conveyor(key: u64, kind: LinkKind, [from, to]: [Vec3; 2]) -> (Link, Conveyor) {
    let [cost, enter_cost] = kind.costs();
    let conveyor = Conveyor {
        key,
        name: format!("Link{key}"),
        ends: [from, to],
        kind,
        is_two_way: true,
        ..Conveyor::default()
    };
    (Link { usage: Usage::Conveyor, cost, enter_cost, ..levels::link(from, to) }, conveyor)
}

/// It is 12 m long, lies south of z = 0 of its frame, and has four seats.
pub struct Train(pub Arc<Deck>);

impl Default for Train {
    fn default() -> Self {
        let seats = (0..4_u8).map(|it| Seat { position: at(f32::from(it) - 1.5, 2.5), facing: Vec2::NEG_Y });
        let floor = levels::floor(&levels::rectangle([-6.0, 0.05], [6.0, 3.0]), &[], 0.0);
        Self(Arc::new(Deck::new(floor, &[], seats.collect()).expect("it is small")))
    }
}

impl Train {
    /// Seconds at each end, and between them.
    pub const STOP: f32 = 25.0;
    pub const RIDE: f32 = 10.0;

    pub fn put(&self, run: &mut Run, position: Vec3) {
        let carrier = Carrier {
            key: 1,
            name: "Train".into(),
            deck: self.0.clone(),
            pose: Affine3A::from_translation(position),
        };
        run.world.apply(SceneChange::Carriers(vec![carrier])).expect("it is one");
    }

    /// Puts it where it is by now, as it goes to and fro.
    pub fn shuttle(&self, run: &mut Run, [from, to]: [Vec3; 2]) {
        let (time, leg) = (run.world.snapshot().time() as f32, Self::STOP + Self::RIDE);
        let share = ((time % leg - Self::STOP) / Self::RIDE).max(0.0);
        self.put(run, from.lerp(to, if time % (2.0 * leg) < leg { share } else { 1.0 - share }));
    }
}
