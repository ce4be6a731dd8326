//! The addon Terrain3D. Its colliders exist only round the camera, and it has no geometry parser, so it is asked
//! for its faces as its own navigation baker asks.

use std::hash::{Hash, Hasher};

use gentio_core::{Rect, limits};
use glam::Vec2;
use godot::prelude::*;

use super::piece::{Form, Piece};
use crate::convert::{self, Face};

const FACES_METHOD: &str = "generate_nav_mesh_source_geometry";

/// It is global, whatever its node's transform.
pub struct Terrain {
    node: Gd<Node>,
    /// The squares that have heights.
    regions: Vec<Rect>,
    /// Metres between two heights.
    spacing: f32,
    /// The least and the greatest.
    heights: Vector2,
}

pub fn is_terrain(node: &Gd<Node>) -> bool {
    node.has_method(FACES_METHOD)
}

/// None if it has no heights, or is on no layer of `collision_mask`.
pub fn piece(node: &Gd<Node>, collision_mask: u32) -> Option<Piece> {
    let property = |name: &str| node.is_instance_valid().then(|| node.get(name));
    if property("collision_layer")?.try_to::<i64>().is_ok_and(|layers| layers as u32 & collision_mask == 0) {
        return None;
    }
    let spacing = convert::number(&property("vertex_spacing")?).filter(|&metres| metres > 0.0)?;
    let side = convert::number(&property("region_size")?)? * spacing;
    let data: Gd<Object> = property("data")?.try_to().ok()?;
    let ask =
        |method: &str| data.is_instance_valid().then(|| data.clone().try_call(method, &[]).ok()).flatten();
    let square = |at: Vector2i| {
        let min = Vec2::new(at.x as f32, at.y as f32) * side;
        Rect { min, max: min + side }
    };
    let locations: AnyArray = ask("get_region_locations")?.try_to().ok()?;
    let regions = locations.iter_shared().filter_map(|at| at.try_to().ok()).map(square).collect();
    let heights = ask("get_height_range").and_then(|it| it.try_to().ok()).unwrap_or_default();
    let terrain =
        Terrain { node: node.is_instance_valid().then(|| node.clone())?, regions, spacing, heights };
    Some(Piece { node: Some(node.instance_id()), ..Piece::new(Form::Terrain(terrain)) })
}

impl Terrain {
    pub fn bounds(&self) -> Option<Aabb> {
        self.regions.iter().copied().reduce(Rect::union).map(|area| volume(area, self.heights))
    }

    pub fn count_within(&self, area: Rect) -> usize {
        let squares = |part: Rect| (part.size() / self.spacing).element_product() as usize;
        self.parts_within(area).map(squares).fold(0, usize::saturating_add).saturating_mul(2)
    }

    /// It may run a script.
    pub fn faces_within(&self, area: Rect) -> impl Iterator<Item = Face> {
        self.parts_within(area).flat_map(|part| {
            // It gives the square that begins at each height within the box.
            let part = Rect { max: part.max - self.spacing / 2.0, ..part };
            let (asked, is_painted_only) = (volume(part, Vector2::new(-1.0, 1.0) * limits::DISTANCE), false);
            let answer = (self.node.is_instance_valid() && part.size().min_element() > 0.0)
                .then(|| self.node.clone().try_call(FACES_METHOD, vslice![asked, is_painted_only]).ok());
            let corners = answer.flatten().and_then(|it| it.try_to().ok()).unwrap_or_default();
            convert::points(&corners).as_chunks().0.to_vec()
        })
    }

    fn parts_within(&self, area: Rect) -> impl Iterator<Item = Rect> {
        self.regions.iter().map(move |region| region.intersection(area)).filter(|part| !part.is_empty())
    }
}

impl Hash for Terrain {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        let corners = self.regions.iter().flat_map(|it| [it.min.x, it.min.y, it.max.x]);
        corners
            .chain([self.spacing, self.heights.x, self.heights.y])
            .for_each(|it| it.to_bits().hash(hasher));
    }
}

fn volume(area: Rect, heights: Vector2) -> Aabb {
    let size = Vector3::new(area.size().x, heights.y - heights.x, area.size().y);
    Aabb::new(Vector3::new(area.min.x, heights.x, area.min.y), size)
}
