//! Who keeps which post.

use rustc_hash::FxHashMap;

use super::matching;
use crate::base::Id;
use crate::save::records::{Keeper, Zone};
use crate::scenery::Station;

/// By the key of each station that has been given someone. One whose keeper a script has removed stays empty.
#[derive(Default)]
pub(crate) struct Keepers(pub FxHashMap<u64, Keeper>);

impl Keepers {
    /// Those of a save whose posts are among `stations`. The others are free.
    pub fn restored(saved: &[(Zone, Keeper)], stations: &[Station]) -> Self {
        let known: Vec<_> = stations.iter().map(|it| (it.key, it.name.as_str(), it.position)).collect();
        let keys = matching::nodes(&Vec::from_iter(saved.iter().map(|it| it.0.clone())), &known);
        Self(keys.into_iter().zip(saved).filter_map(|(key, it)| Some((key?, it.1))).collect())
    }

    pub fn saved(&self, stations: &[Station]) -> Vec<(Zone, Keeper)> {
        let record = |it: &Station| {
            Some((Zone { name: it.name.clone(), position: it.position }, *self.0.get(&it.key)?))
        };
        stations.iter().filter_map(record).collect()
    }

    pub fn of(&self, key: u64) -> Option<Id> {
        self.0.get(&key).map(|it| it.id)
    }
}
