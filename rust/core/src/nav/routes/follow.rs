//! Turns a field into the point that one person walks towards now.

use std::f32::consts::FRAC_1_SQRT_2;

use glam::{Vec2, Vec3Swizzles};
use rand::{RngExt, SeedableRng};

use super::destination::Plan;
use super::fields::Step;
use super::jams::Opening;
use super::legs::{Leg, LegCosts};
use super::link_lane::LinkLane;
use super::{Destination, DestinationId, Progress, Routes, TARGET, Traveller, Way};
use crate::base::plan::nearest_on_segment;
use crate::base::random::Random;

use crate::nav::ground::{Node, Spot, Walkable};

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
const BERTH_PER_LEG: f32 = 0.22;
/// The widest berth, as a multiple of the corner's room.
const WIDEST_BERTH: f32 = 1.4;
/// Metres of room under which a corner is tight, and the most by which another may have more than its tile knows of.
const TIGHT: f32 = 2.0;
const UNKNOWN_ROOM: f32 = 2.8;
/// People a square metre ahead among whom someone keeps their lane round a tight corner, and round any.
const STREAM: [f32; 2] = [0.3, 0.8];
/// Metres' worth of delay that make someone look for another way.
const NOTICED_DELAY: f32 = 4.0;
/// Seconds for which a field that knows of a jam is believed.
const FRESH: f64 = 2.0;

impl Routes {
    /// The way on, and whether to [`Routes::ask`] for a new field.
    pub fn follow(
        &self,
        ground: Walkable,
        id: DestinationId,
        progress: &mut Progress,
        who: Traveller,
    ) -> (Way, bool) {
        let destination = &self.destinations[id.0 as usize];
        let plan = destination.plan(ground.size);
        let view = View { routes: self, legs: self.legs(ground), id, destination, plan, who };
        if progress.is_rough && !plan.is_rough || progress.size != ground.size {
            *progress = Progress::default();
        }
        let mut is_stale = false;
        if let Some(corner) = progress.corner.filter(|_| who.looks_again || progress.is_hidden) {
            let leg = view.leg(corner);
            let is_delayed =
                leg.delay > NOTICED_DELAY || who.is_queueing && view.toll(corner) > NOTICED_DELAY;
            is_stale = (is_delayed || plan.met_jam) && self.now > plan.planned_at + FRESH;
            *progress = view.review(*progress, leg, is_delayed || plan.met_jam);
        }
        if progress.corner.is_none() {
            *progress =
                view.join(f32::INFINITY).map_or_else(Progress::default, |(corner, _)| view.aim_at(corner));
        }
        let mut way = view.advance(progress);
        let wants_lane = !progress.keeps_lane
            && who.density > STREAM[0]
            && (who.density > STREAM[1] || view.is_tight(*progress))
            || who.is_queueing && progress.berth > who.clearance && view.is_tight(*progress);
        if wants_lane && !progress.is_hidden && matches!(way, Way::Walk(_)) {
            *progress = view.in_lane(*progress);
            way = Way::Walk(view.waypoint(*progress));
        }
        if let Some(width) = who.shared_width.filter(|_| !progress.is_hidden && matches!(way, Way::Walk(_))) {
            *progress = view.on_own_side(*progress, width);
            way = Way::Walk(view.waypoint(*progress));
        }
        if !matches!(way, Way::Walk(_)) {
            *progress = Progress::default();
        }
        let left = |corner| Some(view.rest(corner)? + view.spot(corner).at.distance(who.spot.at));
        let is_running_out = plan.ends_at > 0.0
            && !progress.is_last_leg()
            && progress.corner.and_then(left).is_some_and(|it| it < plan.ends_at);
        *progress = Progress { is_rough: plan.is_rough, is_running_out, size: ground.size, ..*progress };
        (way, is_stale || plan.is_rough || is_running_out || way == Way::Unknown)
    }
}

/// One route, as seen from where a person stands.
struct View<'a> {
    routes: &'a Routes,
    legs: LegCosts<'a>,
    id: DestinationId,
    destination: &'a Destination,
    plan: &'a Plan,
    who: Traveller,
}

