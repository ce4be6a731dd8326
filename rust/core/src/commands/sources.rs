//! Lets people in at the sources.

use glam::{Vec3, Vec3Swizzles};

use super::population;
use crate::agents::Traits;
use crate::base::random::{self, Purpose, Random};
use crate::behavior::{Task, Visit, VisitStage};
use crate::crowd::{Crowd, placing, tasks};
use crate::nav::Size;
use crate::scenery::{Scenery, Source};
use crate::snapshot::{Selection, Snapshot};
use crate::stepper::Stepper;

/// Metres that must be free round a newcomer, and the points that are tried.
const ROOM: f32 = 0.4;
const TRIES: usize = 6;
/// Metres outside every view that someone must be, so that neither they nor a step of theirs shows.
const UNSEEN: f32 = 1.5;

/// Time is cut into equal spells, and one person is due at some moment of each. So a source has no state.
pub(crate) fn let_people_in(seconds: f32, crowd: &mut Crowd, scenery: &Scenery, stepper: &mut Stepper) {
    let now = crowd.time.now;
    for (number, source) in (0..).zip(scenery.sources()).filter(|(_, source)| source.rate > 0.0) {
        let [from, to] = [now, now + f64::from(seconds)].map(|time| time * f64::from(source.rate));
        for spell in from as u64..=to as u64 {
            let mut random = random::keyed(crowd.seed, number, Purpose::Source, spell);
            let moment = spell as f64 + f64::from(random::between(&mut random, 0.0, 0.999));
            if (from..to).contains(&moment) && crowd.count() < source.most_people {
                let_one_in(source, &mut random, crowd, scenery, stepper);
            }
        }
    }
}

fn let_one_in(
    source: &Source,
    random: &mut Random,
    crowd: &mut Crowd,
    scenery: &Scenery,
    stepper: &mut Stepper,
) -> Option<()> {
    let mut left = random::between(random, 0.0, source.mix.iter().map(|it| it.1).sum());
    let word = source.mix.iter().filter(|it| it.1 > 0.0).find(|it| {
        left -= it.1;
        left <= 0.0
    });
    let roles = match word {
        Some((word, _)) => scenery.roles().matching(word).ok()?,
        None => source.mix.is_empty().then(|| scenery.roles().present_rows().to_vec())?,
    };
    let role = population::draw_role(&roles, crowd, scenery.roles());
    let (number, origin) = (scenery.networks().of_role(role), scenery.origin());
    let (ground, nearby) =
        (scenery.ground(number).walkable(Size::ORDINARY), Snapshot::new(crowd, scenery, stepper).nearby());
    let middle = ground.fitting(ground.nearest_within(source.position - origin, source.reach(), |_| true)?);
    let spot = (0..TRIES).find_map(|_| {
        let offset = random::direction(random) * source.radius * random::between(random, 0.0, 1.0).sqrt();
        let spot = ground.trace(middle, (source.position - origin).xz() + offset).end;
        let feet = ground.point(spot);
        let is_seen = || stepper.viewpoints().iter().any(|it| it.outside(feet + Vec3::Y) < UNSEEN);
        let is_taken =
            || nearby.within_radius(feet + origin, ROOM, &Selection::ALL).is_ok_and(|near| !near.is_empty());
        (!(source.is_only_out_of_sight && is_seen() || is_taken())).then_some(spot)
    })?;
    population::make_room(1, crowd, scenery, stepper).ok()?;
    let row = population::add(role, Traits::default(), false, crowd, scenery);
    placing::put_on(crowd, scenery, row, number, spot);
    // No script has given this order, so none hears of its outcome.
    let visit = Visit::ordered(scenery.sites().find(source.destination?)?, VisitStage::Approaching);
    tasks::command(crowd, scenery, row, Task::Visit(visit));
    Some(())
}
