//! The crowd as boxes.

use gentio_core::{Fall, Pose, Search, Snapshot};
use glam::{U8Vec4, Vec3, Vec4};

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
                let tilt = snapshot.poses().fall(&pose).map(|it| tilt(&it, snapshot.time_at(blend)));
                let instance = instance(&pose, tilt, color.lerp(tint.with_w(color.w), tint.w).into());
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

/// Radians by which someone leans back who is down.
fn tilt(fall: &Fall, time: f64) -> f32 {
    let falling = ((time - fall.at) / (0.7 * Fall::FALLING)).clamp(0.0, 1.0) as f32;
    std::f32::consts::FRAC_PI_2 * fall.getting_up(time).map_or(falling * falling, |it| 1.0 - it)
}

#[rustfmt::skip]
#[inline]
fn instance(pose: &Pose, tilt: Option<f32>, [r, g, b, a]: [f32; 4]) -> [f32; CUBE_FLOATS] {
    let (Pose { position, heading, .. }, size) = (*pose, pose.size * (1.0 - pose.absence));
    let (ahead, (sine, cosine)) = (Vec3::new(heading.x, 0.0, heading.y), tilt.map_or((0.0, 1.0), f32::sin_cos));
    let (up, back) = ((Vec3::Y * cosine - ahead * sine) * size.y, (ahead * cosine + Vec3::Y * sine) * -size.z);
    let foot = position + (ahead * size.y + Vec3::Y * size.z) * (sine / 2.0);
    [
        -heading.y * size.x, up.x, back.x, foot.x,
        0.0,                 up.y, back.y, foot.y,
        heading.x * size.x,  up.z, back.z, foot.z,
        r, g, b, a,
    ]
}
