//! The zones' cells and shapes as they lie on the ground, and their labels.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use gentio_core::{Floors, Place, Role};
use glam::{Vec2, Vec3, Vec3Swizzles};
use godot::prelude::*;

use super::paint::{Canvas, Layer, Paint, Pattern, Shown};
use super::tags::{Rank, Tag};
use super::{Subject, furniture};
use crate::convert;
use crate::nodes::{LcpZone, color_of};

/// Of a zone that attracts nobody.
const IDLE: Color = Color::from_rgb(0.6, 0.6, 0.6);
/// Opacities.
const CELL_FILL: f32 = 0.24;
const SHAPE_FILL: f32 = 0.3;
const EDGE: f32 = 0.95;
/// Widths in metres.
const BORDER: f32 = 0.25;
const RIM: f32 = 0.2;
/// Metres within which a corner lies on an outline.
const ON_OUTLINE: f32 = 0.02;

/// How much `place` attracts or repels `role`, with its ages taken into account.
pub fn interest(place: &Place, role: &Role) -> f32 {
    let interest = place.interest_of(role);
    let has_the_age = role.age[0] < place.age[1] + 1.0 && place.age[0] <= role.age[1];
    if has_the_age || interest < 0.0 { interest } else { 0.0 }
}

/// The colour of the role that it attracts most.
pub fn tint(place: &Place, roles: &[Role]) -> Color {
    let keenest = audience(place, roles).rev().max_by(|a, b| a.1.total_cmp(&b.1));
    keenest.map_or(IDLE, |(color, _)| color)
}

fn audience(place: &Place, roles: &[Role]) -> impl DoubleEndedIterator<Item = (Color, f32)> {
    roles.iter().map(|role| (color_of(role), interest(place, role).min(1.0))).filter(|it| it.1 > 0.0)
}

#[derive(Default)]
pub struct Zones {
    /// By the zone's key, each with the fingerprint of what it was painted from.
    shown: HashMap<u64, (u64, Option<Shown>)>,
    /// What was shown last.
    source: (Vec<Place>, Vec<Role>, u64),
}

impl Zones {
    /// Paints again those that have changed. `ground` is a fingerprint of `floors`.
    pub fn show(&mut self, canvas: &Canvas, subject: &Subject, floors: Option<&Floors>, ground: u64) {
        if (&*self.source.0, &*self.source.1, self.source.2) == (subject.places, subject.roles, ground) {
            return;
        }
        self.source = (subject.places.into(), subject.roles.into(), ground);
        let mut former = std::mem::take(&mut self.shown);
        let heights: Vec<_> =
            subject.places.iter().map(|it| subject.diagram.storey_at(it.position.y)).collect();
        let storeys = heights.iter().max().copied();
        let by_key: HashMap<_, _> = subject.places.iter().map(|it| (it.key, it)).collect();
        for (place, storey) in subject.places.iter().zip(heights) {
            let (cell, outline) = (subject.diagram.cell(place.key), place.outline());
            let color = tint(place, subject.roles);
            let links: Vec<_> =
                place.next.iter().filter_map(|key| Some(furniture::link(place, by_key.get(key)?))).collect();
            let mut hasher = DefaultHasher::new();
            cell.iter().chain(&outline).for_each(|at| at.to_array().map(f32::to_bits).hash(&mut hasher));
            [color.r, color.g, color.b, place.position.y].map(f32::to_bits).hash(&mut hasher);
            let seats = place.seats.iter().flat_map(|seat| [seat.position, seat.facing.extend(0.0)]);
            seats
                .chain(place.queue.iter().chain(links.as_flattened()).copied())
                .for_each(|at| at.to_array().map(f32::to_bits).hash(&mut hasher));
            (ground, storey, storeys).hash(&mut hasher);

            let parts = |polygon: &[Vec2]| match floors {
                Some(floors) => {
                    let mut parts = floors.within(polygon);
                    let height = |part: &[Vec3]| part.iter().map(|at| at.y).sum::<f32>() / part.len() as f32;
                    parts.retain(|part| subject.diagram.storey_at(height(part)) == storey);
                    parts
                }
                None => vec![polygon.iter().map(|at| Vec3::new(at.x, place.position.y, at.y)).collect()],
            };
            let paint = || {
                let mut paint = Paint::default();
                let pattern = if storey % 2 == 1 { Pattern::Hatched } else { Pattern::Plain };
                cover(&mut paint, cell, &parts(cell), color.with_alpha(CELL_FILL), pattern, BORDER);
                let pattern = if cell.is_empty() { Pattern::Dotted } else { Pattern::Plain };
                cover(&mut paint, &outline, &parts(&outline), color.with_alpha(SHAPE_FILL), pattern, RIM);
                furniture::paint(&mut paint, place, color);
                links.iter().for_each(|&ends| furniture::paint_link(&mut paint, ends));
                (hasher.finish(), canvas.show(paint, Layer::Zones))
            };
            let kept = former.remove(&place.key).filter(|kept| kept.0 == hasher.finish());
            self.shown.insert(place.key, kept.unwrap_or_else(paint));
        }
    }
}

/// Fills the `parts` of `outline`, and lines those of their sides that lie on it.
fn cover(
    paint: &mut Paint,
    outline: &[Vec2],
    parts: &[Vec<Vec3>],
    color: Color,
    pattern: Pattern,
    width: f32,
) {
    let centre = outline.iter().sum::<Vec2>() / outline.len() as f32;
    let edges: Vec<_> = sides(outline)
        .filter_map(|[a, b]| {
            let normal = (b - a).try_normalize()?.perp();
            Some((a, normal * normal.dot(centre - a).signum()))
        })
        .collect();
    parts.iter().for_each(|part| paint.fill(part, color, pattern));
    for ends in parts.iter().flat_map(|part| sides(part)) {
        let holds =
            |(on, inward): &&(Vec2, Vec2)| ends.iter().all(|at| (at.xz() - *on).dot(*inward) < ON_OUTLINE);
        if let Some(&(_, inward)) = edges.iter().find(holds) {
            paint.band(ends, [Vec2::ZERO, inward * width], color.with_alpha(EDGE));
        }
    }
}

pub fn sides<T: Copy>(polygon: &[T]) -> impl Iterator<Item = [T; 2]> {
    polygon.iter().zip(polygon.iter().cycle().skip(1)).map(|(&a, &b)| [a, b])
}

pub fn tag(place: &Place, subject: &Subject) -> Option<Tag> {
    let zone = convert::node_of::<LcpZone>(place.key).filter(|zone| zone.is_visible_in_tree())?;
    let mut notes = Vec::new();
    if let Some(parent) = place.parent.and_then(convert::node_of::<Node>) {
        notes.push(format!("in {}", parent.get_name()));
    } else if let storey @ 1.. = subject.diagram.storey_at(place.position.y) {
        notes.push(format!("storey {}", storey + 1));
    }
    if let Some(snapshot) = subject.snapshot.filter(|snapshot| snapshot.people().count() > 0) {
        notes.push(format!("{} here", snapshot.places().visitors(place.key).len()));
    }
    Some(Tag {
        at: place.position,
        title: zone.get_name().to_string(),
        lines: Vec::from_iter((!notes.is_empty()).then(|| notes.join(" · "))),
        bar: audience(place, subject.roles).collect(),
        rank: if place.parent.is_some() { Rank::Nested } else { Rank::Zone },
    })
}
