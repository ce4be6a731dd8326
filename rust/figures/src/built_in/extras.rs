//! What is worn over the top: shirt fronts, ties, scarves, hoods and bags.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::{Quat, Vec3};

use super::Figure;
use super::body::{trunk, trunk_ties};
use super::sculptor::{Point, Sculptor, ease, tied};
use super::spec::BodySpec;
use super::spec::bones::{CHEST, HIPS};
use super::tube::{Tube, ring};
use crate::paint::Paint::{self, *};

/// Rows of a strip that runs up the whole trunk.
const RUNGS: usize = 20;

pub fn sculpt(sculptor: &mut Sculptor, spec: &BodySpec) {
    let hem = -spec.hem / (spec.collar() - spec.hip) + 0.01;
    match spec.figure {
        Figure::Boy | Figure::Girl => backpack(sculptor, spec),
        Figure::YoungMan => {
            strip(sculptor, spec, &[(hem, 0.0, 0.26), (0.94, 0.0, 0.26), (1.0, 0.0, 0.7)], 1.0, Shirt);
            let nape = Vec3::new(0.0, spec.collar() - 0.006, -0.036);
            sculptor.ball(nape, Vec3::new(0.064, 0.032, 0.048), Quat::from_rotation_x(-0.4), Hood, CHEST);
            backpack(sculptor, spec);
        }
        Figure::YoungWoman | Figure::Woman => {
            strip(sculptor, spec, &[(0.76, 0.0, 0.0), (0.94, 0.0, 0.32), (1.0, 0.0, 1.0)], 1.0, Shirt);
            satchel(sculptor, spec);
        }
        Figure::Man | Figure::OldMan => {
            strip(sculptor, spec, &[(0.42, 0.0, 0.0), (0.94, 0.0, 0.3), (1.0, 0.0, 1.0)], 1.0, Shirt);
            let tie = [(0.47, 0.0, 0.0), (0.53, 0.0, 0.14), (0.91, 0.0, 0.06), (0.97, 0.0, 0.18)];
            strip(sculptor, spec, &tie, 2.0, Trim);
            for part in [0.12, 0.25, 0.38] {
                strip(
                    sculptor,
                    spec,
                    &[(part - 0.018, 0.0, 0.0), (part, 0.0, 0.06), (part + 0.018, 0.0, 0.0)],
                    1.0,
                    Shirt,
                );
            }
        }
        Figure::OldWoman => {
            strip(sculptor, spec, &[(hem, 0.0, 0.16), (0.94, 0.0, 0.22), (1.0, 0.0, 0.8)], 1.0, Shirt);
            let throat = Vec3::new(0.0, spec.collar() - 0.004, 0.0);
            sculptor.ball(throat, Vec3::new(0.058, 0.022, 0.056), Quat::from_rotation_x(0.3), Trim, CHEST);
            strip(sculptor, spec, &[(0.5, 0.3, 0.2), (0.95, 0.25, 0.24)], 2.5, Trim);
            satchel(sculptor, spec);
        }
        Figure::Dog => {}
    }
}

/// A band that lies on the trunk, over `layer` - 1 others. Its stations are a part of the trunk's height, and
/// the radians of its middle from the front and of half its width.
fn strip(sculptor: &mut Sculptor, spec: &BodySpec, stations: &[(f32, f32, f32)], layer: f32, paint: Paint) {
    let widest = stations.iter().map(|station| station.2).fold(0.0, f32::max);
    if !sculptor.shows(0.07 * widest) {
        return;
    }
    // All strips have their rows at the same heights, so that they never cut through one another.
    let (rungs, columns) = if sculptor.shows(0.004) { (RUNGS, 5) } else { (RUNGS / 4, 3) };
    let [first, last] = [stations[0].0, stations[stations.len() - 1].0];
    let mut parts: Vec<_> = (0..rungs).map(|rung| (rung as f32 / rungs as f32 * FRAC_PI_2).sin()).collect();
    parts.retain(|part| (first..last).contains(part));
    parts.extend(stations.iter().map(|station| station.0));
    parts.sort_by(f32::total_cmp);
    let (trunk, lift) = (trunk(spec), (0.0008 + 0.5 * sculptor.tolerance) * layer + sculptor.tolerance);
    let point = |row: usize, column: usize| {
        let next = stations.partition_point(|station| station.0 < parts[row]).max(1);
        let [from, to] = [next - 1, next].map(|at| Vec3::from(stations[at]));
        let station = from.lerp(to, (parts[row] - from.x) / (to.x - from.x));
        let round = station.y + station.z * (2.0 * column as f32 / (columns - 1) as f32 - 1.0);
        let point = trunk.at(spec.trunk(station.x), round, lift);
        Point { paint, at: point.at + Vec3::Y * lift * ease(0.85, 0.95, station.x), ..point }
    };
    sculptor.grid([parts.len(), columns], false, point, |at| trunk_ties(spec, at));
}

fn backpack(sculptor: &mut Sculptor, spec: &BodySpec) {
    let back = -spec.chest[1] - 0.022;
    let rings = [(0.32, 0.066, 0.04), (0.7, 0.062, 0.036)];
    let rings = rings.map(|(part, wide, deep)| ring([0.0, spec.trunk(part), back], [wide, deep], 0.0, Bag));
    let pack = Tube::upright(rings).domed(0.02, 0.05).squared(0.7).shifting(Vec3::NEG_Z * 0.018);
    pack.sculpt(sculptor, |_| tied(CHEST));
    sculptor.both_sides(|sculptor, _| {
        strip(
            sculptor,
            spec,
            &[(0.48, 1.1, 0.11), (0.78, 0.56, 0.1), (0.94, 0.7, 0.14), (0.955, 1.5, 0.3)],
            2.0,
            Bag,
        );
    });
}

/// A bag behind the left hip, on a strap across the body.
fn satchel(sculptor: &mut Sculptor, spec: &BodySpec) {
    let rings = [(0.07, 0.046, spec.seat), (0.25, 0.041, spec.waist)];
    let rings = rings.map(|(part, wide, body)| {
        ring([0.62 * spec.seat[0], spec.trunk(part), -body[1] - 0.01], [wide, 0.022], 0.0, Bag)
    });
    let bag = Tube::upright(rings).domed(0.012, 0.012).squared(0.6).shifting(Vec3::new(0.018, 0.0, -0.022));
    bag.sculpt(sculptor, |_| tied(HIPS));
    let strap = [(0.26, 1.45, 0.13), (0.6, 0.0, 0.08), (0.86, -0.55, 0.07), (0.955, -0.95, 0.13)];
    strip(sculptor, spec, &strap, 2.0, Bag);
    strip(sculptor, spec, &strap.map(|(part, round, half)| (part, PI - round.min(0.8), half)), 2.0, Bag);
}
