//! One update: a header, the names that it uses, and an entry for each person of whom it has news.
//!
//! An entry is the step from the id before, a mask, and the parts that the mask names. Numbers are in postcard's format,
//! in which small ones are short, and positions are relative to the header's centre.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::IVec3;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::parts::is_name;
use super::{Body, Conduct, Cue, Motion, Stamp, Values};
use crate::base::envelope::{Envelope, Unreadable};
use crate::base::{Id, limits};

const ENVELOPE: Envelope = Envelope { mark: b"GU", version: 1, checked_since: 1 };
/// No crowd gives out ids past this.
const LAST_ID: Id = 1 << 60;

// The commonest come first, as a mask under 128 takes one byte.
const MOTION: u16 = 1;
const HEADING: u16 = 1 << 1;
const HEIGHT: u16 = 1 << 2;
const CONDUCT: u16 = 1 << 3;
const BODY: u16 = 1 << 4;
const CUE: u16 = 1 << 5;
const OUT_OF_RANGE: u16 = 1 << 6;
const GONE: u16 = 1 << 7;
const VALUES: u16 = 1 << 8;
const CARRIER: u16 = 1 << 9;

/// Why an update changed nothing.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum BadUpdate {
    #[error(
        "an update is damaged, or is none at all, and is dropped. Pass the bytes of make_update as they are"
    )]
    Damaged,
    #[error("an update comes from a later Gentío, and is dropped. Give server and clients the same version")]
    Newer,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Header {
    /// Drawn anew whenever the server starts over with this client. It has 31 bits.
    #[serde(with = "postcard::fixint::le")]
    pub stream: u32,
    /// These count from 1. The second is the lowest of the stream that has been acknowledged, or 0.
    pub number: u32,
    pub first_acknowledged: u32,
    /// Whether a client that applies it knows of everyone near.
    pub is_complete: bool,
    pub time: Stamp,
    pub centre: IVec3,
    /// The hour, and the seconds in a day.
    pub day: Option<(f32, f32)>,
}

impl Header {
    /// What a client acknowledges the update `number` of this stream with.
    pub fn ticket(&self, number: u32) -> i64 {
        i64::from(self.stream) << 32 | i64::from(number)
    }

    /// The stream and the number.
    pub fn of_ticket(ticket: i64) -> (u32, u32) {
        ((ticket >> 32) as u32, ticket as u32)
    }

    fn is_sound(&self) -> bool {
        let is_day = |(hour, length): (f32, f32)| {
            (0.0..=24.0).contains(&hour) && (length == 0.0 || (1.0..=1e9).contains(&length))
        };
        self.stream <= i32::MAX as u32
            && self.first_acknowledged < self.number
            && Motion { at: self.centre, ..Motion::default() }.is_sound()
            && self.day.is_none_or(is_day)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub id: Id,
    pub change: Change,
}

#[derive(Clone, Debug)]
pub(crate) enum Change {
    Told(Parts),
    /// They are still there, but too far off.
    OutOfRange,
    /// They have been removed, or have gone indoors.
    Gone,
}

/// Those that are none stay as they are. With a body it is all that there is to know, and they are none.
#[derive(Clone, Debug, Default)]
pub(crate) struct Parts {
    pub body: Option<Body>,
    pub motion: Option<Motion>,
    pub conduct: Option<Conduct>,
    pub cue: Option<Option<Arc<Cue>>>,
    pub values: Option<Option<Values>>,
}

/// One that has been read, and is sound.
#[derive(Clone, Debug)]
pub struct Update {
    pub(crate) header: Header,
    pub(crate) names: Vec<Arc<str>>,
    pub(crate) entries: Vec<Entry>,
}

impl Update {
    pub fn read(bytes: &[u8]) -> Result<Self, BadUpdate> {
        if bytes.len() > *limits::UPDATE_BYTES.end() {
            return Err(BadUpdate::Damaged);
        }
        match ENVELOPE.open(bytes) {
            Ok((_, body)) => Reader(body).update().ok_or(BadUpdate::Damaged),
            Err(Unreadable::Newer) => Err(BadUpdate::Newer),
            Err(_) => Err(BadUpdate::Damaged),
        }
    }
}

struct Reader<'a>(&'a [u8]);

