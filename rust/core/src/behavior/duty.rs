//! Keeping a post: walking to one of its points, and standing there.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::task::Behaviour;
use super::{Turn, travel};
use crate::nav::ground::Spot;

/// Metres from the point at which someone is there, and from which someone who stands walks back to it.
const THERE: [f32; 2] = [0.25, 1.0];
/// Seconds of being held up after which they wait where they are, if that is near.
const RESIGNED: f32 = 1.5;
const NEAR: f32 = 1.5;
/// Seconds between the turns of someone who stands.
const AT_REST: f32 = 0.6;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Duty {
    /// Its number among the stations.
    pub station: u32,
    /// The point as the station has it, and the ground there.
    pub wish: Vec2,
    pub target: Spot,
    /// Zero for the way that they came.
    pub facing: Vec2,
}

impl Duty {
    pub fn is_near(&self, at: Vec2) -> bool {
        self.target.at.distance(at) < NEAR
    }
}

impl Behaviour for Duty {
    fn act(&self, turn: &mut Turn) {
        let me = turn.walker;
        let distance = turn.ground.point(self.target).distance(turn.ground.point(me.spot));
        let is_home = me.is_standing() && me.intent.aim == self.target.at;
        if distance < THERE[usize::from(is_home)] || distance < NEAR && me.stalled > RESIGNED {
            turn.stand(self.target.at);
            turn.face(self.facing);
            turn.decision.rest += AT_REST;
        } else {
            travel::reach(turn, self.target);
        }
    }

    fn name(&self) -> &'static str {
        "posted"
    }
}
