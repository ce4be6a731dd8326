//! Adds those whom the sources would have let in before a warm start, and who would still be about.

use glam::Vec3;

use super::warm_start::Placer;
use super::{population, sources};
use crate::agents::Traits;
use crate::base::random::{self, Purpose, Random};
use crate::behavior::{Task, Visit};
use crate::crowd::{Crowd, placing, tasks};
use crate::nav::ground::Spot;
use crate::nav::size::Size;
use crate::scenery::{Scenery, Source};
use crate::stepper::Stepper;
use crate::zones::{Activity, Site};

/// Seconds for which the sources are taken to have run, and the most people of one that are looked at.
const BEFORE: f32 = 300.0;
const MOST: f32 = 100_000.0;
/// Metres a second, the seconds that it takes a line to move up, and the metres by which a way is scattered.
const PACE: f32 = 1.2;
const MOVING_UP: f32 = 1.5;
const SCATTER: f32 = 1.5;
/// Places of a sequence that are followed.
const LONGEST: usize = 8;

enum Found<'a> {
    Walking(Spot, &'a Site),
    /// For so many seconds more.
    Staying(Spot, &'a Site, f32),
}

pub(super) fn fill(crowd: &mut Crowd, scenery: &Scenery, stepper: &mut Stepper) {
    for (number, source) in (0..).zip(scenery.sources()).filter(|it| sources::is_open(it.1, scenery)) {
        for nth in 0..(source.rate * BEFORE).min(MOST) as u32 {
            let mut random = random::keyed(crowd.seed, number, Purpose::WarmStart, nth.into());
            let seconds = (nth as f32 + random::between(&mut random, 0.0, 1.0)) / source.rate;
            if crowd.count() < source.most_people {
                add(source, seconds, &mut random, crowd, scenery, stepper);
            }
        }
    }
}

/// Someone who came so many `seconds` ago.
fn add(
    source: &Source,
    seconds: f32,
    random: &mut Random,
    crowd: &mut Crowd,
    scenery: &Scenery,
    stepper: &mut Stepper,
) -> Option<()> {
    let role = sources::draw_role(source, random, crowd, scenery)?;
    let ground = scenery.networks().of_role(role);
    let found = find(source, ground, seconds, random, scenery)?;
    let (Found::Walking(spot, site) | Found::Staying(spot, site, _)) = found;
    if crowd.attendance[site.number].load() >= site.capacity {
        return None;
    }
    population::make_room(1, crowd, scenery, stepper).ok()?;
    let row = population::add(role, Traits::default(), false, crowd, scenery);
    placing::put_on(crowd, scenery, row, ground, spot);
    crowd.roster.walker_mut(row).turn_to((site.centre() - spot.at).normalize_or(glam::Vec2::X));
    match found {
        Found::Walking(..) => tasks::command(crowd, scenery, row, Task::Visit(Visit::led(site.number))),
        Found::Staying(.., left) => Placer { scenery, stepper }.bring_in(row, site, left, crowd),
    }
    Some(())
}

/// None if they would have gone, are free by now, or are on a way that is not straight.
fn find<'a>(
    source: &Source,
    number: u32,
    mut seconds: f32,
    random: &mut Random,
    scenery: &'a Scenery,
) -> Option<Found<'a>> {
    let (ground, sites) = (scenery.ground(number).walkable(Size::ORDINARY), scenery.sites());
    let mut from = ground.nearest_within(source.position - scenery.origin(), source.reach(), |_| true)?;
    let mut choices = &[sites.find(source.destination?)?][..];
    for _ in 0..LONGEST {
        let mut any = |among: &[u32]| {
            among.get(random::between(random, 0.0, among.len() as f32) as usize).map(|&it| &sites[it])
        };
        let site = any(choices).map(|site| any(&site.links.peers).unwrap_or(site)).filter(|it| it.is_open)?;
        let to = site.floors[number as usize]?.anchor;
        let walk = Some(Vec3::distance(ground.point(from), ground.point(to)) / PACE)
            .filter(|_| ground.leads(from, to))?;
        if seconds < walk {
            let at = from.at.lerp(to.at, seconds / walk)
                + random::direction(random) * random::between(random, 0.0, SCATTER);
            let spot = ground.trace(from, at).end;
            let is_fit = ground.sees(from, to) && !ground.triangle(spot.triangle).rules.is_road;
            return is_fit.then_some(Found::Walking(spot, site));
        }
        let stay = random::between(random, site.place.stay[0], site.place.stay[1]);
        let served = site.links.peers.len().max(1) as f32 / (stay + MOVING_UP);
        match site.place.activity {
            Activity::Exit => return None,
            _ if seconds < walk + stay => return Some(Found::Staying(to, site, walk + stay - seconds)),
            Activity::Queue if random::between(random, 0.0, source.rate) > served => {
                return Some(Found::Staying(to, site, 0.0));
            }
            _ => (from, choices, seconds) = (to, &site.links.next, seconds - walk - stay),
        }
    }
    None
}
