//! Keeping away from places of negative interest.

use glam::Vec2;

use super::{Identity, Turn};
use crate::plan::Rect;
use crate::random::{self, Purpose};

/// Metres from the edge at which someone begins to turn, and at which they walk along it.
const NOTICE: f32 = 4.0;
const BERTH: f32 = 1.5;
/// Places looked at in one turn.
const MOST: usize = 32;

impl Turn<'_> {
    /// The unit vector `direction`, turned so that it leads round or out of what they, or those with them, shun.
    pub(super) fn shunning(&self, mut direction: Vec2) -> Vec2 {
        let sites = self.outlook.sites;
        let company = self.followers().map(|it| &it.record.who).chain([self.who]);
        if !sites.is_any_shunned || !company.clone().any(|who| sites.appeal(who.role).shuns_any) {
            return direction;
        }
        sites.within(Rect::around([self.at()]).grown(NOTICE), MOST, |index| {
            let site = &sites[index];
            let shuns = |who: &Identity| {
                let mut own = random::keyed(self.outlook.seed, who.number, Purpose::Aversion, index.into());
                random::between(&mut own, 0.0, 1.0) < -site.interests[who.role as usize]
            };
            if !company.clone().any(shuns) || !site.is_level_with(self.walker.ground, self.walker.position.y)
            {
                return;
            }
            let (outside, outward) = site.edge(self.at());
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
}
