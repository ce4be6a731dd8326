//! A server's clients. It only reads the crowd.

use std::collections::BTreeMap;

use glam::Vec3;
use rayon::prelude::*;

use super::peer::Peer;
use super::sighting::{Observer, Shared};
use crate::base::refusal::{check_number, check_points};
use crate::base::workers::Team;
use crate::base::{Id, Refusal, limits};
use crate::snapshot::Snapshot;
use crate::wire::{Values, name_key};

/// What one client is to be told.
#[derive(Clone, Copy, Debug)]
pub struct Interest {
    pub peer: i64,
    /// Global. People count within so many metres of it, seen from above.
    pub position: Vec3,
    pub radius: f32,
    /// The most of all its updates together, and of one.
    pub bytes: usize,
    pub bytes_each: usize,
}

impl Interest {
    pub fn check(&self) -> Result<(), Refusal> {
        let (least, most) = limits::UPDATE_BYTES.into_inner();
        check_points("position", &[self.position])?;
        check_number("radius", self.radius, limits::UPDATE_RADIUS)?;
        check_number("max_bytes", self.bytes.min(self.bytes_each) as f32, least as f32..=most as f32)
    }
}

#[derive(Default)]
pub struct Publisher {
    peers: BTreeMap<i64, Peer>,
    shared: Shared,
}

impl Publisher {
    /// The updates of each of `interests`, which name different peers. If it is refused, nothing has changed.
    pub fn updates(
        &mut self,
        snapshot: Snapshot,
        interests: &[Interest],
    ) -> Result<Vec<Vec<Vec<u8>>>, Refusal> {
        interests.iter().try_for_each(Interest::check)?;
        if snapshot.crowd.mirror.is_some() {
            return Err(Refusal::Replica);
        }
        if self.peers.len() + interests.iter().filter(|it| !self.peers.contains_key(&it.peer)).count()
            > limits::PEERS
        {
            return Err(Refusal::TooManyPeers);
        }
        let take = |it: &Interest| (*it, self.peers.remove(&it.peer).unwrap_or_default(), Vec::new());
        let (mut jobs, observer): (Vec<_>, _) =
            (interests.iter().map(take).collect(), Observer::new(snapshot, &self.shared));
        let work = |(interest, peer, updates): &mut (Interest, Peer, _)| {
            *updates = peer.updates(&observer, interest)
        };
        let people = if jobs.len() > 1 { snapshot.crowd.roster.count() } else { 0 };
        snapshot.stepper.workers().run(people, |team| match team {
            Team::Pool => jobs.par_iter_mut().for_each(work),
            Team::Alone => jobs.iter_mut().for_each(work),
        });
        let keep = |(interest, peer, updates): (Interest, _, _)| {
            self.peers.insert(interest.peer, peer);
            updates
        };
        Ok(jobs.into_iter().map(keep).collect())
    }

    /// `number` is what that peer's [`Subscriber`](super::Subscriber) gave. Any other changes nothing.
    pub fn acknowledge(&mut self, peer: i64, number: i64) {
        self.peers.entry(peer).and_modify(|it| it.acknowledge(number));
    }

    /// Its next update tells it everything.
    pub fn forget(&mut self, peer: i64) {
        self.peers.remove(&peer);
    }

    pub fn set_values(&mut self, id: Id, values: Option<Values>) {
        match values {
            Some(values) => self.shared.values.insert(id, values),
            None => self.shared.values.remove(&id),
        };
    }

    pub fn clear_values(&mut self) {
        self.shared.values.clear();
    }

    /// What clients know each mesh and node by that a cue may have the key of. They are not told of any other.
    pub fn set_names(&mut self, names: Vec<(u64, String)>) {
        let names = names.iter().filter(|it| it.1.len() <= limits::SHARED_BYTES);
        self.shared.keys = names.clone().map(|(key, name)| (*key, name_key(name))).collect();
        self.shared.names = names.map(|(_, name)| (name_key(name), name.as_str().into())).collect();
    }

    /// People and entries that it keeps for its peers, which its memory follows.
    pub fn load(&self) -> usize {
        self.peers.values().map(Peer::load).sum()
    }
}
