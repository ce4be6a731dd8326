//! One synchronizer's packets, over the `SceneMultiplayer` that it is under.
//!
//! They are raw bytes and no RPCs, so a peer that has not loaded the level, or has left it, drops them without an error.

use std::cell::RefCell;
use std::rc::Rc;

use gentio_core::Packet;
use godot::classes::SceneMultiplayer;
use godot::classes::multiplayer_peer::{ConnectionStatus, TransferMode};
use godot::prelude::*;

use crate::convert;

const SIGNAL: &str = "peer_packet";
/// With Godot's own header, a packet of so many bytes is not split on its way. A larger one holds one person.
pub const PACKET_BYTES: usize = 1200;
/// What is kept of one packet, and of all from one frame to the next.
const MOST_BYTES: (usize, usize) = (1 << 16, 1 << 22);

#[derive(Clone, Copy, PartialEq)]
pub enum Standing {
    /// There is no multiplayer game.
    Alone,
    Server,
    Connecting,
    Client,
    CutOff,
}

/// Each with its sender.
pub type Packets = Vec<(i32, PackedByteArray)>;

pub struct Line {
    multiplayer: Gd<SceneMultiplayer>,
    /// That of the node, and what its packets begin with.
    path: NodePath,
    address: Vec<u8>,
    /// With its bytes.
    inbox: Rc<RefCell<(Packets, usize)>>,
    listener: Callable,
}

impl Line {
    /// `node` is in the tree.
    pub fn open(node: &Gd<Node>) -> Option<Self> {
        let mut multiplayer = node.get_multiplayer()?.try_cast::<SceneMultiplayer>().ok()?;
        let root = node.get_node_or_null(&multiplayer.get_root_path())?;
        let (address, inbox) = (
            Packet::address(&root.get_path_to(node).to_string()),
            Rc::<RefCell<(Packets, usize)>>::default(),
        );
        let (own, kept) = (address.clone(), inbox.clone());
        let listener = Callable::from_fn("take_packet", move |arguments| {
            let ([sender, bytes], (packets, total)) = (arguments, &mut *kept.borrow_mut()) else { return };
            let (Ok(sender), Ok(bytes)) = (sender.try_to(), bytes.try_to::<PackedByteArray>()) else {
                return;
            };
            if bytes.as_slice().starts_with(&own) && bytes.len() <= MOST_BYTES.0 && *total < MOST_BYTES.1 {
                *total += bytes.len().max(PACKET_BYTES / 8);
                packets.push((sender, bytes));
            }
        });
        convert::connect(&mut multiplayer, SIGNAL, &listener);
        Some(Self { multiplayer, path: node.get_path(), address, inbox, listener })
    }

    /// Whether `node` still has its path and its multiplayer.
    pub fn is_of(&self, node: &Gd<Node>) -> bool {
        node.get_path() == self.path && node.get_multiplayer() == Some(self.multiplayer.clone().upcast())
    }

    pub fn standing(&self, node: &Gd<Node>) -> Standing {
        let peer =
            self.multiplayer.get_multiplayer_peer().filter(|it| !it.is_class("OfflineMultiplayerPeer"));
        match peer.map(|it| (it.get_connection_status(), it)) {
            None => Standing::Alone,
            Some((ConnectionStatus::CONNECTED, it))
                if it.get_unique_id() == node.get_multiplayer_authority() =>
            {
                Standing::Server
            }
            Some((ConnectionStatus::CONNECTED, _)) => Standing::Client,
            Some((ConnectionStatus::CONNECTING, _)) => Standing::Connecting,
            Some(_) => Standing::CutOff,
        }
    }

    pub fn peers(&self) -> PackedInt32Array {
        self.multiplayer.get_peers()
    }

    pub fn take_packets(&mut self) -> Packets {
        self.inbox.take().0
    }

    pub fn read<'a>(&self, bytes: &'a PackedByteArray) -> Option<Packet<'a>> {
        Packet::read(bytes.as_slice(), &self.address)
    }

    /// `peer` is one of [`Self::peers`].
    pub fn send(&mut self, peer: i32, packet: &Packet) {
        let bytes = PackedByteArray::from(packet.write(&self.address));
        self.multiplayer.send_bytes_ex(&bytes).id(peer).mode(TransferMode::UNRELIABLE).done();
    }
}

impl Drop for Line {
    fn drop(&mut self) {
        self.multiplayer.call("disconnect", vslice![SIGNAL, self.listener]);
    }
}
