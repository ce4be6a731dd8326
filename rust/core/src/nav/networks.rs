//! The level as each role sees it. Roles whose layers open the same parts, and to whom the same tracts apply, share
//! one ground.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::Vec3;

use super::ground::{Arrangement, CellTiles, Change, Ground};
use super::level::Access;
use super::level::footprint::Corners;
use super::level::{Atlas, Blueprint, GroundError, Surface, Terrain, Window};
use super::tiling::tile_all;
use crate::base::plan::Rect;

#[derive(Default)]
pub(crate) struct Networks {
    terrain: Terrain,
    /// While a job is under way, it is ahead of the grounds.
    atlas: Atlas,
    grounds: Vec<Ground>,
    /// The ground of each row of the role table, and whether its layers gave it none.
    of_role: Vec<(u32, bool)>,
    /// For each ground, one that opens it.
    accesses: Vec<Access>,
    /// Each set of layers that the atlas has, and all that may have ground.
    masks: BTreeSet<u32>,
    paved: u32,
}

/// What new networks take over from those before them.
#[derive(Clone, PartialEq)]
pub(crate) struct Heritage {
    corners: Corners,
    /// That of the level's coordinates.
    shift: Vec3,
}

/// The tiling that a change calls for. It can be done on any thread.
#[derive(Clone)]
pub(crate) struct Job {
    /// The accesses of the grounds that there are, and the windows that have changed.
    changed: (Vec<Access>, Vec<Window>),
    /// Those of the grounds that are lacking, and all windows.
    new: (Vec<Access>, Vec<Window>),
    surface: Option<Arc<Surface>>,
}

/// What comes of a job: the tiles for each access.
pub(crate) struct Tiled {
    grounds: Vec<(Access, Vec<CellTiles>)>,
    surface: Option<Arc<Surface>>,
}

impl Job {
    /// About how many triangles it has to tile.
    pub fn work(&self) -> usize {
        [&self.changed, &self.new]
            .into_iter()
            .map(|(accesses, windows)| accesses.len() * Atlas::work(windows))
            .sum()
    }

    pub fn run(self) -> Tiled {
        Stepwise::new(self).finish()
    }

    /// The windows that are to be tiled for each access.
    fn parts(&self) -> impl Iterator<Item = (Access, &[Window])> {
        let all = [&self.changed, &self.new].into_iter();
        all.flat_map(|(accesses, windows)| accesses.iter().map(|&it| (it, &windows[..])))
    }
}

/// A job that is done a window at a time, where it has no thread.
pub(crate) struct Stepwise {
    job: Job,
    done: Vec<CellTiles>,
}

impl Stepwise {
    pub fn new(job: Job) -> Self {
        Self { job, done: Vec::new() }
    }

    pub fn steps_left(&self) -> usize {
        self.job.parts().map(|it| it.1.len()).sum::<usize>() - self.done.len()
    }

    /// Says whether a window was left to tile.
    pub fn step(&mut self) -> bool {
        let mut all =
            self.job.parts().flat_map(|(access, windows)| windows.chunks(1).map(move |it| (it, access)));
        all.nth(self.done.len()).map(|(window, access)| self.done.extend(tile_all(window, access))).is_some()
    }

    pub fn finish(self) -> Tiled {
        let mut done = self.done.into_iter();
        let complete = |(access, windows): (Access, &[Window])| {
            let mut tiles: Vec<_> = done.by_ref().take(windows.len()).collect();
            tiles.extend(tile_all(&windows[tiles.len()..], access));
            tiles.sort_unstable_by_key(|it| it.cell);
            (access, tiles)
        };
        Tiled { grounds: self.job.parts().map(complete).collect(), surface: self.job.surface }
    }
}

impl Networks {
    /// It has no grounds yet. `anchor` is their origin in the level's coordinates.
    pub fn new(
        blueprint: Blueprint,
        anchor: Vec3,
        Heritage { corners, shift }: Heritage,
    ) -> Result<Self, GroundError> {
        let mut networks = Self { atlas: Atlas::new(anchor, corners), ..Self::default() };
        networks.terrain.shift_by(shift);
        networks.terrain.set_anchor(anchor);
        networks.terrain.set_surface(blueprint.level.surface.clone());
        networks.begin(blueprint, Vec::new())?;
        Ok(networks)
    }

    pub fn heritage(&self) -> Heritage {
        Heritage { corners: self.corners().clone(), shift: self.terrain.shift() }
    }

    #[inline]
    pub fn terrain(&self) -> &Terrain {
        &self.terrain
    }

    #[inline]
    pub fn grounds(&self) -> &[Ground] {
        &self.grounds
    }

    /// That of the latest job.
    pub fn blueprint(&self) -> &Blueprint {
        self.atlas.blueprint()
    }

    /// Of all the ground that there has been.
    pub fn corners(&self) -> &Corners {
        self.atlas.corners()
    }

    /// For each ground, one that opens it.
    pub fn accesses(&self) -> &[Access] {
        &self.accesses
    }

    /// Round all the grounds.
    pub fn bounds(&self) -> Rect {
        self.grounds.iter().fold(Rect::EMPTY, |rect, ground| rect.union(ground.summary().bounds))
    }

    pub fn is_empty(&self) -> bool {
        self.of_role.iter().all(|it| self.grounds.get(it.0 as usize).is_none_or(Ground::is_empty))
    }

    /// The ground of a row of the role table.
    pub fn of_role(&self, role: u32) -> u32 {
        self.of_role[role as usize].0
    }

