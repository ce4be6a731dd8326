//! The stages of a tick in which minds have their turns.

use crate::minds::{News, Outlook, THOUGHT_INTERVAL, Task, Thought};
use crate::motion::{Slot, Tempo, for_each_where};
use crate::workers::Team;
use crate::world::{Event, World};

/// People whose reads of memory are begun together.
const AT_ONCE: usize = 16;

impl World {
    /// Notes whose turn it is.
    pub(crate) fn call_the_roll(&mut self, tempo: Tempo) {
        let slots = self.grid.slots();
        self.thoughts.clear();
        for_each_where(
            slots,
            |slot| slot.thinks(tempo.now),
            |slot| self.thoughts.push(Thought::new(slot as u32)),
        );
        let due = |chunk: &[Slot]| chunk.iter().map(|slot| u16::from(slot.is_due(tempo.now))).sum::<u16>();
        self.profile.steps = slots.chunks(4096).map(|chunk| usize::from(due(chunk))).sum();
        self.profile.thoughts = self.thoughts.len();
    }

    /// Gives their turn to those in `thoughts`, and keeps there the ones who want another.
    pub(crate) fn think(&mut self, team: Team, tempo: Tempo) {
        let (networks, roster) = (&self.networks, &self.roster);
        let outlook = Outlook {
            seed: self.seed,
            now: self.now,
            tick: tempo.tick,
            terrain: &networks.terrain,
            grounds: &networks.grounds,
            routes: &networks.routes,
            sites: &self.sites,
            crossings: &self.crossings,
            groups: &self.groups,
            alarms: &self.alarms,
            quarries: &self.quarries,
            grid: &self.grid,
            walkers: &roster.walkers,
            records: &roster.rows,
            slots: &roster.slots,
        };
        team.each(&mut self.thoughts[..], |_, batch| {
            let row = |slot: u32| &roster.rows[roster.walkers[slot as usize].row as usize];
            // Reading for several people in a row lets their waits for memory overlap.
            for few in batch.chunks_mut(AT_ONCE) {
                few.iter_mut().for_each(|thought| thought.mind = row(thought.slot).mind);
                few.iter().for_each(|thought| outlook.warm(thought, &row(thought.slot).who));
                few.iter().for_each(|thought| outlook.warm_company(thought));
                few.iter_mut().for_each(|thought| {
                    *thought = outlook.think(thought.slot, &row(thought.slot).who, thought.mind)
                });
            }
        });
        let mut thoughts = std::mem::take(&mut self.thoughts);
        thoughts.iter().for_each(|thought| self.settle(thought));
        thoughts.clear();
        self.slots.sort_unstable();
        self.slots.dedup();
        for slot in self.slots.drain(..) {
            let walker = &self.roster.walkers[slot as usize];
            if walker.due == tempo.now && !walker.is_on_link() {
                thoughts.push(Thought::new(slot));
            }
        }
        self.thoughts = thoughts;
    }

    pub(crate) fn plan_routes(&mut self) {
        for (routes, ground) in self.networks.routes.iter_mut().zip(&self.networks.grounds) {
            routes.plan(ground, self.profile.steps, self.now);
        }
    }

    /// Carries a thought out, and notes in `slots` who should have another turn at once.
    fn settle(&mut self, thought: &Thought) {
        let walker = &mut self.roster.walkers[thought.slot as usize];
        if thought.changes_course {
            self.sorting.leave_cluster(thought.slot as usize);
            walker.is_at_ease = false;
        }
        (walker.intent, walker.until_thought) = (thought.intent, thought.rest);
        self.roster.top_speed = self.roster.top_speed.max(thought.intent.speed);
        let (row, routes) = (walker.row as usize, &mut self.networks.routes[walker.ground as usize]);
        let record = &mut self.roster.rows[row];
        let (held, wanted, id) = (record.mind.task, thought.mind.task, record.who.id);
        record.mind = thought.mind;
        if let Some(route) = thought.mind.route {
            if let Some(opening) = thought.awaits {
                routes.report_jam(opening, THOUGHT_INTERVAL);
            }
            if thought.asks_the_way {
                routes.ask(route, walker.spot, thought.mind.progress);
            }
        }
        let detour = thought.mind.route.filter(|_| thought.mind.is_on_detour).map(|route| routes.spot(route));
        let is_hasty = walker.is_due_to_think() || thought.asks_the_way && !walker.is_on_link();
        if held != wanted {
            record.mind.task = held;
            if self.may_take_up(id, held, wanted) {
                self.book(row, wanted);
            }
        }
        if held != wanted || detour != thought.detour {
            self.keep_route(row, thought.detour);
        }
        match thought.news {
            Some(News::Arrived) => self.events.push(Event::Arrived(id)),
            Some(News::OrderFailed) => self.events.push(Event::OrderFailed(id)),
            Some(News::Alarm) => self.tellers.push(id),
            None => {}
        }
        if thought.turns && !matches!(wanted, Task::Accompany(_)) {
            self.nudge_followers(row);
        }
        self.slots.extend(is_hasty.then_some(thought.slot));
    }

    /// Those who walk beside someone notice at once when they turn.
    fn nudge_followers(&mut self, row: usize) {
        let Some(membership) = self.roster.rows[row].mind.membership else { return };
        let group = &self.groups[membership.group];
        if group.formation().is_none() {
            let followers = group.members[usize::from(membership.rank) + 1..].iter().map(|&row| row as usize);
            let present =
                followers.filter(|&row| matches!(self.roster.rows[row].mind.task, Task::Accompany(_)));
            self.slots.extend(present.map(|row| self.roster.slot(row) as u32));
        }
    }
}
