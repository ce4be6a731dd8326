//! Going after something of the game's, or being moved by it.

use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::Turn;
use super::gathering::crowd_radius;
use super::task::Behaviour;
use super::travel;
use crate::agents::{Gait, Walker};
use crate::nav::ground::Spot;

/// Metres from their target at which a follower stops, and how much further it may go before they set off again.
const HEEL: f32 = 1.4;
const LEASH: f32 = 0.7;
/// Metres nearer than that at which they aim, and from which they step back.
const ON_HEEL: f32 = 0.2;
/// Metres beyond that from which they hurry, and the factor on their speed.
const LAGGING: f32 = 2.0;
const HURRY: f32 = 1.35;

/// Something that people follow.
#[derive(Clone, Debug, Default)]
pub(crate) struct FollowTarget {
    /// 0 after a load, until the game has found it again.
    pub key: u64,
    /// Global.
    pub position: Vec3,
    /// The nearest to it on each ground. Empty before the start.
    pub spots: SmallVec<[Spot; 2]>,
    /// Not counting those who are away.
    pub followers: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Follow {
    /// Into the targets.
    pub target: u32,
}

/// Their intent is set from outside.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct TakenOver;

impl Behaviour for Follow {
    fn act(&self, turn: &mut Turn) {
        let target = &turn.perception.targets[self.target as usize];
        let Some(&spot) = target.spots.get(turn.walker.ground as usize) else { return turn.pause() };
        let gap = turn.ground.point(spot).distance(turn.walker.position) - HEEL;
        let is_blocked = gap < crowd_radius(target.followers)
            && (turn.walker.is_standing() || turn.walker.stalled > 0.3)
            && turn.is_beside(1.0, Walker::is_standing);
        let is_near = gap < if turn.walker.is_standing() { LEASH } else { 0.0 };
        let heel = spot.at + (turn.at() - spot.at).normalize_or(Vec2::X) * (HEEL - ON_HEEL);
        let heel =
            turn.ground.off_walls(turn.ground.trace(turn.walker.spot, heel).end, turn.walker.radius).at;
        if is_blocked || is_near && turn.ground.trace(turn.walker.spot, spot.at).wall.is_none() {
            if gap < -ON_HEEL {
                turn.stand(heel)
            } else {
                turn.pause()
            }
            return turn.face((target.position - turn.perception.terrain.origin).xz() - turn.at());
        }
        turn.speed *= 1.0 + (HURRY - 1.0) * (gap / LAGGING).clamp(0.0, 1.0);
        if travel::sees(turn, spot) {
            turn.walk(Gait::Halt, heel)
        } else {
            travel::make_for(turn, spot)
        }
        turn.think_within(gap - crowd_radius(target.followers));
    }

    fn name(&self) -> &'static str {
        "following"
    }
}

impl Behaviour for TakenOver {
    fn act(&self, turn: &mut Turn) {
        turn.decision.rest += 1.0;
    }

    fn name(&self) -> &'static str {
        "taken_over"
    }
}
