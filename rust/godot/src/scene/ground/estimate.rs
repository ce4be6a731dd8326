//! The Voronoi diagram of a level that has no started crowd, as in the editor.

use std::cell::OnceCell;

use gentio_core::{Diagram, Rect, limits};
use glam::{Vec2, Vec3, Vec3Swizzles};
use godot::prelude::*;

use super::survey::Survey;
use super::{GroundSettings, colliders, regions, solids};
use crate::convert::{self, Face};
use crate::nodes::LcpZone;

/// Metres that the diagram reaches beyond the zones, where the ground does not.
const MARGIN: f32 = 5.0;
/// Zones whose heights differ by fewer metres are on one storey, whatever the ground is like.
const LOWEST_STOREY: f32 = 1.5;

/// What the diagram needs to know of the ground. It is worth keeping while zones are dragged.
pub struct GroundEstimate {
    level: Gd<Node>,
    collision_mask: u32,
    is_baked: bool,
    bounds: Rect,
    /// Read only if there may be storeys, since a large level has many.
    floors: OnceCell<Vec<Face>>,
}

impl GroundEstimate {
    /// `settings` are those of the level's manager, if it has one.
    pub fn of(level: Gd<Node>, settings: Option<GroundSettings>) -> Self {
        let collision_mask = settings.as_ref().map_or(u32::MAX, |settings| settings.collision_mask);
        let survey =
            if level.is_inside_tree() { Survey::of(&level, collision_mask) } else { Survey::default() };
        let is_baked = settings.as_ref().map_or(survey.regions.is_empty(), |settings| survey.bakes(settings));
        let mut bounds = if is_baked { solid_extent(&survey) } else { extent(&region_faces(&survey)) };
        if let Some(chosen) = settings.and_then(|settings| settings.bounds).filter(|_| is_baked) {
            bounds = bounds.intersection(convert::footprint(chosen));
        }
        let bounds = if bounds.is_empty() { Rect::EMPTY } else { bounds };
        Self { level, collision_mask, is_baked, bounds, floors: OnceCell::new() }
    }

    /// The diagram of the level's zones as they are now.
    pub fn diagram(&self) -> Diagram {
        let zones = if self.level.is_instance_valid() { LcpZone::within(&self.level) } else { Vec::new() };
        let mut places: Vec<_> =
            zones.iter().take(limits::PLACES).map(|zone| zone.bind().to_place()).collect();
        places.retain(|place| limits::is_in_range(place.position));
        let near_zones = Rect::around(places.iter().map(|place| place.position.xz())).grown(MARGIN);
        let heights = places.iter().map(|place| place.position.y);
        let spread = heights.clone().fold(f32::MIN, f32::max) - heights.fold(f32::MAX, f32::min);
        let floors_at = |at: Vec3| if spread < LOWEST_STOREY { Vec::new() } else { self.floors_at(at.xz()) };
        Diagram::new(&places, self.bounds.union(near_zones), floors_at)
    }

    fn floors_at(&self, at: Vec2) -> Vec<f32> {
        let floors = self.floors.get_or_init(|| {
            let survey = Survey::of(&self.level, self.collision_mask);
            if !self.is_baked {
                return region_faces(&survey);
            }
            let mut faces = solids::gather(&survey, None).unwrap_or_default();
            faces.retain(|[a, b, c]| (c - a).cross(b - a).y > 0.0);
            faces
        });
        floors.iter().filter_map(|face| height_at(face, at)).collect()
    }
}

fn region_faces(survey: &Survey) -> Vec<Face> {
    let mut ground = gentio_core::Patch::default();
    for region in &survey.regions {
        if let Some(mesh) = region.get_navigation_mesh() {
            regions::add_polygons(&mut ground, &mesh, region.get_global_transform());
        }
    }
    ground.triangles
}

/// The extent of the meshes or, in a level with none, of the colliders.
fn solid_extent(survey: &Survey) -> Rect {
    let volumes = survey.visuals.iter().flat_map(solids::placements).map(|(mesh, at)| at * mesh.get_aabb());
    let in_range = |volume: &Aabb| {
        [volume.position, volume.end()].map(convert::to_core).into_iter().all(limits::is_in_range)
    };
    let covered = volumes.filter(in_range).map(convert::footprint).reduce(Rect::union);
    covered.unwrap_or_else(|| extent(&colliders::faces(&survey.bodies)))
}

fn extent(faces: &[Face]) -> Rect {
    Rect::around(faces.as_flattened().iter().map(|corner| corner.xz()))
}

fn height_at(&[a, b, c]: &Face, at: Vec2) -> Option<f32> {
    let area = (b - a).xz().perp_dot((c - a).xz());
    let weights =
        Vec3::from([(b, c), (c, a), (a, b)].map(|(from, to)| (from.xz() - at).perp_dot(to.xz() - at))) / area;
    (area != 0.0 && weights.min_element() >= 0.0).then(|| weights.dot(Vec3::new(a.y, b.y, c.y)))
}
