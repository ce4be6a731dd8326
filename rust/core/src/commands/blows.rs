//! Knocks people down, kills them and revives them.

use glam::{Vec3, Vec3Swizzles};

use super::{Blow, Reply};
use crate::base::Id;
use crate::base::plan::{Rect, lift};
use crate::crowd::{Crowd, falling};
use crate::scenery::Scenery;
use crate::snapshot::{Selection, Sight, Snapshot};
use crate::stepper::Stepper;

/// The least and the most seconds for which someone is down after an explosion.
const DOWN: [f32; 2] = [3.0, 6.5];
/// The share of an explosion's impulse that is left at its rim, and the share of that by which it lifts.
const AT_THE_RIM: f32 = 0.15;
const UP: f32 = 0.55;
/// The share of their height up to which someone has to be behind cover.
const TRUNK: f32 = 0.6;

pub(super) fn apply(blow: Blow, crowd: &mut Crowd, scenery: &Scenery, stepper: &Stepper) -> Reply {
    match blow {
        Blow::Kill(ids) => ids.into_iter().for_each(|id| falling::kill(crowd, scenery, id)),
        Blow::Revive(ids) => ids.into_iter().for_each(|id| falling::revive(crowd, scenery, id)),
        Blow::KnockDown { ids, impulse, seconds } => crowd.for_each(&ids, |crowd, row| {
            falling::knock_down(crowd, scenery, row, impulse / crowd.roster[row].who.body.weight, seconds);
        }),
        Blow::Explode { position, radius, impulse } => {
            return explode((position, radius, impulse), crowd, scenery, stepper);
        }
    }
    Reply::new()
}

fn explode(
    (position, radius, impulse): (Vec3, f32, f32),
    crowd: &mut Crowd,
    scenery: &Scenery,
    stepper: &Stepper,
) -> Vec<Id> {
    let (nearby, point) = (Snapshot::new(crowd, scenery, stepper).nearby(), position - scenery.origin());
    let (area, sight) = (Rect::around([position.xz()]).grown(radius), Sight::new(scenery, position, radius));
    let from_middle =
        |feet: Vec3, height: f32| feet.with_y(position.y.clamp(feet.y, feet.y + height)).distance(position);
    let mut caught = nearby.ids_where(area, &Selection::ALL, |feet, walker| {
        let height = crowd.roster.draw_records()[walker.row as usize].size.y;
        from_middle(feet, height) <= radius && sight.reaches(walker, TRUNK * height)
    });
    caught.retain(|&id| {
        crowd.roster.find(id).is_some_and(|row| {
            let (body, walker) = (crowd.roster[row].who.body, crowd.roster.walker(row));
            let feet = walker.at(crowd.time.ticks, 1.0).0;
            let share = 1.0
                - (1.0 - AT_THE_RIM) * from_middle(feet + scenery.origin(), body.height)
                    / radius.max(f32::MIN_POSITIVE);
            let velocity = lift((feet - point).xz().normalize_or(-walker.heading), UP)
                * (share.max(0.0) * impulse / body.weight);
            falling::knock_down(crowd, scenery, row, velocity, falling::own_seconds(crowd, row, DOWN))
        })
    });
    caught
}
