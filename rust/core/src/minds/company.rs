//! Keeping company. Of those who are together, the first in the group's order is the head and lives their
//! life; the others accompany them. They part at a place that is not for all of them, and meet again after.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::task::Behaviour;
use super::{Errand, News, Record, Stage, Stance, Task, Turn, Visit};
use crate::groups::Group;
use crate::motion::Walker;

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
    let (Some(group), task) = (turn.group(), turn.thought.mind.task) else { return false };
    let is_at_large = match task {
        Task::Wander(_) => true,
        Task::Visit(visit) => visit.stage == Stage::Approaching && !visit.is_bidden,
        Task::Go(_) | Task::Follow(_) => false,
        _ => return false,
    };
    if is_at_large && let Some(head) = turn.head(group) {
        // Someone who goes in where their head has brought them is on their own way.
        let is_brought = |site: u32| {
            head.record.mind.task.visit().is_some_and(|theirs| {
                let sites = turn.outlook.sites;
                sites[theirs.site].root == sites[site].root
                    && (theirs.stage != Stage::Approaching || turn.is_on_doorstep(site, BEHIND))
            })
        };
        let is_going_in =
            |site: u32| turn.suits(turn.who, site) && (is_brought(site) || turn.is_on_doorstep(site, BEHIND));
        if !task.visit().is_some_and(|visit| is_going_in(visit.site)) {
            turn.switch_to(Task::Accompany(Accompany { head: head.rank as u16, ..Accompany::default() }));
            return true;
        }
    }
    match group.formation() {
        Some(drill) => turn.lead_march(group, drill),
        None => turn.lead_company(group, is_at_large),
    }
}

impl Behaviour for Accompany {
    fn act(&self, turn: &mut Turn) {
        let Some((group, head)) = turn.group().and_then(|group| Some((group, turn.head(group)?))) else {
            turn.thought.news = self.is_sent.then_some(News::OrderFailed);
            return turn.go_free();
        };
        let (mut own, theirs) = (Self { head: head.rank as u16, ..*self }, head.record.mind.task);
        let has_failed = theirs.errand().is_none() && !matches!(theirs, Task::Accompany(_));
        if own.is_sent && has_failed {
            (own.is_sent, turn.thought.news) = (false, Some(News::OrderFailed));
        }
        if let Some(drill) = group.formation().filter(|_| head.rank == 0) {
            if turn.march(group, drill, head) && own.is_sent && matches!(theirs, Task::Hold(_)) {
                (own.is_sent, turn.thought.news) = (false, Some(News::Arrived));
            }
            return turn.thought.mind.task = Task::Accompany(own);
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
            theirs.visit().filter(|it| !turn.who.is_pet && turn.would_join(turn.record(), it.site))
            && (visit.stage != Stage::Approaching || turn.is_on_doorstep(visit.site, BEHIND))
        {
            return turn.set_out_for(visit.site);
        }
        let is_apart = head.walker.position.distance(turn.walker.position) > CAUGHT_UP;
        own.apart_since = is_apart.then(|| own.apart_since.unwrap_or(turn.outlook.now));
        turn.thought.mind.task = Task::Accompany(own);
        turn.escort(head);
    }

    fn name(&self) -> &'static str {
        if self.is_sent { "sent" } else { "accompanying" }
    }

    fn is_free(&self) -> bool {
        !self.is_sent
    }

    fn is_order(&self) -> bool {
        self.is_sent
    }
}

