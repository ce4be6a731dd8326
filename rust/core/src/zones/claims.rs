//! What one crowd holds of the places, as the level's other crowds see it.

use rustc_hash::FxHashMap;

use crate::base::Id;

pub(crate) struct Claims {
    /// Where two crowds have taken the same at the same time, the one with the lower keeps it.
    pub rank: Id,
    /// By the place's key.
    pub places: FxHashMap<u64, Claim>,
}

pub(crate) struct Claim {
    pub booked: usize,
    /// For each of the place's posts.
    pub posts: Vec<bool>,
}
