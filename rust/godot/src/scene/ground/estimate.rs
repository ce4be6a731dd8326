//! The Voronoi diagram of a level that has no started crowd, as in the editor.

use std::cell::OnceCell;
use std::sync::Arc;

use gentio_core::{Diagram, HeightField, Rect, limits};
use glam::{Vec2, Vec3, Vec3Swizzles};
use godot::prelude::*;

use super::geometry::Geometry;
use super::geometry::solids::{self, Extent};
use super::navigation::{Area, Navigation, NavigationMap};
use super::shift::Offset;
use super::survey::Survey;
use super::{GroundSettings, source};
use crate::convert::{self, Face};
use crate::nodes::LcpZone;

/// Metres that the diagram reaches beyond the zones, where the ground does not.
const MARGIN: f32 = 5.0;
/// Zones whose heights differ by fewer metres are on one storey, whatever the ground is like.
const LOWEST_STOREY: f32 = 1.5;

/// What the diagram needs to know of the ground. It is worth keeping while zones are dragged.
pub struct GroundEstimate {
    level: Gd<Node>,
    /// Of a baked level. Else the regions are the ground.
    geometry: Option<Geometry>,
    navigation: Navigation,
    bounds: Rect,
    /// Read only if there may be storeys, since a large level has many.
    floors: OnceCell<(Vec<Face>, Vec<Arc<HeightField>>)>,
}

impl GroundEstimate {
    /// `settings` are those of the level's manager, if it has one.
    pub fn of(level: Gd<Node>, settings: Option<GroundSettings>) -> Self {
        let (settings, mut navigation) = (settings.unwrap_or_default(), Navigation::default());
        let mut survey = Survey::default();
        if level.is_inside_tree() {
            survey = Survey::of(&level, settings.collision_mask);
            navigation.read(&survey.navigation, NavigationMap::of(&level, Rid::Invalid), Offset::default());
        }
        let zones: Vec<_> =
            LcpZone::within(&level).iter().map(|it| convert::to_core(it.get_global_position())).collect();
        let geometry = Some(Geometry::of_nodes(&survey))
            .filter(|it| source::bakes(&settings, &navigation, it, &zones, Vec3::ZERO));
        let bounds = match &geometry {
            Some(geometry) => geometry.extent().intersection(settings.area()),
            None => navigation.areas().map(Area::bounds).fold(Rect::EMPTY, Rect::union),
        };
        let bounds = if bounds.is_empty() { Rect::EMPTY } else { bounds };
        Self { level, geometry, navigation, bounds, floors: OnceCell::new() }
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
        let (faces, terrains) = self.floors.get_or_init(|| {
            let Some(geometry) = &self.geometry else {
                let faces = self.navigation.areas().flat_map(|area| area.read(drop).triangles);
                return (faces.collect(), Vec::new());
            };
            let extent = Extent { area: self.bounds, endless: self.bounds };
            let found = solids::floors(&geometry.pieces, extent, Vec3::ZERO);
            let faces = found.meshes.into_iter().flat_map(|it| it.faces);
            (faces.filter(|[a, b, c]| (c - a).cross(b - a).y > 0.0).collect(), found.terrains)
        });
        let of_terrains = terrains.iter().filter_map(|it| it.height_at(at));
        faces.iter().filter_map(|face| height_at(face, at)).chain(of_terrains).collect()
    }
}

fn height_at(&[a, b, c]: &Face, at: Vec2) -> Option<f32> {
    let area = (b - a).xz().perp_dot((c - a).xz());
    let weights =
        Vec3::from([(b, c), (c, a), (a, b)].map(|(from, to)| (from.xz() - at).perp_dot(to.xz() - at))) / area;
    (area != 0.0 && weights.min_element() >= 0.0).then(|| weights.dot(Vec3::new(a.y, b.y, c.y)))
}