impl View<'_> {
    fn step(&self, node: u32) -> Option<Step> {
        self.routes.fields.step(&self.legs.ground, self.plan.field, node)
    }

    fn spot(&self, corner: u32) -> Spot {
        self.routes.corner_spot(&self.legs.ground, self.id, corner)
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
        let may_have_one = self.plan.met_jam && (corner == TARGET || self.is_near(corner));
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
        let (id, node) = (node, self.legs.ground.node(node));
        let lane = node.is_link_end.then(|| LinkLane::of(self.legs.ground, self.step(id)?)).flatten();
        lane.map_or(node.spot.at + node.outward * berth, |lane| lane.entry.at)
    }

    fn is_free(&self, progress: Progress) -> bool {
        self.legs.ground.trace(self.who.spot, self.waypoint(progress)).wall.is_none()
    }

    /// Heads for `corner` by the berth that this person would like.
    fn wish(&self, corner: u32, room: impl FnOnce(&Node) -> f32) -> Progress {
        let bare = Progress { corner: Some(corner), from: self.who.spot.at, ..Progress::default() };
        if corner == TARGET {
            return bare;
        }
        let node = self.legs.ground.node(corner);
        let least = self.who.clearance.min(node.swing);
        let onward = self.step(corner).map_or(0.0, |step| step.distance);
        let by_legs = BERTH_PER_LEG * onward.min(node.spot.at.distance(self.who.spot.at));
        let spare = (WIDEST_BERTH * room(node) - 2.0 * least).clamp(0.0, by_legs);
        // Most pass close by a corner that is on their own side, and wide of one that is on the other.
        let own = self.leaning(TARGET - 1);
        Progress { berth: least + spare * own * if self.is_across(node) { 2.0 - own } else { own }, ..bare }
    }

    /// Whether a corner lies on the side that they do not keep to.
    fn is_across(&self, node: &Node) -> bool {
        self.who.side * (node.spot.at - self.who.spot.at).perp_dot(node.outward) > 0.0
    }

    /// Sets the berth, so that they round the corner in their own half of a way of this `width`.
    fn on_own_side(&self, progress: Progress, width: f32) -> Progress {
        let corner = progress.corner.filter(|&it| it != TARGET);
        let Some(node) = corner.map(|it| self.legs.ground.node(it)).filter(|it| it.juts) else {
            return progress;
        };
        let (middle, margin) = (width * FRAC_1_SQRT_2, self.who.clearance.min(width / 3.0));
        let [least, most] = if self.is_across(node) {
            [middle + margin, 2.0 * middle - margin]
        } else {
            [margin.min(middle - margin), middle - margin]
        };
        let own = Progress { berth: progress.berth.min(most).max(least), ..progress };
        if own.berth != progress.berth && self.is_free(own) { own } else { progress }
    }

    /// Its `swing`, measured again where its tile may have seen only a part of it.
    fn room(&self, node: &Node) -> f32 {
        if node.swing < TIGHT {
            return node.swing;
        }
        self.legs.ground.free_circle(node.spot, node.outward, UNKNOWN_ROOM * node.swing).max(node.swing)
    }

    /// Whether their corner has so little room that a queue gains nothing by going wide of it.
    fn is_tight(&self, progress: Progress) -> bool {
        let Some(corner) = progress.corner.filter(|&it| it != TARGET) else { return false };
        let (ground, node) = (self.legs.ground, self.legs.ground.node(corner));
        let beyond = || self.routes.opening_ahead(ground, self.id, node.spot, self.step(corner)?.next);
        node.swing < TIGHT || beyond().is_some_and(|it| it.width + it.distance < 2.0 * TIGHT)
    }

    /// Sets the berth, so that they pass the corner as far across the way as they are now.
    fn in_lane(&self, progress: Progress) -> Progress {
        const WIDEST_WAY: f32 = 24.0;
        let progress = Progress { keeps_lane: true, ..progress };
        let Some(corner) = progress.corner.filter(|&corner| corner != TARGET) else { return progress };
        let (ground, here) = (self.legs.ground, self.who.spot);
        let node = ground.node(corner);
        let across = (node.spot.at - here.at).normalize_or(Vec2::X).perp();
        let across = across * across.dot(node.outward).signum();
        let cost = ground.triangle(here.triangle).cost;
        let [inner, outer] = [-across, across].map(|side| ground.free_run(here, side, WIDEST_WAY, cost));
        // Where a wide way funnels into a narrow one, there are no lanes to keep.
        let (width, is_tight) = ((inner + outer).max(REACHED), self.is_tight(progress));
        let room = if is_tight { node.swing } else { self.room(node) };
        let berth = WIDEST_BERTH * room * inner / width * (2.0 * room / width).min(1.0);
        // In a queue or a broad stream, nobody crosses the others for their own taste.
        let least = if self.who.is_queueing || !is_tight {
            progress.berth.min(self.who.clearance)
        } else {
            progress.berth
        };
        let in_lane = Progress { berth: berth.max(least), ..progress };
        if in_lane.berth != progress.berth && self.is_free(in_lane) { in_lane } else { progress }
    }

    /// Heads for `corner`, as wide of it as the way there is free.
    fn aim_at(&self, corner: u32) -> Progress {
        let wish =
            self.wish(corner, |node| if self.destination.users > 1 { self.room(node) } else { node.swing });
        let berths = [wish.berth, wish.berth.min(self.who.clearance)].map(|berth| Progress { berth, ..wish });
        let free = berths.into_iter().find(|&progress| progress.berth == 0.0 || self.is_free(progress));
        free.unwrap_or(Progress { berth: 0.0, ..wish })
    }

    /// A point a little way on along the line to their corner, which they see and which sees the corner. That line may
    /// graze a wall, which a body keeps off.
    fn on_the_line(&self, progress: Progress) -> Option<Vec2> {
        const AHEAD: [f32; 5] = [2.0, 1.0, 0.5, 0.25, 0.1];
        const FURTHEST: f32 = 0.8;
        let (corner, here) = (self.spot(progress.corner?), self.who.spot);
        let beside = nearest_on_segment(here.at, progress.from, corner.at);
        let sees_corner = |&at: &Vec2| {
            let trace = self.legs.ground.trace(here, at);
            trace.wall.is_none() && self.legs.ground.sees(trace.end, corner)
        };
        let is_near = beside.distance(here.at) < FURTHEST + self.who.clearance;
        AHEAD
            .into_iter()
            .filter(|_| is_near)
            .map(|metres| beside.move_towards(corner.at, metres))
            .find(sees_corner)
            .or_else(|| self.legs.ground.step_round_to(here, corner))
            .or_else(|| {
                progress.is_hidden.then(|| self.legs.ground.step_round_from(progress.from, here, corner))?
            })
    }

    /// Drops a corner that is well out of sight, or that a jam has made clearly worse than another.
    fn review(&self, progress: Progress, leg: Leg, may_switch: bool) -> Progress {
        let Some(corner) = progress.corner.filter(|_| leg.cost.is_finite()) else {
            return self
                .on_the_line(progress)
                .map_or_else(Progress::default, |_| Progress { is_hidden: true, ..progress });
        };
        let total =
            self.rest(corner).filter(|_| may_switch).map(|rest| rest + leg.cost - self.head_start(corner));
        // Some are quicker to turn away than others, so a jam does not move across as a whole.
        let bar = total.map(|total| total * (0.95 - 0.25 * self.leaning(TARGET - 2)) - NOTICED_DELAY / 2.0);
        match bar.and_then(|bar| self.join(f32::INFINITY).filter(|best| best.1 < bar)) {
            Some((better, _)) => self.aim_at(better),
            None if progress.berth == 0.0 || progress.is_hidden || !self.is_free(progress) => {
                self.aim_at(corner)
            }
            None => progress,
        }
    }

    /// The corner in sight that this person likes best, and what the route by it costs. Only
    /// those with less than `left` to go are considered, so that no taste leads in a circle.
    fn join(&self, left: f32) -> Option<(u32, f32)> {
        const STRAIGHT: f32 = 1.02;
        const NO_LINK_PAYS: f32 = 4.0;
        let (ground, here) = (self.legs.ground.ground, self.who.spot);
        let mut direct = self.leg(TARGET);
        if direct.cost.is_finite() && direct.delay > 0.0 {
            direct.cost -= self.head_start(TARGET).min(direct.delay);
        }
        let crow = self.legs.ground.point(here).distance(self.legs.ground.point(self.destination.spot));
        // Only a field knows whether a cheap link beats the straight line.
        let least = if crow < NO_LINK_PAYS { crow } else { crow * ground.summary().least_rate };
        if direct.cost - direct.delay.min(NOTICED_DELAY) <= least * STRAIGHT + REACHED {
            return Some((TARGET, direct.cost));
        }
        let underfoot = ground.nodes_of(here.triangle);
        let entries =
            underfoot.iter().copied().chain(self.plan.field.entry.filter(|&it| self.step(it).is_some()));
        let known = entries.clone().filter_map(|node| self.step(node));
        let nearest = known.min_by(|a, b| a.distance.total_cmp(&b.distance))?;
        let distaste = (DISTASTE * nearest.distance.max(crow)).min(MOST_DISTASTE);
        let mut best = (direct.cost, direct.cost.is_finite().then_some((TARGET, direct.cost)));
        let around = entries.clone().chain(entries.flat_map(|node| ground.edges(node).map(|edge| edge.node)));
        // Most nodes come several times. These are the latest that were weighed, and whose next was.
        let [mut weighed, mut followed] = [[TARGET; 64]; 2];
        let is_new = |known: &mut [u32; 64], node: u32| {
            std::mem::replace(&mut known[node as usize % 64], node) != node
        };
        for first in around.filter(|&node| is_new(&mut followed, node)).filter_map(|node| self.step(node)) {
            let next = is_new(&mut weighed, first.next).then(|| self.step(first.next)).flatten();
            let steps = next.into_iter().chain(is_new(&mut weighed, first.node).then_some(first));
            for step in steps.filter(|step| step.distance < left) {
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
        if let Some(aim) = progress.is_hidden.then(|| self.on_the_line(*progress)).flatten() {
            return Way::Walk(aim);
        }
        for _ in 0..MOST_SKIPS {
            let Some(corner) = progress.corner else { return Way::Unknown };
            if corner == TARGET {
                break;
            }
            let Some(step) = self.step(corner) else { return Way::Unknown };
            let lane = LinkLane::of(self.legs.ground, step);
            if let Some(lane) = lane.filter(|it| it.is_reached(self.legs.ground, self.who.spot)) {
                return Way::Cross(lane.exit, self.legs.ground.usage_into(step.next));
            }
            if step.is_link || step.next == corner {
                break;
            }
            let rise = self.legs.ground.point(self.who.spot).y - self.legs.ground.node(corner).point.y;
            let is_reached =
                rise.abs() < 1.0 && self.who.spot.at.distance(self.waypoint(*progress)) < REACHED;
            if is_reached && self.leg(step.next).cost.is_finite() || self.may_cut(*progress, step) {
                let is_choice = self.destination.users > 1 && step.next != TARGET && self.is_near(corner);
                let chosen = is_choice.then(|| self.join(step.distance - 1.0)).flatten();
                *progress = self.aim_at(chosen.map_or(step.next, |best| best.0));
            } else if let Some((onward, aim)) = self.round_blindly(step, is_reached) {
                *progress = onward;
                return Way::Walk(aim);
            } else if is_reached && progress.berth > 0.0 {
                progress.berth = 0.0;
            } else if is_reached && self.is_at_blind_corner(step) {
                *progress = self.aim_at(step.next);
            } else {
                break;
            }
        }
        Way::Walk(self.waypoint(*progress))
    }

    /// Goes on from the corner of `step` to one that they do not see yet, if they are as near as their body gets.
    fn round_blindly(&self, step: Step, is_reached: bool) -> Option<(Progress, Vec2)> {
        let from = self.legs.ground.node(step.node).point;
        let is_there = is_reached
            || from.distance(self.legs.ground.point(self.who.spot)) < REACHED / 2.0 + self.who.clearance;
        let onward =
            Progress { corner: Some(step.next), from: from.xz(), is_hidden: true, ..Progress::default() };
        is_there.then(|| self.on_the_line(onward))?.map(|aim| (onward, aim))
    }

    /// Whether they are at the corner of `step`, and rounding hides the next even from there.
    fn is_at_blind_corner(&self, step: Step) -> bool {
        let corner = self.spot(step.node);
        self.who.spot.at.distance(corner.at) < REACHED / 2.0
            && !self.legs.ground.sees(corner, self.spot(step.next))
    }

    fn is_near(&self, corner: u32) -> bool {
        const NEAR: f32 = 8.0;
        self.spot(corner).at.distance(self.who.spot.at) < NEAR
    }

    /// Whether going straight to the next corner clears this one, and is no dearer.
    fn may_cut(&self, progress: Progress, step: Step) -> bool {
        const SLACK: f32 = 0.1;
        let node = self.legs.ground.node(step.node);
        let onward = self.waypoint(self.wish(step.next, |node| node.swing));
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
