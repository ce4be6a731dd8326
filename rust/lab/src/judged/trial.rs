//! Hands a level to the core, and has the oracle's walks walked on it.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use gentio_core::{Bake, BakeSettings, Level, Link, Obstacle, Patch, Solid, Surface, World};
use gentio_oracle::{Body, Mesh, Oracle, Referee, SLOPE, STEP_HEIGHT, Solids, generate};
use glam::Vec3;

use super::Attempt;
use super::samples::Model;
use crate::{Calls, TICK};

/// Walks on a generated level.
const WALKS: usize = 6;
/// Ticks for which obstacles stand before anyone walks: 2 s.
const SETTLING: u32 = 60;
/// Metres of gap across which regions join. It is less than any wall between them is thick.
const JOIN_MARGIN: f32 = 0.05;
/// Who walks on a model, and how many of every four walks are theirs.
const BODIES: [(Body, usize); 2] =
    [(Body { height: 1.75, width: 0.48 }, 3), (Body { height: 1.2, width: 0.31 }, 1)];

/// A level, and what became of the walks on it.
pub struct Trial {
    /// Empty for a model.
    pub level: gentio_oracle::Level,
    pub world: World,
    pub attempts: Vec<Attempt>,
}

impl Trial {
    /// On the level that this seed gives.
    pub fn generated(seed: u64) -> Result<Self> {
        let level = generate(seed);
        let terrain = Solids::of(&level);
        let walks = Oracle::new(&terrain, &level.links).draw_walks(seed, WALKS, &level.sights);
        let mut world = start(&level, seed).with_context(|| format!("the level with seed {seed}"))?;
        let referee = Referee { terrain: &terrain, links: &level.links };
        let attempts = walks.into_iter().map(|walk| Attempt::make(&mut world, walk, &referee)).collect();
        Ok(Self { level, world, attempts })
    }

    /// Only the walks that go wrong keep their trails.
    pub fn on_model(model: &Model, seed: u64, count: usize) -> Result<Self> {
        let terrain = Mesh::new(model.parts.iter().flat_map(|it| it.faces.clone()).collect(), model.bounds);
        let oracle = Oracle::new(&terrain, &[]);
        let draw = |(body, quarters): (Body, usize)| {
            oracle.draw_walks_of(body, seed, (count * quarters).div_ceil(4))
        };
        let walks: Vec<_> = BODIES.into_iter().flat_map(draw).take(count).collect();
        let solids =
            model.parts.iter().map(|it| Solid { faces: it.faces.clone(), is_two_sided: it.is_two_sided });
        let mut world =
            started(baked(solids.collect(), &[walks.first().context("nobody fits on it")?.from])?, seed)?;
        let referee = Referee { terrain: &terrain, links: &[] };
        let make = |walk| {
            let attempt = Attempt::make(&mut world, walk, &referee);
            if attempt.faults.is_empty() { Attempt { trail: Vec::new(), ..attempt } } else { attempt }
        };
        let attempts = walks.into_iter().map(make).collect();
        Ok(Self { level: gentio_oracle::Level::default(), world, attempts })
    }
}

fn baked(solids: Vec<Solid>, focus: &[Vec3]) -> Result<Level> {
    let surface = Surface::new(solids.iter().flat_map(|it| it.faces.iter().copied()));
    let settings = BakeSettings { step_height: STEP_HEIGHT, slope: SLOPE, bounds: None };
    let bake = Bake::new(solids, settings, focus, &BTreeMap::new()).map_err(|error| anyhow!("{error}"))?;
    Ok(Level { bake: Some(Arc::new(bake)), surface: Some(Arc::new(surface)), ..Level::default() })
}

fn started(level: Level, seed: u64) -> Result<World> {
    let mut world = World::new(1);
    world.set_seed(seed);
    world.set_threads(1);
    world.start(level)?;
    Ok(world)
}

/// A world on this level, in which the obstacles have come to stand.
fn start(level: &gentio_oracle::Level, seed: u64) -> Result<World> {
    let ground = if level.regions.is_empty() {
        baked(level.prisms.iter().map(|it| Solid { faces: it.faces(), is_two_sided: false }).collect(), &[])?
    } else {
        let patch =
            |faces: &Vec<_>| Patch { triangles: faces.clone(), join_margin: JOIN_MARGIN, ..Patch::default() };
        Level { patches: level.regions.iter().map(patch).map(Arc::new).collect(), ..Level::default() }
    };
    let link = |it: &gentio_oracle::Link| Link {
        usage: gentio_core::Usage::Free,
        ends: it.ends,
        is_two_way: it.is_two_way,
        cost: 1.0,
        enter_cost: 0.0,
        layers: 1,
    };
    let mut world = started(Level { links: level.links.iter().map(link).collect(), ..ground }, seed)?;
    let obstacle = |(key, it): (u64, &gentio_oracle::Obstacle)| Obstacle {
        key,
        position: it.position,
        radius: it.radius,
        outline: it.outline.clone(),
        height: it.height,
        is_fence: false,
    };
    let obstacles: Vec<_> = (1..).zip(&level.obstacles).map(obstacle).collect();
    for _ in 0..SETTLING {
        world.set_obstacles(&obstacles);
        world.tick(TICK);
    }
    world.catch_up_ground();
    Ok(world)
}
