//! A person from the neck down, in their clothes.

use glam::{Quat, Vec3};

use super::sculptor::{Point, Sculptor, Ties, chain, ease};
use super::spec::bones::*;
use super::spec::{BALL, BodySpec, HEEL, Legwear};
use super::tube::{Tube, ring};
use crate::paint::Paint::{self, *};

/// How far cloth stands off what is under it at a hem.
const CLOTH: f32 = 0.004;
/// How far the arms and the legs move out in the stoutest build.
const ARM_SHIFT: Vec3 = Vec3::new(0.022, 0.0, 0.0);
const LEG_SHIFT: Vec3 = Vec3::new(0.012, 0.0, 0.0);

pub fn sculpt(sculptor: &mut Sculptor, spec: &BodySpec) {
    trunk(spec).sculpt(sculptor, |at| trunk_ties(spec, at));
    lower_trunk(spec).sculpt(sculptor, |at| trunk_ties(spec, at));
    let (collar, radius) = (spec.collar(), 0.027 * spec.limbs);
    let neck =
        [-0.012, 0.012, 0.045].map(|up| ring([0.0, collar + up, 0.15 * up - 0.004], [radius; 2], 0.2, Skin));
    Tube::upright(neck).sculpt(sculptor, |at| chain(at.y, CHEST, &[(HEAD, collar + 0.015, 0.02)]));
    sculptor.both_sides(|sculptor, side| {
        arm(sculptor, spec, side * SIDE);
        hand(sculptor, spec, side * SIDE);
        leg(sculptor, spec, side * SIDE);
        shoe(sculptor, spec, side * SIDE);
    });
}

/// Below the hips, cloth goes with the thigh that it lies on.
pub fn trunk_ties(spec: &BodySpec, at: Vec3) -> Ties {
    let upper = ease(spec.trunk(0.1), spec.trunk(0.65), at.y);
    let reach = if matches!(spec.legwear, Legwear::Skirt(_)) { 1.0 } else { 0.7 };
    let lower = reach * ease(spec.hip + 0.035, spec.hip - 0.075, at.y);
    let left = ease(-0.05, 0.05, at.x);
    [(HIPS, 1.0 - upper - lower), (CHEST, upper), (THIGH, lower * left), (THIGH + SIDE, lower * (1.0 - left))]
}

fn hem_radii(spec: &BodySpec) -> [f32; 2] {
    let flare = ease(spec.trunk(0.36) + 0.01, spec.hip, spec.hip - spec.hem);
    [0, 1].map(|n| spec.waist[n] + (spec.seat[n] - spec.waist[n]) * flare + 2.0 * CLOTH)
}

/// The top, from its hem to its collar.
pub fn trunk(spec: &BodySpec) -> Tube {
    let BodySpec { chest, waist, bust, belly, .. } = *spec;
    let (hem, collar) = (spec.hip - spec.hem, spec.collar());
    let narrowest = spec.trunk(0.36);
    let edge = hem_radii(spec);
    let mix = |part: f32| [0, 1].map(|n| waist[n] + (chest[n] - waist[n]) * part + [0.0, bust * part][n]);
    let neck = 0.033 * spec.limbs;
    Tube::upright([
        ring([0.0, hem + 0.002, 0.0], edge.map(|radius| radius - 0.015), 0.34, Top),
        ring([0.0, hem, 0.0], edge, 0.36, Top),
        ring([0.0, narrowest, belly], waist, 0.44, Stripe),
        ring([0.0, spec.trunk(0.46), belly + 0.2 * bust], mix(0.3), 0.42, Top),
        ring([0.0, spec.trunk(0.56), 0.6 * belly + 0.7 * bust], mix(0.8), 0.34, Stripe),
        ring([0.0, spec.trunk(0.66), bust], mix(1.0), 0.27, Top),
        ring([0.0, collar - 0.058, 0.0], [chest[0] + 0.008, 0.92 * chest[1]], 0.24, Top),
        ring([0.0, collar - 0.033, -0.004], [chest[0] + 0.01, 0.7 * chest[1]], 0.22, Top),
        ring([0.0, collar - 0.016, -0.005], [0.76 * chest[0], 0.6 * chest[1]], 0.22, Top),
        ring([0.0, collar + 0.002, -0.004], [neck, neck], 0.2, Top),
        ring([0.0, collar, -0.004], [0.6 * neck; 2], 0.2, Top),
    ])
    .squared(0.88)
}

