//! Keeping away from places of negative interest.

use glam::Vec2;

use super::company;
use super::{Identity, Turn};
use crate::base::plan::Rect;
use crate::base::random::{self, Purpose};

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
            let along = outward.perp() * outward.perp_dot(direction).signum();
            direction = outward * least + along * (1.0 - least * least).sqrt();
        }
    });
    direction
}
