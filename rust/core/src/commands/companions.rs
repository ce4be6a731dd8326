//! Gives new people of the population their company, and pets their owners.

use glam::Vec2;

use crate::agents::{Companionship, Steering, Walker};
use crate::behavior::Record;
use crate::crowd::{Crowd, membership, placing};
use crate::groups::{Candidate, Group, Matchmaker};
use crate::lod::Viewpoint;
use crate::nav::ground::Spot;
use crate::scenery::Scenery;

/// People among whom companions are sought. They then lie near each other in memory.
pub(super) const ACQUAINTANCES: usize = 512;
/// Years from which someone keeps a pet.
const PET_OWNER: f32 = 15.0;
/// Metres between companions at their start.
const ARM_LENGTH: f32 = 0.8;

/// Makes companies of those from the row `first` on.
pub(super) fn find_company(first: usize, matchmaker: &mut Matchmaker, crowd: &mut Crowd, scenery: &Scenery) {
    let candidates = (first..crowd.roster.count()).filter_map(|row| {
        let (who, ground) = (crowd.roster[row].who, crowd.roster.walker(row).ground);
        let role = scenery.roles().row(who.role);
        let clique = if role.is_scripted { u64::from(who.role) + 1 } else { 0 };
        (role.companionship == Companionship::Social && role.steering != Steering::Flocking).then_some(
            Candidate {
                row: row as u32,
                age: who.body.age,
                speed: who.body.preferred_speed,
                keenness: who.personality.sociability,
                circle: clique << 32 | u64::from(ground),
            },
        )
    });
    for company in matchmaker.pair_off(candidates.collect()) {
        company[1..].iter().for_each(|&row| join(company[0] as usize, row as usize, crowd, scenery));
    }
}

/// Gives each pet from the row `first` on a grown-up who walks alone or leads: the newest who has none. One that
/// is out of sight stays so.
pub(super) fn find_owners(first: usize, viewpoints: &[Viewpoint], crowd: &mut Crowd, scenery: &Scenery) {
    let mut owners = (0..crowd.roster.count()).rev();
    for pet in first..crowd.roster.count() {
        let is_seen =
            |row: usize| viewpoints.iter().any(|it| it.shows(crowd.roster.walker(row).position, ARM_LENGTH));
        let could_own = |&row: &usize| {
            let Record { who, mind } = &crowd.roster[row];
            let is_open = |group: &Group| {
                group.frame.is_none() && !group.members.iter().any(|&it| crowd.roster[it as usize].who.is_pet)
            };
            who.is_resident
                && crowd.roster.walker(row).is_up()
                && (is_seen(pet) || !is_seen(row))
                && who.body.age >= PET_OWNER
                && scenery.roles().row(who.role).companionship == Companionship::Social
                && mind.membership.is_none_or(|it| it.rank == 0 && is_open(&crowd.groups[it.group]))
        };
        if crowd.roster[pet].who.is_pet
            && let Some(owner) = owners.by_ref().take(4 * ACQUAINTANCES).find(could_own)
        {
            join(owner, pet, crowd, scenery);
        }
    }
}

/// Puts someone new beside `leader`, in their company.
pub(super) fn join(leader: usize, row: usize, crowd: &mut Crowd, scenery: &Scenery) {
    let group = crowd.roster[leader].mind.membership.map(|it| it.group).unwrap_or_else(|| {
        let group = crowd.groups.add();
        membership::add(crowd, group, &[leader as u32]);
        group
    });
    let (&Walker { ground, spot, heading, .. }, rank) =
        (crowd.roster.walker(leader), crowd.groups[group].members.len());
    let floor = scenery.ground(ground).walkable(crowd.roster.walker(row).size);
    let sides = [Vec2::Y, Vec2::NEG_Y, Vec2::NEG_X, Vec2::X].into_iter().cycle().skip(rank - 1).take(4);
    let traces = sides.map(|side| floor.trace(spot, spot.at + heading.rotate(side) * ARM_LENGTH).end);
    let room = |it: &Spot| floor.wall_distance(*it).min(0.2) * it.at.distance(spot.at);
    let beside = traces
        .reduce(|best, next| if room(&next) > 1.05 * room(&best) { next } else { best })
        .unwrap_or(spot);
    if crowd.roster.walker(row).ground == ground {
        placing::put_on(crowd, scenery, row, ground, beside)
    } else {
        placing::put_down(crowd, scenery, row, floor.point(beside) + scenery.origin())
    }
    membership::add(crowd, group, &[row as u32]);
    membership::fall_in(crowd, scenery, row, false);
    let (until_decision, walker) = (crowd.roster.walker(leader).until_decision, crowd.roster.walker_mut(row));
    walker.turn_to(heading);
    walker.until_decision = until_decision;
}
