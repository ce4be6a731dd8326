//! A level on its way to the core.

use std::time::Duration;

use gentio_core::{BakeSettings, BakedTiles, Level, Obstacle, Rect, limits};
use glam::{Vec3, Vec3Swizzles};
use godot::prelude::*;

use super::geometry::Geometry;
use super::geometry::solids::{self, Extent};
use super::navigation::{Area, Navigation, NavigationMap};
use super::shift::{Anchor, Shifts};
use super::survey::Survey;
use super::worker::{BakeJob, Job, Worker};
use super::{GroundSettings, source};
use crate::scene::Host;
use crate::{convert, nodes, report};

/// A saved bake starts in the second frame, and so do regions if they are few.
const PATIENCE_IF_BAKED: Duration = Duration::from_millis(250);
const PATIENCE_FOR_REGIONS: Duration = Duration::from_millis(5);

const NO_GROUND: &str = "the level has no ground. Give it a floor (a mesh, a static collider, CSG or a \
    GridMap) or a NavigationRegion3D with a baked mesh, or point the level property at the node that holds them";
const NO_REGIONS: &str = "the level has no ground, since ground_source is GROUND_REGIONS and no enabled \
    region with a baked mesh is on its navigation map. Add a NavigationRegion3D, or choose GROUND_AUTO";
/// Metres that an endless floor reaches beyond the zones and the rest of the level.
const ENDLESS_FLOOR_MARGIN: f32 = 30.0;
/// Metres beyond the ground from which geometry may still shape it.
const BORDER: f32 = 2.0;

/// A level that has been read, with what it takes to follow it from there.
#[derive(Clone, Default)]
pub struct Reading {
    pub level: Level,
    pub(super) navigation: Navigation,
    pub(super) shifts: Shifts,
    /// What geometry parsers keep out of the bake, in the level's coordinates.
    pub(super) obstructions: Vec<Obstacle>,
}

impl Reading {
    /// Puts the regions and links that were last read into the level.
    pub(super) fn renew_level(&mut self) {
        let Self { level, navigation, .. } = self;
        *(if level.bake.is_some() { &mut level.marks } else { &mut level.patches }) = navigation.patches();
        (level.links, level.link_reach) = (navigation.links(), navigation.link_reach());
    }
}

pub struct Loading {
    reading: Reading,
    /// None for regions that have no geometry under them.
    worker: Option<Worker>,
    /// How long the frame that has begun it waits for each part of a start.
    pub patience: Duration,
    /// Whether only the part of the level round the focus was read.
    pub follows_focus: bool,
    /// What the user should be warned of.
    pub warnings: Vec<String>,
}

impl Loading {
    /// Begins to read the level of `host` for a game, with the help of its saved bake. It goes on from `former`.
    ///
    /// This runs the scripts of geometry parsers, so the manager must not be bound, and may be gone afterwards.
    pub fn of(host: &Host, settings: &GroundSettings, former: Reading) -> Result<Box<Self>, String> {
        if !host.level.is_inside_tree() {
            return Err(format!(
                "its level, \"{}\", is not in the scene tree. Add the level to the tree, then call restart()",
                host.level.get_name()
            ));
        }
        let saved = BakedTiles::read(settings.saved.as_slice());
        let mut known = saved.map_err(|problem| report::warning(&host.node, problem)).unwrap_or_default();
        known.0.extend(former.level.bake.iter().flat_map(|bake| bake.baked()));
        let loading = Self::begin(host, settings, known, former)?;
        if host.node.is_instance_valid() {
            loading.warnings.iter().for_each(|problem| report::warning(&host.node, problem));
        }
        Ok(Box::new(loading))
    }

