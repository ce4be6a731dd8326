//! Keeping company. Of those who are together, the first in the group's order is the head and lives their
//! life; the others accompany them. They part at a place that is not for all of them, and meet again after.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::sequence;
use super::task::Behaviour;
use super::{Errand, News, Record, Stance, Task, Turn, Visit, VisitStage};
use super::{escort, interest, march, travel, visit};
use crate::agents::Walker;
use crate::groups::Group;
use crate::orders::Outcome;

/// Metres behind at which a companion is waited for, at which the wait is over, and at which they are fetched.
const STRAGGLING: f32 = 4.0;
const CAUGHT_UP: f32 = 2.2;
const FAR: f32 = 10.0;
/// Seconds after which the head stops waiting for them.
const LOST: f64 = 90.0;
/// People a square metre ahead among whom nobody stops to wait, and the share of their speed that they keep.
const THRONG: f32 = 0.8;
const DAWDLE: f32 = 0.6;
/// Metres from their target's circle at which those who were sent together each find a spot of their own.
const NEARLY_THERE: f32 = 3.0;
/// Metres by which a companion may be short of the doorstep, and still go in.
const BEHIND: f32 = 1.5;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Accompany {
    /// Whether a script sent them along with their leader, and is to hear when they arrive.
    pub is_sent: bool,
    /// Since when they have been trying to catch up.
    pub apart_since: Option<f64>,
    /// The rank of whom they accompany, as of their last turn.
    pub head: u16,
}

/// Another member of their group.
#[derive(Clone, Copy)]
pub(super) struct Companion<'a> {
    pub record: &'a Record,
    pub walker: &'a Walker,
    pub rank: usize,
}

/// Joins the head of their company or, being the head, keeps the others with them.
pub(super) fn keep_company(turn: &mut Turn) -> bool {
    let (Some(group), task) = (turn.group(), turn.decision.mind.task) else { return false };
    let is_at_large = match task {
        Task::Wander(_) => true,
        Task::Visit(visit) => visit.stage == VisitStage::Approaching && !visit.is_ordered,
        Task::Go(_) | Task::Follow(_) | Task::Attack(_) => false,
        _ => return false,
    };
    if is_at_large && let Some(head) = head(turn, group) {
        // Someone who goes in where their head has brought them is on their own way.
        let is_brought = |site: u32| {
            head.record.mind.task.visit().is_some_and(|theirs| {
                let sites = turn.perception.sites;
                sites[theirs.site].root == sites[site].root
                    && (theirs.stage != VisitStage::Approaching || visit::is_on_doorstep(turn, site, BEHIND))
            })
        };
        let is_going_in = |site: u32| {
            interest::suits(turn, turn.who, site)
                && (is_brought(site) || visit::is_on_doorstep(turn, site, BEHIND))
        };
        if !task.visit().is_some_and(|visit| is_going_in(visit.site)) {
            turn.switch_to(Task::Accompany(Accompany { head: head.rank as u16, ..Accompany::default() }));
            return true;
        }
    }
    match group.formation() {
        Some(frame) => march::lead_march(turn, group, frame),
        None => lead_company(turn, group, is_at_large),
    }
}

impl Behaviour for Accompany {
    fn act(&self, turn: &mut Turn) {
        if turn.perception.sites.has_gates && !self.is_sent && sequence::go_along(turn, self.head.into()) {
            return;
        }
        let Some((group, head)) = turn.group().and_then(|group| Some((group, head(turn, group)?))) else {
            let leader = turn.group().map(|group| member(turn, group, 0)).filter(|it| it.rank < turn.rank());
            let is_cut_off = leader.is_some_and(|it| it.record.mind.task.errand().is_some());
            let outcome = if is_cut_off { Outcome::Unreachable } else { Outcome::Interrupted };
            turn.decision.news = self.is_sent.then_some(News::OrderEnded(outcome));
            return turn.go_free();
        };
        let (mut own, theirs) = (Self { head: head.rank as u16, ..*self }, head.record.mind.task);
        let has_failed = theirs.errand().is_none() && !matches!(theirs, Task::Accompany(_));
        if own.is_sent && has_failed {
            (own.is_sent, turn.decision.news) = (false, Some(News::HeadGaveUp(head.walker.row)));
        }
        if let Some(frame) = group.formation().filter(|_| head.rank == 0) {
            if march::march(turn, group, frame, head) && own.is_sent && matches!(theirs, Task::Hold(_)) {
                (own.is_sent, turn.decision.news) = (false, Some(News::OrderEnded(Outcome::Arrived)));
            }
            return turn.decision.mind.task = Task::Accompany(own);
        }
        if let Some(errand) = theirs.errand().filter(|_| own.is_sent)
            && (matches!(theirs, Task::Hold(_))
                || head.walker.spot.at.distance(errand.target.at) < errand.radius + NEARLY_THERE)
        {
            return turn.switch_to(Task::Go(Errand {
                target: turn.own_spot(head.walker.ground, errand.target),
                ..errand
            }));
        }
        if let Some(visit) =
            theirs.visit().filter(|it| !turn.who.is_pet && interest::would_join(turn, turn.record(), it.site))
            && (visit.stage != VisitStage::Approaching || visit::is_on_doorstep(turn, visit.site, BEHIND))
        {
            return visit::set_out_for(turn, visit.site);
        }
        let is_apart = head.walker.position.distance(turn.walker.position) > CAUGHT_UP;
        own.apart_since = is_apart.then(|| own.apart_since.unwrap_or(turn.perception.now));
        turn.decision.mind.task = Task::Accompany(own);
        escort::escort(turn, head);
    }

