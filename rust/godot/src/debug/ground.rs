//! The ground itself: its islands, its tiles, and where it is dear, narrow or low.

use std::collections::{HashMap, HashSet};

use gentio_core::{CELL_ORIGIN, CELL_SIZE, Floors, Rect};
use glam::{IVec3, Vec2, Vec3, Vec3Swizzles};
use godot::classes::Camera3D;
use godot::prelude::*;

use super::flags;
use super::paint::{Canvas, Layer, Paint, Pattern, Shown};
use super::tags::{Rank, Tag};
use crate::convert;

/// Those that this draws.
pub const FLAGS: i32 = flags::CELLS | flags::GROUND | flags::TILES | flags::CLEARANCE;

const REACHED: Color = Color::from_rgba(0.1, 0.8, 0.85, 0.4);
const DEAR: Color = Color::from_rgba(1.0, 0.5, 0.05, 0.2);
/// The hues that islands have, from violet to orange, and that keep clear of turquoise.
const ISLAND_HUES: [f64; 2] = [0.76, 1.1];
/// The range of the hues of the tiles in one square.
const TILE_HUES: f64 = 0.12;
/// Hues this share of a range apart stay unlike each other for longest.
const GOLDEN_STEP: f64 = 0.618_034;
/// Opacities.
const ISLAND_FILL: f32 = 0.45;
const TILE_FILL: f32 = 0.3;
const MESH_LINE: f32 = 0.2;
const CEILING_FILL: f32 = 0.45;
/// Widths in metres.
const HAIR: f32 = 0.02;
const TILE_BORDER: f32 = 0.2;
const GAP_LINE: f32 = 0.12;
/// Metres within which a corner lies on the border of its tile.
const ON_BORDER: f32 = 0.01;

/// Where an adult does not fit, where only just, and where a giant does not; and the metres below which that is so.
const GRADES: [Color; 3] =
    [Color::from_rgb(1.0, 0.15, 0.1), Color::from_rgb(1.0, 0.8, 0.1), Color::from_rgb(0.25, 0.5, 1.0)];
const GAP_WIDTHS: [f32; 3] = [0.45, 0.9, 2.0];
const HEADROOMS: [f32; 3] = [1.7, 2.1, 4.0];
/// Metres from a corner of the reached ground within which a gap or a ceiling is beside it, or up to twice that.
const BESIDE: f32 = 0.4;
/// Of those nearest to a camera, so many gaps and ceilings have their size written on them.
const MOST_MEASURES: usize = 12;
/// So many of the nearest are tried for whether they are in view.
const MOST_TRIED: usize = 400;
/// Metres. Of those that are nearer to each other than this, only the tightest has.
const MEASURE_SPACING: f32 = 4.0;

/// It shows until this is dropped.
pub struct GroundView {
    /// The fingerprint of the ground, and the flags that it was painted for.
    pub source: (u64, i64),
    _shown: Option<Shown>,
    measures: Vec<Measure>,
}

#[derive(Clone, Copy)]
struct Measure {
    at: Vec3,
    metres: f32,
    is_gap: bool,
    color: Color,
}

impl GroundView {
    pub fn new(canvas: &Canvas, floors: &Floors, source: (u64, i64)) -> Self {
        let (mut paint, mut measures) = (Paint::default(), Vec::new());
        let has = |flag: i32| source.1 & i64::from(flag) != 0;
        if has(flags::GROUND) {
            paint_islands(&mut paint, floors);
        }
        if has(flags::CELLS | flags::GROUND) {
            let dear = floors.faces().filter(|face| face.is_dear && face.is_reached);
            dear.for_each(|face| paint.fill(&face.corners, DEAR, Pattern::Hatched));
        }
        if has(flags::TILES) {
            paint_tiles(&mut paint, floors, !has(flags::GROUND));
        }
        if has(flags::CLEARANCE) {
            measures = thin_out(paint_clearance(&mut paint, floors));
        }
        Self { source, _shown: canvas.show(paint, Layer::Ground), measures }
    }

    /// The labels of the gaps and ceilings that are in the view of `camera`.
    pub fn tags(&self, camera: &Gd<Camera3D>) -> Vec<Tag> {
        let eye = convert::to_core(camera.get_global_position());
        let mut near: Vec<_> = self.measures.iter().collect();
        near.sort_unstable_by(|a, b| a.at.distance_squared(eye).total_cmp(&b.at.distance_squared(eye)));
        let tag = |&Measure { at, metres, is_gap, color }: &Measure| Tag {
            at,
            title: format!("{metres:.2} m {}", if is_gap { "wide" } else { "high" }),
            lines: Vec::new(),
            bar: vec![(color, 1.0)],
            rank: Rank::Measure,
        };
        let is_in_view = |it: &&Measure| camera.is_position_in_frustum(convert::to_godot(it.at));
        near.into_iter().take(MOST_TRIED).filter(is_in_view).take(MOST_MEASURES).map(tag).collect()
    }
}

