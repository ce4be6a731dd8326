//! Stands the fallen up, and clears the dead away.

use super::collisions;
use crate::agents::{Fall, FallEnd};
use crate::base::Id;
use crate::crowd::{Crowd, falling, presence};
use crate::lod::{Viewpoint, ticks_within};
use crate::scenery::{Player, Scenery};

/// Seconds between looks at the dead.
const ROUND: f32 = 0.27;

/// Someone who is under a car stays down.
pub(super) fn end_falls(crowd: &mut Crowd, scenery: &Scenery, players: &[Player]) {
    let now = crowd.time.now;
    while let Some((id, fall)) =
        crowd.falls.endings().due(now).and_then(|id| Some((id, crowd.falls.get(id)?)))
    {
        if fall.is_deadly() {
            presence::despawn(crowd, scenery, &[id]);
        } else {
            falling::stand_up(crowd, scenery, id);
        }
    }
    if players.is_empty() {
        return;
    }
    let about_to_rise =
        crowd.falls.endings().all().take_while(|it| it.0 <= now + Fall::GETTING_UP + f64::from(ROUND));
    let is_pinned = |id: &Id| {
        crowd.roster.find(*id).is_some_and(|row| {
            collisions::covers(players, crowd.roster.walker(row).position + scenery.origin())
        })
    };
    for id in about_to_rise
        .filter(|it| it.0 >= now + Fall::GETTING_UP)
        .map(|it| it.1)
        .filter(is_pinned)
        .collect::<Vec<_>>()
    {
        let later = FallEnd::UpAt(now + Fall::GETTING_UP + 2.0 * f64::from(ROUND));
        crowd.falls.set(
            id,
            crowd.falls.get(id).map(|it| Fall { end: if it.is_deadly() { it.end } else { later }, ..it }),
        );
    }
}

/// The oldest go first. Whom a camera sees goes only if there are too many all the same, and then sinks away.
pub(super) fn clear_corpses(crowd: &mut Crowd, scenery: &Scenery, viewpoints: &[Viewpoint]) {
    let (corpses, now) = (crowd.falls.corpses(), crowd.time.now);
    if corpses.count() == 0 || !crowd.time.ticks.is_multiple_of(ticks_within(ROUND, crowd.time.last_tick)) {
        return;
    }
    let oldest =
        if crowd.corpses.lifetime > 0.0 { now - f64::from(crowd.corpses.lifetime) } else { f64::MIN };
    let is_seen = |id: Id| {
        crowd
            .roster
            .find(id)
            .is_some_and(|row| viewpoints.iter().any(|it| it.shows(crowd.roster.walker(row).position, 0.0)))
    };
    let (excess, mut unseen, mut seen) =
        (corpses.count().saturating_sub(crowd.corpses.most), Vec::new(), Vec::new());
    for (died_at, id) in corpses.all() {
        if died_at > oldest && unseen.len() >= excess {
            break;
        }
        match is_seen(id) {
            true => seen.extend((seen.len() < excess).then_some(id)),
            false => unseen.push(id),
        }
    }
    for &id in seen.iter().take(excess.saturating_sub(unseen.len())) {
        crowd
            .falls
            .set(id, crowd.falls.get(id).map(|it| Fall { end: FallEnd::GoneAt(now + Fall::SINKING), ..it }));
    }
    presence::despawn(crowd, scenery, &unseen);
}
