//! Closes cracks between floors that a column's middle falls into.

use glam::IVec2;

use super::{Field, LEAST_HEADROOM, SMALLEST_STEP};
use crate::grid::WAYS;

/// The second closes the place where two cracks cross.
const ROUNDS: usize = 2;

/// Makes a floor of each ledge that has floors on both sides or on most, and none as high as theirs under it.
pub fn fill(field: &mut Field) {
    let mut ledges: Vec<_> = (0..field.floors.len()).filter(|&floor| !field.floors[floor].is_live).collect();
    for _ in 0..ROUNDS {
        let bridges: Vec<_> = ledges.extract_if(.., |&mut ledge| is_bridge(field, ledge)).collect();
        for ledge in bridges {
            if let Some(bottom) = bottom(field, ledge) {
                field.floors[bottom].is_live = false;
            }
            field.floors[ledge].is_live = true;
        }
    }
}

/// The floor close under a ledge.
fn bottom(field: &Field, ledge: usize) -> Option<usize> {
    let (own, depth) = (&field.floors[ledge], LEAST_HEADROOM.max(field.rules.climb));
    let is_close =
        |&floor: &usize| field.floors[floor].is_live && own.height - field.floors[floor].height < depth;
    (ledge + 1..field.floors_in(own.column()).end).find(is_close)
}

fn is_bridge(field: &Field, ledge: usize) -> bool {
    let own = &field.floors[ledge];
    let least = bottom(field, ledge).map_or(f32::MIN, |floor| field.floors[floor].height + SMALLEST_STEP);
    let reach = field.rules.climb + own.gradient.abs().element_sum();
    let beside = |way: IVec2| {
        let floors = field.floors[field.floors_in(own.column() + way)].iter();
        floors.filter(move |it| it.height > least && (it.height - own.height).abs() <= reach)
    };
    let has_bank = |way: IVec2| beside(way).any(|floor| floor.is_live);
    let round = || WAYS.into_iter().flat_map(|way| [way, way + way.perp()]);
    let is_crossing = || {
        round().all(|way| beside(way).next().is_some()) && round().filter(|&way| has_bank(way)).count() > 4
    };
    WAYS[..2].iter().any(|&way| has_bank(way) && has_bank(-way)) || is_crossing()
}
