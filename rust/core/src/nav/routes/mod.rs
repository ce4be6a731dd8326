//! Routes. Everyone with one destination shares one field, which gives each node of the ground
//! its distance and the next corner to walk to. Fields reach only as far as someone needs, are
//! built within a budget for each tick, and are forgotten oldest first.

mod ahead;
mod fields;
mod follow;
mod jams;
mod legs;
mod queues;
mod saved;
mod search;

use std::collections::{HashMap, VecDeque};

use serde::{Deserialize, Serialize};

use crate::nav::ground::{Ground, Spot};
use fields::{Field, Fields};
pub(crate) use follow::{Progress, Traveller, Way};
use jams::Jams;
pub(crate) use jams::Opening;
use legs::LegCosts;
pub(crate) use saved::SavedRoutes;
use search::{Kind, Search};

/// Stands for the destination itself where a node is expected.
const TARGET: u32 = u32::MAX;
/// Triangles and nodes that searches look at in a tick: this many, and four for each person who is stepped.
const WORK_PER_TICK: usize = 30_000;
/// With more destinations waiting than this, single paths are searched in a hurry.
const BACKLOG: usize = 64;
/// So many new destinations at once are a flood. Until searches have had time to spare for
/// `FLOOD_LASTS` seconds a tick does less, as there will be many such ticks.
const FLOOD: usize = 3000;
const FLOOD_LASTS: f64 = 1.0;
const WORK_IN_FLOOD: usize = 6_000;
/// Over time, one part in so many of the work may go into searching again because of jams.
const NEWS_SHARE: usize = 8;

/// A handle to somewhere that people are going.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct DestinationId(u32);

#[derive(Clone, Serialize, Deserialize)]
struct Destination {
    spot: Spot,
    /// The people and places that hold its handle. At zero the handle is free.
    #[serde(skip)]
    users: u32,
    /// Those of its users who have arrived and stand round it.
    #[serde(skip)]
    settled: u32,
    field: Field,
    /// Metres to which a shared field has had to go. The next goes as far.
    reach: f32,
    planned_at: f64,
    /// Whether a jam had a say in the field.
    met_jam: bool,
    /// Whether the field was made in a hurry. It is made again when there is time.
    is_rough: bool,
    /// Whether it is only for now, such as where a companion was. A hurried field then serves.
    is_detour: bool,
    /// Where the furthest of those who wait for a field stands.
    asker: Option<Spot>,
}

#[derive(Default)]
pub(crate) struct Routes {
    destinations: Vec<Destination>,
    by_spot: HashMap<[u32; 3], DestinationId>,
    free: Vec<DestinationId>,
    /// Those with an asker, longest waiting first.
    queue: VecDeque<DestinationId>,
    searching: Option<DestinationId>,
    search: Search,
    fields: Fields,
    jams: Jams,
    /// What may still go into news of jams. Every search spends it.
    spare_work: isize,
    /// Destinations that are new since the last tick.
    fresh: usize,
    flooded_until: f64,
    now: f64,
}

impl Routes {
    pub fn new(ground: &Ground) -> Self {
        let jams = Jams::new(ground);
        let search = Search::new(LegCosts { ground, jams: &jams, now: 0.0 });
        Self { search, fields: Fields::new(ground), jams, ..Self::default() }
    }

    /// A handle for going to `spot`, to be given back to [`Self::release`].
    pub fn acquire(&mut self, spot: Spot, is_detour: bool) -> DestinationId {
        let id = *self.by_spot.entry(key(spot)).or_insert_with(|| {
            self.fresh += 1;
            let fresh = Destination {
                spot,
                users: 0,
                settled: 0,
                field: Field::NONE,
                reach: 0.0,
                planned_at: f64::MIN,
                met_jam: false,
                is_rough: false,
                is_detour,
                asker: None,
            };
            let Some(id) = self.free.pop() else {
                self.destinations.push(fresh);
                return DestinationId(self.destinations.len() as u32 - 1);
            };
            let reused = &mut self.destinations[id.0 as usize];
            // A handle that is still in the queue must not join it twice.
            *reused = Destination { asker: reused.asker.map(|_| spot), ..fresh };
            id
        });
        self.fields.make_room_for(self.destinations.len());
        self.queue.reserve(self.destinations.len().saturating_sub(self.queue.len()));
        self.free.reserve(self.destinations.len().saturating_sub(self.free.len()));
        let destination = &mut self.destinations[id.0 as usize];
        destination.users += 1;
        if destination.is_detour && !is_detour {
            (destination.is_detour, destination.is_rough) = (false, true);
        }
        id
    }

