//! A client's end of the line.

use std::collections::VecDeque;

use crate::wire::{BadUpdate, Header, Update};

/// Streams that have ended, whose updates may still be on their way.
const FORMER_STREAMS: usize = 8;

#[derive(Default)]
pub struct Subscriber {
    /// That of the latest update that was taken, and the number of the first of its stream.
    latest: Option<(Header, u32)>,
    former: VecDeque<u32>,
}

impl Subscriber {
    /// Returns the number to acknowledge, and the update unless it is to be dropped.
    ///
    /// One that comes late or twice is dropped, and the server sends again what still matters of it. So is one that builds on
    /// what this client has forgotten, and its number asks the server to start over.
    pub fn receive(&mut self, bytes: &[u8]) -> Result<(i64, Option<Update>), BadUpdate> {
        let update = Update::read(bytes)?;
        let header = update.header;
        let own = self.latest.filter(|it| it.0.stream == header.stream);
        if let Some((latest, _)) = own.filter(|it| it.0.number >= header.number) {
            return Ok((latest.ticket(latest.number), None));
        }
        let first = own.map_or(header.number, |it| it.1);
        if (1..first).contains(&header.first_acknowledged) || self.former.contains(&header.stream) {
            return Ok((header.ticket(0), None));
        }
        if let Some((ended, _)) = self.latest.replace((header, first)).filter(|_| own.is_none()) {
            self.former.push_front(ended.stream);
            self.former.truncate(FORMER_STREAMS);
        }
        Ok((header.ticket(header.number), Some(update)))
    }
}