impl Reader<'_> {
    fn update(mut self) -> Option<Update> {
        let header = self.take().filter(Header::is_sound)?;
        let names = self.take().filter(|all: &Vec<Arc<str>>| all.iter().all(|it| is_name(it)))?;
        let (mut entries, mut id) = (Vec::new(), 0_i64);
        while !self.0.is_empty() {
            id = id.checked_add_unsigned(self.take()?).filter(|&it| it > id && it < LAST_ID)?;
            entries.push(Entry { id, change: self.change(&header)? });
        }
        Some(Update { header, names, entries })
    }

    fn change(&mut self, header: &Header) -> Option<Change> {
        let mask = match self.take()? {
            OUT_OF_RANGE => return Some(Change::OutOfRange),
            GONE => return Some(Change::Gone),
            mask => mask,
        };
        let motion = if mask & MOTION == 0 { None } else { Some(self.motion(mask, header)?) };
        let parts = Parts {
            motion,
            conduct: self.part(mask & CONDUCT)?,
            body: self.part(mask & BODY)?,
            cue: self.part(mask & CUE)?,
            values: self.part(mask & VALUES)?,
        };
        let is_sound = mask == parts.mask(header)
            && (parts.body.is_none() || parts.motion.is_some())
            && parts.conduct.iter().all(Conduct::is_sound)
            && parts.cue.iter().flatten().all(|it| it.is_sound())
            && parts.values.iter().flatten().all(Values::is_sound);
        is_sound.then_some(Change::Told(parts))
    }

    fn motion(&mut self, mask: u16, header: &Header) -> Option<Motion> {
        let [x, z, along_x, along_z] = self.take()?;
        let [y, up] = self.part(mask & HEIGHT)?.unwrap_or_default();
        let (heading, carrier) = (self.part(mask & HEADING)?, self.part(mask & CARRIER)?);
        let at =
            IVec3::new(x, y, z).saturating_add(if carrier.is_some() { IVec3::ZERO } else { header.centre });
        Some(Motion { time: header.time, at, velocity: IVec3::new(along_x, up, along_z), heading, carrier })
            .filter(Motion::is_sound)
    }

    /// None if it is there and cannot be read.
    fn part<T: DeserializeOwned>(&mut self, bit: u16) -> Option<Option<T>> {
        if bit == 0 { Some(None) } else { self.take().map(Some) }
    }

    fn take<T: DeserializeOwned>(&mut self) -> Option<T> {
        let (value, rest) = postcard::take_from_bytes(self.0).ok()?;
        self.0 = rest;
        Some(value)
    }
}

fn offset(motion: &Motion, header: &Header) -> IVec3 {
    if motion.carrier.is_some() { motion.at } else { motion.at - header.centre }
}

impl Parts {
    fn mask(&self, header: &Header) -> u16 {
        let has = |test: &dyn Fn(&Motion) -> bool| self.motion.as_ref().is_some_and(test);
        let bits = [
            (MOTION, self.motion.is_some()),
            (HEADING, has(&|it| it.heading.is_some())),
            (HEIGHT, has(&|it| offset(it, header).y != 0 || it.velocity.y != 0)),
            (CARRIER, has(&|it| it.carrier.is_some())),
            (CONDUCT, self.conduct.is_some()),
            (BODY, self.body.is_some()),
            (CUE, self.cue.is_some()),
            (VALUES, self.values.is_some()),
        ];
        bits.into_iter().filter(|it| it.1).map(|it| it.0).sum()
    }
}