    pub fn release(&mut self, id: DestinationId) {
        let destination = &mut self.destinations[id.0 as usize];
        destination.users -= 1;
        if destination.users == 0 {
            self.by_spot.remove(&key(destination.spot));
            self.free.push(id);
            self.searching.take_if(|searching| *searching == id);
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
    pub fn distance(&self, ground: &Ground, from: Spot, to: Spot) -> Option<f32> {
        let field = self.destinations[self.by_spot.get(&key(to))?.0 as usize].field;
        let direct = self.legs(ground).between(from, to);
        let by_node = ground.nodes.of_triangle(from.triangle).iter().filter_map(|&node| {
            let next = self.fields.step(field, node)?;
            Some(next.distance + ground.nodes.get(node).spot.at.distance(from.at))
        });
        by_node.chain(direct.cost.is_finite().then_some(direct.cost - direct.delay)).reduce(f32::min)
    }

    /// The nodes at the ends of the link that someone is walking up to.
    pub fn link_ahead(&self, id: DestinationId, progress: Progress) -> Option<[u32; 2]> {
        let step = self.fields.step(self.destinations[id.0 as usize].field, progress.corner()?)?;
        step.is_link.then_some([step.node, step.next])
    }

    /// Makes room for so many destinations, so that a tick can take them up without allocating.
    pub fn reserve(&mut self, destinations: usize) {
        self.destinations.reserve(destinations.saturating_sub(self.destinations.len()));
        self.by_spot.reserve((2 * destinations).saturating_sub(self.by_spot.len()));
        self.fields.make_room_for(destinations);
        self.queue.reserve(destinations.saturating_sub(self.queue.len()));
        self.free.reserve(destinations.saturating_sub(self.free.len()));
    }

    /// The one large allocation that [`Self::reserve`] would make.
    pub fn bytes_to_reserve(&self, destinations: usize) -> usize {
        self.fields.bytes_for(destinations)
    }

    /// How many destinations wait for a field, not counting those that only want a better one.
    pub fn backlog(&self) -> usize {
        self.queue.iter().filter(|id| !self.destinations[id.0 as usize].is_rough).count()
    }

    fn legs<'a>(&'a self, ground: &'a Ground) -> LegCosts<'a> {
        LegCosts { ground, jams: &self.jams, now: self.now }
    }

    /// Asks for the field of `id` to reach `from`, from where there is a way to it.
    /// Someone who knows their way, as `progress` tells, wants only a better one, which can wait.
    pub fn ask(&mut self, id: DestinationId, from: Spot, progress: Progress) {
        let has_time = match self.destinations[id.0 as usize].is_rough {
            true => self.queue.len() < BACKLOG / 4,
            false => self.spare_work > 0 && self.queue.is_empty(),
        };
        if self.searching == Some(id) || progress.corner().is_some() && !has_time {
            return;
        }
        let destination = &mut self.destinations[id.0 as usize];
        let distance = |spot: Spot| spot.at.distance_squared(destination.spot.at);
        match destination.asker {
            None => self.queue.push_back(id),
            Some(other) if destination.users > 1 && distance(other) > distance(from) => return,
            Some(_) => {}
        }
        destination.asker = Some(from);
    }

    /// Spends one tick's budget on the fields that were asked for.
    pub fn plan(&mut self, ground: &Ground, steps: usize, now: f64) {
        self.now = now;
        if std::mem::take(&mut self.fresh) > FLOOD {
            self.flooded_until = now + FLOOD_LASTS;
        }
        let is_flooded = now < self.flooded_until;
        if is_flooded && self.spare_work < 0 {
            self.flooded_until = now + FLOOD_LASTS;
        }
        let mut budget = if is_flooded { WORK_IN_FLOOD + 2 * steps } else { WORK_PER_TICK + 4 * steps };
        let whole = budget;
        self.search_within(ground, &mut budget);
        let (earned, spent) = ((whole / NEWS_SHARE).cast_signed(), (whole - budget).cast_signed());
        self.spare_work = (self.spare_work + earned - spent).clamp(-100 * earned, 30 * earned);
    }

    fn search_within(&mut self, ground: &Ground, budget: &mut usize) {
        let now = self.now;
        while let Some(id) = self.searching.or_else(|| self.start_search(ground)) {
            self.searching = Some(id);
            if !self.search.run(LegCosts { ground, jams: &self.jams, now }, budget) {
                return;
            }
            let destination = &mut self.destinations[id.0 as usize];
            destination.field = self.search.store(&mut self.fields);
            (destination.reach, destination.is_rough) =
                (self.search.reach(), self.search.is_hurried() && !destination.is_detour);
            (destination.planned_at, destination.met_jam) = (now, self.search.met_jam);
            self.searching = None;
        }
    }

    fn start_search(&mut self, ground: &Ground) -> Option<DestinationId> {
        while let Some(id) = self.queue.pop_front() {
            let destination = &mut self.destinations[id.0 as usize];
            if let Some(asker) = destination.asker.take().filter(|_| destination.users > 0) {
                let kind = match destination.users {
                    1 if destination.is_detour || self.queue.len() > BACKLOG => Kind::Hurried,
                    1 => Kind::Single,
                    _ if destination.is_detour => Kind::Sketch(destination.reach),
                    _ => Kind::Shared(destination.reach),
                };
                self.search.start(
                    LegCosts { ground, jams: &self.jams, now: self.now },
                    destination.spot,
                    asker,
                    kind,
                );
                return Some(id);
            }
        }
        None
    }
}

fn key(spot: Spot) -> [u32; 3] {
    [spot.at.x.to_bits(), spot.at.y.to_bits(), spot.triangle]
}
