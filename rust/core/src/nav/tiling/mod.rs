//! Makes the tiles of one window from what lies in and round it. It reads no other tile, so windows can be tiled in any
//! order and on any thread, and the same window always gives the same tiles.

mod corner;
mod cut;
mod draft;
mod flips;
mod gaps;
mod holes;
mod marks;
mod nodes;
mod parts;
mod shortcuts;
mod split;
mod stairs;
mod stitch;
mod walls;

use std::sync::atomic::{AtomicUsize, Ordering};

use self::cut::{Cutter, Cutters};
use self::draft::Draft;
use self::holes::Holes;
use self::parts::Parts;
use super::ground::{CellTiles, Tile};
use super::level::{Mesh, Window};
use crate::base::threads;
use crate::nav::level::{Access, Hole};

/// Cells that are worth a thread.
const CELLS_PER_THREAD: usize = 3;

/// For the roles that have this `access`, on all processors.
pub(crate) fn tile_all(windows: &[Window], access: Access) -> Vec<CellTiles> {
    let next = AtomicUsize::new(0);
    let work = || {
        let taken = std::iter::from_fn(|| windows.get(next.fetch_add(1, Ordering::Relaxed)));
        taken.map(|window| CellTiles { cell: window.cell, tiles: tile(window, access) }).collect::<Vec<_>>()
    };
    let threads = windows.len() / CELLS_PER_THREAD;
    let mut all = std::thread::scope(|scope| {
        let spawn =
            |_| std::thread::Builder::new().name("gentio-ground".into()).spawn_scoped(scope, work).ok();
        let helpers: Vec<_> =
            (1..if threads > 1 { threads.min(threads::useful()) } else { 0 }).filter_map(spawn).collect();
        let mut all = work();
        for helper in helpers {
            all.extend(helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        all
    });
    all.sort_unstable_by_key(|it| it.cell);
    all
}

fn tile(window: &Window, access: Access) -> Vec<Tile> {
    let blocked = window.tracts.iter().filter(|it| it.is_blocked && it.applies_to(access));
    let holes: Vec<_> = window
        .holes
        .iter()
        .cloned()
        .chain(blocked.map(|it| Hole::between(it.corners.into(), it.heights)))
        .collect();
    let (meshes, holes): (Vec<Mesh>, _) = (window.meshes(), Holes::new(&holes));
    let mut triangles = marks::lay(window, &meshes, &holes, access);
    if !triangles.iter().any(|it| window.holds(it)) {
        return Vec::new();
    }
    flips::improve(&mut triangles, |it| window.holds(it));
    let mut draft = Draft::new(triangles, &meshes, &holes, &[]);
    let gaps = gaps::find(&draft, window.area);
    if !gaps.is_empty() {
        let cutters = Cutters::new(gaps.iter().map(|gap| Cutter::along(gap.ends, gaps::OWN_FLOOR)).collect());
        let triangles = draft.triangles().flat_map(|(_, it)| cutters.cut(it, |_| true)).collect();
        draft = Draft::new(triangles, &meshes, &holes, &gaps);
    }
    let parts = Parts::of(&draft, window);
    let mut graph = nodes::find(&mut draft, &parts, window, access.layers);
    shortcuts::add(&draft.ground, &parts, &mut graph);
    split::into_tiles(&draft, &parts, graph, &gaps)
}
