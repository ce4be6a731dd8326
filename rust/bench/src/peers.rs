//! The peers, with the same people, starts and goals. Godot's avoidance and `dodgy_2d` head
//! straight for the goal and know no walls, so they do less than Gentío and `landmass` do.

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::Path;
use std::process::Command;
use std::sync::Arc;

use anyhow::{Context, Result};
use gentio_core::Level;
use gentio_lab::TICK;
use landmass::{Archipelago, ArchipelagoOptions, FromAgentRadius, Island, NavigationMesh, Transform, XY};
use rstar::RTree;
use rstar::primitives::GeomWithData;

use crate::case::{Case, Figures, resident};

/// Metres, metres a second and seconds, as in `avoidance.gd`.
const RADIUS: f32 = 0.25;
const SPEED: f32 = 1.3;
const FASTEST: f32 = 1.5;
const SIGHT: f32 = 3.0;
const HORIZON: f32 = 2.0;
const NEIGHBOURS: usize = 10;

/// The level, and the x and z of each start and goal.
fn scene(case: Case) -> (Level, Vec<[[f32; 2]; 2]>) {
    let staged = case.scene.stage(case.people, 1);
    let walks = staged.goals.iter().map(|&(id, goal)| [staged.run.position(id), goal].map(|at| [at.x, at.z]));
    let walks = walks.collect();
    (staged.level, walks)
}

/// The ticks that warm up, and those that are timed.
fn ticks(case: Case) -> [usize; 2] {
    [3, (500_000 / case.people).clamp(8, 100)]
}

/// `before` is the memory in use before the peer had its people.
fn time(case: Case, before: Option<f64>, mut tick: impl FnMut()) -> Figures {
    let [warming, timed] = ticks(case);
    (0..warming).for_each(|_| tick());
    let figures = Figures::time(timed, &mut tick);
    let bytes_per_person = resident().zip(before).map(|(now, before)| (now - before) / case.people as f64);
    // What the scene freed may have served the peer, in which case its use cannot be told.
    Figures { bytes_per_person: bytes_per_person.filter(|&bytes| bytes > 0.0), ..figures }
}

pub fn dodgy(case: Case) -> Figures {
    use dodgy_2d::{Agent, AvoidanceOptions, Vec2};
    let (walks, before) = (scene(case).1, resident());
    let agent = |walk: &[[f32; 2]; 2]| Agent {
        position: walk[0].into(),
        velocity: Vec2::ZERO,
        radius: RADIUS,
        avoidance_responsibility: 1.0,
    };
    let mut agents: Vec<_> = walks.iter().map(agent).collect();
    let options =
        AvoidanceOptions { obstacle_margin: RADIUS, time_horizon: HORIZON, obstacle_time_horizon: 1.0 };
    time(case, before, || {
        let points =
            agents.iter().enumerate().map(|(index, it)| GeomWithData::new(it.position.to_array(), index));
        let (tree, mut near) = (RTree::bulk_load(points.collect()), Vec::new());
        let steer = |(index, agent): (usize, &Agent)| {
            let others = tree.locate_within_distance(agent.position.to_array(), SIGHT * SIGHT);
            let distance = |other: &Cow<Agent>| other.position.distance_squared(agent.position);
            near.clear();
            near.extend(others.filter(|it| it.data != index).map(|it| Cow::Borrowed(&agents[it.data])));
            if near.len() > NEIGHBOURS {
                near.select_nth_unstable_by(NEIGHBOURS, |a, b| distance(a).total_cmp(&distance(b)));
                near.truncate(NEIGHBOURS);
            }
            let wish = (Vec2::from(walks[index][1]) - agent.position).normalize_or_zero() * SPEED;
            agent.compute_avoiding_velocity(&near, &[], wish, FASTEST, TICK, &options)
        };
        let velocities: Vec<_> = agents.iter().enumerate().map(steer).collect();
        for (agent, velocity) in agents.iter_mut().zip(velocities) {
            (agent.velocity, agent.position) = (velocity, agent.position + velocity * TICK);
        }
    })
}

pub fn landmass(case: Case) -> Result<Figures> {
    let ((level, walks), before) = (scene(case), resident());
    let (mut vertices, mut numbers, mut polygons) = (Vec::new(), HashMap::new(), Vec::new());
    for mut corners in level.patches.iter().flat_map(|patch| patch.triangles.iter().copied()) {
        if (corners[1] - corners[0]).cross(corners[2] - corners[0]).y > 0.0 {
            corners.reverse();
        }
        let number = |corner: &glam::Vec3| {
            *numbers.entry([corner.x, corner.z].map(f32::to_bits)).or_insert_with(|| {
                vertices.push([corner.x, corner.z].into());
                vertices.len() - 1
            })
        };
        polygons.push(corners.iter().map(number).collect());
    }
    let polygon_type_indices = vec![0; polygons.len()];
    let mesh = NavigationMesh { vertices, polygons, polygon_type_indices, height_mesh: None }.validate()?;
    let mut world = Archipelago::<XY>::new(ArchipelagoOptions::from_agent_radius(RADIUS));
    world.add_island(Island::new(Transform::default(), Arc::new(mesh)));
    let add = |&[start, goal]: &[[f32; 2]; 2]| {
        let mut agent =
            landmass::Agent::<XY>::create(start.into(), Default::default(), RADIUS, SPEED, FASTEST);
        agent.current_target = Some(goal.into());
        world.add_agent(agent)
    };
    let ids: Vec<_> = walks.iter().map(add).collect();
    Ok(time(case, before, || {
        world.update(TICK);
        for &id in &ids {
            if let Some(agent) = world.get_agent_mut(id) {
                agent.velocity = *agent.get_desired_velocity();
                agent.position += agent.velocity * TICK;
            }
        }
    }))
}

pub fn godot(case: Case, godot: &Path) -> Result<Figures> {
    let project = tempfile::tempdir()?;
    let input = serde_json::json!({ "walks": scene(case).1, "ticks": ticks(case) });
    fs_err::write(project.path().join("project.godot"), "config_version=5\n")?;
    fs_err::write(project.path().join("avoidance.gd"), include_str!("avoidance.gd"))?;
    fs_err::write(project.path().join("input.json"), input.to_string())?;
    let mut command = Command::new(godot);
    command.args(["--headless", "--fixed-fps", "60", "-s", "avoidance.gd", "--path"]).arg(project.path());
    let output = command.output().with_context(|| format!("{} does not run", godot.display()))?;
    let times = fs_err::read(project.path().join("times.json"))
        .with_context(|| format!("Godot gave no times: {}", String::from_utf8_lossy(&output.stderr)))?;
    Ok(Figures::of(serde_json::from_slice(&times)?))
}
