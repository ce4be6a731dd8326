//! Measures a model by its shape alone: where it stands, which way it walks and how far.

use glam::{Affine3A, Vec3};

/// Heights above the lowest point within which a vertex touches the ground, in one frame and in a whole clip.
const TOUCHING: f32 = 0.008;
const AIRBORNE: f32 = 0.03;
/// Heights a loop. A gait that measures less has no steps.
const SHORTEST_STRIDE: f32 = 0.1;
/// Factors on the mean within which a frame's ground speed is believed.
const BELIEVED: [f32; 2] = [0.25, 2.0];

pub fn centre(points: impl Iterator<Item = Vec3>) -> Vec3 {
    let (sum, count) = points.fold((Vec3::ZERO, 0.0f32), |(sum, count), point| (sum + point, count + 1.0));
    sum / count.max(1.0)
}

fn lowest(shape: &[Vec3]) -> f32 {
    shape.iter().map(|point| point.y).fold(f32::INFINITY, f32::min)
}

/// The point of the ground under its legs, and its height, over a whole clip.
pub fn stature(shapes: impl Iterator<Item = Vec<Vec3>>) -> Option<(Vec3, f32)> {
    let (feet, heights): (Vec<_>, Vec<_>) = shapes.map(|shape| stature_of(&shape)).collect::<Option<_>>()?;
    Some((
        centre(feet.iter().copied()).with_y(lowest(&feet)),
        heights.iter().sum::<f32>() / heights.len() as f32,
    ))
}

fn stature_of(shape: &[Vec3]) -> Option<(Vec3, f32)> {
    const LEGS: f32 = 0.25;
    let floor = lowest(shape);
    let height = shape.iter().map(|point| point.y - floor).fold(0.0, f32::max);
    let legs = shape.iter().copied().filter(|point| point.y < floor + LEGS * height);
    let (low, high) =
        legs.fold((Vec3::INFINITY, Vec3::NEG_INFINITY), |(low, high), at| (low.min(at), high.max(at)));
    let feet = low.midpoint(high).with_y(floor);
    (height > 1e-6 && height.is_finite() && feet.is_finite()).then_some((feet, height))
}

/// For each step of a clip, how far each vertex that touches the ground moves, in heights.
pub struct Footsteps(Vec<Vec<Vec3>>);

/// How the ground passes under a clip.
pub struct Pace {
    /// Heights in a loop.
    pub stride: f32,
    /// The part of the stride that is covered by each frame.
    covered: Vec<f32>,
}

impl Footsteps {
    pub fn of(frames: &[Vec<Affine3A>], shape: impl Fn(&[Affine3A]) -> Vec<Vec3>, height: f32) -> Self {
        let shapes: Vec<_> = frames.iter().map(|frame| shape(frame)).collect();
        let mut floors: Vec<_> = shapes.iter().map(|shape| lowest(shape)).collect();
        floors.sort_by(f32::total_cmp);
        let ground = floors[floors.len() / 4] + AIRBORNE * height;
        let step = |pair: &[Vec<Vec3>]| {
            let [before, after] = [0, 1].map(|end| (lowest(&pair[end]) + TOUCHING * height).min(ground));
            let touching =
                pair[0].iter().zip(&pair[1]).filter(|(from, to)| from.y <= before && to.y <= after);
            touching.map(|(from, to)| (to - from).with_y(0.0) / height).collect()
        };
        Self(shapes.windows(2).map(step).collect())
    }

    /// Planted feet move backwards. Legs that swing to and fro alike tell only the line, and `hint` the way.
    pub fn front(&self, hint: Vec3) -> Vec3 {
        const ONE_WAY: f32 = 0.5;
        let means = || self.0.iter().map(|moves| centre(moves.iter().copied()));
        let gross: f32 =
            self.0.iter().map(|moves| centre(moves.iter().map(|one| Vec3::X * one.length())).x).sum();
        if gross < SHORTEST_STRIDE {
            return hint;
        }
        // Doubling the angles makes opposite ways count as one.
        let doubled = |one: &Vec3| {
            Vec3::new(2.0 * one.x * one.z, 0.0, one.z * one.z - one.x * one.x) / one.length().max(1e-9)
        };
        let line: Vec3 = self.0.iter().map(|moves| centre(moves.iter().map(doubled))).sum();
        let (x, z) = (line.x.atan2(line.z) / 2.0).sin_cos();
        let (line, net) = (Vec3::new(x, 0.0, z), -means().sum::<Vec3>());
        line * line.dot(if net.length() > ONE_WAY * gross { net } else { hint }).signum()
    }

    /// Whether its planted feet move backwards more than forwards.
    pub fn travels(&self, front: Vec3) -> bool {
        -self.0.iter().map(|moves| centre(moves.iter().copied()).dot(front)).sum::<f32>() > SHORTEST_STRIDE
    }

    /// In the air no foot can slide, so there the ground passes at the rate that brings the stride nearest `usual`.
    pub fn pace(&self, front: Vec3, usual: f32) -> Pace {
        let median = |moves: &Vec<Vec3>| {
            let mut back: Vec<_> = moves.iter().map(|one| -one.dot(front)).filter(|way| *way > 0.0).collect();
            back.sort_by(f32::total_cmp);
            back.get(back.len() / 2).copied()
        };
        let steps: Vec<_> = self.0.iter().map(median).collect();
        let mean = centre(steps.iter().flatten().map(|step| Vec3::X * *step)).x;
        let has_steps = mean * steps.len() as f32 > SHORTEST_STRIDE;
        let down = steps.iter().flatten().count();
        let flight = (usual - mean * down as f32) / (steps.len() - down).max(1) as f32;
        let believed = |step: Option<f32>| match has_steps {
            true => step.unwrap_or(flight.min(mean)).clamp(BELIEVED[0] * mean, BELIEVED[1] * mean),
            false => usual / steps.len() as f32,
        };
        let mut covered = vec![0.0];
        steps.iter().for_each(|&step| covered.push(covered[covered.len() - 1] + believed(step)));
        let stride = covered[steps.len()];
        Pace { stride, covered: covered.into_iter().map(|way| way / stride).collect() }
    }
}

impl Pace {
    /// The phase in time at which `part` of the stride has been covered.
    pub fn phase_at(&self, part: f32) -> f32 {
        let steps = self.covered.len() - 1;
        let step = self.covered.partition_point(|&covered| covered <= part).clamp(1, steps) - 1;
        let [from, to] = [self.covered[step], self.covered[step + 1]];
        (step as f32 + (part - from) / (to - from)) / steps as f32
    }
}
