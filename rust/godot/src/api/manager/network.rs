//! The methods of lockstep and of replication.

use gentio_core::{Interest, PersonState};
use godot::prelude::*;

use super::CrowdManager;
use crate::convert;

#[godot_api(secondary)]
impl CrowdManager {
    /// Ticks since the start. A save keeps it.
    #[func]
    fn get_tick(&self) -> i64 {
        self.snapshot().tick_count().cast_signed()
    }

    /// A number made of everyone's id, position and state. Peers in lockstep have the same at the same tick, on every system
    /// and thread count. It looks at everyone. See [member lod_uses_cameras].
    #[func]
    fn get_state_hash(&mut self) -> i64 {
        self.crowd.follow_shift();
        self.snapshot().state_hash().cast_signed()
    }

    /// Everyone's state in the last [member debug_history_ticks] ticks, for another peer's [method find_difference].
    #[func]
    fn get_state_history(&self) -> PackedByteArray {
        self.crowd.runner.history().write().into()
    }

    /// Where this crowd and the one whose [method get_state_history] is given first differ: the `tick`; `is_oldest`, if they may
    /// have parted before what is kept; the `count` of people who differ, and the lowest `id` among them; and that person's
    /// `position` and `state` here, and `other_position` and `other_state` there, which are null where there is no such person.
    /// Empty if they agree.
    #[func]
    fn find_difference(&self, history: PackedByteArray) -> VarDictionary {
        let outcome = self.crowd.runner.history().first_difference(history.as_slice());
        let Some(found) = self.checked("find_difference", outcome).flatten() else {
            return VarDictionary::new();
        };
        let mut record = VarDictionary::new();
        record.set("tick", found.tick.cast_signed());
        record.set("is_oldest", found.is_oldest);
        record.set("count", found.count as i64);
        record.set("id", found.id);
        for ([position_key, state_key], person) in
            [["position", "state"], ["other_position", "other_state"]].into_iter().zip(found.states)
        {
            let values = |PersonState { position, state }| {
                [convert::to_godot(position).to_variant(), StringName::from(&state).to_variant()]
            };
            let [position, state] = person.map(values).unwrap_or_default();
            record.set(position_key, &position);
            record.set(state_key, &state);
        }
        record
    }

    /// What `peer` lacks of the people within `radius` metres of `position`, seen from above, against what it has acknowledged.
    /// `peer` is any number that stands for one client. What does not fit in `max_bytes` comes in later updates, the nearest
    /// first. Empty before the start.
    #[func]
    fn make_update(
        &mut self,
        peer: i64,
        position: Vector3,
        radius: f32,
        #[opt(default = 65536)] max_bytes: i64,
    ) -> PackedByteArray {
        self.crowd.follow_shift();
        let bytes = usize::try_from(max_bytes).unwrap_or_default();
        let (host, sharing, crowd) = (self.host(), self.sharing(), &mut self.crowd);
        let interest =
            Interest { peer, position: convert::to_core(position), radius, bytes, bytes_each: bytes };
        crowd.to_clients.share(&host, &sharing, &mut crowd.proxies);
        let outcome = crowd.to_clients.update(crowd.runner.snapshot(), interest);
        self.checked("make_update", outcome).unwrap_or_default().into()
    }

    /// Has a [member replica] take up what its server's [method make_update] gave, and returns the number for the server's
    /// [method acknowledge_update]. Updates may be lost, late or doubled. One that is damaged, or comes before the start,
    /// changes nothing and gives -1.
    #[func]
    fn apply_update(&mut self, bytes: PackedByteArray) -> i64 {
        let is_replica = self.crowd.runner.is_replica().then_some(());
        self.checked("apply_update", is_replica.ok_or("this crowd is no replica. Set replica to true first"))
            .and_then(|()| self.take_update(bytes.as_slice()))
            .unwrap_or(-1)
    }

    /// Tells a server that the [method apply_update] of `peer` has returned `number`. Any other number changes nothing.
    #[func]
    fn acknowledge_update(&mut self, peer: i64, number: i64) {
        self.crowd.to_clients.acknowledge(peer, number);
    }

    /// Frees what a server keeps for a peer that has left.
    #[func]
    fn forget_peer(&mut self, peer: i64) {
        self.crowd.to_clients.forget(peer);
    }
}

impl CrowdManager {
    /// For a replica. Returns the number to acknowledge.
    pub(in crate::api) fn take_update(&mut self, bytes: &[u8]) -> Option<i64> {
        if self.crowd.startup.is_placing() || !self.crowd.runner.summary().is_started {
            return None;
        }
        let node = self.to_gd().upcast::<Node>();
        self.crowd.from_server.receive(bytes, &node, &mut self.crowd.runner)
    }
}