    fn name(&self) -> &'static str {
        if self.is_sent { "sent" } else { "accompanying" }
    }

    fn is_free(&self) -> bool {
        !self.is_sent
    }
}

fn member<'a>(turn: &Turn<'a>, group: &Group, rank: usize) -> Companion<'a> {
    let (perception, row) = (turn.perception, group.members[rank]);
    Companion { record: &perception.records[row as usize], walker: perception.walker_of(row), rank }
}

/// The others of a group that is no formation.
pub(super) fn companions<'a>(turn: &Turn<'a>) -> impl Iterator<Item = Companion<'a>> + Clone {
    let group = turn.group().filter(|group| group.formation().is_none());
    group.into_iter().flat_map(move |group| {
        (0..group.members.len())
            .filter(|&rank| rank != turn.rank())
            .map(move |rank| member(turn, group, rank))
    })
}

/// Those who accompany them, near or far.
pub(super) fn followers<'a>(turn: &Turn<'a>) -> impl Iterator<Item = Companion<'a>> + Clone {
    let is_theirs = |own: Accompany| usize::from(own.head) == turn.rank();
    companions(turn).filter(move |it| matches!(it.record.mind.task, Task::Accompany(own) if is_theirs(own)))
}

/// The first before them in the group whom they can be with. In a formation, only its leader counts.
///
/// An order is not for a company: they pass over whoever has one, unless they were sent along, or need a grown-up
/// and there is no other.
fn head<'a>(turn: &Turn<'a>, group: &Group) -> Option<Companion<'a>> {
    let before = if group.formation().is_some() { turn.rank().min(1) } else { turn.rank() };
    let mut at_hand = (0..before).map(|rank| member(turn, group, rank)).filter(|other| {
        let is_at_hand = match other.record.mind.task {
            Task::Alarmed(_) => false,
            Task::Visit(Visit { stage: VisitStage::Approaching, .. })
            | Task::Wander(_)
            | Task::Accompany(_) => true,
            Task::Visit(visit) => turn.who.is_pet || interest::would_join(turn, turn.record(), visit.site),
            _ => other.rank == 0,
        };
        is_at_hand
            && (other.rank == 0 || !other.record.who.is_pet)
            && turn.can_get_to(turn.own_spot(other.walker.ground, other.walker.spot))
    });
    let first = at_hand.next()?;
    if !first.record.mind.task.is_order() || group.frame.is_some() || turn.decision.mind.task.is_order() {
        return Some(first);
    }
    let free = at_hand.find(|it| !it.record.mind.task.is_order() && !it.record.who.needs_a_grown_up());
    free.or(turn.who.needs_a_grown_up().then_some(first))
}

/// Keeps the shared pace, and says whether the turn went on a straggler.
fn lead_company(turn: &mut Turn, group: &Group, is_at_large: bool) -> bool {
    let is_lost = |it: &Companion| match it.record.mind.task {
        Task::Accompany(Accompany { apart_since: Some(since), .. }) => turn.perception.now > since + LOST,
        _ => false,
    };
    let gaps = followers(turn)
        .filter(|it| !is_lost(it))
        .map(|it| (it.walker.position.distance(turn.walker.position), it));
    let Some((gap, last)) = gaps.max_by(|a, b| a.0.total_cmp(&b.0)) else { return false };
    if gap > FAR && is_at_large {
        travel::reach(turn, turn.own_spot(last.walker.ground, last.walker.spot));
        return true;
    }
    turn.speed =
        group.pace * if followers(turn).nth(1).is_some() { escort::leading_share(turn) } else { 1.0 };
    let is_behind = gap > if turn.walker.is_standing() { CAUGHT_UP } else { STRAGGLING };
    is_behind && wait_for(turn, last, gap < FAR)
}

/// Stops for them where that is in nobody's way, and says so. Elsewhere, slows down.
pub(super) fn wait_for(turn: &mut Turn, straggler: Companion, may_stop: bool) -> bool {
    if may_stop && !is_in_the_way(turn) {
        turn.pause();
        turn.face(straggler.walker.spot.at - turn.at());
        return true;
    }
    turn.speed *= DAWDLE;
    false
}

/// Whether this is no place to stop.
pub(super) fn is_in_the_way(turn: &Turn) -> bool {
    turn.walker.density > THRONG
        || turn.ground.triangle(turn.walker.spot.triangle).cost > turn.ground.summary().cheapest
        || turn.ground.triangle(turn.walker.spot.triangle).rules.is_road && turn.ground.summary().has_costs
        || turn.perception.crossings.is_on_any(turn.walker.position)
}

/// Waves to those whom they have brought to a place, until they have gone in.
pub(super) fn see_off(turn: &mut Turn, entrance: Vec2) {
    turn.pause();
    turn.face(entrance - turn.at());
    turn.decision.mind.stance = Stance::Wave;
    turn.decision.rest += 1.0;
}

/// Walks beside a companion who strolls in the same place, if there is one.
pub(super) fn stroll_with_company(turn: &mut Turn, visit: Visit) -> bool {
    let is_here =
        |it: &Companion| it.rank < turn.rank() && it.record.mind.task.stays_at() == Some(visit.site);
    let site = &turn.perception.sites[visit.site];
    let is_well_inside = |it: &Companion| site.edge(it.walker.spot.at).0 < -BEHIND;
    let head = companions(turn).find(is_here).filter(is_well_inside);
    if let Some(head) = head {
        escort::escort(turn, head);
        turn.think_within(-site.edge(turn.at()).0);
    }
    head.is_some()
}
