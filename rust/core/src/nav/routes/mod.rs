//! Routes. Everyone with one destination shares one field, which gives each node of the ground
//! its distance and the next corner to walk to. Fields reach only as far as someone needs, are
//! built within a budget for each tick, and are forgotten oldest first.

mod ahead;
mod destination;
mod fields;
mod follow;
mod jams;
mod legs;
mod link_lane;
mod planner;
mod progress;
mod query;
mod queues;
mod saved;
mod search;
mod stages;

use std::collections::HashMap;

use destination::Destination;
pub(crate) use destination::DestinationId;
use fields::{Fields, Step};
use jams::Jams;
pub(crate) use jams::Opening;
use legs::LegCosts;
use planner::{Materials, Planner};
pub(crate) use progress::{Progress, Traveller, Way};
pub(crate) use saved::SavedRoutes;
use search::Search;

use crate::nav::ground::{Change, Ground, Spot, Walkable};
use crate::nav::level::Usage;

/// Stands for the destination itself where a node is expected.
const TARGET: u32 = u32::MAX;

#[derive(Default)]
pub(crate) struct Routes {
    destinations: Vec<Destination>,
    by_spot: HashMap<[u32; 3], DestinationId>,
    free: Vec<DestinationId>,
    planner: Planner,
    search: Search,
    fields: Fields,
    jams: Jams,
    now: f64,
}

impl Routes {
    pub fn new(ground: &Ground) -> Self {
        let mut routes = Self::default();
        routes.fit(ground);
        routes
    }

    /// Follows a change of `ground`, whose former tiles can still be read. Fields that cross it are made again, and
    /// serve meanwhile where they can. Whoever holds a destination on a tile that has gone has to let go of it.
    pub fn follow_change(&mut self, ground: &Ground, change: &Change) {
        if let Some(id) = self.planner.searching.take_if(|_| self.search.has_lost_ground(ground)) {
            self.destinations[id.0 as usize].was_interrupted = true;
        }
        for destination in self.destinations.iter_mut().filter(|it| it.users > 0) {
            for plan in &mut destination.plans {
                plan.asker = plan.asker.filter(|&it| ground.is_live(it) && ground.is_live(destination.spot));
                plan.is_rough = plan.is_rough
                    || change.has_new_costs
                    || self.fields.crosses(ground, plan.field, destination.spot, change);
            }
        }
        self.fit(ground);
    }

    /// A handle for going to `spot`, to be given back to [`Self::release`].
    pub fn acquire(&mut self, spot: Spot, is_detour: bool) -> DestinationId {
        let id = *self.by_spot.entry(key(spot)).or_insert_with(|| {
            self.planner.fresh = self.planner.fresh.saturating_add(1);
            let Some(id) = self.free.pop() else {
                self.destinations.push(Destination::new(spot, is_detour));
                return DestinationId(self.destinations.len() as u32 - 1);
            };
            // A handle that is still in the queue must not join it twice.
            let reused = &mut self.destinations[id.0 as usize];
            (reused.spot, reused.settled, reused.is_detour, reused.was_interrupted) =
                (spot, 0, is_detour, false);
            reused.plans.clear();
            id
        });
        self.make_room_for(self.destinations.len());
        let destination = &mut self.destinations[id.0 as usize];
        destination.users += 1;
        if destination.is_detour && !is_detour {
            destination.is_detour = false;
            destination.plans.iter_mut().for_each(|plan| plan.is_rough = true);
        }
        id
    }

    pub fn release(&mut self, id: DestinationId) {
        let destination = &mut self.destinations[id.0 as usize];
        destination.users -= 1;
        if destination.users == 0 {
            self.by_spot.remove(&key(destination.spot));
            self.free.push(id);
            self.planner.searching.take_if(|searching| *searching == id);
        }
    }

    pub fn spot(&self, id: DestinationId) -> Spot {
        self.destinations[id.0 as usize].spot
    }

    /// How many hold a handle for `id`, and how many of them stand round it.
    pub fn company(&self, id: DestinationId) -> (u32, u32) {
        let Destination { users, settled, .. } = self.destinations[id.0 as usize];
        (users, settled)
    }