    /// Reads all that it needs of a level that is in the tree. The cells that are `known` are not baked again.
    pub fn begin(
        host: &Host,
        settings: &GroundSettings,
        known: BakedTiles,
        former: Reading,
    ) -> Result<Self, String> {
        let (mut reading, map) =
            (Reading { level: Level::default(), ..former }, NavigationMap::of(&host.level, host.map));
        let (survey, offset) = (Survey::of(&host.level, settings.collision_mask), reading.shifts.offset());
        reading.navigation.read(&survey.navigation, map, offset);
        let in_level = |points: Vec<Vector3>| -> Vec<_> {
            points
                .into_iter()
                .map(|at| convert::to_core(at) - offset.metres())
                .filter(|&at| limits::is_in_range(at))
                .collect()
        };
        let (zones, focus) = (in_level(host.zone_positions()), in_level(host.focus()));
        let carrier = nodes::carriers(&host.level).first().map(|it| it.get_name());
        let geometry = Geometry::of(&host.level, &survey, settings);
        let bakes = source::bakes(settings, &reading.navigation, &geometry, &zones, offset.metres());
        reading.shifts.watch_solids(if bakes {
            Anchor::of_pieces(&geometry.pieces, offset)
        } else {
            Vec::new()
        });
        if host.level.is_instance_valid() {
            reading.shifts.watch_regions(reading.navigation.anchors());
            reading.shifts.settle(&host.level);
        }
        reading.obstructions.clear();
        let patience = match (bakes, known.0.is_empty()) {
            (true, true) => Duration::ZERO,
            (true, false) => PATIENCE_IF_BAKED,
            (false, _) => PATIENCE_FOR_REGIONS,
        };
        let mut loading =
            Self { reading, worker: None, patience, follows_focus: false, warnings: Vec::new() };
        loading.warnings = settings.costs.problems(&geometry.pieces);
        let unreadable = unreadable_regions(&map);
        let job = match bakes {
            true => loading.bake_job(geometry, settings, focus, known),
            false => loading.surface_job(&geometry, settings),
        };
        let job = job.map_err(|problem| {
    let problem = match carrier.filter(|_| [NO_GROUND, NO_REGIONS].contains(&problem.as_str())) {
        Some(name) => format!("the level has no ground but the carrier \"{name}\", and a crowd needs some that stays. Add such ground, as a quay, or point the level property at the carrier: a level that moves without turning takes its crowd along"),
        None => problem,
    };
            unreadable.iter().fold(problem, |it, more| format!("{it}. Besides, {more}"))
        })?;
        loading.warnings.extend(unreadable);
        let has_floors = !(job.solids.meshes.is_empty() && job.solids.terrains.is_empty());
        loading.worker = (bakes || has_floors).then(|| Worker::start(job)).transpose()?;
        Ok(loading)
    }

    /// The share of the bake that is done.
    pub fn progress(&self) -> f32 {
        self.worker.as_ref().map_or(1.0, Worker::progress)
    }

    /// The level, once, if it is ready within `patience`.
    pub fn wait(&mut self, patience: Duration) -> Option<Result<Reading, String>> {
        if let Some(worker) = &mut self.worker {
            let (surface, bake, paint) = match worker.wait(patience)? {
                Ok(parts) => parts,
                Err(problem) => return Some(Err(problem)),
            };
            (self.reading.level.surface, self.reading.level.bake) = (Some(surface), bake);
            self.reading.level.paint = paint;
        }
        self.reading.renew_level();
        Some(Ok(std::mem::take(&mut self.reading)))
    }

    /// Waits for the level, however long it takes.
    pub fn finish(&mut self) -> Result<Reading, String> {
        self.wait(Duration::MAX).unwrap_or_else(|| Err(NO_GROUND.into()))
    }

    fn bake_job(
        &mut self,
        geometry: Geometry,
        settings: &GroundSettings,
        focus: Vec<Vec3>,
        known: BakedTiles,
    ) -> Result<Job, String> {
        if geometry.pieces.is_empty() {
            return Err(NO_GROUND.into());
        }
        let offset = self.reading.shifts.offset().metres();
        let around = Rect::around(focus.iter().map(|at| (at + offset).xz()));
        let area = settings.area().grown(BORDER);
        let mut extent = Extent { area, endless: area };
        if settings.bounds.is_none() {
            extent.endless = geometry.extent().union(around).grown(ENDLESS_FLOOR_MARGIN);
            self.follows_focus = solids::has_endless_floor(&geometry.pieces);
        }
        solids::check(&geometry.pieces, area)?;
        let solids = solids::read(geometry.pieces.iter(), extent, offset)?;
        let coats = settings.costs.coats(&geometry.pieces, extent, offset)?;
        self.reading.obstructions =
            geometry.obstructions.into_iter().map(|it| super::moved(it, -offset)).collect();
        let bounds = settings.box_corners().map(|corners| corners.map(|at| at - offset));
        let settings = BakeSettings { step_height: settings.step_height, slope: settings.slope, bounds };
        Ok(Job {
            solids,
            coats,
            area: area.moved(-offset.xz()),
            bake: Some(BakeJob { settings, focus, known }),
        })
    }

    fn surface_job(&self, geometry: &Geometry, settings: &GroundSettings) -> Result<Job, String> {
        let areas = self.reading.navigation.areas();
        let covered = areas.map(Area::bounds).reduce(Rect::union).ok_or(NO_REGIONS)?.grown(BORDER);
        let offset = self.reading.shifts.offset().metres();
        let area = covered.moved(offset.xz());
        let extent = Extent { area, endless: area };
        let (solids, coats) = (
            solids::floors(&geometry.pieces, extent, offset),
            settings.costs.coats(&geometry.pieces, extent, offset)?,
        );
        Ok(Job { solids, coats, area: covered, bake: None })
    }
}

fn unreadable_regions(map: &NavigationMap) -> Option<String> {
    let count = Some(map.unreadable_regions()).filter(|&count| count > 0)?;
    Some(format!(
        "{count} of the regions on its map were made on NavigationServer3D, which does not give their polygons \
         back, so they are left out. Give each one's mesh to a NavigationRegion3D"
    ))
}