/// The seat of the trousers, or the skirt.
fn lower_trunk(spec: &BodySpec) -> Tube {
    let BodySpec { waist, seat, hip, belly, .. } = *spec;
    let top =
        |paint| ring([0.0, spec.trunk(0.33), belly], waist.map(|radius| radius - 1.5 * CLOTH), 0.4, paint);
    match spec.legwear {
        Legwear::Skirt(length) => {
            let hem = hip - length * (hip - spec.leg()[2].y);
            let wide = [seat[0] + 0.022, seat[1] + 0.006];
            Tube::upright([
                ring([0.0, hem + 0.12, 0.0], [0.0; 2], 0.25, Skirt),
                ring([0.0, hem + 0.1, 0.0], seat.map(|radius| radius - 2.0 * CLOTH), 0.25, Skirt),
                ring([0.0, hem, 0.0], wide.map(|radius| radius - CLOTH), 0.25, Skirt),
                ring([0.0, hem + 0.004, 0.0], wide, 0.25, Skirt),
                ring([0.0, hip - 0.06, 0.0], [seat[0] + 0.01, seat[1] + 0.006], 0.3, Skirt),
                ring([0.0, hip + 0.015, -0.002], seat, 0.32, Skirt),
                top(Skirt),
            ])
        }
        _ => {
            // It ends just under the top's hem.
            let hem = hip - spec.hem;
            let widest = ring([0.0, (hip + 0.008).min(hem - 0.004), -0.002], seat, 0.3, Bottom);
            let tucked =
                ring([0.0, hem + 0.02, 0.0], hem_radii(spec).map(|it| it - 5.0 * CLOTH), 0.3, Bottom);
            let edge = ring([0.0, hem, 0.0], hem_radii(spec).map(|it| it - 2.0 * CLOTH), 0.33, Bottom);
            Tube::upright([widest, edge, tucked]).domed(0.06 - (hip + 0.008 - widest.centre.y), 0.0)
        }
    }
    .squared(0.88)
}

fn arm(sculptor: &mut Sculptor, spec: &BodySpec, side: usize) {
    let [shoulder, elbow, wrist] = spec.arm();
    let at = |part: f32, radius: f32, paint: Paint| {
        ring(shoulder.lerp(wrist, part).into(), [radius * spec.limbs; 2], 0.3 - 0.2 * part, paint)
    };
    let rings = [
        at(1.01, 0.012, Forearm),
        at(1.0, 0.018, Forearm),
        at(0.7, 0.0255, Forearm),
        at(0.53, 0.0255, Forearm),
        at(0.385, 0.028, Sleeve),
        at(0.39, 0.0298, Sleeve),
        at(0.2, 0.0325, Sleeve),
        at(0.0, 0.032, Sleeve),
    ];
    let tube = Tube::along(shoulder - wrist, rings).domed(0.0, 0.027).shifting(ARM_SHIFT);
    tube.sculpt(sculptor, |at| chain(at.y, FOREARM + side, &[(ARM + side, elbow.y, 0.022)]));
}

/// The palm faces the thigh, and the fingers curl a little.
fn hand(sculptor: &mut Sculptor, spec: &BodySpec, side: usize) {
    let [shoulder, _, wrist] = spec.arm();
    let size = spec.limbs.sqrt();
    let turn = Quat::from_rotation_arc(Vec3::Y, (shoulder - wrist).normalize());
    let at = |point: [f32; 3], radii: [f32; 2]| {
        ring((wrist + turn * Vec3::from(point) * size).into(), radii.map(|radius| radius * size), 0.1, Skin)
    };
    let ties = |at: Vec3| chain(at.y, HAND + side, &[(FOREARM + side, wrist.y, 0.012)]);
    let has_fingers = sculptor.shows(0.004);
    let mut part = |rings: &[_], dome: f32| {
        Tube::along(turn * Vec3::Y, rings).domed(dome, 0.0).shifting(ARM_SHIFT).sculpt(sculptor, ties);
    };
    let tip = if has_fingers { [-0.001, -0.044, 0.0] } else { [-0.007, -0.07, 0.0] };
    let palm =
        [(tip, [0.0095, 0.023]), ([0.0, -0.028, 0.0], [0.012, 0.0235]), ([0.0, 0.006, 0.0], [0.0145, 0.016])];
    part(&palm.map(|(point, radii)| at(point, radii)), 0.011);
    let thumb = [
        ([-0.011, -0.046, 0.031], 0.0062),
        ([-0.007, -0.03, 0.026], 0.008),
        ([-0.002, -0.012, 0.009], 0.009),
    ];
    part(&thumb.map(|(point, radius)| at(point, [radius; 2])), 0.006);
    for (across, length) in [(0.0168, 0.079), (0.0056, 0.083), (-0.0056, 0.08), (-0.0168, 0.072)] {
        if has_fingers {
            let joints = [[-0.01, -length, across], [-0.002, 0.016 - length, across], [0.0, -0.04, across]];
            part(&joints.map(|joint| at(joint, [0.007, 0.0062])), 0.006);
        }
    }
}

