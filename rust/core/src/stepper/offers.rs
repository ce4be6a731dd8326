//! Tells a script who is free to choose what to do next.

use crate::base::Event;
use crate::crowd::{Crowd, tasks};
use crate::scenery::Scenery;

/// Seconds in which everyone comes round.
const ROUND: f64 = 2.0;

/// Goes through the part of the crowd that falls to the last `seconds`.
pub(super) fn offer_choices(crowd: &mut Crowd, scenery: &Scenery, seconds: f32) {
    let (count, now) = (crowd.roster.count(), crowd.time.now);
    if count == 0 || !crowd.offers_all && !scenery.roles().rows().iter().any(|role| role.is_scripted) {
        return;
    }
    let [from, to] = [now - f64::from(seconds), now].map(|time| (time / ROUND * count as f64) as usize);
    for row in (from..to.min(from + count)).map(|row| row % count) {
        if tasks::is_scripted(crowd, scenery, row) && crowd.roster[row].mind.task.behaviour().is_free() {
            crowd.events.push(Event::Undecided(crowd.roster[row].who.id));
        }
    }
}
