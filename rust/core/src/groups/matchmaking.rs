//! Who among new people walks with whom: mostly pairs, then families and knots of friends, with ages that fit.

use rand::RngExt;
use smallvec::{SmallVec, smallvec};

use crate::base::random::Random;

/// Years. Someone under the first has a grown-up with them if there is one, who is older by the next two.
const CHILD: f32 = 12.0;
const GENERATION: [f32; 2] = [18.0, 48.0];
/// Years under which a child gets company before anyone else.
const INFANT: f32 = 8.0;
/// Friends differ in age by no more than this share of the younger's, and so many years.
const PEERS: f32 = 0.2;
const PEERS_YEARS: f32 = 2.0;
/// The most that the fastest of a company is over the slowest, and over such a child.
const SPEED_RATIO: [f32; 2] = [1.4, 2.0];
/// The odds that a pair of friends has a third, and three a fourth (after Moussaïd et al. 2010).
const ONE_MORE: f64 = 0.25;
/// The odds that a family has a second child, and a second grown-up.
const SIBLING: f64 = 0.35;
const PARTNER: f64 = 0.4;

#[derive(Clone, Copy)]
pub(crate) struct Candidate {
    pub row: u32,
    pub age: f32,
    pub speed: f32,
    /// Those with more of it get company first.
    pub keenness: f32,
    /// Only those of one circle go together.
    pub circle: u64,
}

type Company = SmallVec<[Candidate; 4]>;

/// Works through the people in batches, and carries over what rounding leaves.
pub(crate) struct Matchmaker {
    share: f32,
    /// People who should have company and have none yet.
    owed: f32,
    random: Random,
}

impl Matchmaker {
    pub fn new(share: f32, random: Random) -> Self {
        Self { share, owed: 0.0, random }
    }

    /// The rows of each company, its leader first.
    pub fn pair_off(&mut self, mut free: Vec<Candidate>) -> Vec<SmallVec<[u32; 4]>> {
        self.owed += self.share * free.len() as f32;
        free.iter_mut().for_each(|it| it.keenness += self.random.random::<f32>());
        free.sort_by(|a, b| (b.age < INFANT).cmp(&(a.age < INFANT)).then(b.keenness.total_cmp(&a.keenness)));
        let mut companies = Vec::new();
        while self.owed >= 1.0 && !free.is_empty() {
            let first = free.remove(0);
            let mut company = smallvec![first];
            if first.age < CHILD {
                self.find_family(&mut company, &mut free);
            }
            if company.len() == 1 {
                while company.len() < 4 && (company.len() == 1 || self.random.random_bool(ONE_MORE)) {
                    if !admit(&mut company, &mut free, |other| are_peers(first, other)) {
                        break;
                    }
                }
            }
            if company.len() > 1 {
                self.owed -= company.len() as f32;
                company.sort_by(|a, b| b.age.total_cmp(&a.age));
                companies.push(company.iter().map(|member| member.row).collect());
            }
        }
        companies
    }

    fn find_family(&mut self, family: &mut Company, free: &mut Vec<Candidate>) {
        let child = family[0];
        let is_parent =
            |of: Candidate, other: Candidate| (GENERATION[0]..=GENERATION[1]).contains(&(other.age - of.age));
        if admit(family, free, |other| is_parent(child, other)) {
            let parent = family[1];
            if self.random.random_bool(SIBLING) {
                admit(family, free, |other| other.age < GENERATION[0] && is_parent(other, parent));
            }
            if self.random.random_bool(PARTNER) {
                admit(family, free, |other| are_peers(parent, other) && is_parent(child, other));
            }
        }
    }
}

/// Moves the keenest of `free` who fits into `company`, and says whether there was one.
fn admit(company: &mut Company, free: &mut Vec<Candidate>, fits: impl Fn(Candidate) -> bool) -> bool {
    let keeps_up = |a: Candidate, b: Candidate| {
        a.speed.max(b.speed) <= SPEED_RATIO[usize::from(a.age.min(b.age) < INFANT)] * a.speed.min(b.speed)
    };
    let suits = |&other: &Candidate| {
        fits(other) && company.iter().all(|&member| member.circle == other.circle && keeps_up(member, other))
    };
    let found = free.iter().position(suits);
    company.extend(found.map(|index| free.remove(index)));
    found.is_some()
}

fn are_peers(a: Candidate, b: Candidate) -> bool {
    (a.age - b.age).abs() <= PEERS_YEARS + PEERS * a.age.min(b.age)
}
