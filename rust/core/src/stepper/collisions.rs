//! What the players do to those whom they meet.

use glam::{Vec3, Vec3Swizzles};

use super::Sorting;
use crate::agents::Walker;
use crate::base::Event;
use crate::base::plan::{Rect, lift};
use crate::behavior::Task;
use crate::crowd::{Crowd, falling};
use crate::scenery::{Player, Scenery};

/// Ticks of its way ahead within which a player meets people, as the engine's physics must not meet them first.
const AHEAD: f32 = 1.5;
/// Metres beside the shoulders that count as a touch, and between the points of its way that are tried.
const TOUCH: f32 = 0.06;
const STEP: f32 = 0.2;
/// Metres a second towards someone at which a player jostles them.
const JOSTLING: f32 = 0.25;
/// Seconds for which someone who stands turns to who has jostled them.
const GLARE: f32 = 1.6;
/// The least and the most seconds for which someone is down who was run down.
const DOWN: [f32; 2] = [4.0, 7.0];
/// Of the speed at which they are thrown: the shares by which they go aside and up.
const ASIDE: f32 = 0.3;
const UP: f32 = 0.3;
/// Metres that someone may be from where the grid has them.
const SLACK: f32 = 2.0;

/// Each player's way counts once.
pub(super) fn meet_players(
    crowd: &mut Crowd,
    scenery: &Scenery,
    sorting: &Sorting,
    players: &mut [Player],
    met: &mut Vec<u32>,
) {
    for player in players.iter_mut().filter(|it| it.velocity.length() > JOSTLING) {
        let (position, tick) = (player.position - scenery.origin(), crowd.time.last_tick);
        let way = [-player.seconds, AHEAD * tick].map(|seconds| position.xz() + player.velocity * seconds);
        let steps = (way[0].distance(way[1]) / STEP).min(256.0) as u16 + 1;
        let is_met = |walker: &Walker| {
            let gap = |step: u16| {
                player.gap_to(walker.position.xz() - way[0].lerp(way[1], f32::from(step) / f32::from(steps)))
            };
            let height = crowd.roster[walker.row as usize].who.body.height;
            position.y < walker.position.y + height
                && position.y + player.size.y > walker.position.y
                && (0..=steps).any(|step| gap(step) < walker.radius + TOUCH)
        };
        let area = Rect::around(way).grown(player.size.xz().length() / 2.0 + SLACK);
        sorting.grid().visit_cells(area, |slot, _| {
            let walker = &crowd.roster.walkers()[slot];
            met.extend((walker.is_up() && !walker.is_gone && is_met(walker)).then_some(walker.row));
        });
        met.drain(..).for_each(|row| meet(crowd, scenery, row as usize, player));
        player.velocity = glam::Vec2::ZERO;
    }
}

fn meet(crowd: &mut Crowd, scenery: &Scenery, row: usize, player: &Player) {
    let (who, walker) = (crowd.roster[row].who, crowd.roster.walker(row));
    let (offset, now) = ((walker.position + scenery.origin() - player.position).xz(), crowd.time.now);
    let (along, speed) = player.velocity.normalize_and_length();
    if let Some(thrown) = player.throws(who.body.weight) {
        let side = (along.perp_dot(offset) / player.size.xz().min_element().max(0.1)).clamp(-1.0, 1.0);
        let velocity = lift(along + along.perp() * (ASIDE * side), UP) * thrown;
        if falling::knock_down(crowd, scenery, row, velocity, falling::own_seconds(crowd, row, DOWN)) {
            crowd.events.push(Event::Hit {
                id: who.id,
                by: player.key,
                speed,
                impulse: thrown * who.body.weight,
            });
        }
    } else if player.velocity.dot(offset.normalize_or(along)) > JOSTLING
        && !matches!(crowd.roster[row].mind.task, Task::TakenOver(_))
        && !crowd.cues.get(who.id).is_some_and(|it| it.is_vexed(now))
    {
        crowd.cues.edit(who.id, |cue| cue.jostled_at = Some(now));
        crowd.events.push(Event::Bumped(who.id, player.key));
        let is_at_leisure = !crowd.roster[row].mind.task.is_urgent();
        let walker = crowd.roster.walker_mut(row);
        if is_at_leisure && walker.is_standing() && !walker.is_aloft() && walker.until_decision > 0.0 {
            (walker.intent.facing, walker.until_decision) = (-offset.normalize_or(along), GLARE);
        }
    }
}

/// Whether one of `players` is over the global `feet`.
pub(super) fn covers(players: &[Player], feet: Vec3) -> bool {
    players
        .iter()
        .any(|it| (it.position.y - feet.y).abs() < 1.5 && it.gap_to((feet - it.position).xz()) < -TOUCH)
}
