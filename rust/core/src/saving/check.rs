//! These checks see to it that no checkpoint at all can make the crowd fail.

use std::collections::{HashMap, HashSet};

use glam::Vec2;

use super::checkpoint::Checkpoint;
use super::sections;
use crate::agents::Walker;
use crate::base::limits;
use crate::base::plan::lift;
use crate::behavior::{Aside, Mind, Prey, Task, Visit, VisitStage};
use crate::groups::Membership;
use crate::nav::ground::Ground;
use crate::save::Save;

fn is_near(at: Vec2) -> bool {
    limits::is_in_range(lift(at / 4.0, 0.0))
}

impl Checkpoint<'_> {
    /// Whether its parts fit each other, and the records of `save`.
    pub(super) fn is_sound(&self, save: &Save) -> bool {
        let mut rows: Vec<_> =
            self.walkers.iter().filter(|it| !it.is_gone).map(|it| it.row as usize).collect();
        rows.sort_unstable();
        (0.0..=3600.0).contains(&self.last_tick)
            && limits::is_in_range(self.anchor)
            && self.minds.len() <= save.people.len()
            && save.people.iter().take(self.minds.len()).all(|it| it.stay.is_none())
            && self.sites.len() <= save.zones.len()
            && rows.into_iter().eq(0..self.minds.len())
            && self.minds.iter().all(|mind| self.is_mind_sound(mind, save))
            && self
                .walkers
                .iter()
                .all(|it| it.is_sound(self.ticks) && (it.ground as usize) < self.networks.len())
            && self.touched.iter().all(|&slot| (slot as usize) < self.walkers.len())
            && self.steps <= 2 * limits::PEOPLE
            && self.top_speed >= 0.0
            && self.sorting.is_sound(self.walkers.len())
            && self.holes.iter().all(|hole| hole.is_sound())
            && self.movers.0.iter().all(|mover| mover.is_sound())
            && self.are_groups_sound(save.crowd.last_group)
            && self.are_sites_sound(save)
            && self.are_falls_sound(save)
            && self.sightings.iter().flatten().flatten().all(|it| limits::is_in_range(it.0 / 4.0))
    }

    fn is_mind_sound(&self, mind: &Mind, save: &Save) -> bool {
        let is_site = |site: u32| (site as usize) < self.sites.len();
        let is_reach = |reach: f32| (0.0..=limits::DISTANCE).contains(&reach);
        let is_task_sound = match mind.task {
            Task::Visit(Visit { site, stage: VisitStage::Waiting(at) | VisitStage::Staying(at), .. }) => {
                is_site(site) && is_near(at)
            }
            Task::Visit(visit) => is_site(visit.site),
            Task::Hold(hold) => is_near(hold.home),
            Task::Alarmed(own) => {
                let is_aside_sound = match own.aside {
                    Aside::Hold(home) => limits::is_in_range(home / 4.0),
                    Aside::Visit { site, beyond, .. } => {
                        is_site(site) && beyond.is_none_or(|it| is_site(it.into()))
                    }
                    Aside::Attack(_, reach) => is_reach(reach),
                    Aside::Nothing | Aside::Follow(_) => true,
                };
                is_aside_sound && own.exit.is_none_or(is_site) && own.refuge.is_none_or(|it| is_near(it.at))
            }
            Task::Attack(attack) => is_reach(attack.reach) && attack.strikes_at.is_finite(),
            Task::Wander(wander) => wander.is_sound(),
            Task::Duty(duty) => [duty.wish, duty.target.at, duty.facing].into_iter().all(is_near),
            Task::Go(_) | Task::Follow(_) | Task::Accompany(_) | Task::TakenOver(_) => true,
        };
        is_task_sound
            && mind.task.prey().is_none_or(|it| match it {
                Prey::Thing(number) => (number as usize) < save.followed.len(),
                Prey::Kind(number) => (number as usize) < save.prey.len(),
            })
            && mind.task.visit().and_then(|it| it.goal()).is_none_or(is_site)
            && mind
                .task
                .errand()
                .is_none_or(|it| is_near(it.target.at) && (0.0..=limits::DISTANCE).contains(&it.radius))
            && limits::PACE.contains(&mind.pace)
            && mind.looks_at.is_none_or(is_near)
            && mind.progress.is_sound()
            && mind.two_way.is_sound()
            && mind.done_with.is_none_or(|it| is_site(it.0))
    }

    fn are_falls_sound(&self, save: &Save) -> bool {
        let falls = sections::falls(&save.falls);
        self.walkers
            .iter()
            .all(|it| it.is_gone || it.condition == falls.condition(save.people[it.row as usize].id))
    }

    /// Whether each group's members are those who say so.
    fn are_groups_sound(&self, last_group: i64) -> bool {
        let (mut members, mut ids) = (0, HashSet::new());
        let are_linked = self.groups.all().all(|(group, it)| {
            members += it.members.len();
            let membership = |row: u32| self.minds.get(row as usize)?.membership;
            (1..=limits::GROUP).contains(&it.members.len())
                && limits::SPEED.contains(&it.pace)
                && it.id <= last_group
                && ids.insert(it.id)
                && (0..)
                    .zip(&it.members)
                    .all(|(rank, &row)| membership(row) == Some(Membership { group, rank }))
        });
        are_linked
            && members == self.minds.iter().filter(|it| it.membership.is_some()).count()
            && self.groups.is_sound()
    }

    /// Whether those who are listed at each site are those whose tasks say so.
    fn are_sites_sound(&self, save: &Save) -> bool {
        let visits: HashMap<_, _> = save
            .people
            .iter()
            .zip(&self.minds)
            .filter_map(|(it, mind)| Some((it.id, mind.task.visit()?)))
            .collect();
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
            let mind = &self.minds[walker.row as usize];
            let target = match mind.task {
                Task::Duty(duty) => Some(duty.target),
                task => task.errand().map(|it| it.target).or_else(|| task.alarmed()?.refuge),
            };
            target.into_iter().chain([walker.spot]).chain(walker.link_exit()).all(|spot| ground.has(spot))
                && mind.route.into_iter().chain(walker.settled_at).all(|route| routes.has(route, ground))
                && mind.progress.fits(ground)
        };
        self.networks.iter().zip(grounds).all(|(network, ground)| network.routes.fits(ground))
            && self.walkers.iter().filter(|it| !it.is_gone).all(fits)
            && self.kept_routes.iter().all(|&(ground, route)| {
                self.networks.get(ground).is_some_and(|it| it.routes.has(route, &grounds[ground]))
            })
            && self.sites.iter().all(|site| {
                site.anchors
                    .iter()
                    .zip(grounds)
                    .all(|(anchor, ground)| anchor.is_none_or(|it| ground.has(it)))
            })
            && self.groups.all().all(|(_, it)| {
                it.frame.as_ref().is_none_or(|frame| frame.is_sound(it.members.len(), grounds))
            })
    }
}
