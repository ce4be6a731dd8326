//! Going where one was sent, and standing there.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::gathering::{Gathering, LOOKING};
use super::task::{Behaviour, Goal};
use super::travel;
use super::{News, Task, Turn};
use crate::agents::Walker;
use crate::base::random::Purpose;
use crate::nav::ground::Spot;
use crate::nav::routes::DestinationId;
use crate::orders::Outcome;

/// Metres that count as being there, however small the radius.
const CLOSEST: f32 = 0.1;
/// Seconds of being held up after which someone settles for where they are.
const RESIGNED: f32 = 1.2;
/// The same where nobody stands in the way.
const LONG_WAIT: f32 = 6.0;
/// Metres a second above which they are getting on again.
const SLOW: f32 = 0.25;
/// Metres beyond the radius, or from someone who has settled, that are then near enough.
const NEAR_ENOUGH: f32 = 0.9;
/// Seconds between the turns of someone who stands.
const STANDING_REST: f32 = 1.0;

/// An order to walk somewhere.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Errand {
    pub target: Spot,
    /// Metres from the target that count as being there.
    pub radius: f32,
    /// When the order was last given.
    pub given_at: f64,
    /// Whether they only go back to where they were told to stand, which nobody is to hear of.
    pub is_return: bool,
}

impl Errand {
    pub fn new(target: Spot, radius: f32, given_at: f64) -> Self {
        Self { target, radius, given_at, is_return: false }
    }

    pub fn back_to(target: Spot) -> Self {
        Self { is_return: true, ..Self::new(target, 2.0 * CLOSEST, 0.0) }
    }

    /// Metres from the target to which they go in. People who share it go to different depths, and so fill its circle.
    fn depth(&self, turn: &Turn, route: DestinationId) -> f32 {
        let is_shared = turn.routes.company(route).0 > 1;
        let share = if is_shared { turn.own_number(Purpose::Habits, 1).sqrt().max(0.3) } else { 1.0 };
        (self.radius * share).max(CLOSEST)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Hold {
    pub home: Vec2,
    /// The one that brought them here.
    pub errand: Option<Errand>,
}

impl Behaviour for Errand {
    fn act(&self, turn: &mut Turn) {
        let ended = |outcome| (!self.is_return).then_some(News::OrderEnded(outcome));
        if !turn.can_get_to(self.target) {
            turn.decision.news = ended(Outcome::Unreachable);
            return Hold { home: turn.resting_point(), errand: None }.act(turn);
        }
        let Some(route) = travel::own_route(turn) else { return };
        travel::travel(turn, route);
        let gathering = Gathering::round(self.target, route, turn);
        let crowd = gathering.edge;
        let notice = if crowd > 0.0 { LOOKING } else { NEAR_ENOUGH };
        turn.think_within(turn.at().distance(self.target.at) - self.radius.max(crowd) - notice);
        let goes_round = crowd > 0.0
            && turn.walker.stalled < RESIGNED
            && turn.decision.mind.progress.is_last_leg()
            && Gathering { edge: self.depth(turn, route).max(crowd), ..gathering }.go_round(turn);
        if !goes_round && has_arrived(turn, gathering, *self) {
            (turn.decision.asks_the_way, turn.decision.news) = (false, ended(Outcome::Arrived));
            Hold { home: turn.resting_point(), errand: (!self.is_return).then_some(*self) }.act(turn);
        }
    }

    fn name(&self) -> &'static str {
        if self.is_return { "holding" } else { "sent" }
    }

    fn goal(&self) -> Goal {
        Goal::Spot(self.target)
    }
}

impl Behaviour for Hold {
    fn act(&self, turn: &mut Turn) {
        turn.decision.mind.task = Task::hold(turn.keep_spot(self.home), self.errand);
        turn.decision.rest += STANDING_REST;
    }

    fn name(&self) -> &'static str {
        "holding"
    }

    fn goal(&self) -> Goal {
        self.errand.map_or(Goal::None, |errand| errand.goal())
    }
}

fn has_arrived(turn: &Turn, gathering: Gathering, errand: Errand) -> bool {
    let distance = turn.ground.point(turn.walker.spot).distance(turn.ground.point(errand.target));
    let is_held_up = turn.walker.stalled > RESIGNED && turn.walker.speed < SLOW;
    if gathering.bars_the_way(turn, distance - NEAR_ENOUGH, gathering.edge > errand.radius) {
        return true;
    }
    if turn.decision.mind.progress.is_last_leg() && distance < errand.radius.max(gathering.edge) + NEAR_ENOUGH
    {
        // Those who walk will be gone in a moment, unless they all want this spot.
        let is_taken = || turn.walker.stalled > LONG_WAIT || turn.is_beside(NEAR_ENOUGH, Walker::is_standing);
        return distance < errand.depth(turn, gathering.route)
            || gathering.is_joined(turn)
            || is_held_up && is_taken();
    }
    is_held_up && gathering.edge > 0.0 && turn.is_beside(NEAR_ENOUGH, |it| gathering.holds(it))
}
