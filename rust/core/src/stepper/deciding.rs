//! Gives minds their turns, on all threads, and then carries their decisions out in a fixed order.

use std::collections::TryReserveError;
use std::sync::atomic::{AtomicU32, Ordering};

use super::Sorting;
use crate::base::workers::Team;
use crate::base::{Event, Id, memory};
use crate::behavior::{DECISION_INTERVAL, Decision, News, Perception, Prey, Record, Task};
use crate::crowd::{Crowd, Roster, tasks, visits};
use crate::groups::Groups;
use crate::motion::{Grid, Slot, TickTiming, for_each_where};
use crate::scenery::Scenery;

/// People whose reads of memory are begun together.
const AT_ONCE: usize = 16;

/// People whose decisions are made before any of them is carried out. It bounds their memory.
const ROUND: usize = 8192;
/// The plain decisions of a round are carried out in so many parts.
const PARTS: usize = 16;

#[derive(Default)]
pub(super) struct Deciding {
    /// The slots of those who are to have a turn, in order, and of those who should have another at once.
    due: Vec<u32>,
    again: Vec<u32>,
    decisions: Vec<Decision>,
    /// For each of those, the row of who made it if it is plain.
    plain: Vec<u32>,
    news: Heard,
    /// The rows of those who hear a warning, with what they do about it.
    told: Vec<(u32, Task)>,
}

/// Those whose [`News`] is dealt with at the end of the tick.
#[derive(Default)]
struct Heard {
    tellers: Vec<Id>,
    strikers: Vec<Id>,
    /// Those who wait for a conveyor or a carrier.
    waiting: Vec<(Id, News)>,
}

/// In place of a row.
const NOT_PLAIN: u32 = u32::MAX;

impl Deciding {
    pub fn reserve(&mut self, people: usize) -> Result<(), TryReserveError> {
        memory::reserve(&mut self.decisions, people.min(ROUND))?;
        memory::reserve(&mut self.plain, people.min(ROUND))?;
        memory::reserve(&mut self.due, 2 * people)?;
        memory::reserve(&mut self.again, 2 * people)
    }

    /// Notes whose turn it is. Returns how many are due to step, and to decide.
    pub fn find_due(&mut self, grid: &Grid, timing: TickTiming) -> (usize, usize) {
        self.due.clear();
        for_each_where(grid.slots(), |slot| slot.thinks(timing.now), |slot| self.due.push(slot as u32));
        let due = |chunk: &[Slot]| chunk.iter().map(|slot| u16::from(slot.is_due(timing.now))).sum::<u16>();
        (grid.slots().chunks(4096).map(|chunk| usize::from(due(chunk))).sum(), self.due.len())
    }

    /// Gives them their turn, and keeps the ones who want another.
    pub fn decide(
        &mut self,
        crowd: &mut Crowd,
        scenery: &Scenery,
        sorting: &mut Sorting,
        team: Team,
        (timing, side): (TickTiming, f32),
    ) {
        for slots in self.due.chunks(ROUND) {
            self.decisions.resize(self.decisions.len().max(slots.len()), Decision::new(0));
            self.plain.resize(slots.len(), NOT_PLAIN);
            let (decisions, plain) = (&mut self.decisions[..slots.len()], &mut self.plain[..]);
            let perception = perception(crowd, scenery, sorting.grid(), timing.tick, side);

            team.each((&mut *decisions, &mut *plain), |first, (decisions, plain)| {
                think(&perception, &slots[first..], decisions, plain)
            });
            carry_out_plain(decisions, plain, &mut crowd.roster, team);
            for (decision, &row) in decisions.iter().zip(&*plain) {
                if sorting.has_clusters() && decision.changes_course {
                    sorting.leave_cluster(decision.slot as usize);
                }
                if row == NOT_PLAIN {
                    carry_out(decision, crowd, scenery, &mut self.again, &mut self.news);
                }
            }
        }
        self.again.sort_unstable();
        self.again.dedup();
        self.again.retain(|&slot| {
            let walker = &crowd.roster.walkers()[slot as usize];
            walker.due == timing.now && walker.can_think()
        });
        std::mem::swap(&mut self.due, &mut self.again);
        self.again.clear();
    }

