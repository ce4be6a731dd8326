//! Where in their day someone is found. Life goes round from a walk to a stay and back, so the odds of finding them in a
//! stay are its share of one round.

use super::wander::Wander;
use super::{Perception, Task, Turn, company, interest, sequence};
use crate::base::random::{self, Purpose};
use crate::zones::{Activity, Site, Sites};

/// Seconds of a round besides the stay and the way there: the outings, and the search after those.
const BETWEEN: f32 = 165.0;
/// Seconds for which someone who fancies no place waits for another mood, and how many of those are tried.
const MOOD: f32 = 100.0;
const MOODS: u8 = 3;
/// The way there over the straight line.
const DETOUR: f32 = 1.3;
/// Seconds of the way there besides that.
const SETTING_OFF: f32 = 6.0;
/// People in the longest line that someone of middling patience joins.
const LINE: usize = 24;
/// Places of a sequence that are followed.
const LONGEST: usize = 6;

pub(crate) enum Opening {
    Walking(Task),
    /// At this site, for so many seconds more.
    Staying(u32, f32),
}

/// What is known of the places, and of those who have been given their opening.
pub(crate) struct Rounds {
    /// The greatest share of a round that anyone spends in stays. Only so many look for a place.
    staying: f32,
    /// For each site, about how many come to it in their rounds.
    demand: Vec<f32>,
}

impl Rounds {
    pub fn new(sites: &Sites) -> Self {
        let share = |site: &Site| match site.place.activity {
            _ if site.links.is_in_sequence => 1.0,
            Activity::Queue => (mean_stay(site) / (mean_stay(site) + BETWEEN)).max(0.5),
            _ => mean_stay(site) / (mean_stay(site) + BETWEEN),
        };
        Self {
            staying: sites.all().iter().map(share).fold(0.0, f32::max),
            demand: vec![0.0; sites.all().len()],
        }
    }
}

impl Perception<'_> {
    /// For the person in `row`, who is free.
    pub fn opening(&self, row: usize, rounds: &mut Rounds) -> Opening {
        let mut turn = self.turn_of(row);
        let moment = turn.between(0.0, 1.0);
        (moment < rounds.staying).then(|| self.stay_at(row, moment, rounds)).flatten().unwrap_or_else(|| {
            let nearest = self.sites.owners(turn.walker.position).first();
            let metres = nearest.map_or(0.0, |&site| self.sites[site].edge(turn.at()).0.max(0.0));
            let way_there = SETTING_OFF + DETOUR * metres / turn.speed.max(0.1);
            Opening::Walking(match turn.between(0.0, BETWEEN + way_there) < way_there {
                true => turn.decision.mind.task,
                false => Task::Wander(Wander::midway(&mut turn, metres)),
            })
        })
    }

    /// Whether they would go in with a companion.
    pub fn would_join(&self, row: usize, site: u32) -> bool {
        let turn = self.turn_of(row);
        !turn.who.is_pet
            && (self.sites[site].links.is_in_sequence || interest::would_join(&turn, turn.record(), site))
    }

    /// The stay that falls at this `moment` of their round, which runs from 0 to 1.
    fn stay_at(&self, row: usize, moment: f32, rounds: &mut Rounds) -> Option<Opening> {
        let (moods, first) = (0..MOODS).map(f32::from).find_map(|moods| {
            let later = Perception { now: self.now + f64::from(MOOD * moods), ..*self };
            let mut turn = later.turn_of(row);
            let id = turn.who.id;
            turn.random = random::keyed(self.seed, turn.who.number, Purpose::Start, 2 + moods as u64);
            let has_room = |&site: &u32| {
                self.sites[site].place.activity == Activity::Queue || self.attendance[site].has_room_for(id)
            };
            let near = interest::site_of_this_cell(&turn).filter(has_room);
            Some((moods, near.or_else(|| interest::site_further_off(&mut turn)).filter(has_room)?))
        })?;
        let mut turn = self.turn_of(row);
        turn.between(0.0, 1.0);
        let (mut stays, mut round, mut at) = (Vec::new(), BETWEEN + MOOD * moods, turn.walker.position);
        let is_reached = |site: &&Site| {
            site.floors[turn.walker.ground as usize].is_some_and(|it| turn.can_get_to(it.anchor))
        };
        let mut random = turn.random.clone();
        let mut next = Some(&self.sites[first]);
        while let Some(site) =
            next.filter(|it| stays.len() < LONGEST && it.place.activity != Activity::Exit).filter(is_reached)
        {
            round += DETOUR * at.distance(site.place.position) / turn.speed.max(0.1);
            let demand = &mut rounds.demand[site.number as usize];
            *demand += (1 + company::followers(&turn).count()) as f32 / rounds.staying;
            if joins_backlog(&turn, site, *demand, round) {
                return Some(Opening::Staying(site.number, 0.0));
            }
            let seconds = mean_stay(site);
            round += seconds;
            stays.push((site, seconds));
            let choice = random::between(&mut random, 0.0, site.links.next.len() as f32) as usize;
            (at, next) = (site.place.position, site.links.next.get(choice).map(|&it| &self.sites[it]));
        }
        let mut left = moment * round;
        let (site, _) = stays.into_iter().find(|(_, seconds)| {
            left -= seconds;
            left < 0.0
        })?;

        site.is_open.then_some(Opening::Staying(site.number, -left))
    }
}

/// A line holds those of its `demand` whom it does not serve in a `round`.
fn joins_backlog(turn: &Turn, site: &Site, demand: f32, round: f32) -> bool {
    let (ahead, served) = (turn.admission(site).booked(), round / (mean_stay(site) + sequence::MOVING_UP));
    site.place.activity == Activity::Queue && site.is_open && ahead < LINE && (ahead as f32) < demand - served
}

fn mean_stay(site: &Site) -> f32 {
    site.place.stay[0].midpoint(site.place.stay[1])
}
