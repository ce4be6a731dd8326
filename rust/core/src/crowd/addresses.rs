//! The places that people keep: their own, and those that they are inside. An address outlasts its place, and finds
//! it again when that comes back, as in a streamed level or after a load.

use rustc_hash::FxHashMap;

use super::matching;
use crate::save::records::Zone;
use crate::scenery::Scenery;

struct Address {
    zone: Zone,
    /// Of its place, while that is there.
    key: Option<u64>,
    site: Option<u32>,
    /// Those whose own place it is, and those who are inside.
    tenants: usize,
    inside: usize,
}

#[derive(Default)]
pub(crate) struct Addresses {
    all: Vec<Address>,
    of_key: FxHashMap<u64, u32>,
    /// Those that have no place, and that nobody names.
    free: Vec<u32>,
}

impl Addresses {
    /// None has a place or a person yet.
    pub fn restored(zones: &[Zone]) -> Self {
        let address =
            |zone: &Zone| Address { zone: zone.clone(), key: None, site: None, tenants: 0, inside: 0 };
        Self { all: zones.iter().map(address).collect(), ..Self::default() }
    }

    pub fn saved(&self) -> Vec<Zone> {
        self.all.iter().map(|it| it.zone.clone()).collect()
    }

    pub fn key(&self, address: u32) -> Option<u64> {
        self.all[address as usize].key
    }

    pub fn site(&self, address: u32) -> Option<u32> {
        self.all[address as usize].site
    }

    pub fn tenants_at(&self, key: u64) -> usize {
        self.of_key.get(&key).map_or(0, |&it| self.all[it as usize].tenants)
    }

    pub fn count_tenants(&mut self, address: u32, change: isize) {
        let tenants = &mut self.all[address as usize].tenants;
        *tenants = tenants.saturating_add_signed(change);
    }

    pub fn count_inside(&mut self, address: u32, change: isize) {
        let inside = &mut self.all[address as usize].inside;
        *inside = inside.saturating_add_signed(change);
    }

    /// It is added if need be.
    pub fn of(&mut self, site: u32, scenery: &Scenery) -> u32 {
        let key = scenery.sites()[site].place.key;
        *self.of_key.entry(key).or_insert_with(|| {
            let address = Address {
                zone: zone_of(site, scenery),
                key: Some(key),
                site: Some(site),
                tenants: 0,
                inside: 0,
            };
            let number = self.free.pop().unwrap_or(self.all.len() as u32);
            match self.all.get_mut(number as usize) {
                Some(former) => *former = address,
                None => self.all.push(address),
            }
            number
        })
    }

    /// Follows sites that were laid out anew. Returns those with people inside whose place is another now, each with
    /// the key that it had.
    pub fn follow(&mut self, scenery: &Scenery) -> FxHashMap<u32, Option<u64>> {
        let former: Vec<_> = self.all.iter().map(|it| it.key).collect();
        self.of_key.retain(|&key, _| scenery.sites().find(key).is_some());
        let is_used = |it: &Address| it.tenants + it.inside > 0;
        let has_place = |it: &Address| it.key.is_some_and(|key| self.of_key.contains_key(&key));
        let (lost, free) = (0..self.all.len() as u32)
            .filter(|&it| !has_place(&self.all[it as usize]))
            .partition::<Vec<_>, _>(|&it| is_used(&self.all[it as usize]));
        if !lost.is_empty() {
            let sites = scenery
                .sites()
                .all()
                .iter()
                .map(|it| &it.place)
                .filter(|it| !self.of_key.contains_key(&it.key));
            let unclaimed: Vec<_> =
                sites.map(|it| (it.key, it.name.as_str(), it.position + scenery.origin())).collect();
            let zones: Vec<_> = lost.iter().map(|&it| self.all[it as usize].zone.clone()).collect();
            for (&address, key) in lost.iter().zip(matching::nodes(&zones, &unclaimed)) {
                key.into_iter().for_each(|key| _ = self.of_key.entry(key).or_insert(address));
            }
        }
        self.free = free;
        self.all.iter_mut().for_each(|it| (it.key, it.site) = (None, None));
        for (&key, &address) in &self.of_key {
            let address = &mut self.all[address as usize];
            (address.key, address.site) = (Some(key), scenery.sites().find(key));
            address.site.into_iter().for_each(|site| address.zone = zone_of(site, scenery));
        }
        let changed =
            (0..).zip(self.all.iter().zip(former)).filter(|(_, (it, key))| it.inside > 0 && it.key != *key);
        changed.map(|(address, (_, key))| (address, key)).collect()
    }

    pub fn shift(&mut self, by: glam::Vec3) {
        self.all.iter_mut().for_each(|it| it.zone.position += by);
    }
}

fn zone_of(site: u32, scenery: &Scenery) -> Zone {
    let place = &scenery.sites()[site].place;
    Zone { name: place.name.clone(), position: place.position + scenery.origin() }
}
