//! A person's head, hair and hat. The shader paints the face. Lengths are in half heights of the head.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::{Quat, Vec2, Vec3};

use super::Figure;
use super::sculptor::{Point, Sculptor, bearing, chain, ease, tied};
use super::spec::BodySpec;
use super::spec::bones::{CHEST, HEAD};
use super::tube::{Tube, ring};
use crate::paint::Paint::{self, *};

/// A layer over the skull: hair or a hat.
struct Cap {
    /// Degrees from the crown to its edge, at even steps from the brow round to the nape.
    edge: [f32; 9],
    thickness: f32,
    /// Degrees by which the edge over the brow drops on one side and rises on the other.
    sweep: f32,
    /// Whether it hangs straight below the ears.
    hangs: bool,
    paint: Paint,
}

const SHORT: [f32; 9] = [54.0, 54.0, 62.0, 98.0, 86.0, 112.0, 124.0, 130.0, 130.0];
const TIED_BACK: [f32; 9] = [50.0, 58.0, 74.0, 92.0, 92.0, 114.0, 126.0, 130.0, 130.0];
const BOB: [f32; 9] = [56.0, 62.0, 84.0, 136.0, 142.0, 144.0, 144.0, 144.0, 144.0];
const HAT: [f32; 9] = [60.0, 61.0, 65.0, 70.0, 76.0, 83.0, 90.0, 94.0, 95.0];

struct Head<'a> {
    sculptor: &'a mut Sculptor,
    centre: Vec3,
    size: f32,
}

pub fn sculpt(sculptor: &mut Sculptor, spec: &BodySpec) {
    sculptor.is_of_head = true;
    let mut head = Head { sculptor, centre: spec.head_centre(), size: spec.head };
    head.face();
    head.hair(spec.figure);
    head.hat(spec.figure);
    sculptor.is_of_head = false;
}

/// The skull's surface along a unit vector: an egg with a narrower jaw.
fn skull(way: Vec3) -> Vec3 {
    let jaw = ease(0.0, -1.0, way.y);
    let full = 1.0 + 0.2 * (way.y * way.y) * (1.0 - way.y * way.y);
    Vec3::new(0.82 * way.x * (1.0 - 0.1 * jaw), way.y, 0.88 * way.z * (1.0 - 0.14 * jaw) + 0.2 * jaw) * full
}

