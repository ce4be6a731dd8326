//! A formation on the move. Its frame trails the leader as a cart does a horse. Nobody is told where to stand:
//! each claims the nearest free place, and two swap whenever that brings both nearer to theirs.

use glam::Vec2;
use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};

use super::Formation;
use crate::base::random::Random;
use crate::nav::ground::{Ground, Spot, Walkable};

/// A loose group of up to so many walks abreast.
const FEW: usize = 5;
/// Metres between places, at the least and in shoulder widths.
const PITCH: f32 = 1.0;
const PITCH_IN_WIDTHS: f32 = 2.0;
/// Partners whom each member tries in one round of negotiation, and the square metres that a swap must gain.
const PARTNERS: usize = 48;
const GAIN: f32 = 0.1;
/// Metres from their place within which a member is in, and the mean past which the formation has broken.
const IN_PLACE: f32 = 1.0;
const BROKEN: f32 = 1.5;
/// Metres from the leader within which one of a few is in, and the mean past which they have scattered.
const AT_HAND: f32 = 3.0;
const SCATTERED: f32 = 8.0;
/// Seconds for which they gather, beyond twice the longest walk, before they set off as they are.
const GATHERING: f32 = 8.0;
/// Metres that the leader walks before those who have lost sight of their place get a new point to make for.
const RALLY: f32 = 3.0;
/// Seconds over which the frame's speed is smoothed.
const SMOOTHING: f32 = 0.4;
/// Metres from their goal within which a leader who steps aside no longer turns the frame.
const LAST_STEPS: f32 = 4.0;
/// The cosine of the turn past which places are claimed anew.
const ABOUT_TURN: f32 = 0.5;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct FormationFrame {
    pub formation: Formation,
    /// For each member, metres ahead of and to the right of the leader's place. Empty until it is laid out.
    pub places: Vec<Vec2>,
    /// While two groups merge: for each member, whether they came from the second.
    pub newcomers: Vec<bool>,
    /// The frame's middle, which lies `tether` metres behind the leader's place.
    centre: Vec2,
    tether: f32,
    pub forward: Vec2,
    /// Metres a second along `forward`.
    pub speed: f32,
    /// The ground of the next two.
    pub ground: u32,
    /// What a place must be in sight of: the leader, or the middle while they gather.
    pub base: Spot,
    pub rally: Spot,
    /// Seconds that they may still take to gather.
    gathering: f32,
    /// Metres that members are behind their places, on average.
    pub lag: f32,
    is_formed: bool,
    round: u32,
}

/// The group as it stands.
pub(crate) struct GroupState<'a> {
    /// For each member.
    pub positions: &'a [Vec2],
    /// The leader's ground, and its number.
    pub ground: (Walkable<'a>, u32),
    pub leader: Spot,
    /// The point that the leader is bound for, or one ahead of them.
    pub goal: Vec2,
    /// Where the leader holds, if they do.
    pub home: Option<Vec2>,
    /// Metres across the members' shoulders, on average.
    pub width: f32,
    pub pace: f32,
}

impl FormationFrame {
    pub fn new(formation: Formation) -> Self {
        Self { formation, ..Self::default() }
    }

    /// That of a group which has been away.
    pub fn resumed(formation: Formation, is_formed: bool) -> Self {
        Self { is_formed, ..Self::new(formation) }
    }

    pub fn is_formed(&self) -> bool {
        self.is_formed
    }

    pub fn has_places(&self, members: usize) -> bool {
        self.formation != Formation::Loose || members > FEW
    }

    pub fn is_gathering(&self) -> bool {
        self.gathering > 0.0
    }

    /// Where the place of the member at `rank` is now.
    pub fn point(&self, rank: usize) -> Option<Vec2> {
        Some(self.centre + self.forward.rotate(*self.places.get(rank)? + Vec2::X * self.tether))
    }

    /// Makes a place for each member. A new formation gathers round its middle, and one that has only lost or
    /// gained members closes up where it is.
    pub fn lay_out(&mut self, state: &GroupState, random: &mut Random) {
        let (count, is_new) = (state.positions.len(), self.forward == Vec2::ZERO);
        self.places = self.formation.places(count, PITCH.max(PITCH_IN_WIDTHS * state.width), random);
        self.tether = (-self.places.iter().map(|place| place.x).sum::<f32>() / count as f32).max(PITCH / 2.0);
        (self.ground, self.base, self.rally) = (state.ground.1, state.leader, state.leader);
        if is_new {
            let middle = state.positions.iter().sum::<Vec2>() / count as f32;
            self.base = state.ground.0.trace(state.leader, middle).end;
            (self.centre, self.rally) = (self.base.at, self.base);
            self.forward = (state.goal - self.centre).normalize_or(Vec2::X);
            let furthest = state.positions.iter().map(|at| at.distance(self.centre)).fold(0.0, f32::max);
            self.gathering = GATHERING + 2.0 * (furthest + self.tether) / state.pace.max(0.1);
        }
        self.newcomers.resize(if self.newcomers.len() == count { count } else { 0 }, false);
        self.places[1..].shuffle(random);
        self.trail(state, 0.0);
        self.claim(state.positions);
    }

    /// Turns a formation that has yet to set off towards where it will go.
    pub fn aim_at(&mut self, goal: Vec2) {
        if self.is_gathering() {
            self.forward = (goal - self.centre).normalize_or(self.forward);
        }
    }

