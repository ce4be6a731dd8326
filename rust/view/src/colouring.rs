//! What a cube's colour tells.

use gentio_core::{COARSEST, Pose};

const GRADES: [[f32; 4]; COARSEST as usize + 1] =
    [[0.1, 0.75, 0.25, 1.0], [0.95, 0.85, 0.1, 1.0], [0.98, 0.5, 0.05, 1.0], [0.85, 0.1, 0.1, 1.0]];
const UNCLUSTERED: [f32; 4] = [0.6, 0.6, 0.6, 1.0];

#[derive(Clone, Copy, PartialEq)]
pub enum Colouring {
    Role,
    Cluster,
    Detail,
}

impl Colouring {
    #[inline]
    pub fn of(self, pose: &Pose) -> [f32; 4] {
        match self {
            Self::Role => pose.color,
            Self::Detail => GRADES[usize::from(pose.grade)],
            Self::Cluster => pose.cluster.map_or(UNCLUSTERED, |id| {
                // Steps of the golden ratio keep the hues of near ids apart.
                bright((id as f64 * 0.618_034).fract() as f32)
            }),
        }
    }
}

/// The colour of a hue from 0 to 1.
fn bright(hue: f32) -> [f32; 4] {
    const SATURATION: f32 = 0.85;
    const VALUE: f32 = 0.95;
    let [r, g, b] = [5.0, 3.0, 1.0].map(|offset: f32| {
        let sixths = (offset + 6.0 * hue) % 6.0;
        VALUE * (1.0 - SATURATION * sixths.min(4.0 - sixths).clamp(0.0, 1.0))
    });
    [r, g, b, 1.0]
}