fn paint_islands(paint: &mut Paint, floors: &Floors) {
    let mut numbers = HashMap::new();
    for face in floors.faces() {
        if face.is_reached {
            paint.fill(&face.corners, REACHED, Pattern::Plain);
        } else {
            let next = numbers.len();
            let color = nth_color(*numbers.entry(face.island).or_insert(next), ISLAND_HUES);
            paint.fill(&face.corners, color.with_alpha(ISLAND_FILL), Pattern::Hatched);
        }
    }
}

fn paint_tiles(paint: &mut Paint, floors: &Floors, is_filled: bool) {
    let mut tiles = HashMap::new();
    for face in floors.faces() {
        let bounds = tiles.entry(face.tile).or_insert(Rect::EMPTY);
        *bounds = bounds.union(Rect::around(face.corners.map(|at| at.xz())));
    }
    for face in floors.faces() {
        let (bounds, [a, b, c]) = (tiles[&face.tile], face.corners);
        let color = tile_color(face.tile, bounds.centre());
        if is_filled {
            paint.fill(&face.corners, color.with_alpha(TILE_FILL), Pattern::Plain);
        }
        for ends in [[a, b], [b, c], [c, a]] {
            let is_on = |corner: Vec2| {
                let [from, to] = ends.map(|at| (at.xz() - corner).abs().cmplt(Vec2::splat(ON_BORDER)));
                (from & to).any()
            };
            if is_on(bounds.min) || is_on(bounds.max) {
                let across = (ends[1] - ends[0]).xz().normalize_or_zero().perp();
                let inward = across * across.dot(bounds.centre() - ends[0].xz()).signum();
                paint.band(ends, [Vec2::ZERO, inward * TILE_BORDER], color);
            } else {
                paint.line(ends[0], ends[1], HAIR, color.darkened(0.55).with_alpha(MESH_LINE));
            }
        }
    }
}

/// Marks only what lies on or beside the ground that people reach, and not every ledge of a roof. Returns that.
fn paint_clearance(paint: &mut Paint, floors: &Floors) -> Vec<Measure> {
    let grade =
        |metres: f32, limits: [f32; 3]| limits.iter().position(|&limit| metres < limit).map(|at| GRADES[at]);
    let corners = floors.faces().filter(|face| face.is_reached).flat_map(|face| face.corners);
    let reached: HashSet<_> = corners.map(|at| cube_of(at, BESIDE)).collect();
    let is_beside = |at: &Vec3| around(cube_of(*at, BESIDE)).any(|cube| reached.contains(&cube));
    let mut measures = Vec::new();
    for face in floors.faces() {
        let Some(color) = grade(face.headroom, HEADROOMS).filter(|_| face.corners.iter().any(is_beside))
        else {
            continue;
        };
        paint.fill(&face.corners, color.with_alpha(CEILING_FILL), Pattern::Dotted);
        measures.push(Measure {
            at: face.corners.iter().sum::<Vec3>() / 3.0,
            metres: face.headroom,
            is_gap: false,
            color,
        });
    }
    for ([from, to], metres) in floors.gaps() {
        let Some(color) = grade(metres, GAP_WIDTHS).filter(|_| [from, to].iter().any(is_beside)) else {
            continue;
        };
        paint.line(from, to, GAP_LINE, color);
        let along = (to - from).cross(Vec3::Y).normalize_or_zero() * 1.5 * GAP_LINE;
        [from, to].into_iter().for_each(|end| paint.line(end - along, end + along, GAP_LINE / 2.0, color));
        measures.push(Measure { at: from.midpoint(to), metres, is_gap: true, color });
    }
    measures
}

fn thin_out(mut measures: Vec<Measure>) -> Vec<Measure> {
    measures.sort_by(|a, b| a.metres.total_cmp(&b.metres));
    let mut kept = HashMap::<_, Measure>::new();
    measures.retain(|it| {
        let home = cube_of(it.at, MEASURE_SPACING);
        let is_near = |cell| {
            kept.get(&(cell, it.is_gap)).is_some_and(|other| other.at.distance(it.at) < MEASURE_SPACING)
        };
        !around(home).any(is_near) && kept.insert((home, it.is_gap), *it).is_none()
    });
    measures
}

fn cube_of(at: Vec3, side: f32) -> IVec3 {
    (at / side).floor().as_ivec3()
}

/// It and its 26 neighbours.
fn around(cube: IVec3) -> impl Iterator<Item = IVec3> {
    (0..27).map(move |at| cube + IVec3::new(at % 3, at / 3 % 3, at / 9) - 1)
}

/// Each square of the grid has other hues than those round it, and the tiles within it differ a little.
fn tile_color(tile: u32, middle: Vec2) -> Color {
    let square = ((middle - CELL_ORIGIN) / CELL_SIZE).floor().as_ivec2() & 1;
    let first = f64::from(square.x + 2 * square.y) / 4.0;
    nth_color(tile as usize, [first, first + TILE_HUES])
}

fn nth_color(number: usize, [first, last]: [f64; 2]) -> Color {
    let hue = first + (last - first) * (0.35 + number as f64 * GOLDEN_STEP).fract();
    Color::from_hsv(hue.fract(), 0.85, 0.95)
}
