//! Turns a field into the point that one person walks towards now.

use glam::Vec2;
use rand::{RngExt, SeedableRng};
use serde::{Deserialize, Serialize};

use super::fields::Step;
use super::jams::Opening;
use super::legs::{Leg, LegCosts};
use super::{Destination, DestinationId, Routes, TARGET};
use crate::base::plan::nearest_on_segment;
use crate::base::random::Random;
use crate::nav::ground::{Ground, Spot};

/// Metres from a waypoint at which it counts as reached.
const REACHED: f32 = 0.4;
/// A corner is left behind once the way on misses it by this share of the wanted berth.
const CLEARED: f32 = 0.6;
/// Corners passed in one look ahead, at the most.
const MOST_SKIPS: usize = 6;
/// A route may look longer to someone than it is by this share, up to `MOST_DISTASTE` metres.
const DISTASTE: f32 = 0.2;
const MOST_DISTASTE: f32 = 20.0;
/// A corner is rounded by at most this share of the legs on either side.
const BERTH_PER_LEG: f32 = 0.2;
/// The widest berth, as a multiple of the corner's room.
const WIDEST_BERTH: f32 = 1.4;
/// Metres' worth of delay that make someone look for another way.
const NOTICED_DELAY: f32 = 4.0;
/// Seconds for which a field that knows of a jam is believed.
const FRESH: f64 = 2.0;

/// How far along a route someone is. The default has not found the way yet.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Progress {
    /// The node that they walk to, or `TARGET`.
    corner: Option<u32>,
    /// Metres by which they round it.
    berth: f32,
    /// Whether the berth allows for their lane.
    keeps_lane: bool,
    /// Whether they go by a field that was made in a hurry.
    is_rough: bool,
}

impl Progress {
    pub(super) fn corner(self) -> Option<u32> {
        self.corner
    }

    pub fn is_sound(self) -> bool {
        (0.0..1e6).contains(&self.berth)
    }

    pub fn fits(self, ground: &Ground) -> bool {
        self.corner.is_none_or(|corner| corner == TARGET || (corner as usize) < ground.nodes.count())
    }

    /// Whether they walk straight to the destination.
    pub fn is_last_leg(self) -> bool {
        self.corner == Some(TARGET)
    }
}

/// Who is on their way.
#[derive(Clone, Copy)]
pub(crate) struct Traveller {
    pub spot: Spot,
    /// Metres that their body needs from a corner.
    pub clearance: f32,
    /// Fixes their own side and taste in routes, which show when others share the destination.
    pub taste: u64,
    /// Whether they walk among others, who cannot all take the inside of a corner.
    pub is_in_stream: bool,
    pub is_queueing: bool,
    /// Whether to check the way ahead again, which jostling and jams can change.
    pub looks_again: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Way {
    Walk(Vec2),
    /// Take the link that starts here and ends at this node.
    Cross(u32),
    /// The field does not reach this far.
    Unknown,
}

impl Routes {
    /// The way on, and whether to [`Routes::ask`] for a new field.
    pub fn follow(
        &self,
        ground: &Ground,
        id: DestinationId,
        progress: &mut Progress,
        who: Traveller,
    ) -> (Way, bool) {
        let destination = &self.destinations[id.0 as usize];
        let view = View { routes: self, legs: self.legs(ground), id, destination, who };
        if progress.is_rough && !destination.is_rough {
            *progress = Progress::default();
        }
        let mut is_stale = false;
        if let Some(corner) = progress.corner.filter(|_| who.looks_again) {
            let leg = view.leg(corner);
            let is_delayed =
                leg.delay > NOTICED_DELAY || who.is_queueing && view.toll(corner) > NOTICED_DELAY;
            is_stale = (is_delayed || destination.met_jam) && self.now > destination.planned_at + FRESH;
            *progress = view.review(*progress, leg, is_delayed || destination.met_jam);
        }
        if progress.corner.is_none() {
            *progress =
                view.join(f32::INFINITY).map_or_else(Progress::default, |(corner, _)| view.aim_at(corner));
        }
        let mut way = view.advance(progress);
        let wants_lane =
            who.is_in_stream && !progress.keeps_lane || who.is_queueing && progress.berth > who.clearance;
        if wants_lane && matches!(way, Way::Walk(_)) {
            *progress = view.in_lane(*progress);
            way = Way::Walk(view.waypoint(*progress));
        }
        if !matches!(way, Way::Walk(_)) {
            *progress = Progress::default();
        }
        progress.is_rough = destination.is_rough;
        (way, is_stale || destination.is_rough || way == Way::Unknown)
    }
}

/// One route, as seen from where a person stands.
struct View<'a> {
    routes: &'a Routes,
    legs: LegCosts<'a>,
    id: DestinationId,
    destination: &'a Destination,
    who: Traveller,
}

