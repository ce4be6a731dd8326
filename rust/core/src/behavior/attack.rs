//! Hunting people of a kind, or chasing something of the game's.

use serde::{Deserialize, Serialize};

use super::prey::{PreyKind, Target};
use super::task::Behaviour;
use super::{Mood, News, Task, Turn, closing};
use crate::agents::Walker;
use crate::nav::ground::Landmark;

/// The least and the most seconds from one blow to the next.
const BLOWS: [f32; 2] = [0.85, 1.15];
/// Metres between bodies that are always within reach, as people come no nearer.
const TOUCH: f32 = 0.25;
/// Metres within which a hunter sees everyone: in a crowd, and with room. They look once their target is within the third.
const SIGHT: [f32; 2] = [2.2, 7.0];
const CLOSE: f32 = 6.5;
/// People a square metre ahead that are a crowd.
const CROWD: f32 = 0.5;
/// A hunter looks further off in every so many turns, at up to so many sightings for one to which there is a way.
const TURNS_PER_LOOK: u32 = 5;
const MOST_WEIGHED: usize = 48;
/// The share of the way to their target within which another has to be.
const NEARER: f32 = 0.85;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Prey {
    /// Into the things that are followed.
    Thing(u32),
    /// Into the kinds that are hunted.
    Kind(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Attack {
    pub prey: Prey,
    /// Metres.
    pub reach: f32,
    /// Whom a hunter goes for.
    pub target: Option<Target>,
    /// The earliest time of their next blow.
    pub strikes_at: f64,
}

impl Attack {
    pub fn new(prey: Prey, reach: f32) -> Self {
        Self { prey, reach, target: None, strikes_at: 0.0 }
    }
}

impl Behaviour for Attack {
    fn act(&self, turn: &mut Turn) {
        let (mut own, me, perception) = (*self, turn.walker, turn.perception);
        let aim = match self.prey {
            Prey::Thing(number) => {
                let thing = &perception.targets[number as usize];
                let point = thing.position - perception.terrain.origin;
                thing.spots.get(me.ground as usize).map(|&spot| (Landmark { point, spot }, 0.0))
            }
            Prey::Kind(number) => {
                let other = choose(turn, &perception.prey[number as usize], self);
                own.target =
                    other.map(|it| Target { id: perception.records[it.row as usize].who.id, row: it.row });
                other.map(|it| (landmark(turn, it), it.radius))
            }
        };
        match aim {
            None => turn.pause(),
            Some((mark, radius)) => {
                if closing::close_in(turn, mark, self.reach.max(me.radius + radius + TOUCH)) {
                    own.strike(turn);
                }
            }
        }
        turn.decision.mind.task = Task::Attack(own);
    }

    fn name(&self) -> &'static str {
        match self.prey {
            Prey::Thing(_) => "chasing",
            Prey::Kind(_) => "hunting",
        }
    }

    fn mood(&self) -> Mood {
        Mood::Annoyed
    }
}

impl Attack {
    fn strike(&mut self, turn: &mut Turn) {
        let now = turn.perception.now;
        if now >= self.strikes_at {
            // A turn that came late does not put the next blow off.
            let late = (now - self.strikes_at) as f32;
            let late = if late < BLOWS[0] / 2.0 { late } else { 0.0 };
            self.strikes_at = turn.later(BLOWS[0] - late, BLOWS[1] - late);
            turn.decision.news = Some(News::InReach);
        }
        turn.decision.rest = turn.decision.rest.min((self.strikes_at - now) as f32 + 0.01);
    }

    /// Whether `me`, whose blow is due, is still near enough to `other` after their steps.
    pub fn still_reaches(&self, me: &Walker, other: &Walker, ticks: u8) -> bool {
        let [from, to] = [me, other].map(|it| it.at(ticks, 1.0).0);
        let reach = self.reach.max(me.radius + other.radius + TOUCH);
        other.is_alive() && (to - from).with_y(0.0).length() <= reach + TOUCH / 2.0
    }
}

fn landmark(turn: &Turn, other: &Walker) -> Landmark {
    Landmark { point: other.position, spot: turn.own_spot(other.ground, other.spot) }
}

/// Their target, or one who is nearer.
fn choose<'a>(turn: &Turn<'a>, kind: &PreyKind, held: &Attack) -> Option<&'a Walker> {
    let (me, perception) = (turn.walker, turn.perception);
    let find = |it: Target| {
        perception.records.get(it.row as usize).filter(|record| record.who.id == it.id)?;
        Some(perception.walker_of(it.row))
            .filter(|other| other.is_alive() && kind.has(other.kin) && other.row != me.row)
    };
    let distance =
        |other: Option<&Walker>| other.map_or(f32::INFINITY, |it| it.position.distance(me.position));
    let mut target = held.target.and_then(find);
    if distance(target) <= held.reach && me.is_standing() {
        return target;
    }
    let looks_further = target.is_none() || turn.decision.mind.turns.is_multiple_of(TURNS_PER_LOOK);
    if looks_further {
        let has_way = |other: &&Walker| turn.can_get_to(landmark(turn, other).spot);
        let mut sighted = kind.nearest(me.position).take(MOST_WEIGHED).filter_map(find).peekable();
        let (nearest, kept) = (sighted.peek().copied(), target.filter(has_way));
        let reachable = sighted.take_while(|&it| distance(Some(it)) < NEARER * distance(kept)).find(has_way);
        target = reachable.or(kept).or(nearest);
    }
    let has_room = looks_further && me.density < CROWD;
    if has_room || distance(target) < CLOSE {
        let sight = SIGHT[usize::from(has_room)].min(NEARER * distance(target));
        let mut nearest = (f32::INFINITY, None);
        perception.grid.visit_round(me.position, sight, turn.decision.slot as usize, |slot, kin, square| {
            if kind.has(kin) && square < nearest.0 && perception.walkers[slot].is_alive() {
                nearest = (square, Some(&perception.walkers[slot]));
            }
        });
        target = nearest.1.filter(|it| turn.ground.is_in_sight(me.spot, landmark(turn, it))).or(target);
    }
    target
}