fn leg(sculptor: &mut Sculptor, spec: &BodySpec, side: usize) {
    let [hip, knee, ankle] = spec.leg();
    let at = |part: f32, radius: f32, back: f32, paint: Paint| {
        let radius = radius * spec.limbs;
        ring(
            (ankle.lerp(hip, part) - Vec3::Z * back).into(),
            [radius, 1.08 * radius],
            0.12 + 0.2 * part,
            paint,
        )
    };
    // The thigh is at its widest below the top's hem, and narrows under it.
    let widest = hip.y - spec.hem.max(0.0) - 0.022;
    let top = |paint| ring([hip.x, widest, 0.0], [0.475 * spec.seat[0], 0.78 * spec.seat[1]], 0.3, paint);
    let mut rings = match spec.legwear {
        Legwear::Trousers => vec![
            at(-0.02, 0.02, 0.0, Sock),
            at(0.03, 0.021, 0.0, Shin),
            at(0.025, 0.0285, 0.0, Shin),
            at(0.3, 0.034, 0.004, Shin),
            at(0.44, 0.034, 0.0, Bottom),
            at(0.445, 0.036, 0.0, Bottom),
        ],
        _ => vec![
            at(-0.02, 0.021, 0.0, Sock),
            at(0.1, 0.0225, 0.0, Shin),
            at(0.32, 0.0325, 0.005, Shin),
            at(0.5, 0.03, 0.0, Shin),
        ],
    };
    rings.extend(match spec.legwear {
        Legwear::Trousers => vec![at(0.56, 0.038, -0.001, Bottom), at(0.76, 0.046, 0.0, Bottom), top(Bottom)],
        Legwear::Shorts => vec![at(0.61, 0.034, 0.0, Bottom), at(0.6, 0.044, 0.0, Bottom), top(Bottom)],
        Legwear::Skirt(length) => {
            vec![at((1.06 - length).max(0.52), 0.031, 0.0, Skirt), at(0.95, 0.028, 0.0, Skirt)]
        }
    });
    let ties = |at: Vec3| {
        // Near the hem it moves as the cloth over it does.
        let cloth = trunk_ties(spec, at);
        let share = ease(widest - 0.07, widest, at.y) * (cloth[0].1 + cloth[1].1);
        let mut ties =
            chain(at.y, FOOT + side, &[(SHIN + side, ankle.y, 0.015), (THIGH + side, knee.y, 0.035)]);
        ties.iter_mut().for_each(|tie| tie.1 *= 1.0 - share);
        ties[3] = (HIPS, share);
        ties
    };
    Tube::upright(rings).domed(0.0, 0.045).shifting(LEG_SHIFT).sculpt(sculptor, ties);
}

fn shoe(sculptor: &mut Sculptor, spec: &BodySpec, side: usize) {
    const SOLE: f32 = 0.011;
    let (x, wide) = (spec.leg()[2].x, spec.limbs.sqrt());
    let ties = |at: Vec3| chain(at.z, FOOT + side, &[(TOES + side, BALL, 0.012)]);
    let has_sole = sculptor.shows(SOLE);
    let floor = if has_sole { 0.002 } else { 0.0 };
    let outline = [
        (0.012 - HEEL, 0.024, 0.058),
        (0.012, 0.026, 0.064),
        (0.045, 0.029, 0.045),
        (BALL + 0.008, 0.028, 0.034),
    ];
    let upper = outline.map(|(z, half, top)| {
        ring([x, (top + floor) / 2.0, z], [half * wide, (top - floor) / 2.0], 0.0, Shoe)
    });
    Tube::along(Vec3::Z, upper).domed(0.017, 0.027).squared(0.72).shifting(LEG_SHIFT).sculpt(sculptor, ties);
    if has_sole {
        let row = |row: usize| [(0.0, 0.0), (0.0, 1.0), (SOLE, 1.0), (SOLE, 0.6)][row];
        let sides = sculptor.sides(0.03);
        let point = |step: usize, column: usize| {
            let ((y, size), round) = (row(step), std::f32::consts::TAU * column as f32 / sides as f32);
            let square = |part: f32| part.abs().powf(0.7).copysign(part) * size;
            let (across, along) = (square(round.sin()), square(round.cos()));
            let at = Vec3::new(x + across * (0.029 + 0.003 * along) * wide, y, 0.035 + 0.073 * along);
            Point { swell: LEG_SHIFT, ..Point::new(at, Sole) }
        };
        sculptor.grid([4, sides], true, point, ties);
    }
}
