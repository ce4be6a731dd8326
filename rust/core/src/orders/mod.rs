//! The life of an order: given, perhaps pending, under way, and ended. Nothing else tells a game of an outcome.

mod headway;

use std::collections::BTreeMap;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use self::headway::{Headway, QueueFlow};
pub(crate) use self::headway::{Hindrance, Sample};
use crate::base::id_map::IdMap;
use crate::base::{Event, Id};

/// An order that comes again within this many seconds is the same order.
pub(crate) const REPEAT: f64 = 1.5;

/// How an order ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Arrived,
    /// There is no way there.
    Unreachable,
    /// There is a way, but they have not got on for a long while.
    Stuck,
    /// An alarm, a death, a release or the end of their group came first.
    Interrupted,
}

/// How someone's latest order stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OrderStatus {
    None,
    Active,
    Ended(Outcome),
}

impl OrderStatus {
    /// The word for it in the public interface.
    pub fn name(self) -> &'static str {
        match self {
            Self::None => "none",
            Self::Active => "active",
            Self::Ended(Outcome::Arrived) => "arrived",
            Self::Ended(Outcome::Unreachable) => "unreachable",
            Self::Ended(Outcome::Stuck) => "stuck",
            Self::Ended(Outcome::Interrupted) => "interrupted",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum OrderKind {
    /// To get somewhere. It ends in exactly one event.
    Journey,
    /// To keep doing something. It ends in none.
    Standing,
}

/// Where someone is sent, in global coordinates.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Destination {
    pub point: Vec3,
    pub radius: f32,
}

/// An order that waits for the ground. They go on with what they were doing meanwhile.
#[derive(Clone, Copy, Debug)]
pub(crate) enum PendingOrder {
    Send(Destination),
    /// With the place's key.
    Visit(u64),
}

/// One person's orders. Where a new one is refused, an earlier one stays open and ends in its own time.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct OrderEntry {
    pub open: Option<OrderKind>,
    /// Of the latest.
    pub outcome: Option<Outcome>,
    pub headway: Headway,
}

/// How far the journeys have got, and when visits were ordered, for a checkpoint.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct SavedHeadways(Vec<(Id, Headway)>, Box<QueueFlow>, BTreeMap<Id, f64>);

#[derive(Default)]
pub(crate) struct Orders {
    entries: IdMap<OrderEntry>,
    /// Each with the change of the ground that it waits for, once that is known.
    pending: BTreeMap<Id, (PendingOrder, Option<u64>)>,
    flow: Box<QueueFlow>,
    /// When each was last told to visit a place.
    visits: IdMap<f64>,
}

impl Orders {
    pub fn restored(entries: impl Iterator<Item = (Id, OrderEntry)>) -> Self {
        Self { entries: entries.collect(), ..Self::default() }
    }

    /// In no fixed order.
    pub fn entries(&self) -> impl Iterator<Item = (Id, OrderEntry)> {
        self.entries.iter().map(|(&id, &entry)| (id, entry))
    }

    pub fn headways(&self) -> SavedHeadways {
        let journeys = self.entries().filter(|it| it.1.open == Some(OrderKind::Journey));
        let mut all: Vec<_> = journeys.map(|(id, entry)| (id, entry.headway)).collect();
        all.sort_unstable_by_key(|it| it.0);
        SavedHeadways(all, self.flow.clone(), self.visits.iter().map(|(&id, &time)| (id, time)).collect())
    }

    pub fn restore_headways(&mut self, SavedHeadways(all, flow, visits): SavedHeadways) {
        all.into_iter()
            .for_each(|(id, headway)| _ = self.entries.entry(id).and_modify(|it| it.headway = headway));
        (self.flow, self.visits) = (flow, visits.into_iter().collect());
    }

