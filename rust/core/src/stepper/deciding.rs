//! Gives minds their turns, on all threads, and then carries their decisions out in a fixed order.

use std::collections::TryReserveError;

use super::Sorting;
use crate::base::workers::Team;
use crate::base::{Id, memory};
use crate::behavior::{DECISION_INTERVAL, Decision, News, Perception, Task, listeners};
use crate::crowd::{Crowd, Roster, tasks, visits};
use crate::groups::Groups;
use crate::motion::{Grid, Slot, TickTiming, for_each_where};
use crate::scenery::Scenery;

/// People whose reads of memory are begun together.
const AT_ONCE: usize = 16;

#[derive(Default)]
pub(super) struct Deciding {
    /// One for each who is to have a turn.
    decisions: Vec<Decision>,
    /// The slots of those who should have another at once.
    again: Vec<u32>,
    /// Those who have a warning to pass on, and the rows of those who hear one.
    tellers: Vec<Id>,
    told: Vec<u32>,
}

impl Deciding {
    pub fn reserve(&mut self, people: usize) -> Result<(), TryReserveError> {
        self.decisions.clear();
        memory::reserve(&mut self.decisions, people)?;
        memory::reserve(&mut self.again, 2 * people)
    }

    /// Notes whose turn it is. Returns how many are due to step, and to decide.
    pub fn find_due(&mut self, grid: &Grid, timing: TickTiming) -> (usize, usize) {
        self.decisions.clear();
        for_each_where(
            grid.slots(),
            |slot| slot.thinks(timing.now),
            |slot| self.decisions.push(Decision::new(slot as u32)),
        );
        let due = |chunk: &[Slot]| chunk.iter().map(|slot| u16::from(slot.is_due(timing.now))).sum::<u16>();
        (grid.slots().chunks(4096).map(|chunk| usize::from(due(chunk))).sum(), self.decisions.len())
    }

    /// Gives them their turn, and keeps the ones who want another.
    pub fn decide(
        &mut self,
        crowd: &mut Crowd,
        scenery: &Scenery,
        sorting: &mut Sorting,
        team: Team,
        timing: TickTiming,
    ) {
        let perception = perception(crowd, scenery, sorting.grid(), timing.tick);
        team.each(&mut self.decisions[..], |_, batch| {
            let record = |slot: u32| &perception.records[perception.walkers[slot as usize].row as usize];
            // Reading for several people in a row lets their waits for memory overlap.
            for few in batch.chunks_mut(AT_ONCE) {
                few.iter_mut().for_each(|decision| decision.mind = record(decision.slot).mind);
                few.iter().for_each(|decision| perception.warm(decision, &record(decision.slot).who));
                few.iter().for_each(|decision| perception.warm_company(decision));
                few.iter_mut().for_each(|it| *it = perception.think(it.slot, &record(it.slot).who, it.mind));
            }
        });
        for decision in &self.decisions {
            if decision.changes_course {
                sorting.leave_cluster(decision.slot as usize);
            }
            carry_out(decision, crowd, scenery, &mut self.again, &mut self.tellers);
        }
        self.decisions.clear();
        self.again.sort_unstable();
        self.again.dedup();
        for slot in self.again.drain(..) {
            let walker = &crowd.roster.walkers()[slot as usize];
            if walker.due == timing.now && !walker.is_on_link() {
                self.decisions.push(Decision::new(slot));
            }
        }
    }

    pub fn pass_warnings_on(&mut self, crowd: &mut Crowd, scenery: &Scenery, grid: &Grid) {
        crowd.for_each(&self.tellers, |crowd, row| {
            let Some(flight) = crowd.roster[row].mind.task.flight() else { return };
            let (roster, ground) = (&crowd.roster, scenery.ground(crowd.roster.walker(row).ground));
            self.told.extend(listeners(grid, roster.walkers(), ground, roster.slot(row)).map(|it| it.row));
            self.told.drain(..).for_each(|row| tasks::alarm(crowd, scenery, row as usize, flight.alarm));
        });
        self.tellers.clear();
    }
}

fn perception<'a>(crowd: &'a Crowd, scenery: &'a Scenery, grid: &'a Grid, tick: f32) -> Perception<'a> {
    Perception {
        seed: crowd.seed,
        now: crowd.time.now,
        tick,
        terrain: scenery.networks().terrain(),
        grounds: scenery.networks().grounds(),
        routes: crowd.routing.all(),
        sites: scenery.sites(),
        attendance: &crowd.attendance,
        crossings: scenery.crossings(),
        groups: &crowd.groups,
        alarms: crowd.alarms.all(),
        targets: crowd.targets.all(),
        grid,
        walkers: crowd.roster.walkers(),
        records: crowd.roster.records(),
        slots: crowd.roster.slots(),
    }
}

fn carry_out(
    decision: &Decision,
    crowd: &mut Crowd,
    scenery: &Scenery,
    again: &mut Vec<u32>,
    tellers: &mut Vec<Id>,
) {
    crowd.roster.note_speed(decision.intent.speed);
    let (record, walker) = crowd.roster.both_at_mut(decision.slot as usize);
    walker.is_at_ease &= !decision.changes_course;
    (walker.intent, walker.until_decision) = (decision.intent, decision.rest);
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
        Some(News::Alarm) => tellers.push(id),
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
