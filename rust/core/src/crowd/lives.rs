//! The own places and the needs of those whose role has a routine.

use glam::Vec3;
use rstar::RTree;
use rstar::primitives::GeomWithData;
use rustc_hash::FxHashMap;

use super::Addresses;
use crate::agents::{Identity, Routine};
use crate::base::Id;
use crate::base::id_map::IdMap;
use crate::base::random::{self, Purpose};
use crate::save::city::{self, Life, Need};
use crate::scenery::Scenery;
use crate::zones::{Place, Site};

/// The value from which a need is urgent, for the least patient and for the most.
const URGENT: [f32; 2] = [0.7, 0.9];
/// Of the nearest places with room, so many are tried.
const MOST_TRIED: usize = 64;

#[derive(Default)]
pub(crate) struct Lives {
    all: IdMap<Life>,
    /// Tags and needs, each with how many want a place of that tag.
    words: Vec<(String, usize)>,
    /// By tag, the sites that may have room for a tenant. Each is made when it is needed.
    vacant: FxHashMap<u32, RTree<GeomWithData<[f32; 3], u32>>>,
}

impl Need {
    pub fn value_at(&self, now: f64) -> f32 {
        (self.value + ((now - self.at) / f64::from(self.seconds)) as f32).clamp(0.0, 1.0)
    }

    fn set(&mut self, value: f32, now: f64) {
        (self.value, self.at) = (value.clamp(0.0, 1.0), now);
    }
}

pub(super) fn urgency(who: &Identity) -> f32 {
    URGENT[0] + (URGENT[1] - URGENT[0]) * who.personality.patience
}

fn entry(site: &Site) -> GeomWithData<[f32; 3], u32> {
    GeomWithData::new(site.place.position.into(), site.number)
}

impl Lives {
    pub fn restored(saved: &city::Lives, addresses: &mut Addresses) -> Self {
        let mut lives =
            Self { words: saved.words.iter().map(|it| (it.clone(), 0)).collect(), ..Self::default() };
        saved.all.iter().for_each(|(id, life)| lives.insert(*id, life.clone(), addresses));
        lives
    }

