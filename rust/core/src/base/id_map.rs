//! A hash map that keeps ids which follow each other side by side, so that reading it in their order seldom waits
//! for memory.

use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, Hasher};

use rustc_hash::FxBuildHasher;

use super::Id;

/// So many low bits of an id are its place in a run. The runs are scattered.
const RUN_BITS: u32 = 4;

pub(crate) type IdMap<T> = HashMap<Id, T, BuildHasherDefault<IdHasher>>;

#[derive(Default)]
pub(crate) struct IdHasher(u64);

impl Hasher for IdHasher {
    fn write(&mut self, bytes: &[u8]) {
        self.0 = FxBuildHasher.hash_one(bytes);
    }

    #[inline]
    fn write_i64(&mut self, id: Id) {
        let place = id.cast_unsigned() % (1 << RUN_BITS);
        // The map finds a bucket by the low bits, and tells neighbours apart by the high ones.
        self.0 = (FxBuildHasher.hash_one(id >> RUN_BITS) << RUN_BITS | place) ^ place.rotate_right(RUN_BITS);
    }

    #[inline]
    fn finish(&self) -> u64 {
        self.0
    }
}
