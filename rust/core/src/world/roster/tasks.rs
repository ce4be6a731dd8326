//! The books of what tasks hold: a turn to wait, room in a place, a post, a route. Every change of
//! task goes through here, so they always balance.

use crate::ground::Spot;
use crate::minds::{Goal, Task, Visit};
use crate::places::Activity;
use crate::routes::Progress;
use crate::world::{Event, Id, World};

/// The sites at which a claim ends and begins, if it changes.
fn change(held: Task, wanted: Task, claims: fn(&Visit) -> bool) -> [Option<u32>; 2] {
    match [held, wanted].map(|task| task.visit().filter(claims).map(|visit| visit.site)) {
        [from, to] if from == to => [None; 2],
        different => different,
    }
}

impl World {
    /// Whether what `wanted` needs is still there, after those who were settled first.
    pub(crate) fn may_take_up(&self, id: Id, held: Task, wanted: Task) -> bool {
        change(held, wanted, Visit::is_booked)[1]
            .is_none_or(|site| self.sites[site].admission.has_room_for(id))
            && change(held, wanted, Visit::is_waiting)[1]
                .is_none_or(|site| !self.sites[site].admission.is_queue_full())
    }

    /// Gives a task from outside, which the mind takes up in the next tick.
    pub(crate) fn command(&mut self, row: usize, task: Task) {
        self.assign(row, task);
        self.roster.walker_mut(row).until_thought = 0.0;
    }

    pub(crate) fn assign(&mut self, row: usize, task: Task) {
        self.book(row, task);
        self.keep_route(row, None);
    }

    /// Changes the task, and all that it holds but the route.
    pub(crate) fn book(&mut self, row: usize, mut task: Task) {
        let (id, held) = (self.roster.rows[row].who.id, self.roster.rows[row].mind.task);
        if held.visit().is_some() || task.visit().is_some() {
            self.book_visit(row, held, &mut task);
        }
        self.roster.rows[row].mind.task = task;
        if held.flight().is_some() || task.flight().is_some() {
            let [from, to] =
                [held, task].map(|task| task.flight().filter(|it| it.is_jammed).and_then(|it| it.exit));
            from.into_iter().for_each(|exit| self.sites[exit].admission.jammed -= 1);
            to.into_iter().for_each(|exit| self.sites[exit].admission.jammed += 1);
            let slot = self.roster.slot(row);
            self.roster.walkers[slot].is_alarmed = task.flight().is_some();
        }
        if matches!((held, task), (Task::Visit(_) | Task::Flee(_), Task::Wander(_))) && self.is_scripted(row)
        {
            self.events.push(Event::Undecided(id));
        }
        match held {
            Task::Follow(follow) => self.quarries[follow.quarry as usize].followers -= 1,
            Task::Driven(_) if task != held => {
                self.put_down(row, self.roster.walker(row).position + self.networks.terrain.origin)
            }
            _ => {}
        }
        if let Task::Follow(follow) = task {
            self.quarries[follow.quarry as usize].followers += 1;
        }
    }

    fn book_visit(&mut self, row: usize, held: Task, task: &mut Task) {
        let id = self.roster.rows[row].who.id;
        let [queue, booking, stay] = [Visit::is_waiting, Visit::is_booked, Visit::is_staying]
            .map(|claims| change(held, *task, claims));
        if let Some(site) = queue[0] {
            self.sites[site].admission.queue.retain(|&waiting| waiting != id);
        }
        if let Some(site) = queue[1] {
            self.sites[site].admission.queue.push_back(id);
        }
        if let Some(site) = booking[0] {
            let admission = &mut self.sites[site].admission;
            admission.booked -= 1;
            held.visit()
                .and_then(|visit| visit.post)
                .into_iter()
                .for_each(|post| admission.taken[usize::from(post)] = false);
        }
        if let Task::Visit(visit) = task {
            visit.post = visit.post.filter(|_| booking == [None; 2]);
            if booking[1].is_some() {
                let (site, from) = (&mut self.sites[visit.site], self.roster.walker(row).spot.at);
                site.admission.booked += 1;
                visit.post = (site.place.activity != Activity::Queue)
                    .then(|| site.admission.claim(&site.posts, from))
                    .flatten();
            }
        }
        if let Some(site) = stay[0] {
            let (is_line, visitors) = (
                self.sites[site].place.activity == Activity::Queue,
                &mut self.sites[site].admission.visitors,
            );
            _ = if is_line { visitors.shift_remove(&id) } else { visitors.swap_remove(&id) };
            self.events.push(Event::Left(id, self.sites[site].place.key));
        }
        if let Some(site) = stay[1] {
            self.sites[site].admission.visitors.insert(id);
            self.events.push(Event::Entered(id, self.sites[site].place.key));
            self.departures.extend((self.sites[site].place.activity == Activity::Exit).then_some(id));
        }
    }

    /// Makes someone's route the one to `detour` or, with none, the one that their task needs.
    pub(crate) fn keep_route(&mut self, row: usize, detour: Option<Spot>) {
        let slot = self.roster.slot(row);
        let walker = &mut self.roster.walkers[slot];
        let mind = &mut self.roster.rows[row].mind;
        let Some(routes) = self.networks.routes.get_mut(walker.ground as usize) else { return };
        let target = detour.or_else(|| match mind.task.behaviour().goal() {
            Goal::None => None,
            Goal::Site(site) => self.sites[site].floors[walker.ground as usize].map(|floor| floor.anchor),
            Goal::Spot(spot) => Some(spot),
        });
        mind.is_on_detour = detour.is_some();
        if let Some(route) = walker.settled_at.take() {
            routes.count_settled(route, -1);
        }
        if target != mind.route.map(|route| routes.spot(route)) {
            let former =
                std::mem::replace(&mut mind.route, target.map(|spot| routes.acquire(spot, detour.is_some())));
            former.into_iter().for_each(|route| routes.release(route));
            mind.progress = Progress::default();
        }
        if let (Task::Hold(_), Some(route)) = (mind.task, mind.route) {
            routes.count_settled(route, 1);
            (walker.settled_at, mind.progress) = (Some(route), Progress::default());
        }
    }
}
