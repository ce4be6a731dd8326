//! What one search is after.

use serde::{Deserialize, Serialize};

use crate::nav::ground::Spot;
use crate::nav::size::{AlikeSizes, Size};

/// A shared field goes on past the asker, to this many times their distance plus `EXTRA_REACH`
/// metres, so that few others have to ask.
const OVERSHOOT: f32 = 1.5;
const EXTRA_REACH: f32 = 30.0;

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(super) enum Kind {
    /// Others go there too, so the field reaches out on every side, by at least so many metres.
    Shared(f32),
    /// Only the asker's own path is sought.
    #[default]
    Single,
    /// The same from node to node, with no line traced and no jam heeded. Walking it cuts the corners.
    Hurried,
    /// Both shared and hurried.
    Sketch(f32),
}

impl Kind {
    pub fn is_hurried(self) -> bool {
        matches!(self, Self::Hurried | Self::Sketch(_))
    }
}

/// What is sought, and what has been learnt on the way.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Query {
    pub target: Spot,
    pub asker: Spot,
    pub size: Size,
    pub kind: Kind,
    /// The corners that the asker may see.
    pub near_asker: Vec<u32>,
    /// The tiles that it keeps to, if any.
    pub corridor: Vec<u32>,
    /// Of a stage: the metres left at which the next is wanted.
    pub ends_at: f32,
    /// The best node so far in the asker's sight, and the asker's distance by way of it.
    pub entry: Option<(u32, f32)>,
    /// Those for which it would have gone the same.
    pub sizes: AlikeSizes,
    /// Whether a jam has had a say in it.
    pub met_jam: bool,
    pub spent: usize,
}

impl Query {
    /// Metres from the target to which the search goes, once it has found the asker.
    pub fn reach(&self) -> f32 {
        let distance = self.entry.map_or(0.0, |entry| entry.1);
        match self.kind {
            Kind::Shared(least) => least.max(distance * OVERSHOOT + EXTRA_REACH),
            Kind::Sketch(least) => least.max(distance * OVERSHOOT),
            Kind::Single | Kind::Hurried => distance,
        }
    }
}
