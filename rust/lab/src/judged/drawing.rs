//! A walk from above, with x to the right and z downwards.
//!
//! The core's ground is green where it is lowest and turns blue as it rises. Solids have black outlines, obstacles
//! are orange and links violet. The oracle's route is blue and the trail is red. The start is a ring as wide as the
//! body, the goal a dot, and each fault a yellow ring.

use gentio_oracle::Obstacle;
use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{Attempt, Trial};

/// Metres shown round the walk.
const MARGIN: f32 = 4.0;
const PIXELS: u32 = 1400;
/// Metres of height over which the ground's colour changes.
const TINTED_HEIGHT: f32 = 6.0;

fn shape(kind: &str, points: impl IntoIterator<Item = Vec2>, style: &str) -> String {
    let points: Vec<_> = points.into_iter().map(|it| format!("{:.3},{:.3}", it.x, it.y)).collect();
    format!("<{kind} points='{}' {style}/>\n", points.join(" "))
}

fn line(points: &[Vec3], colour: &str) -> String {
    shape("polyline", points.iter().map(|it| it.xz()), &format!("stroke='{colour}' stroke-width='0.07'"))
}

fn ring(at: Vec3, radius: f32, colour: &str) -> String {
    format!("<circle cx='{}' cy='{}' r='{radius}' stroke='{colour}' stroke-width='0.1'/>\n", at.x, at.z)
}

/// The faces that reach between `low` and `high`, from the bottom up.
fn ground(trial: &Trial, low: Vec2, high: Vec2) -> String {
    let floors = trial.world.snapshot().ground().floors();
    let mut faces: Vec<_> =
        floors.iter().flat_map(|it| it.faces()).map(|face| (face.corners, face.island)).collect();
    faces.retain(|([a, b, c], _)| {
        a.max(*b).max(*c).xz().cmpge(low).all() && a.min(*b).min(*c).xz().cmple(high).all()
    });
    let height = |face: &[Vec3; 3]| face.iter().sum::<Vec3>().y / 3.0;
    faces.sort_by(|a, b| height(&a.0).total_cmp(&height(&b.0)));
    let draw = |(face, island): &([Vec3; 3], u32)| {
        let tint = ((height(face) - height(&faces[0].0)) / TINTED_HEIGHT).min(1.0).sqrt();
        let [red, green, blue] =
            Vec3::new(170.0, 230.0, 160.0).lerp(Vec3::new(90.0, 150.0, 255.0), tint).to_array();
        let style = format!(
            "fill='rgb({red:.0},{green:.0},{blue:.0})' fill-opacity='0.7' stroke='hsl({},80%,30%)' stroke-width='0.01'",
            island * 137 % 360
        );
        shape("polygon", face.map(Vec3::xz), &style)
    };
    faces.iter().map(draw).collect()
}

pub fn svg(trial: &Trial, attempt: &Attempt) -> String {
    let (level, walk) = (&trial.level, &attempt.walk);
    let route = walk.route.as_ref().map_or(&[][..], |it| &it.points);
    let shown = attempt.trail.iter().chain(route).chain([&walk.from, &walk.to]).map(|it| it.xz());
    let [low, high] = shown.fold([Vec2::MAX, Vec2::MIN], |[low, high], it| [low.min(it), high.max(it)]);
    let side = (high - low).max_element() + 2.0 * MARGIN;
    let low = low.midpoint(high) - side / 2.0;
    let (x, z) = low.into();
    let mut svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{PIXELS}' height='{PIXELS}' viewBox='{x} {z} {side} {side}' \
         fill='none'>\n<rect x='{x}' y='{z}' width='{side}' height='{side}' fill='white'/>\n"
    );
    svg += &ground(trial, low, low + side);
    for prism in &level.prisms {
        svg += &shape("polygon", prism.outline().iter().copied(), "stroke='black' stroke-width='0.02'");
    }
    for prism in level.obstacles.iter().flat_map(Obstacle::prisms) {
        svg += &shape("polygon", prism.outline().iter().copied(), "fill='orange' fill-opacity='0.6'");
    }
    for link in &level.links {
        svg += &line(&link.ends, "violet");
        svg.extend(link.ends[usize::from(!link.is_two_way)..].iter().map(|&exit| ring(exit, 0.1, "violet")));
    }
    svg.extend([line(route, "blue"), line(&attempt.trail, "red")]);
    svg.extend([ring(walk.from, walk.body.width / 2.0, "red"), ring(walk.to, 0.05, "blue")]);
    svg.extend(attempt.faults.iter().map(|fault| ring(fault.1, 0.6, "gold")));
    svg + "</svg>\n"
}