    pub fn count_settled(&mut self, id: DestinationId, change: i32) {
        let settled = &mut self.destinations[id.0 as usize].settled;
        *settled = settled.saturating_add_signed(change);
    }

    /// What the way from `from` to `to` costs, if people go there and its field reaches that far.
    pub fn distance(&self, ground: Walkable, from: Spot, to: Spot) -> Option<f32> {
        let field = self.destinations[self.by_spot.get(&key(to))?.0 as usize].plan(ground.size).field;
        let direct = self.legs(ground).between(from, to);
        let by_node = ground.nodes_of(from.triangle).iter().filter_map(|&node| {
            let next = self.fields.step(&ground, field, node)?;
            Some(next.distance + ground.node(node).spot.at.distance(from.at))
        });
        by_node.chain(direct.cost.is_finite().then_some(direct.cost - direct.delay)).reduce(f32::min)
    }

    /// The ends of the link that someone is walking up to, and how it is taken.
    pub fn link_ahead(
        &self,
        ground: &Ground,
        id: DestinationId,
        progress: Progress,
    ) -> Option<([Spot; 2], Usage)> {
        let step = self.step(ground, id, progress, progress.corner()?)?;
        step.is_link.then(|| {
            ([step.node, step.next].map(|node| ground.node(node).spot), ground.usage_into(step.next))
        })
    }

    /// Makes room for so many destinations, so that a tick can take them up without allocating.
    pub fn reserve(&mut self, destinations: usize) {
        self.destinations.reserve(destinations.saturating_sub(self.destinations.len()));
        self.by_spot.reserve((2 * destinations).saturating_sub(self.by_spot.len()));
        self.make_room_for(destinations);
    }

    /// The one large allocation that [`Self::reserve`] would make.
    pub fn bytes_to_reserve(&self, destinations: usize) -> usize {
        self.fields.bytes_for(destinations)
    }

    /// How many destinations wait for a field, not counting those that only want a better one.
    pub fn backlog(&self) -> usize {
        self.planner.queue.len() - self.planner.at_leisure
    }

    /// Asks for the field of `id` to reach `from`, from where there is a way to it.
    /// Someone who knows their way, as `progress` tells, wants only a better one, which can wait.
    pub fn ask(&mut self, id: DestinationId, from: Spot, progress: Progress) {
        let (destination, is_urgent) = (&mut self.destinations[id.0 as usize], progress.is_lost());
        if self.planner.searching == Some(id)
            || !is_urgent && !self.planner.has_time_for(destination.plan(progress.size()))
        {
            return;
        }
        let (goal, is_shared) = (destination.spot.at, destination.users > 1);
        let (plan, distance) =
            (destination.plan_mut(progress.size()), |it: Spot| it.at.distance_squared(goal));
        if !plan.asker.is_some_and(|other| is_shared && distance(other) > distance(from)) {
            (plan.asker, plan.size) = (Some(from), progress.size());
        }
        self.planner.enqueue(id, destination, is_urgent);
    }

    /// Spends one tick's budget on the fields that were asked for.
    pub fn plan(&mut self, ground: &Ground, steps: usize, now: f64) {
        self.now = now;
        let Self { destinations, search, fields, jams, .. } = self;
        self.planner.plan(Materials { ground, jams, now, destinations, search, fields }, steps);
    }

    /// The way on from `node`, for someone who has this `progress`.
    fn step(&self, ground: &Ground, id: DestinationId, progress: Progress, node: u32) -> Option<Step> {
        self.fields.step(ground, self.destinations[id.0 as usize].plan(progress.size()).field, node)
    }

    fn legs<'a>(&'a self, ground: Walkable<'a>) -> LegCosts<'a> {
        LegCosts { ground, jams: &self.jams, now: self.now }
    }

    fn fit(&mut self, ground: &Ground) {
        self.search.fit(ground);
        self.fields.fit(ground);
        self.jams.fit(ground);
    }

    fn make_room_for(&mut self, destinations: usize) {
        self.fields.make_room_for(destinations);
        self.planner.queue.reserve(destinations.saturating_sub(self.planner.queue.len()));
        self.free.reserve(destinations.saturating_sub(self.free.len()));
    }
}

fn key(spot: Spot) -> [u32; 3] {
    [spot.at.x.to_bits(), spot.at.y.to_bits(), spot.triangle]
}
