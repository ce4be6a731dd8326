//! The crowd as boxes.

use gentio_core::{Pose, Search, Snapshot};
use glam::{U8Vec4, Vec4};

use crate::batch::Batch;
use crate::colouring::Colouring;
use crate::settings::Settings;

/// Three rows of basis and origin, then the colour.
pub const CUBE_FLOATS: usize = 16;
/// Metres outside a view within which cubes are still drawn, for their shadows.
const SHADOW_REACH: f32 = 1.5;

#[derive(Default)]
pub struct Cubes {
    /// Those within the shadow distance, and those past it.
    pub batches: [Batch<CUBE_FLOATS>; 2],
}

impl Cubes {
    /// Takes those whom a camera sees if the settings cull, and else everyone as long as there is a camera.
    pub fn fill(&mut self, snapshot: Snapshot, blend: f32, has_margins: bool, settings: &Settings) {
        self.batches.iter_mut().for_each(Batch::begin);
        let add = |pose: Pose| {
            let is_far = pose.distance > settings.shadow_distance;
            if pose.distance <= settings.draw_distance && (settings.shows_bodies || !is_far) {
                let (color, cue) = (Vec4::from(settings.colouring.of(&pose)), snapshot.poses().cue(pose.id));
                let tint = cue.and_then(|it| it.tint).filter(|_| settings.colouring == Colouring::Role);
                let tint = tint.map_or(Vec4::ZERO, |it| U8Vec4::from(it).as_vec4() / 255.0);
                let instance = instance(&pose, color.lerp(tint.with_w(color.w), tint.w).into());
                self.batches[usize::from(is_far)].put(
                    pose.id,
                    instance,
                    pose.position,
                    pose.size.max_element(),
                );
            }
        };
        if settings.culls_cubes {
            snapshot.poses().visit_seen(
                blend,
                Search { area: Search::ANYWHERE, reach: SHADOW_REACH, has_margins },
                add,
            );
        } else if snapshot.poses().has_camera() {
            snapshot.poses().all(blend).for_each(add);
        }
        self.batches.iter_mut().for_each(Batch::end);
    }
}

#[rustfmt::skip]
fn instance(&Pose { position, heading, size, .. }: &Pose, [r, g, b, a]: [f32; 4]) -> [f32; CUBE_FLOATS] {
    [
        -heading.y * size.x, 0.0,    -heading.x * size.z, position.x,
        0.0,                 size.y, 0.0,                 position.y,
        heading.x * size.x,  0.0,    -heading.y * size.z, position.z,
        r, g, b, a,
    ]
}
