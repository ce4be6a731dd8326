//! How fast someone walks when it is up to them.

use super::{Identity, Turn, company};
use crate::agents::SpeedModel;
use crate::base::random::{self, Purpose};
use crate::nav::ground::Rules;

/// The most that their own pace differs from their preferred speed, as a share of it. It
/// gives walkers the 0.2 m/s of outdoor recordings. A company has this share of it.
const SCATTER: f32 = 0.4;
const IN_COMPANY: f32 = 0.9;
/// Between these ages the pace falls to this share, which is about 1 m/s at over 80 (Bohannon and Andrews 2011).
const AGEING: [f32; 2] = [62.0, 88.0];
const AGED: f32 = 0.76;

/// Slows or quickens a walk that nobody has ordered. A company keeps to its oldest.
pub(super) fn take_own(turn: &mut Turn) {
    hurry_across(turn);
    let is_samsons = |who: &Identity| turn.perception.roles.row(who.role).speed_model != SpeedModel::Range;
    if !is_samsons(turn.who) {
        return;
    }
    let company = company::followers(turn).map(|it| &it.record.who).filter(|it| is_samsons(it));
    let (age, share) =
        company.fold((turn.who.body.age, 1.0), |(age, _), it| (age.max(it.body.age), IN_COMPANY));
    let mut own = random::keyed(turn.perception.seed, turn.who.number, Purpose::Habits, 5);
    let haste: f32 = (0..2).map(|_| random::between(&mut own, -1.0, 1.0)).sum();
    let aged = ((age - AGEING[0]) / (AGEING[1] - AGEING[0])).clamp(0.0, 1.0);
    turn.speed *= (1.0 + share * SCATTER * haste / 2.0) * (1.0 + (AGED - 1.0) * aged);
}

/// People cross a road briskly.
pub(super) fn hurry_across(turn: &mut Turn) {
    const BRISK: f32 = 1.2;
    if turn.ground.triangle(turn.walker.spot.triangle).rules.is_road
        && turn.ground.summary().cheapest < Rules::ROAD
    {
        turn.speed *= BRISK;
    }
}