impl<'a> Turn<'a> {
    /// As of the last turn.
    pub(super) fn record(&self) -> &'a Record {
        &self.outlook.records[self.walker.row as usize]
    }

    pub(super) fn group(&self) -> Option<&'a Group> {
        self.thought.mind.membership.map(|membership| &self.outlook.groups[membership.group])
    }

    pub(super) fn rank(&self) -> usize {
        self.thought.mind.membership.map_or(0, |membership| membership.rank.into())
    }

    fn member(&self, group: &Group, rank: usize) -> Companion<'a> {
        let (outlook, row) = (self.outlook, group.members[rank]);
        Companion { record: &outlook.records[row as usize], walker: outlook.walker_of(row), rank }
    }

    /// The others of a group that is no formation.
    pub(super) fn companions(&self) -> impl Iterator<Item = Companion<'a>> + Clone {
        let group = self.group().filter(|group| group.formation().is_none());
        group.into_iter().flat_map(move |group| {
            (0..group.members.len())
                .filter(|&rank| rank != self.rank())
                .map(move |rank| self.member(group, rank))
        })
    }

    /// Those who accompany them, near or far.
    pub(super) fn followers(&self) -> impl Iterator<Item = Companion<'a>> + Clone {
        let is_theirs = |own: Accompany| usize::from(own.head) == self.rank();
        self.companions()
            .filter(move |it| matches!(it.record.mind.task, Task::Accompany(own) if is_theirs(own)))
    }

    /// The first before them in the group whom they can be with. In a formation, only its leader counts.
    fn head(&self, group: &Group) -> Option<Companion<'a>> {
        let before = if group.formation().is_some() { self.rank().min(1) } else { self.rank() };
        (0..before).map(|rank| self.member(group, rank)).find(|other| {
            let is_at_hand = match other.record.mind.task {
                Task::Flee(_) => false,
                Task::Visit(Visit { stage: Stage::Approaching, .. })
                | Task::Wander(_)
                | Task::Accompany(_) => true,
                Task::Visit(visit) => self.who.is_pet || self.would_join(self.record(), visit.site),
                _ => other.rank == 0,
            };
            is_at_hand
                && (other.rank == 0 || !other.record.who.is_pet)
                && self.can_get_to(self.own_spot(other.walker.ground, other.walker.spot))
        })
    }

    /// Keeps the shared pace, and says whether the turn went on a straggler.
    fn lead_company(&mut self, group: &Group, is_at_large: bool) -> bool {
        let is_lost = |it: &Companion| match it.record.mind.task {
            Task::Accompany(Accompany { apart_since: Some(since), .. }) => self.outlook.now > since + LOST,
            _ => false,
        };
        let gaps = self
            .followers()
            .filter(|it| !is_lost(it))
            .map(|it| (it.walker.position.distance(self.walker.position), it));
        let Some((gap, last)) = gaps.max_by(|a, b| a.0.total_cmp(&b.0)) else { return false };
        if gap > FAR && is_at_large {
            self.reach(self.own_spot(last.walker.ground, last.walker.spot));
            return true;
        }
        self.speed = group.pace;
        let is_behind = gap > if self.walker.is_standing() { CAUGHT_UP } else { STRAGGLING };
        is_behind && self.wait_for(last, gap < FAR)
    }

    /// Stops for them where that is in nobody's way, and says so. Elsewhere, slows down.
    pub(super) fn wait_for(&mut self, straggler: Companion, may_stop: bool) -> bool {
        let is_in_the_way = self.walker.density > THRONG
            || self.ground.triangle(self.walker.spot.triangle).cost > 1.0
            || self.outlook.crossings.is_on_any(self.walker.position);
        if may_stop && !is_in_the_way {
            self.pause();
            self.face(straggler.walker.spot.at - self.at());
            return true;
        }
        self.speed *= DAWDLE;
        false
    }

    /// Waves to those whom they have brought to a place, until they have gone in.
    pub(super) fn see_off(&mut self, entrance: Vec2) {
        self.pause();
        self.face(entrance - self.at());
        self.thought.mind.stance = Stance::Wave;
        self.thought.rest += 1.0;
    }

    /// Walks beside a companion who strolls in the same place, if there is one.
    pub(super) fn stroll_with_company(&mut self, visit: Visit) -> bool {
        let is_here =
            |it: &Companion| it.rank < self.rank() && it.record.mind.task.stays_at() == Some(visit.site);
        let site = &self.outlook.sites[visit.site];
        let is_well_inside = |it: &Companion| site.edge(it.walker.spot.at).0 < -BEHIND;
        let head = self.companions().find(is_here).filter(is_well_inside);
        if let Some(head) = head {
            self.escort(head);
            self.think_within(-site.edge(self.at()).0);
        }
        head.is_some()
    }
}