    pub fn pass_warnings_on(&mut self, crowd: &mut Crowd, scenery: &Scenery, grid: &Grid) {
        crowd.for_each(&self.news.tellers, |crowd, row| {
            let perception = perception(crowd, scenery, grid, crowd.time.last_tick, 0.0);
            let Some(&alarm) =
                crowd.roster[row].mind.task.alarmed().and_then(|it| perception.alarm(it.alarm))
            else {
                return;
            };
            self.told.extend(perception.listeners(crowd.roster.slot(row), alarm));
            self.told.drain(..).for_each(|(row, task)| tasks::command(crowd, scenery, row as usize, task));
        });
        self.news.tellers.clear();
    }

    pub fn take_waiting(&mut self) -> impl Iterator<Item = (Id, News)> {
        self.news.waiting.drain(..)
    }

    /// Of those whose blow is due, and who are still up and within reach.
    pub fn tell_of_blows(&mut self, crowd: &mut Crowd) {
        let roster = &crowd.roster;
        let blow = |id: Id| {
            let row = roster.find(id).filter(|&row| roster.walker(row).is_up())?;
            let Task::Attack(attack) = roster[row].mind.task else { return None };
            let reaches = |other: &Id| {
                roster.find(*other).is_some_and(|it| {
                    attack.still_reaches(roster.walker(row), roster.walker(it), crowd.time.ticks)
                })
            };
            match attack.prey {
                Prey::Thing(_) => Some(Event::InReach(id, None)),
                Prey::Kind(_) => {
                    attack.target.map(|it| it.id).filter(reaches).map(|it| Event::InReach(id, Some(it)))
                }
            }
        };
        crowd.events.extend(self.news.strikers.drain(..).filter_map(blow));
    }
}

pub(crate) fn perception<'a>(
    crowd: &'a Crowd,
    scenery: &'a Scenery,
    grid: &'a Grid,
    tick: f32,
    side: f32,
) -> Perception<'a> {
    Perception {
        seed: crowd.seed,
        now: crowd.time.now,
        tick,
        side,
        terrain: scenery.networks().terrain(),
        grounds: scenery.networks().grounds(),
        routes: crowd.routing.all(),
        roles: scenery.roles(),
        sites: scenery.sites(),
        attendance: &crowd.attendance,
        crossings: scenery.crossings(),
        conveyors: scenery.conveyors(),
        carriers: scenery.carriers(),
        transit: &crowd.transit,
        groups: &crowd.groups,
        alarms: crowd.alarms.standing(),
        cleared_alarms: crowd.alarms.cleared(),
        prey: &crowd.prey.0,
        targets: crowd.targets.all(),
        grid,
        walkers: crowd.roster.walkers(),
        records: crowd.roster.records(),
        slots: crowd.roster.slots(),
    }
}

/// Fills `decisions` and `plain` for the first of `slots`.
fn think(perception: &Perception, slots: &[u32], decisions: &mut [Decision], plain: &mut [u32]) {
    let row = |slot: u32| perception.walkers[slot as usize].row;
    let record = |slot: u32| &perception.records[row(slot) as usize];
    let batches = decisions.chunks_mut(AT_ONCE).zip(plain.chunks_mut(AT_ONCE)).zip(slots.chunks(AT_ONCE));
    for ((decisions, plain), slots) in batches {
        // Reading for several people in a row lets their waits for memory overlap.
        let slots = &slots[..decisions.len()];
        slots.iter().for_each(|&slot| record(slot).warm());
        slots.iter().for_each(|&slot| perception.warm(slot, record(slot)));
        slots.iter().for_each(|&slot| perception.warm_company(&record(slot).mind));
        for ((decision, plain), &slot) in decisions.iter_mut().zip(plain).zip(slots) {
            let Record { who, mind } = record(slot);
            *decision = perception.think(slot, who, *mind);
            *plain = if decision.is_plain(mind) { row(slot) } else { NOT_PLAIN };
        }
    }
}

