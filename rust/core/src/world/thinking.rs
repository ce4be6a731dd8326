//! The stages of a tick in which minds have their turns.

use glam::Vec3Swizzles;

use super::{Event, World};
use crate::minds::{Outlook, THOUGHT_INTERVAL, Task, Thought};
use crate::motion::{Slot, Tempo, for_each_where};
use crate::workers::Team;

const AT_ONCE: usize = 16;

impl World {
    /// Notes whose turn it is.
    pub(super) fn call_the_roll(&mut self, tempo: Tempo) {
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
    pub(super) fn think(&mut self, team: Team, tempo: Tempo) {
        let (networks, roster) = (&self.networks, &self.roster);
        let outlook = Outlook {
            seed: self.seed,
            now: self.now,
            tick: tempo.tick,
            origin: networks.terrain.origin.xz(),
            grounds: &networks.grounds,
            routes: &networks.routes,
            sites: &self.sites,
            grid: &self.grid,
            walkers: &roster.walkers,
        };
        team.each(&mut self.thoughts[..], |_, batch| {
            let row = |slot: u32| &roster.rows[roster.walkers[slot as usize].row as usize];
            // Reading for several people in a row lets their waits for memory overlap.
            for few in batch.chunks_mut(AT_ONCE) {
                few.iter_mut().for_each(|thought| thought.mind = row(thought.slot).mind);
                few.iter().for_each(|thought| outlook.warm(thought, &row(thought.slot).who));
                few.iter_mut().for_each(|thought| {
                    *thought = outlook.think(thought.slot, &row(thought.slot).who, thought.mind)
                });
            }
        });
        let mut thoughts = std::mem::take(&mut self.thoughts);
        thoughts.retain(|thought| self.settle(thought));
        self.thoughts = thoughts;
    }

    pub(super) fn plan_routes(&mut self) {
        for (routes, ground) in self.networks.routes.iter_mut().zip(&self.networks.grounds) {
            routes.plan(ground, self.profile.steps, self.now);
        }
    }

    /// Carries a thought out, and says whether its thinker wants another turn at once.
    fn settle(&mut self, thought: &Thought) -> bool {
        let walker = &mut self.roster.walkers[thought.slot as usize];
        if thought.changes_course {
            self.sorting.leave_cluster(thought.slot as usize);
            walker.is_at_ease = false;
        }
        (walker.intent, walker.until_thought) = (thought.intent, thought.rest);
        let (row, ground) = (walker.row as usize, walker.ground as usize);
        let record = &mut self.roster.rows[row];
        let (held, wanted, id) = (record.mind.task, thought.mind.task, record.who.id);
        record.mind = thought.mind;
        if let Some(route) = thought.mind.route {
            let routes = &mut self.networks.routes[ground];
            if let Some(opening) = thought.awaits {
                routes.report_jam(opening, THOUGHT_INTERVAL);
            }
            if thought.asks_the_way {
                routes.ask(route, walker.spot, thought.mind.progress);
            }
        }
        let is_hasty = walker.is_due_to_think() || thought.asks_the_way && !walker.is_on_link();
        if held != wanted {
            record.mind.task = held;
            if self.may_take_up(id, held, wanted) {
                self.assign(row, wanted);
            }
            if let (Task::Go(_), Task::Hold { errand, .. }) = (held, wanted) {
                self.events.push(if errand.is_some() { Event::Arrived(id) } else { Event::OrderFailed(id) });
            }
        }
        is_hasty
    }
}
