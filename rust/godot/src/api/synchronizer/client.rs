//! What a synchronizer does on every peer but its authority.

use gentio_core::{Packet, Receipt};
use godot::prelude::*;

use super::line::{Line, Packets};
use crate::api::CrowdManager;
use crate::{convert, report, scene};

/// Seconds between receipts while no update comes, and of silence after which the server's people go.
const CALLING: f64 = 0.25;
const SILENCE: f64 = 10.0;

pub struct Client {
    /// Whether the manager was one before.
    was_replica: bool,
    has_server: bool,
    /// Seconds since the last update, and since the last receipt.
    silence: f64,
    since_receipt: f64,
    /// Those of the last receipt. Each is sent twice, in case that one is lost.
    numbers: Vec<i64>,
}

impl Client {
    pub fn begin(manager: &mut Gd<CrowdManager>) -> Self {
        let manager = &mut *manager.bind_mut();
        let was_replica = manager.get_replica();
        manager.set_replica(true);
        Self { was_replica, has_server: false, silence: 0.0, since_receipt: CALLING, numbers: Vec::new() }
    }

    pub fn end(mut self, manager: &mut Gd<CrowdManager>) {
        self.lose_server(manager);
        manager.bind_mut().set_replica(self.was_replica);
    }

    /// Its people go, as nothing moves them any longer.
    pub fn lose_server(&mut self, manager: &mut Gd<CrowdManager>) {
        let crowd = &mut manager.bind_mut().crowd;
        if std::mem::take(&mut self.has_server) && crowd.runner.is_replica() {
            crowd.set_replica(true);
        }
    }

    pub fn exchange(
        &mut self,
        line: &mut Line,
        packets: Packets,
        node: &Gd<Node>,
        manager: &mut Gd<CrowdManager>,
        seconds: f64,
    ) {
        let server = node.get_multiplayer_authority();
        let Some((position, mut numbers)) = take_updates(line, packets, server, &mut manager.bind_mut())
        else {
            return;
        };
        let former = self.silence;
        self.has_server |= !numbers.is_empty();
        (self.silence, self.since_receipt) =
            (if numbers.is_empty() { former + seconds } else { 0.0 }, self.since_receipt + seconds);
        if former <= SILENCE && self.silence > SILENCE {
            self.lose_server(manager);
            let problem = format_args!(
                "peer {server} has sent no update for {SILENCE} s. Give it a CrowdSynchronizer at the same path, whose crowd has started"
            );
            report::warning(node, problem);
        }
        if (!numbers.is_empty() || self.since_receipt >= CALLING) && line.peers().contains(server) {
            numbers.drain(..numbers.len().saturating_sub(Receipt::MOST_NUMBERS / 2));
            let numbers = [std::mem::replace(&mut self.numbers, numbers.clone()), numbers].concat();
            line.send(server, &Packet::Receipt(Receipt { position, numbers }));
            self.since_receipt = 0.0;
        }
    }
}

/// Returns where this peer looks from, in the level's coordinates, and the numbers to acknowledge. None before the start.
fn take_updates(
    line: &Line,
    packets: Packets,
    server: i32,
    manager: &mut CrowdManager,
) -> Option<(glam::Vec3, Vec<i64>)> {
    if !manager.get_replica() || !manager.crowd.runner.summary().is_started {
        return None;
    }
    let take =
        |(sender, bytes): &(i32, PackedByteArray)| match line.read(bytes).filter(|_| *sender == server)? {
            Packet::Update(bytes) => manager.take_update(bytes),
            Packet::Receipt(_) => None,
        };
    let (numbers, node) = (packets.iter().filter_map(take).collect(), manager.host().node);
    manager.crowd.follow_shift();
    let own = || {
        let marked = scene::marked_nodes(&node).into_iter().find(|it| it.is_multiplayer_authority());
        convert::to_core(marked.unwrap_or_else(|| node.clone()).get_global_position())
    };
    let position = manager.crowd.scene.cameras().first().map_or_else(own, |it| it.position);
    Some((position - manager.crowd.scene.ground().shift(), numbers))
}
