//! The lines of the gizmo of an area, a post, a block of seats or a source.

use std::f32::consts::TAU;
use std::hash::{DefaultHasher, Hash, Hasher};

use gentio_core::{Area, Rect, SeatBlock};
use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles};
use godot::prelude::*;

use crate::convert;
use crate::debug::sides;
use crate::nodes::{CrowdArea, CrowdPost, CrowdSeats, CrowdSource};

const BLOCKED: Color = Color::from_rgb(1.0, 0.25, 0.2);
const DEAR: Color = Color::from_rgb(1.0, 0.6, 0.1);
const BUSY: Color = Color::from_rgb(0.3, 0.9, 0.4);
const EMPTY: Color = Color::from_rgb(0.7, 0.5, 1.0);
const ONE_WAY: Color = Color::from_rgb(0.3, 0.7, 1.0);
const PLAIN: Color = Color::from_rgb(0.95, 0.95, 0.95);
const PERSON: Color = Color::from_rgb(1.0, 0.85, 0.3);
/// Metres from a post to the tip of its arrow.
pub const FACING: f32 = 1.2;

/// All is global.
pub struct Figure {
    pub lines: Vec<[Vec3; 2]>,
    /// A convex polygon that is filled, and that a click meets.
    pub floor: Vec<Vec3>,
    pub color: Color,
}

impl Figure {
    /// `node` is in the tree.
    pub fn of(node: &Gd<Node3D>) -> Option<Self> {
        let transform = convert::affine(node.get_global_transform());
        let figure = match_class! { node.clone(),
            it @ CrowdArea => Some(Self::of_area(&it.bind().to_area())),
            it @ CrowdPost => Some(Self::of_post(&it.bind())),
            it @ CrowdSeats => Some(Self::of_seats(it.bind().block(), transform)),
            it @ CrowdSource => Some(Self::of_source(&it.bind())),
            _ => None,
        };
        figure.filter(|it| it.lines.as_flattened().iter().all(|&at| gentio_core::limits::is_in_range(at)))
    }

    pub fn fingerprint(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.lines.as_flattened().iter().for_each(|at| at.to_array().map(f32::to_bits).hash(&mut hasher));
        [self.color.r, self.color.g, self.color.b].map(f32::to_bits).hash(&mut hasher);
        hasher.finish()
    }

    fn on(floor: Vec<Vec3>, color: Color) -> Self {
        Self { lines: sides(&floor).collect(), floor, color }
    }

    fn arrow(&mut self, from: Vec3, to: Vec3) {
        let back = (from - to).clamp_length_max(1.5) * 0.35;
        let across = back.cross(Vec3::Y) * 0.6;
        self.lines.extend([[from, to], [to, to + back + across], [to, to + back - across]]);
    }

    fn of_area(area: &Area) -> Self {
        let color = match () {
            () if area.is_blocked => BLOCKED,
            () if area.is_one_way => ONE_WAY,
            () if area.cost > 1.0 => DEAR,
            () if area.density > 1.0 => BUSY,
            () if area.density < 1.0 => EMPTY,
            () => PLAIN,
        };
        let at = |x: f32, y: f32, z: f32| area.position + area.edges * Vec3::new(x, y, z) / 2.0;
        let level =
            |y: f32| Rect { min: Vec2::NEG_ONE, max: Vec2::ONE }.corners().map(|it| at(it.x, y, it.y));
        let (mut figure, [low, high]) = (Self::on(level(0.0).into(), color), [-1.0, 1.0].map(level));
        figure.lines.extend(sides(&high).chain(low.into_iter().zip(high).map(<[Vec3; 2]>::from)));
        if area.is_blocked {
            figure.lines.extend([[0, 2], [1, 3]].map(|ends| ends.map(|it| level(0.0)[it])));
        } else if area.is_one_way {
            [-0.5, 0.0, 0.5].into_iter().for_each(|x| figure.arrow(at(x, 0.0, 0.7), at(x, 0.0, -0.7)));
        }
        figure
    }

    fn of_post(post: &CrowdPost) -> Self {
        let station = post.to_station();
        let (feet, ahead) = (station.position, station.facing.normalize_or_zero().extend(0.0).xzy());
        let mut figure = Self::on(ring(feet, [Vec3::X, Vec3::Z], 0.4), PERSON);
        let at = |x: f32, y: f32| feet + ahead.cross(Vec3::Y) * x + Vec3::Y * y;
        figure.lines.extend(sides(&ring(at(0.0, 1.6), [ahead.cross(Vec3::Y), Vec3::Y], 0.13)));
        figure.lines.push([at(0.0, 1.47), at(0.0, 0.85)]);
        for side in [-1.0, 1.0] {
            figure
                .lines
                .extend([[at(0.0, 0.85), at(0.18 * side, 0.0)], [at(0.0, 1.4), at(0.3 * side, 0.85)]]);
        }
        figure.arrow(feet, feet + ahead * FACING);
        station.patrol.windows(2).for_each(|leg| figure.arrow(leg[0], leg[1]));
        figure
    }

    /// The seats themselves are the overlay's.
    fn of_seats(block: SeatBlock, transform: Affine3A) -> Self {
        let (half, top) = (block.size() / 2.0, block.size().y);
        let at =
            |x: f32, z: f32| transform.transform_point3(Vec3::new(x, if z > 0.0 { top } else { 0.0 }, z));
        let corners = Rect { min: -half.xz(), max: half.xz() }.corners();
        let mut figure = Self::on(corners.map(|it| at(it.x, it.y)).into(), PERSON);
        for (x, _) in block.sections().skip(1) {
            let right = x - block.spacing.x / 2.0;
            figure.lines.extend([right, right - SeatBlock::AISLE].map(|x| [at(x, -half.z), at(x, half.z)]));
        }
        figure.arrow(at(0.0, -half.z), at(0.0, -half.z - FACING));
        figure
    }

    fn of_source(source: &CrowdSource) -> Self {
        let source = source.to_source();
        let mut figure = Self::on(ring(source.position, [Vec3::X, Vec3::Z], source.radius), BUSY);
        let destination =
            source.destination.and_then(convert::node_of::<Node3D>).filter(|it| it.is_inside_tree());
        match destination.map(|zone| convert::to_core(zone.get_global_position())) {
            Some(zone) => figure.arrow(source.position, zone.move_towards(source.position, 1.0)),
            None => {
                for way in [Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z] {
                    figure.arrow(
                        source.position + way * source.radius,
                        source.position + way * (source.radius + FACING),
                    );
                }
            }
        }
        figure
    }
}

fn ring(centre: Vec3, [x, y]: [Vec3; 2], radius: f32) -> Vec<Vec3> {
    const SEGMENTS: u8 = 32;
    let angles = (0..SEGMENTS).map(|step| Vec2::from_angle(f32::from(step) * TAU / f32::from(SEGMENTS)));
    angles.map(|it| centre + (x * it.x + y * it.y) * radius).collect()
}
