//! Keeps the population round the viewpoints: those who are left behind go, and others come, where no camera sees it.

use glam::{Vec3, Vec3Swizzles};

use super::{clock_jump, population};
use crate::base::Id;
use crate::base::plan::Rect;
use crate::base::random::{self, Purpose};
use crate::crowd::{Crowd, OpenWorld, presence};
use crate::lod::{Viewpoint, ticks_within};
use crate::scenery::Scenery;
use crate::scenery::surroundings::Surroundings;
use crate::stepper::Stepper;

/// Seconds between looks at everyone.
const ROUND: f32 = 0.27;
/// The factor on the radius beyond which people go, so that those at the rim do not come and go by turns.
const RIM: f32 = 1.06;
/// The most who come in a round: so many, and this share of the population.
const MOST_COMING: (usize, f32) = (16, 0.1);
/// The share by which the population may be off what belongs there, which is known only roughly.
const SLACK: f32 = 0.03;
/// Metres that hide a newcomer's company too.
const COMPANY: f32 = 1.5;

/// Where people belong, and where they are seen.
struct Range<'a> {
    viewpoints: &'a [Viewpoint],
    settings: OpenWorld,
}

impl Range<'_> {
    fn holds(&self, point: Vec3, factor: f32) -> bool {
        self.viewpoints.iter().any(|it| it.position.xz().distance(point.xz()) < factor * self.settings.radius)
    }

    fn shows(&self, point: Vec3) -> bool {
        let sight = if self.settings.sight > 0.0 { self.settings.sight + 2.0 * COMPANY } else { f32::MAX };
        self.viewpoints.iter().any(|it| it.shows(point, COMPANY) && it.position.distance(point) < sight)
    }
}

pub(super) fn is_on(crowd: &Crowd, stepper: &Stepper) -> bool {
    crowd.open_world.radius > 0.0 && !stepper.viewpoints().is_empty()
}

/// Comes before a tick's step.
pub(crate) fn run(seconds: f32, crowd: &mut Crowd, scenery: &mut Scenery, stepper: &mut Stepper) {
    if is_on(crowd, stepper) && crowd.time.ticks.is_multiple_of(ticks_within(ROUND, seconds)) {
        want_ground(crowd, scenery, stepper);
        turn_over(false, crowd, scenery, stepper);
    }
}

/// Has the far ground of a large level baked round the viewpoints. Says whether any of it is lacking.
pub(super) fn want_ground(crowd: &Crowd, scenery: &mut Scenery, stepper: &Stepper) -> bool {
    let areas =
        stepper.viewpoints().iter().map(|it| Rect::around([it.position.xz()]).grown(crowd.open_world.radius));
    let cells: Vec<_> =
        areas.filter(|_| scenery.has_further_ground()).flat_map(|area| scenery.unbaked_cells(area)).collect();
    scenery.builder_mut().want_cells(cells)
}

/// The first population comes all at once, and in view too.
pub(super) fn turn_over(is_first: bool, crowd: &mut Crowd, scenery: &Scenery, stepper: &mut Stepper) {
    let viewpoints = stepper.viewpoints().to_vec();
    let (range, radius) =
        (Range { viewpoints: &viewpoints, settings: crowd.open_world }, crowd.open_world.radius);
    let mut random = random::keyed(crowd.seed, 0, Purpose::Turnover, crowd.time.now.to_bits());
    let Some(mut surroundings) = Surroundings::of(scenery, &viewpoints, radius, &mut random) else { return };
    let wanted = surroundings.share_of(crowd.population.unwrap_or(0));
    let (count, mut leaving, spare) = sort_out(&range, crowd, scenery);
    let excess = (count - leaving.len()).saturating_sub(wanted + (SLACK * wanted as f32) as usize);
    leaving.extend(spare.into_iter().rev().take(excess));
    presence::despawn(crowd, scenery, &leaving);
    let most = if is_first { usize::MAX } else { MOST_COMING.0 + (MOST_COMING.1 * wanted as f32) as usize };
    let coming = wanted.saturating_sub(count - leaving.len()).min(most);
    // One at a time would have no company.
    if coming < (wanted / 50).clamp(1, 8) {
        return;
    }
    let is_fit = |point: Vec3| range.holds(point, 1.0) && (is_first || !range.shows(point));
    surroundings.aim(
        wanted,
        crowd.roster.walkers().iter().filter(|it| it.is_alive()).map(|it| it.position),
        is_fit,
    );
    let Some(lacking) = population::lacking_by_share(coming, scenery, &mut random) else { return };
    if surroundings.has_room() && population::make_room(coming, crowd, scenery, stepper).is_ok() {
        let is_warm = is_first && std::mem::take(&mut crowd.starts_warm);
        let settle = |id: Id, crowd: &mut Crowd| {
            clock_jump::put(
                id,
                |point, is_indoors| if is_indoors { range.holds(point, 1.0) } else { is_fit(point) },
                crowd,
                scenery,
            );
        };
        let draw = |ground, _, random: &mut _| surroundings.draw(ground, random, is_fit);
        population::settle_in(
            lacking,
            (draw, settle),
            if is_first { &[] } else { &viewpoints },
            is_warm,
            crowd,
            scenery,
            stepper,
        );
    }
    crowd.roster.file_strays();
}

/// How many of the population are alive; those who have been left behind; and the others who could go unnoticed.
fn sort_out(range: &Range, crowd: &Crowd, scenery: &Scenery) -> (usize, Vec<Id>, Vec<Id>) {
    let (mut count, mut behind, mut spare) = (0, Vec::new(), Vec::new());
    let may_go = |row: usize| {
        let walker = crowd.roster.walker(row);
        !population::is_directed(row, crowd)
            && !crowd.kept.contains(&crowd.roster[row].who.id)
            && !range.shows(walker.position)
    };
    for (row, record) in crowd
        .roster
        .records()
        .iter()
        .enumerate()
        .filter(|it| it.1.who.is_resident && crowd.roster.walker(it.0).is_alive())
    {
        count += 1;
        // A company goes together, or not at all.
        let own = [row as u32];
        let members = record
            .mind
            .membership
            .map_or(&own[..], |it| &crowd.groups[it.group].members)
            .iter()
            .map(|&it| it as usize);
        if members.clone().all(may_go) {
            let is_near = members.clone().any(|it| range.holds(crowd.roster.walker(it).position, RIM));
            if is_near {
                spare.extend(record.mind.membership.is_none().then_some(record.who.id))
            } else {
                behind.push(record.who.id)
            }
        }
    }
    for person in crowd.away.people().filter(|it| it.is_resident && !crowd.falls.is_dead(it.id)) {
        count += 1;
        if !person.is_directed() && !crowd.kept.contains(&person.id) {
            let is_near = person.stay.is_some() && range.holds(person.position - scenery.origin(), RIM);
            if is_near { spare.push(person.id) } else { behind.push(person.id) }
        }
    }
    (count, behind, spare)
}
