//! Has the far ground of a large level baked when someone needs it.

use std::collections::{BTreeSet, HashMap};

use gentio_bake::Cell;
use glam::{Vec2, Vec3, Vec3Swizzles};

use super::ground;
use crate::base::plan::Rect;
use crate::base::{Id, limits};
use crate::crowd::{Crowd, sending};
use crate::nav::Size;
use crate::nav::ground::{Ground, Spot};
use crate::orders::{Destination, PendingOrder};
use crate::scenery::Scenery;
use crate::stepper::{Stepper, rounds};

/// Metres round someone within which the ground is baked before they get there.
const AHEAD: f32 = 24.0;
/// Metres to either side of a straight way that are baked first.
const BESIDE: f32 = 16.0;

/// Wants the ground round the global `points`. Says whether any of it is lacking.
pub(crate) fn want_round(points: impl IntoIterator<Item = Vec3>, scenery: &mut Scenery) -> bool {
    if !scenery.has_further_ground() {
        return false;
    }
    let local =
        points.into_iter().filter(|&it| limits::is_in_range(it)).map(|point| (point - scenery.origin()).xz());
    let cells: BTreeSet<_> =
        local.flat_map(|at| scenery.unbaked_cells(Rect::around([at]).grown(AHEAD))).collect();
    let is_lacking = !cells.is_empty();
    scenery.builder_mut().want_cells(cells);
    is_lacking
}

/// Looks at a few people in each tick.
pub(crate) fn look_ahead(crowd: &Crowd, scenery: &mut Scenery, seconds: f32) {
    let (rows, origin) = (rounds::rows(crowd.roster.count(), crowd.time.now, seconds), scenery.origin());
    want_round(rows.map(|row| crowd.roster.walker(row).position + origin), scenery);
}

/// Carries out the orders whose ground is in force, or refuses them. Those that may find a way over ground that is not
/// baked yet wait for more of it.
pub(crate) fn take_pending(crowd: &mut Crowd, scenery: &mut Scenery) {
    let mut due = crowd.orders.take_pending(scenery.builder().changes());
    if scenery.has_further_ground() {
        let (mut wanted, mut rims) = (BTreeSet::new(), HashMap::new());
        due.retain(|&(id, order)| {
            let cells = cells_for(id, order, crowd, scenery, &mut rims);
            if !cells.is_empty() {
                crowd.orders.defer(id, order);
            }
            wanted.extend(cells.iter().copied());
            cells.is_empty()
        });
        scenery.builder_mut().want_cells(wanted);
    }
    sending::carry_out(due, crowd, scenery);
}

/// The unbaked cells next to each piece that has been looked at, by its ground, size and number.
type Rims = HashMap<(u32, Size, u32), Vec<Cell>>;

/// Bakes, at once, all that it takes to know the ground at `point`, and whether the person with this id has a way
/// there.
pub(super) fn explore(
    point: Vec3,
    id: Option<Id>,
    crowd: &mut Crowd,
    scenery: &mut Scenery,
    stepper: &mut Stepper,
) {
    let order = PendingOrder::Send(Destination { point, radius: 0.0 });
    want_round([point], scenery);
    while scenery.has_further_ground() && limits::is_in_range(point) {
        ground::catch_up(crowd, scenery, stepper);
        let cells = id.map(|id| cells_for(id, order, crowd, scenery, &mut Rims::new()));
        if !scenery.builder_mut().want_cells(cells.unwrap_or_default()) {
            break;
        }
    }
}

/// What to bake next for an order: round its target and, while it has no way, along the straight line and then round
/// the smaller of the two pieces.
fn cells_for(id: Id, order: PendingOrder, crowd: &Crowd, scenery: &Scenery, rims: &mut Rims) -> Vec<Cell> {
    let (PendingOrder::Send(to), Some(row)) = (order, crowd.roster.find(id)) else { return Vec::new() };
    let (walker, point) = (crowd.roster.walker(row), to.point - scenery.origin());
    let round_target: Vec<_> = scenery.unbaked_cells(Rect::around([point.xz()]).grown(BESIDE)).collect();
    if !round_target.is_empty() || sending::spot_for(scenery, walker, to, &mut None).is_some() {
        return round_target;
    }
    let ground = scenery.ground(walker.ground);
    let Some(goal) = ground.nearest_within(point, to.radius + BESIDE, |_| true) else { return Vec::new() };
    let [own, theirs] = [walker.spot, goal].map(|spot| {
        let key = (walker.ground, walker.size, ground.pieces(walker.size).number(ground.room_at(spot)));
        rims.entry(key).or_insert_with(|| rim(ground, walker.size, spot, scenery)).clone()
    });
    if own.is_empty() || theirs.is_empty() || ground.walkable(walker.size).leads(walker.spot, goal) {
        return Vec::new();
    }
    let line = along([walker.spot.at, goal.at], scenery);
    if !line.is_empty() { line } else { std::cmp::min_by_key(theirs, own, Vec::len) }
}

fn along([from, to]: [Vec2; 2], scenery: &Scenery) -> Vec<Cell> {
    let steps = (from.distance(to) / BESIDE) as usize + 1;
    let points = (0..=steps).map(|step| from.lerp(to, step as f32 / steps as f32));
    points.flat_map(|at| scenery.unbaked_cells(Rect::around([at]).grown(BESIDE))).collect()
}

/// The unbaked cells that the piece of `spot` touches.
fn rim(ground: &Ground, size: Size, spot: Spot, scenery: &Scenery) -> Vec<Cell> {
    const TOUCHING: f32 = 0.1;
    let pieces = ground.pieces(size);
    let own = ground.rooms().filter(|(room, _)| pieces.number(*room) == pieces.number(ground.room_at(spot)));
    let cells: BTreeSet<_> =
        own.flat_map(|(_, bounds)| scenery.unbaked_cells(bounds.grown(TOUCHING))).collect();
    cells.into_iter().collect()
}
