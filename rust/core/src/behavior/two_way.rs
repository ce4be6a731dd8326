//! Notices that a way has to be shared with those who come on.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{Perception, Turn};
use crate::nav::ground::Section;

/// Metres over which someone looks along a way, and round a corner.
const AHEAD: f32 = 12.0;
const ROUND_CORNER: f32 = 4.0;
/// Metres before their goal within which the oncoming do not matter.
const AT_GOAL: f32 = 1.5;
/// The most metres that count as a step back.
const STEP_BACK: f32 = 2.0;
/// A few pass anywhere on a wide way. It takes so many for each metre of its width times its square, and at most so many
/// for each metre, to make it one of two lanes.
const FEW: [f32; 2] = [0.55, 6.0];
/// Among so many for each metre of its width, and so many more, people in lanes have lost this share of their speed.
const THRONG: [f32; 2] = [3.0, 9.0];
const CARE: f32 = 0.545;
/// Seconds for which it has two lanes after a stream was seen, and metres over which those in a jam take that up.
const MEMORY: f64 = 90.0;
const EXAMPLE: f32 = 1.0;
/// What is known of one way holds for another that is up to so many times as wide.
const WIDER: f32 = 1.4;
/// Someone is bound for the first of so many corners of their route that is these metres up or down a way, or else the last.
const CORNERS: usize = 4;
const BOUND_FOR: f32 = 1.0;
/// The cosine of the angle within which someone goes along a way, and not across it.
pub(super) const ALONG: f32 = 0.5;

/// What someone knows of the traffic on their way.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct TwoWay {
    until: f64,
    /// Metres.
    width: f32,
    /// Where its walls last ended at a junction.
    pub(super) junction: Option<Vec2>,
}

impl TwoWay {
    /// Of the way that they share just now.
    pub fn width(self, now: f64) -> Option<f32> {
        (now < self.until).then_some(self.width)
    }

    pub fn is_sound(self) -> bool {
        (0.0..1e3).contains(&self.width)
    }
}

/// How much of a way someone's route keeps to.
#[derive(Clone, Copy)]
pub(super) struct Stretch {
    /// Metres along it.
    pub end: f32,
    /// Where they turn off.
    onward: Option<Section>,
}

impl Stretch {
    pub fn of(turn: &Turn, way: Section) -> Self {
        let corners = turn
            .route
            .into_iter()
            .flat_map(|it| turn.routes.ahead(&turn.ground, it, turn.decision.mind.progress));
        let mut corners = corners.map(|it| it.at).peekable();
        while let Some(corner) = corners.next().filter(|&it| way.local(it).x < AHEAD) {
            let end = way.local(corner).x;
            let Some(&next) = corners.peek() else { return Self { end: end - AT_GOAL, onward: None } };
            let axis = (next - corner).normalize_or(way.axis);
            if axis.dot(way.axis) < ALONG {
                return Self {
                    end,
                    onward: Some(Section { middle: corner + way.axis * way.width / 2.0, axis, ..way }),
                };
            }
        }
        Self { end: AHEAD, onward: None }
    }
}

/// How many come against `way` between two distances along it, counted until there are `enough`. Whoever is bound the
/// same way, and has only been turned round in the press, is not of them.
pub(super) fn oncoming(turn: &Turn, way: Section, between: [f32; 2], enough: u32) -> u32 {
    let Perception { grid, walkers, records, grounds, routes, .. } = turn.perception;
    grid.oncoming(way, between, turn.walker.position.y, enough, |slot| {
        let other = &walkers[slot];
        let (mind, ground) = (&records[other.row as usize].mind, other.ground as usize);
        let corners =
            mind.route.into_iter().flat_map(|it| routes[ground].ahead(&grounds[ground], it, mind.progress));
        let onward = corners.take(CORNERS).map(|it| (it.at - other.spot.at).dot(way.axis));
        onward
            .reduce(|so_far, next| if so_far.abs() > BOUND_FOR { so_far } else { next })
            .is_none_or(|it| it < 0.0)
    })
}

/// Whether they see enough come on, have lately, or are beside someone who has. A jam can hold them all out of sight.
pub(super) fn notice(turn: &mut Turn, way: Section, stretch: Stretch, is_opening: bool) -> bool {
    let least = (way.width * (FEW[0] * way.width * way.width).min(FEW[1])).max(1.0 + f32::from(is_opening));
    let Turn { perception, walker, .. } = &*turn;
    let enough = (THRONG[0] * way.width + THRONG[1]).max(least + 2.0);
    let count = |way, between| oncoming(turn, way, between, enough.ceil() as u32) as f32;
    let here = way.local(turn.at()).x;
    // Whoever steps back to a corner that they were pushed past would take their own stream for another.
    let turns_back =
        stretch.end - here < STEP_BACK && stretch.onward.is_some_and(|it| it.axis.dot(way.axis) < -ALONG);
    let mut oncoming = if turns_back { 0.0 } else { count(way, [here - 1.0, stretch.end]) };
    if oncoming < least && !is_opening {
        oncoming += stretch.onward.map_or(0.0, |it| count(it, [0.0, ROUND_CORNER]));
    }
    let holds = |it: TwoWay| if way.width < WIDER * it.width { it.until } else { 0.0 };
    let (now, mut until) = (perception.now, holds(turn.decision.mind.two_way));
    if oncoming >= least.floor() {
        // One person who comes on is no reason to keep aside for long.
        until = until.max(now + MEMORY * f64::from((oncoming / (least + 2.0)).min(1.0).powi(3)));
    } else if walker.is_queueing() || walker.stalled > 0.0 {
        let others =
            turn.neighbours(EXAMPLE).map(|it| holds(perception.records[it.row as usize].mind.two_way));
        until = others.fold(until, f64::max);
    }
    if now < until {
        turn.decision.intent.speed *=
            1.0 - CARE * (oncoming / (THRONG[0] * way.width + THRONG[1])).min(1.0).powi(2);
        turn.decision.mind.two_way = TwoWay { until, width: way.width, ..turn.decision.mind.two_way };
    }
    now < until
}
