//! What a synchronizer does on its authority.

use std::collections::BTreeMap;

use gentio_core::{Interest, Packet, limits};
use glam::Vec3;
use godot::prelude::*;

use super::line::{Line, PACKET_BYTES, Packets};
use crate::api::CrowdManager;
use crate::{convert, scene};

/// Seconds of silence after which a client is taken to have left the level.
const SILENCE: f64 = 5.0;
/// Numbers that one client may acknowledge from one round to the next.
const MOST_NUMBERS: usize = 1024;

#[derive(Clone, Copy)]
pub struct Rates {
    /// Metres; and rounds and bytes a second.
    pub radius: f32,
    pub rounds: f32,
    pub bytes: i64,
}

#[derive(Default)]
struct Listener {
    /// Where it says that it is, in the level's coordinates.
    position: Vec3,
    silence: f64,
    numbers: usize,
    /// Bytes that it has not been sent, and may be.
    credit: f64,
}

#[derive(Default)]
pub struct Server {
    /// Those who have said that they are in the level.
    listeners: BTreeMap<i32, Listener>,
    foci: BTreeMap<i32, InstanceId>,
    /// The part of a round's time that has passed.
    phase: f64,
}

impl Server {
    pub fn clients(&self) -> impl Iterator<Item = i32> {
        self.listeners.keys().copied()
    }

    pub fn set_focus(&mut self, peer: i32, node: Option<InstanceId>) {
        self.foci.retain(|&it, node| it != peer && node.lookup_validity());
        self.foci.extend(node.map(|it| (peer, it)));
    }

    pub fn stop(&mut self, manager: &mut Gd<CrowdManager>) {
        if !self.listeners.is_empty() {
            let crowd = &mut manager.bind_mut().crowd;
            std::mem::take(&mut self.listeners)
                .into_keys()
                .for_each(|peer| crowd.to_clients.forget(peer.into()));
            crowd.scene.set_clients(Vec::new());
        }
    }

    pub fn exchange(
        &mut self,
        line: &mut Line,
        packets: Packets,
        manager: &mut Gd<CrowdManager>,
        rates: Rates,
        seconds: f64,
    ) {
        let updates = self.listen(line, packets, &mut manager.bind_mut(), seconds);
        for (peer, update) in updates {
            if let Some((peer, listener)) =
                i32::try_from(peer).ok().and_then(|it| Some((it, self.listeners.get_mut(&it)?)))
            {
                listener.credit -= (update.len() + Packet::OVERHEAD) as f64;
                line.send(peer, &Packet::Update(&update));
            }
        }
        self.phase += seconds * f64::from(rates.rounds);
        if self.phase >= 1.0 {
            self.phase = self.phase.fract();
            self.ask_for_round(&mut manager.bind_mut(), rates);
        }
    }

    /// Takes the receipts, and returns the updates that are ready.
    fn listen(
        &mut self,
        line: &Line,
        packets: Packets,
        manager: &mut CrowdManager,
        seconds: f64,
    ) -> Vec<(i64, Vec<u8>)> {
        let (clients, peers) = (&mut manager.crowd.to_clients, line.peers());
        self.listeners.values_mut().for_each(|it| it.silence += seconds);
        for (peer, bytes) in &packets {
            let has_room = self.listeners.len() < limits::PEERS || self.listeners.contains_key(peer);
            if let Some(Packet::Receipt(receipt)) = line.read(bytes).filter(|_| has_room) {
                let listener = self.listeners.entry(*peer).or_default();
                (listener.position, listener.silence) = (receipt.position, 0.0);
                listener.numbers += receipt.numbers.len();
                let numbers = receipt.numbers.into_iter().filter(|_| listener.numbers <= MOST_NUMBERS);
                numbers.for_each(|number| clients.acknowledge((*peer).into(), number));
            }
        }
        let gone = self.listeners.extract_if(.., |&peer, it| it.silence > SILENCE || !peers.contains(peer));
        gone.for_each(|(peer, _)| clients.forget(peer.into()));
        clients.take_updates()
    }

    fn ask_for_round(&mut self, manager: &mut CrowdManager, rates: Rates) {
        if self.listeners.is_empty() {
            return manager.crowd.scene.set_clients(Vec::new());
        }
        let (host, sharing, crowd) = (manager.host(), manager.sharing(), &mut manager.crowd);
        crowd.follow_shift();
        let (marked, shift) = (scene::marked_nodes(&host.node), crowd.scene.ground().shift());
        let (share, least) = (rates.bytes as f64 / f64::from(rates.rounds), *limits::UPDATE_BYTES.start());
        let (mut interests, mut positions) = (Vec::new(), Vec::new());
        for (&peer, listener) in &mut self.listeners {
            let chosen = self
                .foci
                .get(&peer)
                .and_then(|&it| Gd::<Node3D>::try_from_instance_id(it).ok())
                .filter(|it| it.is_inside_tree());
            let node =
                chosen.or_else(|| marked.iter().find(|it| it.get_multiplayer_authority() == peer).cloned());
            let position =
                node.map_or(listener.position + shift, |it| convert::to_core(it.get_global_position()));
            // A budget that is too small for a round is saved up.
            (listener.credit, listener.numbers) = ((listener.credit + share).min(share.max(least as f64)), 0);
            let (bytes, bytes_each) = (listener.credit as usize, PACKET_BYTES - Packet::OVERHEAD);
            let interest = Interest { peer: peer.into(), position, radius: rates.radius, bytes, bytes_each };
            positions.extend(limits::is_in_range(position).then_some(position - shift));
            interests.extend(interest.check().is_ok().then_some(interest));
        }
        crowd.scene.set_clients(positions);
        crowd.to_clients.share(&host, &sharing, &mut crowd.proxies);
        crowd.to_clients.ask_for_round(interests);
    }
}
