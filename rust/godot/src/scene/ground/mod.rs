//! Reads a scene's ground for the core.

mod carriers;
mod estimate;
mod geometry;
mod loading;
mod navigation;
mod reader;
mod shift;
mod signature;
mod source;
pub mod surfaces;
mod survey;
mod task;
mod worker;

use gentio_core::{Obstacle, Rect, limits};
use glam::{Vec2, Vec3, Vec3Swizzles};
use godot::prelude::*;

pub use self::carriers::CarrierReader;
pub use self::estimate::GroundEstimate;
pub use self::geometry::costs::GroundCosts;
pub use self::geometry::needs_physics_frame;
pub use self::loading::{Loading, Reading};
pub use self::navigation::{Navigation, NavigationMap, Stamp, passage};
pub use self::reader::GroundReader;
pub use self::signature::signature;
pub use self::task::{Task, wait_for_tasks};
use crate::convert;

#[derive(Clone, Copy, Hash)]
pub enum GroundSource {
    Auto,
    Bake,
    Regions,
}

/// How the ground is found.
#[derive(Clone)]
pub struct GroundSettings {
    pub source: GroundSource,
    pub collision_mask: u32,
    /// Global, with a positive width and depth. With no height it has no top or bottom.
    pub bounds: Option<Aabb>,
    /// Metres.
    pub step_height: f32,
    /// Degrees.
    pub slope: f32,
    pub costs: GroundCosts,
    /// What Bake Ground saved.
    pub saved: PackedByteArray,
}

/// For a level that has no manager. Nothing is baked with them.
impl Default for GroundSettings {
    fn default() -> Self {
        let (bounds, step_height, slope, costs, saved) = Default::default();
        Self {
            source: GroundSource::Auto,
            collision_mask: u32::MAX,
            bounds,
            step_height,
            slope,
            costs,
            saved,
        }
    }
}

impl GroundSettings {
    /// What may be baked, in plan.
    fn area(&self) -> Rect {
        self.bounds.map_or(Rect::around([Vec2::ZERO]).grown(limits::DISTANCE), convert::footprint)
    }

    /// The least and the greatest corner of the bounds.
    fn box_corners(&self) -> Option<[Vec3; 2]> {
        let bounds = self.bounds?;
        let [low, high] = [bounds.position, bounds.end()].map(convert::to_core);
        Some(if bounds.size.y > 0.0 {
            [low, high]
        } else {
            [low.with_y(f32::NEG_INFINITY), high.with_y(f32::INFINITY)]
        })
    }
}

fn moved(mut obstacle: Obstacle, by: Vec3) -> Obstacle {
    obstacle.position += by;
    obstacle.outline.iter_mut().for_each(|corner| *corner += by.xz());
    obstacle
}
