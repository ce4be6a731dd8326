//! Closing in on something that many want to reach. Whoever finds ranks before them goes round those, and so a crowd
//! surrounds one thing, and forms a front along many.

use glam::{Vec2, Vec3Swizzles};
use smallvec::SmallVec;

use super::{Turn, travel};
use crate::agents::Gait;
use crate::base::random::Purpose;
use crate::nav::ground::{Landmark, Spot};

/// Metres within their reach over which someone slows to a stop, at the most, and as a share of the reach.
const SLOWING: [f32; 2] = [0.6, 0.4];
/// Metres from the nearest ground at which they can do no better.
const AT_THE_EDGE: f32 = 0.4;
/// Metres that a thing may be off the ground, as a player who stands in the way is, and be walked up to from any side.
const BESIDE: f32 = 1.0;
/// Metres between shoulders at which someone stops behind another, and from which they move up.
const BEHIND: [f32; 2] = [0.22, 0.42];
/// Seconds of their walk by which they look further, and the most metres.
const LEAD: f32 = 0.3;
const SIGHT: f32 = 1.8;
/// The ways round that are tried, as unit vectors from the straight one. Each still leads a little nearer.
const WAYS_ROUND: [Vec2; 2] = [Vec2::new(0.707, 0.707), Vec2::new(0.139, 0.99)];
/// Metres of such a way.
const SIDESTEP: f32 = 1.6;
/// Seconds that are added to the rest of someone who waits, for each metre from the thing, and at the most.
const DOZING: [f32; 2] = [0.05, 0.6];
/// The least seconds between turns.
const ALERT: f32 = 0.1;
/// What the wish to get there adds to their eagerness.
const ZEAL: f32 = 0.5;

/// Says whether they are within `reach` metres of it, with no wall between.
pub(super) fn close_in(turn: &mut Turn, mark: Landmark, reach: f32) -> bool {
    let me = turn.walker;
    let axis = me.position.with_y(mark.point.y.clamp(me.position.y, me.position.y + turn.who.body.height));
    let (distance, way) = (axis.distance(mark.point), (mark.point.xz() - turn.at()).normalize_or(me.heading));
    let is_within = distance <= reach && turn.ground.is_in_sight(me.spot, mark);
    let slowing = SLOWING[0].min(SLOWING[1] * reach);
    turn.eagerness += ZEAL;
    if is_within && (me.is_standing() || me.stalled > 0.0 || distance < reach - 0.6 * slowing) {
        stand_in_rank(turn, way);
        return true;
    }
    let ranks = Ranks::round(turn, way, distance);
    if ranks.bar(way) {
        match ranks.way_round(turn, way).filter(|_| !is_within) {
            Some(round) => turn.walk(Gait::Walk, turn.at() + round * SIDESTEP),
            None => {
                stand_in_rank(turn, way);
                turn.decision.rest += (DOZING[0] * distance).min(DOZING[1]);
            }
        }
        turn.think_within(SIDESTEP / 2.0);
        return is_within;
    }
    let goal = nearest_ground(turn, mark, distance);
    if turn.ground.point(goal).distance(turn.ground.point(me.spot)) < AT_THE_EDGE {
        stand_in_rank(turn, way);
        return is_within;
    }
    turn.speed *= if is_within { 1.0 - (reach - distance) / slowing } else { 1.0 };
    travel::reach(turn, goal);
    // What they close in on may be on the run. The next turn stops them, if that comes soon enough.
    if me.grade == 0
        && !is_within
        && turn.decision.intent.gait == Gait::Halt
        && goal.at.distance(mark.point.xz()) < reach - AT_THE_EDGE
    {
        turn.decision.intent.gait = Gait::Walk;
    }
    let soonest = ((distance - reach) / turn.decision.intent.speed.max(me.speed).max(0.01) / 2.0).max(ALERT);
    turn.decision.rest =
        turn.decision.rest.min(if distance > reach || is_within { soonest } else { f32::MAX });
    turn.think_within(distance - reach);
    is_within
}

fn stand_in_rank(turn: &mut Turn, way: Vec2) {
    turn.pause();
    (turn.decision.intent.facing, turn.decision.intent.is_in_rank) = (way, true);
}

/// As near to it as they can get. It is `distance` metres from them.
fn nearest_ground(turn: &Turn, mark: Landmark, distance: f32) -> Spot {
    let from = turn.walker.spot;
    if !turn.can_get_to(mark.spot) {
        return turn
            .ground
            .nearest_reached(from, mark.point, distance + turn.who.body.height)
            .unwrap_or(from);
    }
    let is_beside = (0.01..BESIDE).contains(&mark.offside()) && turn.ground.is_in_sight(from, mark);
    if is_beside { turn.ground.trace(from, mark.point.xz()).end } else { mark.spot }
}

/// Those who stand in ranks close by, and face the same way.
struct Ranks {
    /// The way to each, and the metres at which shoulders touch.
    people: SmallVec<[(Vec2, f32); 32]>,
    /// Metres that have to be free.
    gap: f32,
}

impl Ranks {
    /// `way` leads to the thing, which is `distance` metres off.
    fn round(turn: &Turn, way: Vec2, distance: f32) -> Self {
        let (me, perception) = (turn.walker, turn.perception);
        let gap = if me.is_standing() { BEHIND[1] } else { BEHIND[0] + LEAD * me.speed };
        let mut people = SmallVec::<[_; 32]>::new();
        let reach = (2.4 * me.radius + gap).min(SIGHT.max(3.0 * me.radius)).min(distance);
        perception.grid.visit_round(me.position, reach, turn.decision.slot as usize, |slot, _, _| {
            let other = &perception.walkers[slot];
            if other.intent.is_in_rank
                && other.is_up()
                && other.intent.facing.dot(way) > 0.3
                && people.len() < people.inline_size()
            {
                people.push((other.position.xz() - turn.at(), other.radius + me.radius));
            }
        });
        people.retain(|it: &mut (Vec2, f32)| turn.ground.trace(me.spot, turn.at() + it.0).wall.is_none());
        Self { people, gap }
    }

    fn bar(&self, way: Vec2) -> bool {
        self.people.iter().any(|&(offset, shoulders)| {
            let ahead = way.dot(offset);
            ahead > 0.3 * shoulders && ahead < shoulders + self.gap && way.perp_dot(offset).abs() < shoulders
        })
    }

    /// They keep to the side that they have taken.
    fn way_round(&self, turn: &Turn, way: Vec2) -> Option<Vec2> {
        let me = turn.walker;
        let taken = Some(way.perp_dot(me.way().0)).filter(|it| me.is_walking() && it.abs() > 0.5);
        let side = taken.unwrap_or_else(|| turn.own_number(Purpose::Habits, 6) - 0.5).signum();
        let sides = [Some(side), taken.is_none().then_some(-side)].into_iter().flatten();
        let mut ways = WAYS_ROUND
            .into_iter()
            .flat_map(|it| sides.clone().map(move |side| way.rotate(it.with_y(it.y * side))));
        ways.find(|&it| {
            !self.bar(it) && turn.ground.trace(me.spot, turn.at() + it * SIDESTEP / 2.0).wall.is_none()
        })
    }
}
