//! Getting to a seat past those who sit already: round them to the end of its row, and in along that.

use glam::Vec2;

use super::{Turn, travel};
use crate::agents::Walker;
use crate::base::plan::nearest_on_segment;
use crate::nav::ground::Spot;
use crate::zones::Post;

/// Metres from the line along a row within which someone is in it, and from their own line at which someone who sits is
/// in the way.
const IN_ROW: f32 = 0.36;
const IN_THE_WAY: f32 = 0.4;
/// Metres over which they look for those, and from which they walk along them.
const SIGHT: f32 = 12.0;
const CLOSE: f32 = 1.2;

/// Walks to `spot`, which is that of `post`.
pub(super) fn make_for(turn: &mut Turn, posts: &[Post], post: &Post, spot: Spot) {
    let Some(row) = post
        .row
        .filter(|_| travel::is_in_line_with(turn, spot) && sitter_before(turn, spot.at, SIGHT).is_some())
    else {
        return travel::reach(turn, spot);
    };
    let outward = std::iter::successors(Some(post), |it| Some(&posts[usize::from(it.row?.outward?)]));
    let line = outward.map(|it| it.spot).chain([row.gate]);
    let is_along = |(inner, outer): &(Spot, Spot)| {
        let nearest = nearest_on_segment(turn.at(), inner.at, outer.at);
        let is_at_gate =
            || nearest.distance(turn.at()) < 2.0 * IN_ROW && sitter_before(turn, nearest, CLOSE).is_none();
        nearest.distance(turn.at()) < IN_ROW || *outer == row.gate && is_at_gate()
    };
    if let Some((inner, outer)) = line.clone().zip(line.skip(1)).find(is_along) {
        turn.walk(crate::agents::Gait::Walk, inner.at + (inner.at - outer.at).clamp_length_max(IN_ROW));
        return;
    }
    let gate = turn.own_spot(post.ground, row.gate);
    let sitter = sitter_before(turn, gate.at, CLOSE);
    travel::reach(turn, gate);
    if let Some(sitter) = sitter {
        let along = sitter.heading.perp() * sitter.heading.perp_dot(gate.at - spot.at).signum();
        turn.divert(turn.at() + along * CLOSE);
    }
}

/// Someone who is wedged in beside those who sit steps out before them.
pub(super) fn step_into_lane(turn: &mut Turn) {
    /// Seconds of being held up.
    const WEDGED: f32 = 2.0;
    if turn.walker.stalled > WEDGED && turn.walker.is_walking() {
        let is_beside = |it: &&Walker| {
            it.is_aloft()
                && (turn.at() - glam::Vec3Swizzles::xz(it.position)).dot(it.heading).abs() < IN_THE_WAY
        };
        let sitter = turn.neighbours(2.0 * IN_THE_WAY).find(is_beside);
        sitter.into_iter().for_each(|it| turn.divert(turn.at() + it.heading * CLOSE));
    }
}

/// Someone who sits on the first `metres` of the line to `aim`.
fn sitter_before<'a>(turn: &Turn<'a>, aim: Vec2, metres: f32) -> Option<&'a Walker> {
    const STRETCH: f32 = 3.0;
    let (from, to, perception) = (turn.at(), turn.at().move_towards(aim, metres), turn.perception);
    let middles = (0..=(from.distance(to) / STRETCH) as u8)
        .map(|it| from.move_towards(to, STRETCH * (f32::from(it) + 0.5)));
    let slots = middles.flat_map(|it| perception.grid.runs(it, STRETCH / 2.0 + IN_THE_WAY, 0).flatten());
    slots.map(|slot| &perception.walkers[slot]).find(|it| {
        let at = glam::Vec3Swizzles::xz(it.position);
        it.is_aloft()
            && !it.is_gone
            && (at - from).dot(to - from) > 0.0
            && nearest_on_segment(at, from, to).distance(at) < IN_THE_WAY
            && (it.position.y - turn.walker.position.y).abs() < 1.5
    })
}
