//! The core's behaviour, through its public interface.

mod alarms;
mod bodies;
mod clips;
mod days;
mod dense;
mod detail;
mod directing;
mod doors;
mod falls;
mod far_ground;
mod far_people;
mod fuzz;
mod generated;
mod growth;
mod hashes;
mod hunts;
mod judged;
mod links;
mod locking;
mod lockstep;
mod models;
mod neighbours;
mod orders;
mod places;
mod recordings;
mod replicas;
mod rides;
mod routes;
mod saves;
mod sight;
mod soak;
mod steering;
mod stirring;
mod streets;
mod systems;
mod tiles;

use gentio_core::{Event, Id, Traits};
use gentio_lab::{Run, TICK};
use glam::Vec3;

/// Metres a second.
const PACE: f32 = 1.3;

/// Sends one young man, and returns them.
fn set_out(run: &mut Run, from: Vec3, to: Vec3) -> Id {
    let traits = Traits {
        age: Some(29.0),
        height: Some(1.75),
        weight: Some(75.0),
        preferred_speed: Some(PACE),
        ..Traits::default()
    };
    let id = run.spawn("YoungMale", from, traits);
    run.send(&[id], to, 0.2);
    id
}

/// Where they are at each tick until they arrive, which they must within `limit` seconds.
fn track(run: &mut Run, id: Id, limit: f32) -> Vec<Vec3> {
    let (mut points, end) = (vec![run.position(id)], run.time() + limit);
    while !run.events.contains(&Event::Arrived(id)) {
        assert!(run.time() < end, "from {} they got as far as {}", points[0], run.position(id));
        run.advance(TICK);
        points.push(run.position(id));
    }
    points
}

fn length(track: &[Vec3]) -> f32 {
    track.windows(2).map(|pair| pair[0].distance(pair[1])).sum()
}

#[track_caller]
fn assert_within(value: f32, low: f32, high: f32) {
    assert!((low..=high).contains(&value), "{value} is not from {low} to {high}");
}