    /// Whether no ground is on the role's layers, so that it walks on all of it.
    pub fn is_stranded(&self, role: u32) -> bool {
        self.of_role.get(role as usize).is_some_and(|entry| entry.1)
    }

    /// The ground that a role with this `access` would walk on, if it has been made.
    pub fn ground_of(&self, access: Access) -> Option<u32> {
        let own = if access.layers & self.paved == 0 { None } else { Some(self.made(access)?) };
        own.filter(|&it| !self.grounds[it as usize].is_empty()).or_else(|| self.made(access.on_all_layers()))
    }

    /// Whether any ground lies within `reach` metres of the global `point`.
    pub fn has_ground_near(&self, point: Vec3, reach: f32) -> bool {
        let point = point - self.terrain.origin;
        point.is_finite() && self.grounds.iter().any(|it| it.nearest_within(point, reach, |_| true).is_some())
    }

    fn made(&self, access: Access) -> Option<u32> {
        self.accesses.iter().position(|&other| self.open_the_same([access, other])).map(|index| index as u32)
    }

    fn open_the_same(&self, [one, other]: [Access; 2]) -> bool {
        one.audiences == other.audiences
            && self.masks.iter().all(|mask| (mask & one.layers == 0) == (mask & other.layers == 0))
    }
}

/// Changing.
impl Networks {
    /// Makes the grounds that are lacking for these `accesses`, one for each row of the role table.
    pub fn serve(&mut self, accesses: Vec<Access>) {
        self.serve_from(Tiled { grounds: Vec::new(), surface: None }, accesses);
    }

    /// The same, with what has come of [`Self::first_job`].
    pub fn serve_from(&mut self, mut tiled: Tiled, accesses: Vec<Access>) {
        let ground_of = |access: Access| {
            let own = (access.layers & self.paved != 0).then(|| self.make(access, &mut tiled));
            match own.filter(|&it| !self.grounds[it as usize].is_empty()) {
                Some(ground) => (ground, false),
                None => (self.make(access.on_all_layers(), &mut tiled), true),
            }
        };
        self.of_role = accesses.into_iter().map(ground_of).collect();
    }

    /// Adds a ground that is numbered as one was before. None if it does not have the same tiles.
    pub fn restore(&mut self, access: Access, arrangement: &Arrangement) -> Option<()> {
        self.grounds.push(Ground::arranged(tile_all(&self.atlas.windows(), access), arrangement)?);
        self.accesses.push(access);
        Some(())
    }

    /// Takes up `blueprint`, for roles with these `accesses`. If it is refused, nothing has changed.
    pub fn begin(&mut self, blueprint: Blueprint, accesses: Vec<Access>) -> Result<Job, GroundError> {
        let (surface, is_same_level) =
            (blueprint.level.surface.clone(), Arc::ptr_eq(&blueprint.level, &self.blueprint().level));
        let changed = (self.accesses.clone(), self.atlas.update(blueprint)?);
        if !is_same_level {
            (self.masks, self.paved) = self.atlas.layers();
        }
        Ok(Job { changed, new: self.lacking(&accesses), surface })
    }

    /// Most of the work of serving these `accesses`.
    pub fn first_job(&self, accesses: &[Access]) -> Job {
        Job { changed: Default::default(), new: self.lacking(accesses), surface: None }
    }

    /// Those of the `accesses` that have no ground, and the windows to tile for them.
    fn lacking(&self, accesses: &[Access]) -> (Vec<Access>, Vec<Window>) {
        let mut lacking = Vec::new();
        for access in
            accesses.iter().map(|&it| if it.layers & self.paved == 0 { it.on_all_layers() } else { it })
        {
            if !self.accesses.iter().chain(&lacking).any(|&other| self.open_the_same([access, other])) {
                lacking.push(access);
            }
        }
        let windows = if lacking.is_empty() { Vec::new() } else { self.atlas.windows() };
        (lacking, windows)
    }

    /// Puts the tiles in force, and returns what has changed of each ground.
    pub fn finish(&mut self, tiled: Tiled) -> Vec<Change> {
        let mut changes = Vec::new();
        for (access, cells) in tiled.grounds {
            let index = self.accesses.iter().position(|&it| it == access).unwrap_or_else(|| self.add(access));
            changes.resize_with(self.grounds.len(), Change::default);
            changes[index] = self.grounds[index].replace(cells);
        }
        self.terrain.set_surface(tiled.surface);
        changes
    }

    /// Forgets the tiles that have gone.
    pub fn sweep(&mut self, changes: Vec<Change>) {
        self.grounds.iter_mut().zip(changes).for_each(|(ground, change)| ground.sweep(change));
    }

    pub fn shift_by(&mut self, by: Vec3) {
        self.terrain.shift_by(by);
    }

    /// Notes what a save knows of earlier ground.
    pub fn add_corners(&mut self, hashes: &[u32]) {
        self.atlas.add_corners(hashes.iter().copied());
    }

    fn make(&mut self, access: Access, tiled: &mut Tiled) -> u32 {
        self.made(access).unwrap_or_else(|| {
            let index = self.add(access);
            let ready = tiled.grounds.extract_if(.., |it| it.0 == access).next();
            self.grounds[index]
                .replace(ready.map_or_else(|| tile_all(&self.atlas.windows(), access), |it| it.1));
            index as u32
        })
    }

    fn add(&mut self, access: Access) -> usize {
        self.accesses.push(access);
        self.grounds.push(Ground::default());
        self.grounds.len() - 1
    }
}
