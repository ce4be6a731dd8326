//! What two synchronizers send each other.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::name_key;
use crate::base::envelope::Envelope;
use crate::base::limits;

/// Tells these from a game's own packets.
const MARK: &[u8] = b"GNT";
const RECEIPT: Envelope = Envelope { mark: b"GR", version: 1, checked_since: 1 };

#[derive(Debug, PartialEq)]
pub enum Packet<'a> {
    /// Its bytes are yet to be checked.
    Update(&'a [u8]),
    Receipt(Receipt),
}

/// All that a client can tell a server.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Receipt {
    /// Where it looks from, in the level's coordinates.
    pub position: Vec3,
    /// Of the updates that it has applied of late.
    pub numbers: Vec<i64>,
}

impl Receipt {
    pub const MOST_NUMBERS: usize = 64;
    const MOST_BYTES: usize = 32 + 10 * Self::MOST_NUMBERS;
}

impl<'a> Packet<'a> {
    /// Bytes that it adds to an update.
    pub const OVERHEAD: usize = MARK.len() + 4;

    /// What the packets of the synchronizer at `path` begin with.
    pub fn address(path: &str) -> Vec<u8> {
        [MARK, &name_key(path).to_le_bytes()].concat()
    }

    pub fn write(&self, address: &[u8]) -> Vec<u8> {
        match self {
            Self::Update(bytes) => [address, bytes].concat(),
            Self::Receipt(it) => {
                [address, &RECEIPT.seal(&postcard::to_allocvec(it).unwrap_or_default())].concat()
            }
        }
    }

    /// None if it is for another address, or a receipt that is unsound.
    pub fn read(bytes: &'a [u8], address: &[u8]) -> Option<Self> {
        let body = bytes.strip_prefix(address)?;
        if !body.starts_with(RECEIPT.mark) {
            return Some(Self::Update(body));
        }
        let (_, body) = RECEIPT.open(Some(body).filter(|it| it.len() <= Receipt::MOST_BYTES)?).ok()?;
        let is_sound =
            |it: &Receipt| limits::is_in_range(it.position) && it.numbers.len() <= Receipt::MOST_NUMBERS;
        postcard::from_bytes(body).ok().filter(is_sound).map(Self::Receipt)
    }
}