    /// Moves the frame after the leader. It reads no positions unless the formation turns about.
    pub fn trail(&mut self, state: &GroupState, seconds: f32) -> bool {
        self.gathering = if state.home.is_some() { 0.0 } else { (self.gathering - seconds).max(0.0) };
        if self.is_gathering() {
            return false;
        }
        let (was, facing) = (self.centre, self.forward);
        let (towards, distance) = (state.leader.at - self.centre).normalize_and_length();
        let is_arriving = state.leader.at.distance(state.goal) < self.tether.min(LAST_STEPS);
        match state.home.or(is_arriving.then_some(state.leader.at)) {
            Some(home) => self.centre = home - self.forward * self.tether,
            None if distance > self.tether => {
                (self.centre, self.forward) = (state.leader.at - towards * self.tether, towards)
            }
            None => {}
        }
        if seconds > 0.0 {
            let speed = ((self.centre - was).dot(self.forward) / seconds).min(10.0 * state.pace).max(0.0);
            self.speed += (speed - self.speed) * (seconds / SMOOTHING).min(1.0);
        }
        let is_far = state.ground.0.point(self.rally).distance(state.ground.0.point(state.leader)) > RALLY;
        self.rally = if is_far { state.leader } else { self.rally };
        self.base = state.leader;
        facing.dot(self.forward) < ABOUT_TURN
    }

    /// Those who are furthest out choose first. While groups merge, each has its places all over the shape.
    pub fn claim(&mut self, positions: &[Vec2]) {
        let mut order: Vec<_> = (1..positions.len()).collect();
        let mut free: Vec<_> =
            order.iter().map(|&rank| (self.places[rank], self.newcomers.get(rank).copied())).collect();
        order.sort_by(|&a, &b| {
            self.centre.distance(positions[b]).total_cmp(&self.centre.distance(positions[a]))
        });
        for rank in order {
            let at = self.local(positions[rank]);
            let theirs = (0..free.len()).filter(|&index| free[index].1 == self.newcomers.get(rank).copied());
            let nearest = theirs
                .min_by(|&a, &b| free[a].0.distance_squared(at).total_cmp(&free[b].0.distance_squared(at)));
            self.places[rank] = free.swap_remove(nearest.unwrap_or_default()).0;
        }
    }

    /// One round of swaps. Says whether that finds the formation newly formed.
    pub fn negotiate(&mut self, positions: &[Vec2]) -> bool {
        let others = positions.len() - 1;
        for _ in 0..PARTNERS.min(others / 2) {
            self.round = self.round.wrapping_add(1);
            let apart = 1 + self.round as usize % (others / 2);
            for a in 1..=others {
                let b = 1 + (a - 1 + apart) % others;
                let between = self.local(positions[a]) - self.local(positions[b]);
                if between.dot(self.places[b] - self.places[a]) > GAIN / 2.0
                    && self.newcomers.get(a) == self.newcomers.get(b)
                {
                    self.places.swap(a, b);
                }
            }
        }
        let gaps = (self.places.iter().zip(positions)).map(|(&place, &at)| place - self.local(at));
        let lag = gaps.clone().map(|gap| gap.x.max(0.0)).sum::<f32>() / positions.len() as f32;
        let is_formed = self.holds_shape(gaps.map(Vec2::length), IN_PLACE, BROKEN);
        self.lag = lag;
        if is_formed {
            self.gathering = 0.0;
            self.newcomers.clear();
        }
        !std::mem::replace(&mut self.is_formed, is_formed) && is_formed
    }

    /// The same for a few who walk abreast.
    pub fn count_heads(&mut self, positions: &[Vec2]) -> bool {
        let is_formed =
            self.holds_shape(positions.iter().map(|at| at.distance(positions[0])), AT_HAND, SCATTERED);
        !std::mem::replace(&mut self.is_formed, is_formed) && is_formed
    }

    fn holds_shape(&self, mut gaps: impl ExactSizeIterator<Item = f32>, near: f32, far: f32) -> bool {
        let count = gaps.len() as f32;
        if self.is_formed { gaps.sum::<f32>() < far * count } else { gaps.all(|gap| gap < near) }
    }

    /// Has it laid out anew if it stood on a tile that has gone.
    pub fn follow_ground(&mut self, grounds: &[Ground]) {
        let is_on = |ground: &Ground| ground.is_live(self.base) && ground.is_live(self.rally);
        if !self.places.is_empty() && !grounds.get(self.ground as usize).is_some_and(is_on) {
            self.places.clear();
        }
    }

    /// Whether it could be that of a group of `members`, on `grounds`.
    pub fn is_sound(&self, members: usize, grounds: &[Ground]) -> bool {
        let is_on_ground = |ground: &Ground| ground.has(self.base) && ground.has(self.rally);
        let vectors = self.places.iter().copied().chain([
            self.centre,
            self.forward,
            Vec2::new(self.tether, self.speed),
        ]);
        vectors.chain([Vec2::new(self.lag, self.gathering)]).all(|it| it.abs().cmple(Vec2::splat(1e9)).all())
            && (self.places.is_empty()
                || self.places.len() == members
                    && grounds.get(self.ground as usize).is_some_and(is_on_ground))
    }

    fn local(&self, at: Vec2) -> Vec2 {
        let offset = at - self.centre;
        Vec2::new(self.forward.dot(offset) - self.tether, self.forward.perp_dot(offset))
    }
}