    pub fn saved(&self, addresses: &Addresses) -> city::Lives {
        let mut all: Vec<_> = self.all.iter().map(|(&id, life)| (id, life.clone())).collect();
        all.sort_unstable_by_key(|it| it.0);
        city::Lives {
            words: self.words.iter().map(|it| it.0.clone()).collect(),
            addresses: addresses.saved(),
            all,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    pub fn get(&self, id: Id) -> Option<&Life> {
        self.all.get(&id)
    }

    pub fn word(&self, number: u32) -> &str {
        &self.words[number as usize].0
    }

    /// How many have this tag in their schedule.
    pub fn wanting(&self, tag: &str) -> usize {
        self.words.iter().find(|it| it.0 == tag).map_or(0, |it| it.1)
    }

    pub fn address_of(&self, id: Id, tag: &str) -> Option<u32> {
        self.get(id)?.places.iter().find(|it| self.word(it.0) == tag)?.1
    }

    pub fn need(&self, id: Id, name: &str) -> Option<&Need> {
        self.get(id)?.needs.iter().find(|it| self.word(it.word) == name)
    }

    /// Gives someone the life of their `routine`. They keep the places and the needs that it still has.
    pub fn fit(
        &mut self,
        who: &Identity,
        routine: &Routine,
        (seed, now): (u64, f64),
        addresses: &mut Addresses,
    ) {
        let former = if self.is_empty() { None } else { self.remove(who.id, addresses) }.unwrap_or_default();
        let mut life = Life { served_at: former.served_at, ..Life::default() };
        for (_, tag) in routine.schedule.iter().filter(|it| !it.1.is_empty()) {
            let word = self.number_of(tag);
            let address = former.places.iter().find(|it| it.0 == word).and_then(|it| it.1);
            life.places.extend(life.places.iter().all(|it| it.0 != word).then_some((word, address)));
        }
        for (index, (name, seconds)) in (0..).zip(&routine.needs) {
            let (word, mut random) =
                (self.number_of(name), random::keyed(seed, who.number, Purpose::Need, index));
            life.needs.push(match former.needs.iter().find(|it| it.word == word) {
                Some(&need) if need.seconds == *seconds => need,
                need => {
                    let value = need.map_or_else(
                        || random::between(&mut random, 0.0, urgency(who)),
                        |it| it.value_at(now),
                    );
                    Need { word, value, at: now, seconds: *seconds }
                }
            });
        }
        if !routine.is_empty() {
            self.insert(who.id, life, addresses);
        }
    }

    pub fn remove(&mut self, id: Id, addresses: &mut Addresses) -> Option<Life> {
        let life = self.all.remove(&id)?;
        for &(word, address) in &life.places {
            self.words[word as usize].1 -= 1;
            address.into_iter().for_each(|it| addresses.count_tenants(it, -1));
        }
        Some(life)
    }

    /// For one who leaves the crowd, so that their places have room again.
    pub fn end(&mut self, id: Id, addresses: &mut Addresses, scenery: &Scenery) {
        let own = self
            .remove(id, addresses)
            .into_iter()
            .flat_map(|it| it.places)
            .filter_map(|it| addresses.site(it.1?));
        for site in own.map(|it| &scenery.sites()[it]) {
            for (_, vacant) in
                self.vacant.iter_mut().filter(|it| site.place.is_tagged(&self.words[*it.0 as usize].0))
            {
                if !vacant.contains(&entry(site)) {
                    vacant.insert(entry(site));
                }
            }
        }
    }

    pub fn set_need(&mut self, id: Id, name: &str, value: f32, now: f64) {
        let needs = self.all.get_mut(&id).into_iter().flat_map(|it| &mut it.needs);
        needs.filter(|it| self.words[it.word as usize].0 == name).for_each(|it| it.set(value, now));
    }

    /// Takes off what `place` satisfies of those needs that have reached `least`.
    pub fn satisfy(&mut self, id: Id, place: &Place, least: f32, now: f64) {
        for need in self.all.get_mut(&id).into_iter().flat_map(|it| &mut it.needs) {
            let relief = place.relief(&self.words[need.word as usize].0);
            if relief > 0.0 && need.value_at(now) >= least {
                need.set(need.value_at(now) - relief, now);
            }
        }
    }

    pub fn set_served_at(&mut self, id: Id, address: Option<u32>) {
        self.all.entry(id).and_modify(|it| it.served_at = address);
    }

    /// Makes `address` their place of this tag, if their schedule has that.
    pub fn settle(&mut self, id: Id, tag: &str, address: Option<u32>, addresses: &mut Addresses) {
        let places = self.all.get_mut(&id).into_iter().flat_map(|it| &mut it.places);
        for (_, own) in places.filter(|it| self.words[it.0 as usize].0 == tag) {
            std::mem::replace(own, address).into_iter().for_each(|it| addresses.count_tenants(it, -1));
            address.into_iter().for_each(|it| addresses.count_tenants(it, 1));
        }
    }

    /// The site with this tag that is nearest to `point`, has room for so many more `tenants`, and suits.
    pub fn vacancy(
        &mut self,
        (tag, tenants): (&str, usize),
        point: Vec3,
        suits: impl Fn(&Site) -> bool,
        addresses: &Addresses,
        scenery: &Scenery,
    ) -> Option<u32> {
        let (word, sites) = (self.number_of(tag), scenery.sites());
        let room = |site: &Site| site.capacity.saturating_sub(addresses.tenants_at(site.place.key));
        let tagged = || sites.all().iter().filter(|it| it.place.is_tagged(tag)).map(entry).collect();
        let vacant = self.vacant.entry(word).or_insert_with(|| RTree::bulk_load(tagged()));
        let mut full = smallvec::SmallVec::<[_; 4]>::new();
        let open = vacant.nearest_neighbor_iter_with_distance_2(point.into()).filter(|(it, _)| {
            full.extend((room(&sites[it.data]) == 0).then_some(**it));
            room(&sites[it.data]) > 0
        });
        let mut fit =
            open.take(MOST_TRIED).filter(|it| room(&sites[it.0.data]) >= tenants && suits(&sites[it.0.data]));
        // Of those on one spot, the tree gives any first.
        let found = fit.next().map(|first| {
            fit.take_while(|it| it.1 == first.1).fold(first.0.data, |least, it| least.min(it.0.data))
        });
        full.iter().for_each(|it| _ = vacant.remove(it));
        found
    }

    /// After the sites or the roles have changed.
    pub fn forget_vacancies(&mut self) {
        self.vacant.clear();
    }

    fn insert(&mut self, id: Id, life: Life, addresses: &mut Addresses) {
        for &(word, address) in &life.places {
            self.words[word as usize].1 += 1;
            address.into_iter().for_each(|it| addresses.count_tenants(it, 1));
        }
        self.all.insert(id, life);
    }

    fn number_of(&mut self, word: &str) -> u32 {
        let number = self.words.iter().position(|it| it.0 == word).unwrap_or(self.words.len());
        self.words.extend((number == self.words.len()).then(|| (word.into(), 0)));
        number as u32
    }
}
