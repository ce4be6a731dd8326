//! All that the tiles of one cell, or of a square of them, are made from.

use std::sync::Arc;

use gentio_bake::{Bake, Cell, INSET};
use glam::{Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;
use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64;

use super::grid::{Grid, MARGIN};
use super::{Hole, Link, Patch, usable_cost, usable_enter_cost};
use super::{Paint, Tract};
use crate::base::limits::up_to;
use crate::base::plan::Rect;
use crate::nav::ground::Triangle;
use crate::nav::size::Headroom;

/// Ground that lies on other ground, and has under this share of its area, is a part of that. Else the two are
/// meshes of one floor, such as for small and for large people.
const PART: f32 = 1.0 / 3.0;
/// The triangles that tiling a hole, a link and a baked cell count for.
const PER_HOLE: usize = 12;
const PER_LINK: usize = 2;
const PER_BAKED_CELL: usize = 500;
const WIDEST_JOIN: f32 = 2.0;
/// Ground on no layer is closed to every role. This bit keeps it for the roles that would otherwise have none.
const NO_LAYER: u32 = 1 << 31;

/// What is the same all over one mesh.
#[derive(Clone, Copy, Serialize)]
pub(crate) struct Paving {
    /// If so it is no ground, and only marks what it lies on.
    pub is_mark: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_cover: bool,
    pub inset: f32,
    pub cost: f32,
    pub enter_cost: f32,
    pub layers: u32,
    pub join_margin: f32,
    /// Whether its own triangles are joined where they overlap. In a bake that is a fault beside a thin wall.
    pub joins_overlaps: bool,
    /// Tells it from others that cost to enter.
    pub owner: u32,
    /// Square metres, in all cells.
    #[serde(skip)]
    pub area: f32,
}

impl Paving {
    const BAKED: Self = Self {
        is_mark: false,
        is_cover: false,
        inset: INSET,
        cost: 1.0,
        enter_cost: 0.0,
        layers: 1,
        join_margin: 0.25,
        joins_overlaps: false,
        owner: 0,
        area: f32::INFINITY,
    };

    /// Whether it makes no difference which lies on which.
    pub fn is_like(&self, other: &Self) -> bool {
        (self.cost, self.owner, self.layers, self.is_cover)
            == (other.cost, other.owner, other.layers, other.is_cover)
    }

    /// Whether `ground` takes its layers where it lies on that.
    pub fn is_part_of(&self, ground: &Self) -> bool {
        self.is_mark || self.area < PART * ground.area
    }

    /// Whether `ground`, which comes later in precedence, takes its costs.
    pub fn marks(&self, ground: &Self) -> bool {
        self.is_part_of(ground) || self.layers & ground.layers != 0
    }
}

/// A patch, with its triangles sorted into cells.
pub(super) struct SortedPatch {
    pub patch: Arc<Patch>,
    pub paving: Paving,
    pub stamp: u64,
    /// For each cell, the triangles within its margin, and their stamp.
    pub cells: FxHashMap<Cell, (Vec<u32>, u64)>,
}

impl SortedPatch {
    pub fn new(patch: &Arc<Patch>, is_mark: bool, area: f32, grid: Grid) -> Self {
        let (mut cells, mut stamp) = (FxHashMap::<_, (Vec<_>, u64)>::default(), 0_u64);
        for (number, triangle) in (0..).zip(&patch.triangles) {
            let own =
                xxh3_64(triangle.map(|at| at.to_array().map(f32::to_le_bytes)).as_flattened().as_flattened());
            stamp = stamp.rotate_left(1) ^ own;
            grid.cells_near(triangle, |cell| {
                let (triangles, stamp) = cells.entry(cell).or_default();
                triangles.push(number);
                *stamp = stamp.wrapping_mul(31).wrapping_add(own);
            });
        }
        let enter_cost = usable_enter_cost(patch.enter_cost);
        let paving = Paving {
            is_mark,
            is_cover: patch.is_cover,
            inset: up_to(patch.inset, MARGIN),
            cost: usable_cost(patch.cost),
            enter_cost,
            layers: if patch.layers == 0 { NO_LAYER } else { patch.layers },
            join_margin: up_to(patch.join_margin, WIDEST_JOIN),
            joins_overlaps: true,
            owner: if enter_cost > 0.0 { (stamp as u32 ^ enter_cost.to_bits()) | 1 } else { 0 },
            area,
        };
        Self { patch: Arc::clone(patch), stamp: stamp ^ hash(&paving), paving, cells }
    }

    /// Marks come first, and then the smaller.
    pub fn precedence(&self) -> impl Ord + use<> {
        (!self.paving.is_mark, self.paving.area.to_bits(), self.stamp)
    }
}

/// The part of a patch or a bake that lies in a window. Its triangles have its number as their `patch`.
pub(crate) struct Mesh {
    pub paving: Paving,
    pub triangles: Vec<Triangle>,
}

/// What lies in a square of cells and within a margin round it. All that is public is relative to the ground's origin.
#[derive(Clone)]
pub(crate) struct Window {
    /// The first cell, and how many there are along each side.
    pub cell: Cell,
    pub span: i32,
    /// That of the cells.
    pub area: Rect,
    pub holes: Vec<Hole>,
    /// The smallest first.
    pub tracts: Vec<Tract>,
    pub paint: Option<Arc<Paint>>,
    /// Each with its key.
    pub links: Vec<(u64, Link)>,
    pub link_reach: f32,
    pub anchor: Vec3,
    /// In order of precedence.
    pub(super) patches: Vec<Arc<SortedPatch>>,
    pub(super) bake: Option<(Arc<Bake>, Vec<Cell>)>,
}

impl Window {
    pub fn reach(&self) -> Rect {
        self.area.grown(MARGIN)
    }

    /// Whether `triangle`, which does not cross the border, is of its cells.
    pub fn holds(&self, triangle: &Triangle) -> bool {
        triangle.centre().cmpge(self.area.min).all() && triangle.centre().cmplt(self.area.max).all()
    }

    /// In order of precedence. It bakes what has not been baked.
    pub fn meshes(&self) -> Vec<Mesh> {
        let triangle = |corners: &[Vec3; 3], patch: usize, paving: Paving, headroom: Headroom| {
            let local = Triangle::new(corners.map(|at| at - self.anchor))?;
            Some(Triangle { patch: patch as u32, inset: paving.inset, headroom, ..local })
        };
        let of_patch = |(number, it): (usize, &Arc<SortedPatch>)| {
            let near = self.triangles_of(it).into_iter().map(|own| &it.patch.triangles[own as usize]);
            let triangles =
                near.filter_map(|corners| triangle(corners, number, it.paving, Headroom::SKY)).collect();
            Mesh { paving: it.paving, triangles }
        };
        let mut meshes: Vec<_> = self.patches.iter().enumerate().map(of_patch).collect();
        if let Some((bake, cells)) = &self.bake {
            let (reach, mut triangles) = (self.reach().moved(self.anchor.xz()), Vec::new());
            for baked in cells.iter().map(|&cell| bake.cell(cell)) {
                let all = baked.triangles.iter().zip(&baked.headroom);
                let near = all.filter(|(corners, _)| Rect::around(corners.map(|it| it.xz())).meets(reach));
                triangles.extend(
                    near.filter_map(|it| triangle(it.0, meshes.len(), Paving::BAKED, Headroom::of(*it.1))),
                );
            }
            meshes.push(Mesh { paving: Paving::BAKED, triangles });
        }
        meshes
    }

    /// The edges at which its paint changes.
    pub fn borders(&self) -> impl Iterator<Item = [Vec3; 2]> {
        self.paint.iter().flat_map(|paint| paint.borders(self.reach(), self.anchor))
    }

    /// Two that have the same one give the same tiles.
    pub(super) fn stamp(&self) -> u64 {
        let is_even = self.patches.windows(2).all(|pair| pair[0].paving.is_like(&pair[1].paving));
        let of_patch = |it: &Arc<SortedPatch>| {
            (
                it.paving,
                self.parts_of(it).map(|it| it.1).collect::<Vec<_>>(),
                (!is_even).then_some(it.paving.area),
            )
        };
        let patches: Vec<_> = self.patches.iter().map(of_patch).collect();
        let baked: Vec<_> =
            self.bake.iter().flat_map(|(bake, cells)| cells.iter().map(|&it| bake.stamp(it))).collect();
        let links: Vec<_> = self.links.iter().map(|it| it.0).collect();
        let paint = self.paint.as_ref().map(|it| it.stamp);
        hash(&(self.area, patches, baked, &self.holes, &self.tracts, paint, links, self.link_reach))
    }

    /// About how many triangles it has to tile.
    pub(super) fn work(&self) -> usize {
        let own: usize = self.patches.iter().map(|it| self.triangles_of(it).len()).sum();
        own + 2 * self.borders().count()
            + PER_HOLE * (self.holes.len() + self.tracts.len())
            + PER_LINK * self.links.len()
            + PER_BAKED_CELL * usize::from(self.bake.is_some())
    }

    /// It looks at little more than that much.
    pub(super) fn has_less_work_than(&self, most: usize) -> bool {
        let mut parts = self.patches.iter().flat_map(|it| self.parts_of(it));
        self.patches.len() < most && parts.all(|it| it.0.len() < most) && self.work() < most
    }

    pub(super) fn emptied(self) -> Self {
        Self { patches: Vec::new(), bake: None, ..self }
    }

    pub(super) fn cells_from([x, z]: Cell, span: i32) -> impl Iterator<Item = Cell> {
        (x..x + span).flat_map(move |x| (z..z + span).map(move |z| [x, z]))
    }

    fn parts_of<'a>(&self, patch: &'a SortedPatch) -> impl Iterator<Item = &'a (Vec<u32>, u64)> + use<'a> {
        Self::cells_from(self.cell, self.span).filter_map(|cell| patch.cells.get(&cell))
    }

    fn triangles_of(&self, patch: &SortedPatch) -> Vec<u32> {
        let mut all: Vec<_> = self.parts_of(patch).flat_map(|it| &it.0).copied().collect();
        all.sort_unstable();
        all.dedup();
        all
    }
}

pub(super) fn hash(value: &impl Serialize) -> u64 {
    xxh3_64(&postcard::to_allocvec(value).unwrap_or_default())
}
