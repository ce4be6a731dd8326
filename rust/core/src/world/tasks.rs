//! The books of what tasks hold: a place in a queue, room in a place, a route. Every change of
//! task goes through here, so they always balance.

use super::{Event, Id, World};
use crate::minds::Task;
use crate::routes::Progress;

impl World {
    /// Whether what `wanted` needs is still there, after those who were settled first.
    pub(super) fn may_take_up(&self, id: Id, held: Task, wanted: Task) -> bool {
        let newly =
            |claim: fn(&Task) -> Option<u32>| claim(&wanted).filter(|&site| claim(&held) != Some(site));
        newly(Task::booked_at).is_none_or(|site| self.sites[site].admission.has_room_for(id))
            && newly(Task::queues_at).is_none_or(|site| !self.sites[site].admission.is_queue_full())
    }

    /// Gives a task from outside, which the mind takes up in the next tick.
    pub(super) fn command(&mut self, row: usize, task: Task) {
        self.assign(row, task);
        self.roster.walker_mut(row).until_thought = 0.0;
    }

    pub(super) fn assign(&mut self, row: usize, task: Task) {
        let record = &mut self.roster.rows[row];
        let (id, held) = (record.who.id, std::mem::replace(&mut record.mind.task, task));
        let change = |claim: fn(&Task) -> Option<u32>| match (claim(&held), claim(&task)) {
            (from, to) if from == to => (None, None),
            different => different,
        };
        let (queue, booking, stay) =
            (change(Task::queues_at), change(Task::booked_at), change(Task::stays_at));
        if let Some(site) = queue.0 {
            self.sites[site].admission.queue.retain(|&waiting| waiting != id);
        }
        if let Some(site) = queue.1 {
            self.sites[site].admission.queue.push_back(id);
        }
        if let Some(site) = booking.0 {
            self.sites[site].admission.booked -= 1;
        }
        if let Some(site) = booking.1 {
            self.sites[site].admission.booked += 1;
        }
        if let Some(site) = stay.0 {
            self.sites[site].admission.visitors.retain(|&visitor| visitor != id);
            self.events.push(Event::Left(id, self.sites[site].place.key));
        }
        if let Some(site) = stay.1 {
            self.sites[site].admission.visitors.push(id);
            self.events.push(Event::Entered(id, self.sites[site].place.key));
        }
        self.keep_route(row);
    }

    /// Makes someone's route the one that their task needs.
    pub(super) fn keep_route(&mut self, row: usize) {
        let slot = self.roster.slot(row);
        let walker = &mut self.roster.walkers[slot];
        let mind = &mut self.roster.rows[row].mind;
        let Some(routes) = self.networks.routes.get_mut(walker.ground as usize) else { return };
        let target = match mind.task {
            Task::Visit { site, .. } => {
                self.sites[site].floors[walker.ground as usize].map(|floor| floor.anchor)
            }
            task => task.errand().map(|errand| errand.target),
        };
        if let Some(route) = walker.settled_at.take() {
            routes.count_settled(route, -1);
        }
        if target != mind.route.map(|route| routes.spot(route)) {
            let former = std::mem::replace(&mut mind.route, target.map(|spot| routes.acquire(spot)));
            former.into_iter().for_each(|route| routes.release(route));
            mind.progress = Progress::default();
        }
        if let (Task::Hold { .. }, Some(route)) = (mind.task, mind.route) {
            routes.count_settled(route, 1);
            (walker.settled_at, mind.progress) = (Some(route), Progress::default());
        }
    }
}
