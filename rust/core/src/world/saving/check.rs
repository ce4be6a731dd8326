//! A checksum finds accidents. These checks see to it that no save at all can make the crowd fail.

use std::collections::{HashMap, HashSet};

use glam::Vec2;

use super::Save;
use crate::ground::Ground;
use crate::groups::Membership;
use crate::limits;
use crate::minds::{Record, Stage, Task, Visit};
use crate::motion::{Gait, Walker};
use crate::plan::lift;

/// Seconds: longer than any game has run.
const AGES: f64 = 1e12;

fn is_near(at: Vec2) -> bool {
    limits::is_in_range(lift(at / 4.0, 0.0))
}

impl Save<'_> {
    /// Whether its parts fit each other.
    pub(super) fn is_sound(&self) -> bool {
        let ids: HashSet<_> = self.records.iter().map(|record| record.who.id).collect();
        let mut rows: Vec<_> =
            self.walkers.iter().filter(|it| !it.is_gone).map(|it| it.row as usize).collect();
        rows.sort_unstable();
        (0.0..AGES).contains(&self.now)
            && (0.0..=3600.0).contains(&self.last_tick)
            && limits::is_in_range(self.origin)
            && self.clock.is_sound()
            && self.records.len() <= limits::PEOPLE
            && self.alarms.len() <= limits::ALARMS
            && self.added.max(self.next_id.cast_unsigned()).max(self.last_group.cast_unsigned()) < 1 << 60
            && self.last_alarm < u32::MAX / 2
            && ids.len() == self.records.len()
            && ids.iter().all(|&id| id < self.next_id)
            && rows.into_iter().eq(0..self.records.len())
            && self.records.iter().all(|record| self.is_record_sound(record))
            && self
                .walkers
                .iter()
                .all(|it| it.is_sound(self.ticks) && (it.ground as usize) < self.networks.len())
            && self.schedule.touched.iter().all(|&slot| (slot as usize) < self.walkers.len())
            && self.schedule.steps <= 2 * limits::PEOPLE
            && self.schedule.top_speed >= 0.0
            && self.schedule.cells.is_sound(self.walkers.len())
            && self.schedule.sorting.is_sound(self.walkers.len())
            && self.heights.iter().all(|it| limits::is_in_range(glam::Vec3::splat(it.1)))
            && self
                .alarms
                .iter()
                .all(|it| limits::is_in_range(it.position) && (0.0..=limits::DISTANCE).contains(&it.radius))
            && self.quarries.iter().all(|it| limits::is_in_range(it.position))
            && self.holes.iter().all(|hole| hole.is_sound())
            && self.movers.0.iter().all(|mover| mover.is_sound())
            && self.are_groups_sound()
            && self.are_sites_sound()
    }

    fn is_record_sound(&self, Record { who, mind }: &Record) -> bool {
        let is_site = |site: u32| (site as usize) < self.sites.len();
        let is_task_sound = match mind.task {
            Task::Visit(Visit { site, stage: Stage::Waiting(at) | Stage::Staying(at), .. }) => {
                is_site(site) && is_near(at)
            }
            Task::Visit(visit) => is_site(visit.site),
            Task::Hold(hold) => is_near(hold.home),
            Task::Flee(flight) => {
                flight.exit.is_none_or(is_site) && flight.refuge.is_none_or(|it| is_near(it.at))
            }
            Task::Follow(follow) => (follow.quarry as usize) < self.quarries.len(),
            Task::Wander(wander) => wander.is_sound(),
            Task::Retreat(retreat) => retreat.is_sound(),
            Task::Go(_) | Task::Accompany(_) | Task::Driven(_) => true,
        };
        let is_member = |it: Membership| {
            self.groups.get(it.group as usize).is_some_and(|group| usize::from(it.rank) < group.members.len())
        };
        is_task_sound
            && mind
                .task
                .errand()
                .is_none_or(|it| is_near(it.target.at) && (0.0..=limits::DISTANCE).contains(&it.radius))
            && (who.role as usize) < self.roles.len()
            && limits::AGE.contains(&who.body.age)
            && limits::HEIGHT.contains(&who.body.height)
            && limits::WEIGHT.contains(&who.body.weight)
            && limits::SPEED.contains(&who.body.preferred_speed)
            && who.personality.to_array().iter().all(|it| (0.0..=1.0).contains(it))
            && limits::PACE.contains(&mind.pace)
            && mind.looks_at.is_none_or(is_near)
            && mind.progress.is_sound()
            && mind.done_with.is_none_or(|it| is_site(it.0))
            && mind.membership.is_none_or(is_member)
    }

    fn are_groups_sound(&self) -> bool {
        let are_those = |listed: &[u32], holds: fn(&crate::groups::Group) -> bool| {
            let mut listed = listed.to_vec();
            listed.sort_unstable();
            (0..).zip(self.groups.iter()).filter(|it| holds(it.1)).map(|it| it.0).eq(listed)
        };
        let (mut members, mut ids) = (0, HashSet::new());
        let are_linked = (0..).zip(self.groups.iter()).all(|(group, it)| {
            members += it.members.len();
            let membership = |row: u32| self.records.get(row as usize)?.mind.membership;
            it.members.len() <= limits::GROUP
                && limits::SPEED.contains(&it.pace)
                && (it.members.is_empty() && it.drill.is_none()
                    || !it.members.is_empty() && it.id <= self.last_group && ids.insert(it.id))
                && (0..)
                    .zip(&it.members)
                    .all(|(rank, &row)| membership(row) == Some(Membership { group, rank }))
        });
        are_linked
            && members == self.records.iter().filter(|it| it.mind.membership.is_some()).count()
            && are_those(&self.drilled, |group| group.drill.is_some())
            && are_those(&self.ended, |group| group.members.is_empty())
    }

    /// Whether those who are listed at each site are those whose tasks say so.
    fn are_sites_sound(&self) -> bool {
        let visits: HashMap<_, _> =
            self.records.iter().filter_map(|it| Some((it.who.id, it.mind.task.visit()?))).collect();
        let (mut listed, claims) = (HashSet::new(), [Visit::is_staying, Visit::is_waiting]);
        let are_there = (0..).zip(&self.sites).all(|(index, site)| {
            [&site.visitors, &site.queue].into_iter().zip(claims).all(|(ids, claim)| {
                ids.iter().all(|id| {
                    listed.insert(*id) && visits.get(id).is_some_and(|it| it.site == index && claim(it))
                })
            })
        });
        are_there && listed.len() == visits.values().filter(|it| it.is_staying() || it.is_waiting()).count()
    }

    /// Whether every spot, node and route that it names is one of `grounds`, which are as they were.
    pub(super) fn fits(&self, grounds: &[Ground]) -> bool {
        let fits = |walker: &Walker| {
            let (ground, routes) =
                (&grounds[walker.ground as usize], &self.networks[walker.ground as usize].routes);
            let Record { mind, .. } = &self.records[walker.row as usize];
            let target = mind.task.errand().map(|it| it.target).or_else(|| mind.task.flight()?.refuge);
            target.into_iter().chain([walker.spot]).all(|spot| ground.has(spot))
                && mind.route.into_iter().chain(walker.settled_at).all(|route| routes.has(route))
                && mind.progress.fits(ground)
                && !matches!(walker.intent.gait, Gait::Cross(exit) if exit as usize >= ground.nodes.count())
        };
        self.networks.iter().zip(grounds).all(|(network, ground)| network.routes.fits(ground))
            && self.walkers.iter().filter(|it| !it.is_gone).all(fits)
            && self
                .kept_routes
                .iter()
                .all(|&(ground, route)| self.networks.get(ground).is_some_and(|it| it.routes.has(route)))
            && self.sites.iter().all(|site| {
                site.anchors
                    .iter()
                    .zip(grounds)
                    .all(|(anchor, ground)| anchor.is_none_or(|it| ground.has(it)))
            })
            && self
                .groups
                .iter()
                .all(|it| it.drill.as_ref().is_none_or(|drill| drill.is_sound(it.members.len(), grounds)))
    }
}
