//! The level's geometry, sorted so that each cell finds its own.

mod bins;
mod pieces;
mod rect;
mod site;

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec3Swizzles};

use self::bins::{Bins, FaceId};
pub use self::pieces::Role;
pub use self::rect::Rect;
pub use self::site::{BORDER, Site};
use crate::bake::MOST_FACES;
use crate::{BakeError, BakeSettings, Cell, HeightField, Solid, Solids};

/// Metres from the origin within which there is ground.
const FURTHEST_GROUND: f32 = 200_000.0;
/// A face with a corner further than this many metres away is left out.
const FURTHEST_CORNER: f32 = 1e9;
/// A floor this many metres outside the bounds' bottom or top is still within them.
const BOUNDS_SLACK: f32 = 0.125;

pub struct Level {
    solids: Vec<Solid>,
    /// For each solid and face. Empty for a solid whose faces are all sheets.
    roles: Vec<Vec<Role>>,
    bins: Bins,
    terrains: Vec<(Rect, Arc<HeightField>)>,
    settings: BakeSettings,
    /// Where there may be ground, in plan and in height.
    bounds: Rect,
    heights: [f32; 2],
    /// Of the geometry within the bounds.
    extent: Rect,
    focus_height: f32,
}

impl Level {
    pub fn new(solids: Solids, settings: BakeSettings, focus_height: f32) -> Result<Self, BakeError> {
        let Solids { meshes: solids, terrains } = solids;
        let [min, max] = settings.bounds.unwrap_or([Vec3::NEG_INFINITY, Vec3::INFINITY]);
        let world = Rect::around([Vec2::ZERO]).grown(FURTHEST_GROUND);
        let bounds = Rect { min: min.xz(), max: max.xz() }.within(world);
        let (mut bins, mut extent, mut count) = (Bins::default(), Rect::EMPTY, 0);
        let mut is_used = vec![false; solids.len()];
        for (index, solid) in solids.iter().enumerate() {
            for (number, face) in solid.faces.iter().enumerate() {
                let rect = Rect::of_face(face);
                let reach = rect.grown(BORDER).within(bounds.grown(BORDER));
                if reach.is_empty() || !is_sound(face) {
                    continue;
                }
                count += 1;
                is_used[index] = true;
                if count <= MOST_FACES {
                    bins.add([index as u32, number as u32], reach);
                }
                if !rect.within(bounds).is_empty() {
                    extent = extent.with(rect.within(bounds));
                }
            }
        }
        if count > MOST_FACES {
            return Err(BakeError::TooManyFaces(count));
        }
        let terrains: Vec<_> = terrains.into_iter().map(|it| (it.bounds(), it)).collect();
        let parts = terrains.iter().map(|it| it.0.within(bounds)).filter(|it| !it.is_empty());
        let extent = parts.fold(extent, Rect::with);
        let roles = pieces::roles(&solids, &is_used, terrains.iter().map(|it| it.0.area()).sum());
        let heights = [min.y - BOUNDS_SLACK, max.y + BOUNDS_SLACK];
        Ok(Self { solids, roles, bins, terrains, settings, bounds, heights, extent, focus_height })
    }

    pub fn extent(&self) -> Rect {
        self.extent
    }

    pub fn has(&self, cell: Cell) -> bool {
        let rect = Rect::of_cell(cell).within(self.bounds);
        let is_within = |face: &[Vec3; 3]| {
            let [low, high] = self.heights;
            face.iter().any(|at| at.y >= low) && face.iter().any(|at| at.y <= high) && rect.meets(face)
        };
        let faces = self.bins.near(cell).map(|id| *self.face(id));
        rect.area() > 0.0 && faces.chain(self.terrain_faces(rect)).any(|it| is_within(&it))
    }

    /// All that shapes the cell's ground.
    pub fn site(&self, cell: Cell) -> Site {
        let window = Rect::of_cell(cell).grown(BORDER);
        let reach = window.within(self.bounds.grown(BORDER));
        let mut ids: Vec<_> = self.bins.near(cell).filter(|&id| reach.meets(self.face(id))).collect();
        ids.sort_unstable();
        let role = |[solid, face]: FaceId| self.roles[solid as usize].get(face as usize).copied();
        let faces = ids.into_iter().map(|id| (*self.face(id), role(id).unwrap_or(Role::Sheet)));
        let of_terrains = self.terrain_faces(reach).filter(|it| reach.meets(it)).map(|it| (it, Role::Sheet));
        let mut site = Site {
            cell,
            faces: faces.chain(of_terrains).collect(),
            step_height: self.settings.step_height,
            slope: self.settings.slope,
            bounds: window.within(self.bounds),
            heights: self.heights,
        };
        site.limit_work(self.focus_height);
        site
    }

    fn terrain_faces(&self, area: Rect) -> impl Iterator<Item = [Vec3; 3]> {
        let near = self.terrains.iter().filter(move |it| !it.0.within(area).is_empty());
        near.flat_map(move |it| it.1.faces_near(area)).filter(is_sound)
    }

    fn face(&self, [solid, face]: FaceId) -> &[Vec3; 3] {
        &self.solids[solid as usize].faces[face as usize]
    }
}

/// Whether its corners are numbers of a usable size, and differ.
fn is_sound(face @ [a, b, c]: &[Vec3; 3]) -> bool {
    face.iter().all(|corner| corner.abs().cmple(Vec3::splat(FURTHEST_CORNER)).all())
        && a != b
        && b != c
        && c != a
}
