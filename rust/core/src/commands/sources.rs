//! Lets people in at the sources.

use glam::Vec3Swizzles;
use rand::RngExt;

use super::companions;
use super::population;
use crate::agents::Traits;
use crate::agents::{Companionship, Steering};
use crate::base::random::{self, Purpose, Random};
use crate::behavior::{Task, Visit};
use crate::crowd::{Crowd, placing, tasks};
use crate::nav::Size;
use crate::scenery::{Scenery, Source};
use crate::snapshot::{Selection, Snapshot};
use crate::stepper::Stepper;

/// Metres that must be free round a newcomer, and the points that are tried.
const ROOM: f32 = 0.4;
const TRIES: usize = 6;
/// Companies are made up within so many spells, and have these sizes.
const SPELLS: u64 = 24;
const SIZES: [u64; 10] = [2, 2, 2, 2, 2, 2, 2, 3, 3, 4];
/// Metres from the first of a company within which the others appear.
const BESIDE: f32 = 1.0;

/// Time is cut into equal spells, and one person is due at some moment of each. A company comes in the spell of its
/// first. So a source has no state.
pub(crate) fn let_people_in(seconds: f32, crowd: &mut Crowd, scenery: &Scenery, stepper: &mut Stepper) {
    let now = crowd.time.now;
    for (number, source) in (0..).zip(scenery.sources()).filter(|(_, source)| is_open(source, scenery)) {
        let [from, to] = [now, now + f64::from(seconds)].map(|time| time * f64::from(source.rate));
        for spell in from as u64..=to as u64 {
            let mut random = random::keyed(crowd.seed, number, Purpose::Source, spell);
            let moment = spell as f64 + f64::from(random::between(&mut random, 0.0, 0.999));
            if (from..to).contains(&moment) {
                let makeup = random::keyed(crowd.seed, number, Purpose::Company, 1 + spell / SPELLS);
                let due = due_in(spell % SPELLS, source.company_share, makeup) as usize;
                let count = due.min(source.most_people.saturating_sub(crowd.count()));
                let_company_in(source, count, &mut random, crowd, scenery, stepper);
            }
        }
    }
}

pub(super) fn is_open(source: &Source, scenery: &Scenery) -> bool {
    let site = source.destination.and_then(|key| scenery.sites().find(key)).map(|it| &scenery.sites()[it]);
    source.rate > 0.0 && site.is_none_or(|site| site.is_open || !site.links.is_in_sequence)
}

/// How many come in this one of [`SPELLS`].
fn due_in(spell: u64, share: f32, mut random: Random) -> u64 {
    let mean = SIZES.iter().sum::<u64>() as f32 / SIZES.len() as f32;
    let (odds, mut first) = (share / (mean * (1.0 - share) + share), 0);
    while first <= spell {
        let size = if random.random::<f32>() < odds { SIZES[random.random_range(0..SIZES.len())] } else { 1 };
        if first == spell {
            return size.min(SPELLS - first);
        }
        first += size;
    }
    0
}

/// The eldest leads. Those of a role that keeps no company only come at the same time.
fn let_company_in(
    source: &Source,
    count: usize,
    random: &mut Random,
    crowd: &mut Crowd,
    scenery: &Scenery,
    stepper: &mut Stepper,
) {
    let margin = if count > 1 { BESIDE } else { 0.0 };
    let rows: Vec<_> =
        (0..count).filter_map(|_| let_one_in(source, margin, random, crowd, scenery, stepper)).collect();
    let is_social = |&row: &usize| {
        let role = scenery.roles().row(crowd.roster[row].who.role);
        role.companionship == Companionship::Social
            && role.steering != Steering::Flocking
            && !role.is_scripted
    };
    let mut company: Vec<_> = rows.iter().copied().filter(is_social).collect();
    company.sort_by(|&a, &b| crowd.roster[b].who.body.age.total_cmp(&crowd.roster[a].who.body.age));
    company.iter().skip(1).for_each(|&row| companions::join(company[0], row, crowd, scenery));
    if let Some(site) = source.destination.and_then(|key| scenery.sites().find(key)) {
        rows.into_iter().for_each(|row| tasks::command(crowd, scenery, row, Task::Visit(Visit::led(site))));
    }
}

/// Returns their row.
fn let_one_in(
    source: &Source,
    margin: f32,
    random: &mut Random,
    crowd: &mut Crowd,
    scenery: &Scenery,
    stepper: &mut Stepper,
) -> Option<usize> {
    let role = draw_role(source, random, crowd, scenery)?;
    let (number, origin) = (scenery.networks().of_role(role), scenery.origin());
    let (ground, nearby) =
        (scenery.ground(number).walkable(Size::ORDINARY), Snapshot::new(crowd, scenery, stepper).nearby());
    let middle = ground.fitting(ground.nearest_within(source.position - origin, source.reach(), |_| true)?);
    let spot = (0..TRIES).find_map(|_| {
        let offset = random::direction(random) * source.radius * random::between(random, 0.0, 1.0).sqrt();
        let spot = ground.trace(middle, (source.position - origin).xz() + offset).end;
        let feet = ground.point(spot);
        let is_seen = || stepper.viewpoints().iter().any(|it| it.shows(feet, margin));
        let is_taken =
            || nearby.within_radius(feet + origin, ROOM, &Selection::ALL).is_ok_and(|near| !near.is_empty());
        (!(source.is_only_out_of_sight && is_seen() || is_taken())).then_some(spot)
    })?;
    population::make_room(1, crowd, scenery, stepper).ok()?;
    let row = population::add(role, Traits::default(), false, crowd, scenery);
    placing::put_on(crowd, scenery, row, number, spot);
    Some(row)
}

pub(super) fn draw_role(
    source: &Source,
    random: &mut Random,
    crowd: &Crowd,
    scenery: &Scenery,
) -> Option<u32> {
    let mut left = random::between(random, 0.0, source.mix.iter().map(|it| it.1).sum());
    let word = source.mix.iter().filter(|it| it.1 > 0.0).find(|it| {
        left -= it.1;
        left <= 0.0
    });
    let roles = match word {
        Some((word, _)) => scenery.roles().matching(word).ok()?,
        None => source.mix.is_empty().then(|| scenery.roles().present_rows().to_vec())?,
    };
    Some(population::draw_role(&roles, crowd, scenery.roles()))
}