/// Those that concern nobody else need no order.
fn carry_out_plain(decisions: &[Decision], rows: &[u32], roster: &mut Roster, team: Team) {
    let ((records, walkers), top_speed) = (roster.all_mut(), AtomicU32::new(0));
    let parts = if matches!(team, Team::Pool) && decisions.len() > PARTS * AT_ONCE { PARTS } else { 1 };
    let (part, pieces) = (decisions.len().div_ceil(parts), &mut [(); PARTS][..parts]);
    let count = walkers.len();
    let first_slot = |number: usize| {
        if number == 0 { 0 } else { decisions.get(number * part).map_or(count, |it| it.slot as usize) }
    };
    team.each_part(pieces, walkers, first_slot, |number, (), walkers| {
        let (own, mut speed) = (decisions.iter().zip(rows).skip(number * part).take(part), 0.0_f32);
        for (decision, _) in own.filter(|it| *it.1 != NOT_PLAIN) {
            decision.instruct(&mut walkers[decision.slot as usize - first_slot(number)]);
            speed = speed.max(decision.intent.speed);
        }
        // The bits of floats that are not negative order as the floats do.
        top_speed.fetch_max(speed.to_bits(), Ordering::Relaxed);
    });
    let count = records.len();
    let first_row = |number: usize| number * count / parts;
    team.each_part(pieces, records, first_row, |number, (), records| {
        for (decision, &row) in decisions.iter().zip(rows) {
            if let Some(record) = records.get_mut((row as usize).wrapping_sub(first_row(number))) {
                record.mind = decision.mind;
            }
        }
    });
    roster.note_speed(f32::from_bits(top_speed.into_inner()));
}

fn carry_out(
    decision: &Decision,
    crowd: &mut Crowd,
    scenery: &Scenery,
    again: &mut Vec<u32>,
    heard: &mut Heard,
) {
    crowd.roster.note_speed(decision.intent.speed);
    let (record, walker) = crowd.roster.both_at_mut(decision.slot as usize);
    decision.instruct(walker);
    let (row, routes) = (walker.row as usize, &mut crowd.routing.all_mut()[walker.ground as usize]);
    let (held, wanted, id) = (record.mind.task, decision.mind.task, record.who.id);
    record.mind = decision.mind;
    if let Some(route) = decision.mind.route {
        if let Some(opening) = decision.awaits {
            routes.report_jam(opening, DECISION_INTERVAL);
        }
        if decision.asks_the_way {
            routes.ask(route, walker.spot, decision.mind.progress);
        }
    }
    let detour = decision.mind.route.filter(|_| decision.mind.is_on_detour).map(|route| routes.spot(route));
    let is_hasty = walker.is_due_to_think() || decision.asks_the_way && !walker.is_on_link();
    match decision.news {
        Some(News::OrderEnded(outcome)) => crowd.orders.finish(id, outcome, &mut crowd.events),
        Some(News::HeadGaveUp(head)) => {
            let head = crowd.roster[head as usize].who.id;
            crowd.orders.finish_with(id, head, &mut crowd.events);
        }
        Some(News::Alarm) => heard.tellers.push(id),
        Some(News::InReach) => heard.strikers.push(id),
        Some(News::Indoors) => crowd.entrants.push(id),
        Some(news @ (News::AtConveyor(..) | News::AtStop(..))) => heard.waiting.push((id, news)),
        None => {}
    }
    if held != wanted {
        crowd.roster[row].mind.task = held;
        if visits::may_take_up(&crowd.attendance, id, held, wanted) {
            tasks::book(crowd, scenery, row, wanted);
        }
    }
    if held != wanted || detour != decision.detour {
        tasks::keep_route(crowd, scenery, row, decision.detour);
    }
    if decision.turns && !matches!(wanted, Task::Accompany(_)) {
        nudge_followers(&crowd.roster, &crowd.groups, row, again);
    }
    again.extend(is_hasty.then_some(decision.slot));
}

/// Those who walk beside someone notice at once when they turn.
fn nudge_followers(roster: &Roster, groups: &Groups, row: usize, again: &mut Vec<u32>) {
    let Some(membership) = roster[row].mind.membership else { return };
    let group = &groups[membership.group];
    if group.formation().is_none() {
        let followers = group.members[usize::from(membership.rank) + 1..].iter().map(|&row| row as usize);
        let present = followers.filter(|&row| matches!(roster[row].mind.task, Task::Accompany(_)));
        again.extend(present.map(|row| roster.slot(row) as u32));
    }
}
