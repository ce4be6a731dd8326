//! Reads a scene's ground for the core.

mod bake;
mod changes;
mod colliders;
mod estimate;
mod reader;
mod regions;
mod signature;
mod solids;
mod survey;

pub use gentio_core::BakedTiles;
use gentio_core::{Level, Rect, limits, tiles};
use glam::Vec3Swizzles;
use godot::prelude::*;

use self::bake::Bake;
pub use self::changes::{Stamp, passage};
pub use self::estimate::GroundEstimate;
pub use self::reader::GroundReader;
pub use self::signature::signature;
use self::survey::Survey;
use super::Host;
use crate::{convert, report};

pub const NO_GROUND: &str = "the level has no ground. Give it a floor (a mesh, a static collider, CSG or a \
    GridMap) or a NavigationRegion3D with a baked mesh, or point the level property at the node that holds them";
const NOTHING_WALKABLE: &str = "the bake found nowhere to walk. Check that the floor faces up, is wider \
    than 1 m, is no steeper than max_slope and lies within bake_bounds";
/// Metres that an endless floor reaches beyond the zones and the rest of the level.
const ENDLESS_FLOOR_MARGIN: f32 = 30.0;

/// How the ground is found.
#[derive(Clone)]
pub struct GroundSettings {
    pub always_bakes: bool,
    pub collision_mask: u32,
    /// Global, with a positive width and depth. With no height it has no top or bottom.
    pub bounds: Option<Aabb>,
    /// Metres.
    pub step_height: f32,
    /// Degrees.
    pub slope: f32,
    /// What Bake Ground saved.
    pub saved: PackedByteArray,
}

/// A level on its way to the core.
pub struct Loading {
    level: Level,
    bake: Option<Bake>,
    /// Whether another focus would give another ground.
    pub follows_focus: bool,
}

impl Loading {
    /// Begins to read the level of `host`, with the help of its saved bake.
    pub fn of(host: &Host, settings: &GroundSettings) -> Result<Box<Self>, String> {
        if !host.level.is_inside_tree() {
            return Err(format!(
                "its level, \"{}\", is not in the scene tree. Add the level to the tree, then call restart()",
                host.level.get_name()
            ));
        }
        let saved = BakedTiles::read(settings.saved.as_slice());
        let saved = saved.map_err(|problem| report::warning(&host.node, problem)).unwrap_or_default();
        Self::begin(&host.level, settings, &host.focus(), &saved).map(Box::new)
    }

    /// Reads all that it needs from `root`, which is in the tree. `focus` holds the points that matter most.
    /// The tiles that are `known` are not baked again.
    pub fn begin(
        root: &Gd<Node>,
        settings: &GroundSettings,
        focus: &[Vector3],
        known: &BakedTiles,
    ) -> Result<Self, String> {
        let survey = Survey::of(root, settings.collision_mask);
        let regions = survey.regions.iter().filter_map(regions::patch).collect();
        let links = survey.links.iter().filter_map(regions::link).collect();
        if !survey.bakes(settings) {
            return Ok(Self {
                level: Level { patches: regions, links, ..Level::default() },
                bake: None,
                follows_focus: false,
            });
        }

        let focus: Vec<_> =
            focus.iter().map(|&at| convert::to_core(at)).filter(|&at| limits::is_in_range(at)).collect();
        let focus_height = focus.first().map_or(0.0, |at| at.y);
        let focus = Rect::around(focus.iter().map(|at| at.xz()));
        let chosen = settings.bounds.map(convert::footprint);
        let (is_bare, bodies) = (survey.is_bare(), survey.bodies.clone());
        let mut solid = solids::gather(&survey, chosen)?;
        let extent = |faces: &[convert::Face]| Rect::around(faces.as_flattened().iter().map(|at| at.xz()));
        let endless = chosen.unwrap_or_else(|| extent(&solid).union(focus).grown(ENDLESS_FLOOR_MARGIN));
        let endless = colliders::endless_floors(&bodies, endless);
        solid.extend(&endless);

        let extent = extent(&solid);
        if extent.is_empty() {
            return Err(if chosen.is_some() && !is_bare { NOTHING_WALKABLE } else { NO_GROUND }.into());
        }
        let bounds =
            chosen.map_or_else(|| tiles::default_bounds(extent, focus), |chosen| chosen.intersection(extent));
        let tiles = tiles::cut(&solid, bounds).map_err(|error| error.to_string())?;
        Ok(Self {
            level: Level { patches: Vec::new(), marks: regions, links, solid },
            bake: Some(Bake::new(tiles, settings.clone(), focus_height, known)),
            follows_focus: chosen.is_none() && (bounds != extent || !endless.is_empty()),
        })
    }

    /// The share of the bake that is done.
    pub fn progress(&self) -> f32 {
        self.bake.as_ref().map_or(1.0, Bake::progress)
    }

    /// What has been baked. None if the ground is regions.
    pub fn into_tiles(self) -> Option<BakedTiles> {
        self.bake.map(|bake| bake.done)
    }

    /// Bakes on this thread. Only in place of `poll`.
    pub fn finish(&mut self) -> Result<Level, String> {
        self.bake.iter_mut().for_each(Bake::finish);
        self.poll().unwrap_or_else(|| Err(NOTHING_WALKABLE.into()))
    }

    /// The level, once, when it is ready.
    pub fn poll(&mut self) -> Option<Result<Level, String>> {
        if let Some(bake) = &mut self.bake {
            let patch = bake.poll()?;
            if patch.triangles.is_empty() {
                return Some(Err(NOTHING_WALKABLE.into()));
            }
            self.level.patches.push(patch);
        }
        Some(Ok(std::mem::take(&mut self.level)))
    }
}

/// Whether `root` holds anything that could become ground.
pub fn may_have_ground(root: &Gd<Node>, settings: &GroundSettings) -> bool {
    let survey = Survey::of(root, settings.collision_mask);
    !(survey.bakes(settings) && survey.is_bare())
}
