//! The extension's part of a save of version 1: one value in postcard's format, which names nodes by their paths.

use gentio_core::{Adjustment, Command, CuedClip, Mood};
use godot::global::bytes_to_var;
use godot::prelude::*;
use serde::Deserialize;

use super::nodes::NodeRecord;
use super::{Records, values};

/// By their number in a save.
const MOODS: [Option<Mood>; 5] =
    [None, Some(Mood::Calm), Some(Mood::Happy), Some(Mood::Annoyed), Some(Mood::Afraid)];

/// An id, a clip with a time, and a number of `MOODS`.
type Cue = (i64, Option<(String, f64)>, u8);

/// This struct is frozen.
#[derive(Deserialize)]
struct Part {
    carry: f64,
    /// Each a dictionary, in Godot's own encoding.
    data: Vec<(i64, Vec<u8>)>,
    cues: Vec<Cue>,
    crossings: Vec<(String, bool)>,
    drivers: Vec<(i64, String)>,
    senders: Vec<(i64, String)>,
    offers: Vec<(i64, f64)>,
}

/// The commands give people their clips and faces.
pub fn read(
    bytes: &[u8],
    followed: &[String],
    mut warn: impl FnMut(String),
) -> Option<(Records, Vec<Command>)> {
    let part: Part = postcard::from_bytes(bytes).ok()?;
    let mut all = Vec::new();
    for (id, bytes) in part.data {
        let own = bytes_to_var(&bytes.into()).try_to::<VarDictionary>().ok()?;
        all.extend(values::records(id, &own, &|_| None, &mut warn));
    }
    let by_person = |(id, path): (i64, String)| (id, NodeRecord::at(path));
    let records = Records {
        props: Vec::new(),
        prop_shapes: Vec::new(),
        watched: Vec::new(),
        players: Default::default(),
        clock: (part.carry, f64::MAX),
        values: all,
        crossings: part
            .crossings
            .into_iter()
            .map(|(path, is_open)| (NodeRecord::at(path), is_open))
            .collect(),
        followed: followed.iter().cloned().map(NodeRecord::at).map(Some).collect(),
        drivers: part.drivers.into_iter().map(by_person).collect(),
        senders: part.senders.into_iter().map(by_person).collect(),
        offers: part.offers,
        broadcasts: Vec::new(),
    };
    let cue = |(id, clip, mood): Cue| {
        let clip = clip.map(|(name, until)| CuedClip { name: name.into(), from: 0.0, until });
        let mood = MOODS.get(usize::from(mood)).copied().flatten();
        [Adjustment::Clip(clip), Adjustment::Mood(mood)].map(|it| Command::Adjust(vec![id], it))
    };
    Some((records, part.cues.into_iter().flat_map(cue).collect()))
}
