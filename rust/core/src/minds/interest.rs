//! Which place someone would like to visit.

use rand::RngExt;

use super::Turn;
use crate::plan::Rect;
use crate::random::Purpose;

/// Seconds for which someone keeps their mind about one place. Asking again at every turn would
/// make any interest a certainty.
const MOOD: f64 = 100.0;
/// A role with more places than this weighs those within `NEAR` metres and a few others.
const FEW: usize = 48;
const NEAR: f32 = 90.0;
const OTHERS: usize = 4;

impl Turn<'_> {
    /// Whether they may be at `site` at all.
    pub(super) fn suits(&self, site: u32) -> bool {
        let site = &self.outlook.sites[site];
        let [youngest, oldest] = site.place.age;
        site.interests[self.who.role as usize] > 0.0
            && (youngest..=oldest).contains(&self.who.body.age.floor())
    }

    pub(super) fn site_of_this_cell(&self) -> Option<u32> {
        if self.outlook.sites.appeal(self.who.role).attractive.is_empty() {
            return None;
        }
        let owners = self.outlook.sites.owners(self.walker.position);
        let first = self.who.number as usize % owners.len().max(1);
        owners[first..].iter().chain(&owners[..first]).copied().find(|&site| self.fancies(site))
    }

    /// A draw among the places that they fancy, by interest and nearness.
    pub(super) fn site_further_off(&mut self) -> Option<u32> {
        let (sites, mut random) = (self.outlook.sites, self.random.clone());
        let attractive = &sites.appeal(self.who.role).attractive;
        let others: [u32; OTHERS] = std::array::from_fn(|_| self.random.random());
        let (mut total, mut chosen) = (0.0, None);
        let mut weigh = |site: u32| {
            if self.fancies(site) {
                let distance = sites[site].place.position.distance(self.walker.position);
                let far = (distance / 60.0) * (distance / 60.0);
                let weight =
                    sites[site].interests[self.who.role as usize] / ((distance + 20.0) * (1.0 + far * far));
                total += weight;
                if random.random::<f32>() * total <= weight {
                    chosen = Some(site);
                }
            }
        };
        if attractive.len() <= FEW {
            attractive.iter().copied().for_each(weigh);
        } else {
            sites.within(Rect::around([self.at()]).grown(NEAR), 4 * FEW, &mut weigh);
            others.into_iter().for_each(|draw| weigh(attractive[draw as usize % attractive.len()]));
        }
        chosen
    }

    fn fancies(&self, index: u32) -> bool {
        let (site, now) = (&self.outlook.sites[index], self.outlook.now);
        let is_done_with =
            self.thought.mind.done_with.is_some_and(|(site, until)| site == index && now < until);
        let Some(floor) =
            site.floors[self.walker.ground as usize].filter(|_| !is_done_with && self.suits(index))
        else {
            return false;
        };
        // Moods change at another moment for each person.
        let mood = (now / MOOD + f64::from(self.own_number(Purpose::Habits, 2))) as u64;
        self.own_number(Purpose::Interest, mood << 32 | u64::from(index))
            < site.interests[self.who.role as usize]
            && self.ground.leads(self.ground.piece_at(self.walker.spot), self.ground.piece_at(floor.anchor))
    }
}
