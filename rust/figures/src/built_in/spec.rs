//! The measurements and the dress of the eight people. Lengths are in heights.

use glam::Vec3;

use super::Figure;

/// The bones of a person. Those of a limb are the left one's; the right one's are `SIDE` later.
pub mod bones {
    pub const HIPS: usize = 0;
    pub const CHEST: usize = 1;
    pub const HEAD: usize = 2;
    pub const ARM: usize = 3;
    pub const FOREARM: usize = 4;
    pub const HAND: usize = 5;
    pub const THIGH: usize = 6;
    pub const SHIN: usize = 7;
    pub const FOOT: usize = 8;
    pub const TOES: usize = 9;
    pub const SIDE: usize = 7;
    pub const COUNT: usize = ARM + 2 * SIDE;
}

pub const ANKLE_HEIGHT: f32 = 0.048;
/// How far the heel lies behind the ankle, and the ball of the foot before it.
pub const HEEL: f32 = 0.03;
pub const BALL: f32 = 0.07;

#[derive(Clone, Copy, PartialEq)]
pub enum Legwear {
    Trousers,
    Shorts,
    /// With its hem at this part of the way from the hip to the ankle.
    Skirt(f32),
}

#[derive(Clone, Copy)]
pub struct BodySpec {
    pub figure: Figure,
    /// Half the head's height.
    pub head: f32,
    /// The height of the hip joints.
    pub hip: f32,
    /// Half the trunk's width and depth.
    pub chest: [f32; 2],
    pub waist: [f32; 2],
    pub seat: [f32; 2],
    /// How far the bust and the belly stand out.
    pub bust: f32,
    pub belly: f32,
    /// The thickness of the limbs, as a factor.
    pub limbs: f32,
    pub legwear: Legwear,
    /// How far the top hangs below the hip joints. Under 0 it ends above them.
    pub hem: f32,
    /// Radians by which the back is bent.
    pub stoop: f32,
    /// Heights covered in two steps, and the swing of the arms and the sway of the hips as factors.
    pub stride: f32,
    pub swing: f32,
    pub sway: f32,
}

impl BodySpec {
    pub fn of(figure: Figure) -> Self {
        let man = Self {
            figure,
            head: 0.083,
            hip: 0.485,
            chest: [0.098, 0.066],
            waist: [0.088, 0.063],
            seat: [0.094, 0.066],
            bust: 0.0,
            belly: 0.003,
            limbs: 1.0,
            legwear: Legwear::Trousers,
            hem: 0.022,
            stoop: 0.0,
            stride: 0.76,
            swing: 1.0,
            sway: 0.7,
        };
        let woman = Self {
            head: 0.085,
            hip: 0.495,
            chest: [0.080, 0.058],
            waist: [0.066, 0.049],
            seat: [0.096, 0.066],
            bust: 0.012,
            belly: 0.0,
            limbs: 0.87,
            hem: -0.075,
            swing: 0.85,
            sway: 1.4,
            ..man
        };
        let child = Self {
            head: 0.112,
            hip: 0.435,
            chest: [0.088, 0.064],
            waist: [0.084, 0.064],
            seat: [0.089, 0.065],
            hem: -0.012,
            stride: 0.74,
            swing: 1.45,
            ..man
        };
        let skirt = Legwear::Skirt;
        match figure {
            Figure::Boy => Self { legwear: Legwear::Shorts, ..child },
            Figure::Girl => Self {
                legwear: skirt(0.4),
                chest: [0.08, 0.06],
                waist: [0.074, 0.057],
                limbs: 0.92,
                hem: -0.085,
                ..child
            },
            Figure::YoungMan => Self {
                hip: 0.495,
                waist: [0.081, 0.057],
                seat: [0.087, 0.061],
                belly: 0.0,
                limbs: 0.95,
                hem: -0.008,
                swing: 1.15,
                ..man
            },
            Figure::YoungWoman => Self { hip: 0.505, seat: [0.091, 0.063], limbs: 0.83, hem: -0.05, ..woman },
            Figure::Woman => Self { legwear: skirt(0.45), waist: [0.07, 0.052], stride: 0.73, ..woman },
            Figure::OldMan => Self {
                head: 0.086,
                hip: 0.47,
                chest: [0.094, 0.067],
                waist: [0.096, 0.074],
                seat: [0.096, 0.071],
                belly: 0.012,
                hem: 0.0,
                stoop: 0.36,
                stride: 0.7,
                swing: 0.45,
                ..man
            },
            Figure::OldWoman => Self {
                head: 0.089,
                hip: 0.465,
                chest: [0.088, 0.066],
                waist: [0.087, 0.068],
                seat: [0.102, 0.074],
                limbs: 0.95,
                legwear: skirt(0.5),
                hem: -0.03,
                stoop: 0.32,
                stride: 0.69,
                swing: 0.35,
                ..woman
            },
            Figure::Man | Figure::Dog => man,
        }
    }

    pub fn head_centre(&self) -> Vec3 {
        Vec3::new(0.0, 1.0 - 1.1 * self.head, 0.008)
    }

    /// Where the neck leaves the trunk.
    pub fn collar(&self) -> f32 {
        self.head_centre().y - self.head - 0.008
    }

    /// The height at this part of the way from the hip joints to the collar.
    pub fn trunk(&self, part: f32) -> f32 {
        self.hip + (self.collar() - self.hip) * part
    }

    /// The left shoulder, elbow and wrist. The arm is straight, and hangs a little out.
    pub fn arm(&self) -> [Vec3; 3] {
        let shoulder = Vec3::new(self.chest[0] + 0.001, self.collar() - 0.057, -0.004);
        let length = shoulder.y - self.hip + 0.012;
        [0.0, 0.53, 1.0].map(|part| shoulder + Vec3::new(0.17, -1.0, 0.0) * length * part)
    }

    /// The left hip, knee and ankle.
    pub fn leg(&self) -> [Vec3; 3] {
        let heights = [self.hip, (self.hip + ANKLE_HEIGHT) / 2.0 + 0.005, ANKLE_HEIGHT];
        heights.map(|height| Vec3::new(0.5 * self.seat[0], height, 0.0))
    }
}
