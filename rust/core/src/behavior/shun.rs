//! Keeping away from places of negative interest.

use glam::Vec2;

use super::company;
use super::{Identity, Turn};
use crate::base::plan::Rect;
use crate::base::random::{self, Purpose};
use crate::zones::Site;

/// Metres from the edge at which someone begins to turn, and at which they walk along it.
const NOTICE: f32 = 4.0;
const BERTH: f32 = 1.5;
/// Places looked at in one turn.
const MOST: usize = 32;

/// The unit vector `direction`, turned so that it leads round or out of what they, or those with them, shun.
pub(super) fn shunning(turn: &Turn, mut direction: Vec2) -> Vec2 {
    let sites = turn.perception.sites;
    let company = company::followers(turn).map(|it| &it.record.who).chain([turn.who]);
    if !sites.is_any_shunned || !company.clone().any(|who| sites.appeal(who.role).shuns_any) {
        return direction;
    }
    sites.within(Rect::around([turn.at()]).grown(NOTICE), MOST, |index| {
        let site = &sites[index];
        let shuns = |who: &Identity| {
            let mut own = random::keyed(turn.perception.seed, who.number, Purpose::Aversion, index.into());
            random::between(&mut own, 0.0, 1.0) < -site.interests[who.role as usize]
        };
        if !company.clone().any(shuns) || !site.is_level_with(turn.walker.ground, turn.walker.position.y) {
            return;
        }
        let (outside, outward) = site.edge(turn.at());
        let least = if outside < BERTH {
            (1.0 - outside / BERTH).min(0.95)
        } else {
            (BERTH - outside) / (NOTICE - BERTH)
        };
        if direction.dot(outward) < least {
            let nearer = outward.perp() * outward.perp_dot(direction).signum();
            let across = |along: Vec2| direction.perp() * direction.perp_dot(along).signum();
            let is_leaving = direction.dot(outward) > 0.0;
            let has_room = |along: &Vec2| is_leaving || has_room_beside(turn, site, across(*along));
            if let Some(along) = [nearer, -nearer].into_iter().find(has_room) {
                direction = outward * least + along * (1.0 - least * least).sqrt();
            }
        }
    });
    direction
}

/// Whether one can pass `site` on the `side` of it. If there is no such side, people pass through.
fn has_room_beside(turn: &Turn, site: &Site, side: Vec2) -> bool {
    const FAR: f32 = 100.0;
    site.floors[turn.walker.ground as usize].is_none_or(|floor| {
        let needed = FAR - site.edge(floor.anchor.at + side * FAR).0 + BERTH;
        turn.ground.free_run(floor.anchor, side, needed, f32::MAX) > needed - BERTH / 3.0
    })
}
