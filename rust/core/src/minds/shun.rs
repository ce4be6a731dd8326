//! Keeping away from places of negative interest.

use glam::Vec2;

use super::Turn;
use crate::plan::Rect;
use crate::random::Purpose;

/// Metres from the edge at which someone begins to turn, and at which they walk along it.
const NOTICE: f32 = 4.0;
const BERTH: f32 = 1.5;
/// Places looked at in one turn.
const MOST: usize = 32;

impl Turn<'_> {
    /// The unit vector `direction`, turned so that it leads round or out of what they shun.
    pub(super) fn shunning(&self, mut direction: Vec2) -> Vec2 {
        let sites = self.outlook.sites;
        if !sites.appeal(self.who.role).shuns_any {
            return direction;
        }
        sites.within(Rect::around([self.at()]).grown(NOTICE), MOST, |index| {
            let site = &sites[index];
            if self.own_number(Purpose::Aversion, index.into()) >= -site.interests[self.who.role as usize]
                || !site.is_level_with(self.walker.ground, self.walker.position.y)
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
