//! What is drawn of each person: their route, their velocity, their cluster, and all about the picked one.

use gentio_core::{Id, Pose, Reason, Sex, Snapshot};
use glam::{Vec3, Vec3Swizzles};
use godot::classes::Camera3D;
use godot::prelude::*;

use super::paint::Paint;
use super::tags::{Rank, Tag};
use crate::convert;
use crate::nodes::{color_of, routine};
use crate::render::Colouring;

/// Widths in metres.
const THIN: f32 = 0.05;
const BOLD: f32 = 0.16;
/// The share of an arrow that its head takes.
const BARB: f32 = 0.25;
/// Radians by which a click may miss someone.
const AIM: f32 = 0.012;

pub fn route(paint: &mut Paint, snapshot: Snapshot, pose: &Pose) {
    let color = rgba(pose.color).with_alpha(0.55);
    snapshot.people().route(pose.id).windows(2).for_each(|leg| paint.line(leg[0], leg[1], THIN, color));
}

/// An arrow to where they will be in a second.
pub fn velocity(paint: &mut Paint, snapshot: Snapshot, pose: &Pose) {
    let Some(velocity) = snapshot.people().velocity(pose.id).filter(|it| it.length() > 0.05) else { return };
    let (tip, across) = (pose.position + velocity, velocity.cross(Vec3::Y) * BARB / 2.0);
    for from in [pose.position, tip - velocity * BARB + across, tip - velocity * BARB - across] {
        paint.line(from, tip, THIN, Color::from_rgb(1.0, 0.85, 0.1));
    }
}

/// A ring round each stand-in, and a line to it from each member.
pub fn cluster(paint: &mut Paint, snapshot: Snapshot, pose: &Pose) {
    let color = rgba(Colouring::Cluster.of(pose));
    match pose.cluster.and_then(|lead| Some((lead, snapshot.people().position(lead)?))) {
        Some((lead, _)) if lead == pose.id => paint.ring(pose.position, 0.5, BOLD, color),
        Some((_, lead)) => paint.line(pose.position, lead, BOLD, color),
        None => {}
    }
}

/// Marks someone and their route.
pub fn picked(paint: &mut Paint, snapshot: Snapshot, id: Id) {
    let Some(position) = snapshot.people().position(id) else { return };
    let route = snapshot.people().route(id);
    paint.ring(position, 0.55, BOLD, Color::WHITE);
    route.windows(2).for_each(|leg| paint.line(leg[0], leg[1], BOLD, Color::WHITE));
    route.last().into_iter().for_each(|&end| paint.ring(end, 0.3, BOLD, Color::WHITE));
}

pub fn card(snapshot: Snapshot, id: Id) -> Option<Tag> {
    let person = snapshot.people().get(id)?;
    let (body, route) = (person.body, snapshot.people().route(id));
    let left: f32 = route.windows(2).map(|leg| leg[0].distance(leg[1])).sum();
    let goal = match (snapshot.people().goal(id).and_then(convert::node_of::<Node>), route.last()) {
        (Some(zone), None) => zone.get_name().to_string(),
        (Some(zone), Some(_)) => format!("{}, {left:.0} m to go", zone.get_name()),
        (None, Some(end)) => format!("({:.1}, {:.1}, {:.1}), {left:.0} m to go", end.x, end.y, end.z),
        (None, None) => "none".into(),
    };
    let sex = if body.sex == Sex::Male { "Male" } else { "Female" };
    let standing = snapshot.people().why_standing(id).map(|reason| format!("Stands: {reason}"));
    Some(Tag {
        at: person.position + Vec3::Y * body.height,
        title: format!("{} #{id}", person.role.name),
        lines: [
            format!("{sex}, {} years, {:.2} m, {:.0} kg", body.age.floor(), body.height, body.weight),
            format!("Speed: {:.2} of {:.2} m/s", person.velocity.xz().length(), body.preferred_speed),
            format!("State: {}", person.state),
            format!("Goal: {goal}"),
        ]
        .into_iter()
        .chain(standing)
        .chain(day(snapshot, id))
        .collect(),
        bar: vec![(color_of(person.role), 1.0)],
        rank: Rank::Person,
    })
}

/// Why someone does what they do, their schedule, and their needs.
fn day(snapshot: Snapshot, id: Id) -> Vec<String> {
    let days = snapshot.days();
    let why = days.reason(id).map(|reason| match reason {
        Reason::Order => "Why: an order".into(),
        Reason::Schedule(tag) => format!("Why: it is time for {tag}"),
        Reason::Need(need) => format!("Why: {need}"),
        Reason::Sequence => "Why: the zone before leads there".into(),
        Reason::Company => "Why: their company goes there".into(),
        Reason::Interest => "Why: an interest".into(),
    });
    let appointments = days.schedule(id).into_iter().map(|it| {
        let place =
            it.place.and_then(convert::node_of::<Node>).map(|zone| format!(" at {}", zone.get_name()));
        let (tag, now) =
            (if it.tag.is_empty() { "free" } else { it.tag }, if it.is_now { " (now)" } else { "" });
        format!("{} {tag}{}{now}", routine::clock(it.hour), place.unwrap_or_default())
    });
    let needs = days.needs(id).map(|(need, value)| format!("{need}: {:.0}%", 100.0 * value));
    why.into_iter().chain(appointments).chain(needs).collect()
}

/// The nearest person under `pointer` or, failing that, the one whom it misses least.
pub fn pick(snapshot: Snapshot, camera: &Camera3D, pointer: Vector2) -> Option<Id> {
    let [from, direction] =
        [camera.project_ray_origin(pointer), camera.project_ray_normal(pointer)].map(convert::to_core);
    let miss = |pose: Pose| {
        let (feet, level) = (pose.position - from, direction.xz().length_squared());
        let along = if level > 1e-4 { feet.xz().dot(direction.xz()) / level } else { feet.dot(direction) };
        let spine = feet + Vec3::Y * (direction.y * along - feet.y).clamp(0.0, pose.size.y);
        let depth = spine.dot(direction);
        let gap = (spine.distance(direction * depth) - pose.size.x / 2.0).max(0.0);
        (depth > 0.0 && gap <= AIM * depth).then_some((gap / depth, depth, pose.id))
    };
    let best = snapshot
        .poses()
        .all(1.0)
        .filter_map(miss)
        .min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
    best.map(|best| best.2)
}

fn rgba([r, g, b, a]: [f32; 4]) -> Color {
    Color { r, g, b, a }
}
