//! `CrowdSynchronizer`: replication over Godot's multiplayer.

mod client;
mod line;
mod server;

use gentio_core::limits;
use godot::classes::notify::NodeNotification;
use godot::classes::{Engine, INode};
use godot::prelude::*;

use self::client::Client;
use self::line::{Line, Standing};
use self::server::{Rates, Server};
use super::CrowdManager;
use crate::{convert, report, tree};

const UPDATE_RATES: std::ops::RangeInclusive<f32> = 1.0..=60.0;
const BUDGETS: std::ops::RangeInclusive<i64> = 1_000..=10_000_000;
const HOMELESS: &str = "it has no crowd, so it does nothing. Make it a child of a CrowdManager";

/// Shows every peer of a multiplayer game the crowd that one of them simulates.
///
/// Make it a child of a [CrowdManager], at the same path on every peer. Its multiplayer authority, which is the server unless
/// you change that, simulates the crowd. On every other peer it makes the manager a [member CrowdManager.replica], which shows the
/// people near that peer. Peers may join, leave and change level at any time. With no connection the crowd is the peer's own.
#[derive(GodotClass)]
#[class(tool, init, base = Node)]
pub struct CrowdSynchronizer {
    /// A client is told of the people within this many metres of its focus. They fade in and out at the rim.
    #[export(range = (0.0, 200.0, 1.0, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 60.0)]
    radius: f32,
    /// Rounds of updates in a second.
    #[export(range = (*UPDATE_RATES.start() as f64, *UPDATE_RATES.end() as f64, 1.0, suffix = "Hz"))]
    #[var(set)]
    #[init(val = 10.0)]
    update_rate: f32,
    /// The most that one client is sent. With too little, those who are far from it come later and are less exact.
    #[export(range = (*BUDGETS.start() as f64, 200_000.0, 1000.0, or_greater, suffix = "B/s"))]
    #[var(set)]
    #[init(val = 32_000)]
    bytes_per_second: i64,
    line: Option<Line>,
    server: Server,
    /// While the crowd is a server's.
    client: Option<Client>,
    base: Base<Node>,
}

#[godot_api]
impl CrowdSynchronizer {
    /// On the server, has `peer` told of the people round `node`, a [Node3D]; null undoes that. By default its focus is the
    /// first node in the group `gentio_focus` or `gentio_player` whose multiplayer authority it is and, with none, where the
    /// client says that its camera is.
    #[func]
    fn set_peer_focus(&mut self, peer: i32, node: Variant) {
        if let Some(node) =
            report::checked(&self.base(), "set_peer_focus", convert::node_in::<Node3D>("node", &node))
        {
            self.server.set_focus(peer, node.map(|it| it.instance_id()));
        }
    }

    /// On the server, the peers that are sent updates, in ascending order.
    #[func]
    fn get_clients(&self) -> PackedInt32Array {
        self.server.clients().collect()
    }

    #[func]
    fn set_radius(&mut self, metres: f32) {
        if report::accepts_within(&self.base(), "radius", metres, limits::UPDATE_RADIUS) {
            self.radius = metres;
        }
    }

    #[func]
    fn set_update_rate(&mut self, rate: f32) {
        if report::accepts_within(&self.base(), "update_rate", rate, UPDATE_RATES) {
            self.update_rate = rate;
        }
    }

    #[func]
    fn set_bytes_per_second(&mut self, bytes: i64) {
        if report::accepts_within(&self.base(), "bytes_per_second", bytes, BUDGETS) {
            self.bytes_per_second = bytes;
        }
    }
}

#[godot_api]
impl INode for CrowdSynchronizer {
    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            _ if Engine::singleton().is_editor_hint() => {}
            NodeNotification::ENTER_TREE => {
                self.base_mut().set_process_internal(true);
                if self.manager().is_none() {
                    report::warning(&self.base(), HOMELESS);
                }
            }
            NodeNotification::EXIT_TREE => {
                self.line = None;
                if let Some(mut manager) = self.manager() {
                    self.server.stop(&mut manager);
                    self.client.iter_mut().for_each(|it| it.lose_server(&mut manager));
                }
            }
            NodeNotification::INTERNAL_PROCESS => {
                let seconds = self.base().get_process_delta_time() / Engine::singleton().get_time_scale();
                self.manager()
                    .into_iter()
                    .for_each(|it| self.exchange(it, if seconds.is_finite() { seconds } else { 0.0 }));
            }
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let node = self.to_gd().upcast::<Node>();
        let is_homeless = self.manager().is_none() && tree::home(&node) != node;
        report::configuration_warnings(
            node.instance_id(),
            Vec::from_iter(is_homeless.then(|| HOMELESS.into())),
        )
    }
}

impl CrowdSynchronizer {
    fn manager(&self) -> Option<Gd<CrowdManager>> {
        self.base().get_parent()?.try_cast().ok()
    }

    /// One frame, of so many real `seconds`.
    fn exchange(&mut self, mut manager: Gd<CrowdManager>, seconds: f64) {
        let node = self.to_gd().upcast::<Node>();
        self.line = self.line.take().filter(|it| it.is_of(&node)).or_else(|| Line::open(&node));
        let standing = self.line.as_ref().map_or(Standing::Alone, |it| it.standing(&node));
        if standing != Standing::Server {
            self.server.stop(&mut manager);
        }
        match standing {
            Standing::Alone | Standing::Server => {
                self.client.take().into_iter().for_each(|it| it.end(&mut manager))
            }
            Standing::Client | Standing::Connecting => {
                _ = self.client.get_or_insert_with(|| Client::begin(&mut manager))
            }
            Standing::CutOff => {}
        }
        let Some(line) = &mut self.line else { return };
        let packets = line.take_packets();
        match (standing, &mut self.client) {
            (Standing::Server, _) => {
                let rates =
                    Rates { radius: self.radius, rounds: self.update_rate, bytes: self.bytes_per_second };
                self.server.exchange(line, packets, &mut manager, rates, seconds);
            }
            (Standing::Client, Some(client)) => client.exchange(line, packets, &node, &mut manager, seconds),
            (_, Some(client)) => client.lose_server(&mut manager),
            (_, None) => {}
        }
    }
}