    /// Whether nobody has ever had one.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn status(&self, id: Id) -> OrderStatus {
        match self.entries.get(&id) {
            _ if self.pending.contains_key(&id) => OrderStatus::Active,
            Some(OrderEntry { outcome: Some(outcome), .. }) => OrderStatus::Ended(*outcome),
            Some(_) => OrderStatus::Active,
            None => OrderStatus::None,
        }
    }

    /// They have taken up a new order. Any that the script replaces by it ends with no event.
    pub fn begin(&mut self, id: Id, kind: OrderKind) {
        self.pending.remove(&id);
        self.entries.insert(id, OrderEntry { open: Some(kind), ..OrderEntry::default() });
    }

    /// The order that they are carrying out has come again.
    pub fn repeat(&mut self, id: Id, kind: OrderKind) {
        let headway = self.entries.get(&id).filter(|it| it.open == Some(kind)).map(|it| it.headway);
        self.pending.remove(&id);
        self.entries
            .insert(id, OrderEntry { open: Some(kind), outcome: None, headway: headway.unwrap_or_default() });
    }

    /// Notes an order to visit a place, and says whether it only repeats one that has ended in their arrival.
    pub fn note_visit(&mut self, id: Id, now: f64) -> bool {
        self.visits.insert(id, now).is_some_and(|last| now <= last + REPEAT)
            && self.status(id) == OrderStatus::Ended(Outcome::Arrived)
    }

    /// Begins and ends the journey of someone who is there already.
    pub fn arrive_at_once(&mut self, id: Id, events: &mut Vec<Event>) {
        self.begin(id, OrderKind::Journey);
        self.finish(id, Outcome::Arrived, events);
    }

    /// Takes a look at someone, and says whether they are on a journey that gets nowhere.
    pub fn is_stuck(&mut self, id: Id, sample: Sample, now: f64) -> bool {
        let journey = self.entries.get_mut(&id).filter(|it| it.open == Some(OrderKind::Journey));
        journey.is_some_and(|entry| entry.headway.note(sample, &mut self.flow, now))
    }

    /// Ends the order that is open, if there is one.
    pub fn finish(&mut self, id: Id, outcome: Outcome, events: &mut Vec<Event>) {
        if let Some(entry) = self.entries.get_mut(&id)
            && let Some(kind) = entry.open.take()
        {
            entry.outcome.get_or_insert(outcome);
            events.extend((kind == OrderKind::Journey).then(|| event_of(id, outcome)));
        }
    }

    /// Ends an order that they shared with `head`, who has failed in it or been given another.
    pub fn finish_with(&mut self, id: Id, head: Id, events: &mut Vec<Event>) {
        let outcome = match self.status(head) {
            OrderStatus::Ended(outcome @ (Outcome::Unreachable | Outcome::Stuck)) => outcome,
            _ => Outcome::Interrupted,
        };
        self.finish(id, outcome, events);
    }

    /// Ends an order that was never taken up.
    pub fn refuse(&mut self, id: Id, events: &mut Vec<Event>) {
        self.refuse_as(id, Outcome::Unreachable, events);
    }

    pub fn refuse_as(&mut self, id: Id, outcome: Outcome, events: &mut Vec<Event>) {
        self.pending.remove(&id);
        self.entries.entry(id).or_default().outcome = Some(outcome);
        events.push(event_of(id, outcome));
    }

    /// The script has taken their orders back, and needs no event.
    pub fn withdraw(&mut self, id: Id) {
        if self.status(id) == OrderStatus::Active {
            self.entries.entry(id).or_default().outcome = Some(Outcome::Interrupted);
        }
        self.pending.remove(&id);
        self.entries.entry(id).and_modify(|entry| entry.open = None);
    }

    /// They have left the crowd.
    pub fn forget(&mut self, id: Id) {
        self.pending.remove(&id);
        self.entries.remove(&id);
        self.visits.remove(&id);
    }

    pub fn defer(&mut self, id: Id, order: PendingOrder) {
        self.pending.insert(id, (order, None));
    }

    pub fn has_pending(&self) -> bool {
        !self.pending.is_empty()
    }

    pub fn pending(&self, id: Id) -> Option<PendingOrder> {
        self.pending.get(&id).map(|it| it.0)
    }

    pub fn drop_pending(&mut self, id: Id) {
        self.pending.remove(&id);
    }

    /// Those that wait for nothing more, given the latest change of the ground and the one in force. An order waits
    /// only for what was wanted when it was given. Each has to be begun, deferred again or refused.
    pub fn take_pending(&mut self, [latest, in_force]: [u64; 2]) -> Vec<(Id, PendingOrder)> {
        let due = self.pending.extract_if(.., |_, (_, awaited)| *awaited.get_or_insert(latest) <= in_force);
        due.map(|(id, (order, _))| (id, order)).collect()
    }

    /// Has them wait as if they had just been given, as they do after a load.
    pub fn wait_anew(&mut self) {
        self.pending.values_mut().for_each(|(_, awaited)| *awaited = None);
    }

    pub fn shift(&mut self, by: glam::Vec3) {
        for (order, _) in self.pending.values_mut() {
            if let PendingOrder::Send(to) = order {
                to.point += by;
            }
        }
    }
}

fn event_of(id: Id, outcome: Outcome) -> Event {
    if outcome == Outcome::Arrived { Event::Arrived(id) } else { Event::OrderFailed(id) }
}
