//! Scenes in which crowds are apt to lock up. Each runs until everyone is through.

use std::collections::HashMap;
use std::fmt;

use gentio_core::SteeringParams;
use glam::{Quat, Vec3};

use crate::Run;
use crate::levels::{self, at};

/// Whoever is not through after so many seconds is stuck.
const LIMIT: f32 = 400.0;
/// Metres past the middle at which someone is through.
const THROUGH: f32 = 6.0;

/// Each holds a width in metres.
#[derive(Clone, Copy, Debug)]
pub enum Trial {
    /// 200 people from one side.
    Door(f32),
    /// 50 people from each side.
    TwoWayDoor(f32),
    /// From each end, 20 people for each metre of width.
    Corridor(f32),
    /// From each of the four ends, 10 people for each metre of width.
    Crossing(f32),
}

impl Trial {
    /// What the sweep runs for each seed.
    pub const SWEEP: [Self; 13] = [
        Self::Door(0.8),
        Self::Door(1.2),
        Self::Door(2.0),
        Self::TwoWayDoor(0.8),
        Self::TwoWayDoor(1.0),
        Self::TwoWayDoor(1.2),
        Self::TwoWayDoor(2.0),
        Self::Corridor(1.2),
        Self::Corridor(2.0),
        Self::Corridor(4.0),
        Self::Crossing(2.0),
        Self::Crossing(3.0),
        Self::Crossing(4.0),
    ];

    /// The time at which each person was through, in order; infinite for those who are stuck.
    /// `role` may be a tag.
    pub fn times(self, role: &str, params: SteeringParams, seed: u64) -> Vec<f32> {
        let (run, ways) = self.set_up(role, params, seed);
        Self::finish(run, &ways)
    }

    /// The same for what [`Self::set_up`] gave.
    pub fn finish(mut run: Run, ways: &HashMap<i64, Vec3>) -> Vec<f32> {
        run.drain(LIMIT, |id, position| position.dot(ways[&id]) > THROUGH)
    }

    /// The crowd on its way, and the direction in which each person was sent.
    pub fn set_up(self, role: &str, params: SteeringParams, seed: u64) -> (Run, HashMap<i64, Vec3>) {
        let lane = |width: f32| ([-20.0, 0.1 - width / 2.0], [-4.0, width / 2.0 - 0.1]);
        let (level, quarters, (from, to), count): (_, &[u8], _, _) = match self {
            Self::Door(width) => (levels::door(width), &[0], ([-10.0, -5.0], [-1.0, 5.0]), 200.0),
            Self::TwoWayDoor(width) => (levels::door(width), &[0, 2], ([-10.0, -4.0], [-3.0, 4.0]), 50.0),
            Self::Corridor(width) => (levels::corridor(width), &[0, 2], lane(width), 20.0 * width),
            Self::Crossing(width) => (levels::crossing(width), &[0, 1, 2, 3], lane(width), 10.0 * width),
        };
        let (mut run, mut ways) = (Run::new(level, seed).with(params), HashMap::new());
        for &quarter in quarters {
            let turn = Quat::from_rotation_y(f32::from(quarter) * std::f32::consts::FRAC_PI_2);
            let [from, to] = [from, to].map(|[x, z]| turn * at(x, z));
            let ids = run.fill(role, [from.x, from.z], [to.x, to.z], count as usize);
            run.send(&ids, turn * at(15.0, 0.0), 2.0);
            ways.extend(ids.into_iter().map(|id| (id, turn * Vec3::X)));
        }
        (run, ways)
    }
}

impl fmt::Display for Trial {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (name, width) = match self {
            Self::Door(width) => ("door, one way", width),
            Self::TwoWayDoor(width) => ("door, both ways", width),
            Self::Corridor(width) => ("corridor, both ways", width),
            Self::Crossing(width) => ("crossing, four ways", width),
        };
        out.pad(&format!("{name}, {width:.1} m"))
    }
}