impl Head<'_> {
    fn ball(&mut self, centre: [f32; 3], radii: [f32; 3], tilt: [f32; 2], paint: Paint) {
        let turn = Quat::from_rotation_z(tilt[1]) * Quat::from_rotation_x(tilt[0]);
        let centre = self.centre + Vec3::from(centre) * self.size;
        self.sculptor.ball(centre, Vec3::from(radii) * self.size, turn, paint, HEAD);
    }

    fn pair(&mut self, sculpt: impl Fn(&mut Self)) {
        for is_mirrored in [true, false] {
            self.sculptor.is_mirrored = is_mirrored;
            sculpt(self);
        }
    }

    /// Hair that hangs. Its rings are a centre and two radii, from the tip up.
    fn tress(&mut self, rings: &[([f32; 3], [f32; 2])], paint: Paint) {
        let (centre, size) = (self.centre, self.size);
        let rings = rings.iter().map(|&(at, radii)| {
            ring((centre + Vec3::from(at) * size).into(), radii.map(|radius| radius * size), 0.0, paint)
        });
        let ties = |at: Vec3| chain(at.y, CHEST, &[(HEAD, centre.y - 1.3 * size, 0.8 * size)]);
        Tube::upright(rings.collect::<Vec<_>>()).domed(0.22 * size, 0.18 * size).sculpt(self.sculptor, ties);
    }

    fn face(&mut self) {
        let (centre, size) = (self.centre, self.size);
        let sides = self.sculptor.sides(if self.sculptor.shows(0.004) { 2.0 * size } else { size }).max(6);
        let rows = (sides / 2).max(4);
        let point = |row: usize, column: usize| {
            let way = bearing(PI * (1.0 - row as f32 / rows as f32), TAU * column as f32 / sides as f32);
            let at = skull(way);
            let cheeks = Vec3::new(at.x, -0.3, 0.3 * at.z) * 0.16 * ease(0.2, -0.6, at.y);
            // Behind the ears the face's coordinates run off it, so that nothing is painted there.
            let uv = Vec2::new(at.x, at.y + 4.0 * (-way.z - 0.15).max(0.0));
            Point { swell: cheeks * size, uv, ..Point::new(centre + at * size, Face) }
        };
        self.sculptor.grid([rows + 1, sides], true, point, |_| tied(HEAD));
        self.ball([0.0, -0.25, 0.87], [0.105, 0.125, 0.13], [-0.4, 0.0], Skin);
        self.pair(|head| head.ball([0.81, -0.14, -0.02], [0.09, 0.2, 0.13], [-0.2, -0.2], Skin));
    }

    fn cap(&mut self, cap: &Cap) {
        let (centre, size) = (self.centre, self.size);
        let is_fine = self.sculptor.shows(0.004);
        let sides =
            if self.sculptor.shows(0.01) { self.sculptor.sides(size).next_multiple_of(16) } else { 8 };
        let sides = if is_fine { sides.max(48) } else { sides };
        let slack = if cap.paint == Hat { 1.6 } else { 0.3 };
        let rows = if is_fine { 10 } else { (sides / 3).max(3) };
        let point = |row: usize, column: usize| {
            let round = TAU * column as f32 / sides as f32;
            let step = (PI - (round - PI).abs()) / PI * 8.0;
            let index = (step as usize).min(7);
            let edge = cap.edge[index]
                + (cap.edge[index + 1] - cap.edge[index]) * ease(0.0, 1.0, step - index as f32);
            let edge = edge + cap.sweep * (2.0 * round).sin() * ease(3.0, 1.5, step);
            let strand = if is_fine && cap.paint == Hair { (12.0 * round).cos() } else { 0.0 };
            // The first row tucks the edge in against the skull.
            let part = 1.0 - row.saturating_sub(1) as f32 / rows as f32;
            let down = (edge + 1.5 * strand).to_radians() * part;
            let mut at = skull(bearing(down, round));
            if cap.hangs && down > FRAC_PI_2 && row > 0 {
                at = skull(bearing(FRAC_PI_2, round)).with_y(at.y).lerp(at, 0.3);
            }
            let depth = cap.thickness * (1.0 - 0.45 * ease(0.75, 1.0, part)) + 0.012 * strand * down.sin();
            let at = at * if row == 0 { 0.95 } else { 1.0 + depth + slack * self.sculptor.tolerance / size };
            let shade = if row == 0 { 0.75 } else { 0.96 + 0.04 * strand * part };
            Point { shade, ..Point::new(centre + at * size, cap.paint) }
        };
        let points: Vec<Vec<_>> =
            (0..rows + 2).map(|row| (0..sides).map(|at| point(row, at)).collect()).collect();
        self.sculptor.grid([rows + 2, sides], true, |row, column| points[row][column], |_| tied(HEAD));
    }

    fn hair(&mut self, figure: Figure) {
        let hair = |edge, thickness, sweep| Cap { edge, thickness, sweep, hangs: edge == BOB, paint: Hair };
        match figure {
            Figure::Boy => {
                self.cap(&hair([64.0, 63.0, 68.0, 94.0, 86.0, 112.0, 124.0, 130.0, 130.0], 0.11, 5.0));
                for (x, z) in [(-0.3, 0.45), (0.02, 0.55), (0.32, 0.4), (0.0, 0.05)] {
                    self.ball([x, 0.97 - 0.2 * z, z], [0.2, 0.3, 0.18], [0.9, -1.5 * x], Locks);
                }
            }
            Figure::Girl => {
                self.cap(&hair([68.0, 68.0, 76.0, 98.0, 94.0, 116.0, 126.0, 130.0, 130.0], 0.11, 0.0));
                let bunch = [
                    ([1.08, -0.72, -0.25], [0.12; 2]),
                    ([1.13, -0.25, -0.25], [0.24; 2]),
                    ([0.92, 0.3, -0.25], [0.16; 2]),
                ];
                self.pair(|head| head.tress(&bunch, Tail));
                self.long_hair(-1.05);
            }
            Figure::YoungMan => {
                self.cap(&hair(SHORT, 0.09, 0.0));
                self.ball([0.06, 0.86, 0.36], [0.54, 0.3, 0.58], [-0.15, -0.15], Locks);
            }
            Figure::YoungWoman => {
                self.cap(&hair(TIED_BACK, 0.12, 9.0));
                let tail = [
                    ([0.0, -1.0, -1.12], [0.11; 2]),
                    ([0.0, -0.3, -1.26], [0.27; 2]),
                    ([0.0, 0.42, -1.05], [0.2; 2]),
                ];
                self.tress(&tail, Tail);
                self.long_hair(-1.6);
            }
            Figure::Woman => {
                self.cap(&hair(BOB, 0.16, -11.0));
                self.ball([0.0, 0.85, -0.66], [0.38, 0.36, 0.38], [0.0; 2], Tail);
            }
            Figure::OldWoman => {
                self.cap(&hair(TIED_BACK, 0.16, 0.0));
                self.ball([0.0, 0.62, -0.92], [0.4, 0.38, 0.36], [0.0; 2], Tail);
            }
            Figure::OldMan => {
                let crown = [46.0, 44.0, 52.0, 80.0, 84.0, 100.0, 104.0, 104.0, 104.0];
                self.cap(&Cap { paint: Locks, ..hair(crown, 0.08, 4.0) });
                self.fringe();
            }
            Figure::Man | Figure::Dog => self.cap(&hair(SHORT, 0.12, 7.0)),
        }
    }

    /// The hair that is left round a bald crown.
    fn fringe(&mut self) {
        let (centre, size) = (self.centre, self.size);
        let columns = self.sculptor.sides(size) + 1;
        let rows = if self.sculptor.shows(0.004) { 7 } else { 4 };
        let slack = self.sculptor.tolerance / size;
        let point = |row: usize, column: usize| {
            let (up, round) =
                (row as f32 / (rows - 1) as f32, 2.0 * column as f32 / (columns - 1) as f32 - 1.0);
            let [low, high] = [126.0 - 34.0 * ease(0.5, 0.8, round.abs()), 60.0 + 4.0 * round.abs()];
            let depth = (0.1 + slack) * ((PI * up).sin().max(0.0) * ease(1.0, 0.85, round.abs())).sqrt();
            let way = bearing((low + (high - low) * up).to_radians(), PI + 2.1 * round);
            Point::new(centre + skull(way) * (0.98 + depth) * size, Hair)
        };
        self.sculptor.grid([rows, columns], false, point, |_| tied(HEAD));
    }

    fn long_hair(&mut self, tips: f32) {
        let rings = [
            ([0.0, tips, -0.66], [0.68, 0.26]),
            ([0.0, -0.7, -0.44], [0.9, 0.54]),
            ([0.0, 0.0, -0.25], [0.9, 0.74]),
            ([0.0, 0.5, -0.14], [0.66, 0.64]),
        ];
        self.tress(&rings, Locks);
    }

    fn hat(&mut self, figure: Figure) {
        let hat = |thickness| Cap { edge: HAT, thickness, sweep: 0.0, hangs: false, paint: Hat };
        match figure {
            Figure::Boy | Figure::YoungMan => {
                self.cap(&hat(0.24));
                self.ball([0.0, 0.56, 0.9], [0.62, 0.06, 0.62], [0.1, 0.0], Hat);
            }
            Figure::OldMan => {
                self.ball([0.0, 0.72, 0.04], [0.96, 0.42, 1.08], [0.05, 0.0], Hat);
                self.ball([0.0, 0.57, 0.76], [0.62, 0.06, 0.54], [0.15, 0.0], Hat);
            }
            Figure::Man | Figure::Woman | Figure::OldWoman => {
                self.ball([0.0, 0.68, -0.04], [0.9, 0.64, 0.98], [-0.12, 0.0], Hat);
                let brim = if figure == Figure::Woman { 1.5 } else { 1.25 };
                self.ball([0.0, 0.56, -0.02], [brim, 0.07, brim + 0.08], [-0.12, 0.0], Hat);
            }
            _ => {}
        }
    }
}
