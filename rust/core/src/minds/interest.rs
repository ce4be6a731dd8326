//! Which place someone would like to visit.

use rand::RngExt;

use super::Turn;
use crate::plan::Rect;
use crate::random::Purpose;

/// Seconds for which someone keeps their mind about one place. Asking again at every turn would
/// make any interest a certainty.
const MOOD: f64 = 100.0;
/// A role with more places than this weighs those within the first of these metres that holds one
/// they fancy, and else any one.
const FEW: usize = 16;
const MOST_WEIGHED: usize = 192;
const REACHES: [f32; 3] = [75.0, 150.0, 400.0];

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
        let anywhere: u32 = random.random();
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
            chosen.is_some()
        };
        if attractive.len() <= FEW {
            attractive.iter().for_each(|&site| _ = weigh(site));
        } else {
            let mut has_choice = false;
            for reach in REACHES {
                if !has_choice {
                    sites.within(Rect::around([self.at()]).grown(reach), MOST_WEIGHED, |site| {
                        has_choice = weigh(site)
                    });
                }
            }
            if !has_choice {
                weigh(attractive[anywhere as usize % attractive.len()]);
            }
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