impl View<'_> {
    fn step(&self, node: u32) -> Option<Step> {
        self.routes.fields.step(self.destination.field, node)
    }

    fn spot(&self, corner: u32) -> Spot {
        self.routes.corner_spot(self.legs.ground, self.id, corner)
    }

    fn leg(&self, corner: u32) -> Leg {
        self.legs.between(self.who.spot, self.spot(corner))
    }

    fn rest(&self, corner: u32) -> Option<f32> {
        if corner == TARGET { Some(0.0) } else { self.step(corner).map(|step| step.distance) }
    }

    fn opening(&self, corner: u32) -> Option<Opening> {
        self.routes.opening_ahead(self.legs.ground, self.id, self.who.spot, corner)
    }

    fn toll(&self, corner: u32) -> f32 {
        self.opening(corner).map_or(0.0, |opening| self.legs.jams.toll(opening.between, self.legs.now))
    }

    /// The metres that their place in the queue saves them on the way by `corner`.
    fn head_start(&self, corner: u32) -> f32 {
        let may_have_one = self.destination.met_jam && (corner == TARGET || self.is_near(corner));
        let opening = may_have_one.then(|| self.opening(corner)).flatten();
        opening.map_or(0.0, |opening| self.legs.jams.head_start(opening, self.legs.now))
    }

    /// A number from 0 to 1 that is this person's own for `subject`; 0 for a lone walker.
    fn leaning(&self, subject: u32) -> f32 {
        let draw = || Random::seed_from_u64(self.who.taste ^ u64::from(subject) << 20).random();
        if self.destination.users > 1 { draw() } else { 0.0 }
    }

    fn waypoint(&self, Progress { corner, berth, .. }: Progress) -> Vec2 {
        let Some(node) = corner.filter(|&corner| corner != TARGET) else { return self.destination.spot.at };
        let node = self.legs.ground.nodes.get(node);
        node.spot.at + node.outward * berth
    }

    fn is_free(&self, progress: Progress) -> bool {
        self.legs.ground.trace(self.who.spot, self.waypoint(progress)).wall.is_none()
    }

    /// Heads for `corner` by the berth that this person would like.
    fn wish(&self, corner: u32) -> Progress {
        if corner == TARGET {
            return Progress { corner: Some(TARGET), ..Progress::default() };
        }
        let node = self.legs.ground.nodes.get(corner);
        let least = self.who.clearance.min(node.room);
        let onward = self.step(corner).map_or(0.0, |step| step.distance);
        let by_legs = BERTH_PER_LEG * onward.min(node.spot.at.distance(self.who.spot.at));
        let spare = (WIDEST_BERTH * node.room - 2.0 * least).clamp(0.0, by_legs);
        Progress {
            corner: Some(corner),
            berth: least + spare * self.leaning(TARGET - 1),
            ..Progress::default()
        }
    }

    /// Sets the berth, so that they pass the corner as far across the way as they are now.
    fn in_lane(&self, progress: Progress) -> Progress {
        const WIDEST_WAY: f32 = 10.0;
        let progress = Progress { keeps_lane: true, ..progress };
        let Some(corner) = progress.corner.filter(|&corner| corner != TARGET) else { return progress };
        let (ground, here) = (self.legs.ground, self.who.spot);
        let node = ground.nodes.get(corner);
        let across = (node.spot.at - here.at).normalize_or(Vec2::X).perp();
        let across = across * across.dot(node.outward).signum();
        let cost = ground.triangle(here.triangle).cost;
        let [inner, outer] = [-across, across].map(|side| ground.free_run(here, side, WIDEST_WAY, cost));
        // Where a wide way funnels into a narrow one, there are no lanes to keep.
        let width = (inner + outer).max(REACHED);
        let berth = WIDEST_BERTH * node.room * inner / width * (2.0 * node.room / width).min(1.0);
        // In a queue, nobody has the room to swing wide for their own taste.
        let least =
            if self.who.is_queueing { progress.berth.min(self.who.clearance) } else { progress.berth };
        let in_lane = Progress { berth: berth.max(least), ..progress };
        if in_lane.berth != progress.berth && self.is_free(in_lane) { in_lane } else { progress }
    }

    /// Heads for `corner`, as wide of it as the way there is free.
    fn aim_at(&self, corner: u32) -> Progress {
        let wish = self.wish(corner);
        let berths = [wish.berth, wish.berth.min(self.who.clearance)].map(|berth| Progress { berth, ..wish });
        let free = berths.into_iter().find(|&progress| progress.berth == 0.0 || self.is_free(progress));
        free.unwrap_or(Progress { berth: 0.0, ..wish })
    }

    /// Drops a corner that is out of sight, or that a jam has made clearly worse than another.
    fn review(&self, progress: Progress, leg: Leg, may_switch: bool) -> Progress {
        let Some(corner) = progress.corner.filter(|_| leg.cost.is_finite()) else {
            return Progress::default();
        };
        let total =
            self.rest(corner).filter(|_| may_switch).map(|rest| rest + leg.cost - self.head_start(corner));
        // Some are quicker to turn away than others, so a jam does not move across as a whole.
        let bar = total.map(|total| total * (0.95 - 0.25 * self.leaning(TARGET - 2)) - NOTICED_DELAY / 2.0);
        match bar.and_then(|bar| self.join(f32::INFINITY).filter(|best| best.1 < bar)) {
            Some((better, _)) => self.aim_at(better),
            None if progress.berth == 0.0 || !self.is_free(progress) => self.aim_at(corner),
            None => progress,
        }
    }

    /// The corner in sight that this person likes best, and what the route by it costs. Only
    /// those with less than `left` to go are considered, so that no taste leads in a circle.
    fn join(&self, left: f32) -> Option<(u32, f32)> {
        const STRAIGHT: f32 = 1.02;
        let (nodes, here) = (&self.legs.ground.nodes, self.who.spot);
        let mut direct = self.leg(TARGET);
        if direct.cost.is_finite() && direct.delay > 0.0 {
            direct.cost -= self.head_start(TARGET).min(direct.delay);
        }
        let crow = self.legs.ground.point(here).distance(self.legs.ground.point(self.destination.spot));
        if direct.cost - direct.delay.min(NOTICED_DELAY) <= crow * STRAIGHT + REACHED {
            return Some((TARGET, direct.cost));
        }
        let underfoot = nodes.of_triangle(here.triangle);
        let entries = underfoot.iter().copied().chain(self.destination.field.entry);
        let known = entries.clone().filter_map(|node| self.step(node));
        let nearest = known.min_by(|a, b| a.distance.total_cmp(&b.distance))?;
        let distaste = (DISTASTE * nearest.distance.max(crow)).min(MOST_DISTASTE);
        let mut best = (direct.cost, direct.cost.is_finite().then_some((TARGET, direct.cost)));
        let around = entries.clone().chain(entries.flat_map(|node| nodes.neighbours(node).iter().copied()));
        for first in around.filter_map(|node| self.step(node)) {
            for step in self.step(first.next).into_iter().chain([first]).filter(|step| step.distance < left) {
                let rest = step.distance - self.head_start(step.node);
                let disliked = rest + distaste * self.leaning(step.node);
                if disliked + self.spot(step.node).at.distance(here.at) < best.0 {
                    let cost = self.leg(step.node).cost;
                    if disliked + cost < best.0 {
                        best = (disliked + cost, Some((step.node, rest + cost)));
                    }
                }
            }
        }
        // A node underfoot can be hidden only by rounding.
        let is_underfoot = underfoot.contains(&nearest.node) && left == f32::INFINITY;
        best.1.or(is_underfoot.then_some((nearest.node, f32::INFINITY)))
    }

    /// Moves `progress` past the corners that need not be walked to any more.
    fn advance(&self, progress: &mut Progress) -> Way {
        for _ in 0..MOST_SKIPS {
            let Some(corner) = progress.corner else { return Way::Unknown };
            if corner == TARGET {
                break;
            }
            let Some(step) = self.step(corner) else { return Way::Unknown };
            let rise = self.legs.ground.point(self.who.spot).y - self.legs.ground.nodes.get(corner).point.y;
            let reach = if step.is_link { 2.0 * REACHED } else { REACHED };
            let is_reached = rise.abs() < 1.0 && self.who.spot.at.distance(self.waypoint(*progress)) < reach;
            if step.is_link {
                return if is_reached { Way::Cross(step.next) } else { Way::Walk(self.waypoint(*progress)) };
            }
            if is_reached && self.leg(step.next).cost.is_finite() || self.may_cut(*progress, step) {
                let is_choice = self.destination.users > 1 && step.next != TARGET && self.is_near(corner);
                let chosen = is_choice.then(|| self.join(step.distance - 1.0)).flatten();
                *progress = self.aim_at(chosen.map_or(step.next, |best| best.0));
            } else if is_reached && progress.berth > 0.0 {
                progress.berth = 0.0;
            } else if is_reached && self.who.spot.at.distance(self.spot(corner).at) < REACHED / 2.0 {
                *progress = self.aim_at(step.next);
            } else {
                break;
            }
        }
        Way::Walk(self.waypoint(*progress))
    }

    fn is_near(&self, corner: u32) -> bool {
        const NEAR: f32 = 8.0;
        self.spot(corner).at.distance(self.who.spot.at) < NEAR
    }

    /// Whether going straight to the next corner clears this one, and is no dearer.
    fn may_cut(&self, progress: Progress, step: Step) -> bool {
        const SLACK: f32 = 0.1;
        let node = self.legs.ground.nodes.get(step.node);
        let onward = self.waypoint(self.wish(step.next));
        let miss = nearest_on_segment(node.spot.at, self.who.spot.at, onward) - node.spot.at;
        if progress.berth > 0.0 && miss.length() < CLEARED * progress.berth {
            return false;
        }
        let direct = self.leg(step.next);
        let via = || self.leg(step.node).cost + step.distance - self.rest(step.next).unwrap_or(0.0);
        let crow = self.who.spot.at.distance(self.spot(step.next).at);
        direct.cost.is_finite() && (direct.cost < crow + SLACK || direct.cost < via() + SLACK)
    }
}