/// Fills an update, in any order, up to a size.
pub(crate) struct Writer {
    pub header: Header,
    names: Vec<Arc<str>>,
    /// Each with its stretch of `bytes`, which lacks its id.
    entries: Vec<(Id, std::ops::Range<usize>)>,
    bytes: Vec<u8>,
    /// What is left once all that is fixed has been counted, and the lowest and the highest id.
    room: usize,
    span: Option<[Id; 2]>,
}

impl Writer {
    pub fn new(header: Header, most_bytes: usize) -> Self {
        // The count of the names may take three bytes.
        let fixed = ENVELOPE.seal(&postcard::to_allocvec(&header).unwrap_or_default()).len() + 3;
        Self {
            header,
            names: Vec::new(),
            entries: Vec::new(),
            bytes: Vec::new(),
            room: most_bytes.saturating_sub(fixed),
            span: None,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Says whether there was room, which there always is if it `is_forced`. `names` has each by its key.
    pub fn add(&mut self, entry: &Entry, names: &BTreeMap<u32, Arc<str>>, is_forced: bool) -> bool {
        let (start, known) = (self.bytes.len(), self.names.len());
        self.write(&entry.change);
        if let Change::Told(Parts { cue: Some(Some(cue)), .. }) = &entry.change {
            for key in cue.names() {
                self.names.extend(names.get(&key).filter(|it| !self.names.contains(it)).cloned());
            }
        }
        let [low, high] =
            self.span.map_or([entry.id; 2], |[low, high]| [low.min(entry.id), high.max(entry.id)]);
        let names: usize = self.names.iter().map(|it| it.len() + 2).sum();
        if !is_forced && self.bytes.len() + names + most_id_bytes(low, high, self.entries.len()) > self.room {
            self.bytes.truncate(start);
            self.names.truncate(known);
            return false;
        }
        self.span = Some([low, high]);
        self.entries.push((entry.id, start..self.bytes.len()));
        true
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.entries.sort_unstable_by_key(|it| it.0);
        let (mut body, mut last) = (Vec::new(), 0);
        put(&mut body, &(self.header, &self.names));
        for (id, range) in self.entries {
            put(&mut body, &id.abs_diff(std::mem::replace(&mut last, id)));
            body.extend_from_slice(&self.bytes[range]);
        }
        ENVELOPE.seal(&body)
    }

    fn write(&mut self, change: &Change) {
        let (bytes, parts) = match change {
            Change::OutOfRange => return put(&mut self.bytes, &OUT_OF_RANGE),
            Change::Gone => return put(&mut self.bytes, &GONE),
            Change::Told(parts) => (&mut self.bytes, parts),
        };
        let mask = parts.mask(&self.header);
        put(bytes, &mask);
        if let Some(motion) = &parts.motion {
            let (at, velocity) = (offset(motion, &self.header), motion.velocity);
            put(bytes, &[at.x, at.z, velocity.x, velocity.z]);
            put_any(bytes, &(mask & HEIGHT != 0).then_some([at.y, velocity.y]));
            put_any(bytes, &motion.heading);
            put_any(bytes, &motion.carrier);
        }
        put_any(bytes, &parts.conduct);
        put_any(bytes, &parts.body);
        put_any(bytes, &parts.cue);
        put_any(bytes, &parts.values);
    }
}

/// For the first id, `low`, and so many `steps` from there to `high`. A number takes a byte, and one more for each seven
/// bits; and the bits of the steps are most when they are equal.
fn most_id_bytes(low: Id, high: Id, steps: usize) -> usize {
    let bits = |number: u64| number.max(1).ilog2() as usize + 1;
    1 + bits(low.cast_unsigned()) / 7
        + steps
        + (steps * bits(high.abs_diff(low).div_ceil(steps.max(1) as u64))).div_ceil(7)
}

fn put(bytes: &mut Vec<u8>, value: &impl Serialize) {
    *bytes = postcard::to_extend(value, std::mem::take(bytes)).unwrap_or_default();
}

fn put_any(bytes: &mut Vec<u8>, value: &Option<impl Serialize>) {
    value.iter().for_each(|it| put(bytes, it));
}
