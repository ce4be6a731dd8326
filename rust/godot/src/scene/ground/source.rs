//! Decides whether a level's regions are its ground, or only mark a bake of it.

use gentio_core::Rect;
use glam::{Vec3, Vec3Swizzles};
use godot::prelude::*;

use super::geometry::{Geometry, solids};
use super::navigation::{Area, Navigation};
use super::{GroundSettings, GroundSource};
use crate::convert::{self, Face};

/// Regions that cover more than this share of the level are its ground.
const MOST_MARKED: f32 = 0.5;
/// Metres beside a region within which a zone is on it, and above or below a region within which its floor is.
const ZONE_REACH: f32 = 5.0;
const FLOOR_REACH: f32 = 1.0;
/// Points of the regions under which a floor is looked for.
const SAMPLES: usize = 32;

/// Whether the regions look like marks: they all have a cost or layers of their own, or most zones lie off them.
/// `zones` and the regions are in the level's coordinates.
pub fn suggests_marks(navigation: &Navigation, zones: &[Vec3]) -> bool {
    let covered = navigation.areas().map(Area::bounds).fold(Rect::EMPTY, Rect::union).grown(ZONE_REACH);
    let on_them = zones.iter().filter(|at| covered.encloses(Rect::around([at.xz()]))).count();
    !navigation.areas().any(Area::is_plain) || 2 * on_them < zones.len()
}

/// `offset` leads from the level's coordinates to the global ones of `geometry`.
pub fn bakes(
    settings: &GroundSettings,
    navigation: &Navigation,
    geometry: &Geometry,
    zones: &[Vec3],
    offset: Vec3,
) -> bool {
    match settings.source {
        GroundSource::Bake => true,
        GroundSource::Regions => false,
        GroundSource::Auto if navigation.areas().next().is_none() => true,
        GroundSource::Auto => {
            suggests_marks(navigation, zones) && lie_on_more(settings, navigation, geometry, offset)
        }
    }
}

/// Whether the regions lie on the level's geometry, and leave most of it bare.
fn lie_on_more(
    settings: &GroundSettings,
    navigation: &Navigation,
    geometry: &Geometry,
    offset: Vec3,
) -> bool {
    if solids::has_endless_floor(&geometry.pieces) {
        return true;
    }
    let patches = navigation.patches();
    let faces: Vec<&Face> = patches.iter().flat_map(|patch| &patch.triangles).collect();
    let covered: f32 = faces.iter().map(|[a, b, c]| (b - a).xz().perp_dot((c - a).xz()).abs() / 2.0).sum();
    let whole = geometry.extent().intersection(settings.area()).size().element_product();
    let has_floor = |face: &&&Face| {
        let middle: Vector3 = convert::to_godot(face.iter().sum::<Vec3>() / 3.0 + offset);
        geometry
            .pieces
            .iter()
            .filter_map(|it| it.volume())
            .any(|it| it.grow(FLOOR_REACH).contains_point(middle))
    };
    let samples = faces.iter().step_by(faces.len().div_ceil(SAMPLES).max(1));
    covered <= MOST_MARKED * whole && 2 * samples.clone().filter(has_floor).count() >= samples.count()
}
