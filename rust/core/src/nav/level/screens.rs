//! The level's faces, as they stand in the way of a look or a blast.

use glam::Vec3;
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree, SelectionFunction};

use crate::base::plan::clip_range;

/// Faces that follow each other in a mesh lie together, so the index has one entry for so many.
const BUNDLE: usize = 16;
/// Metres by which a bundle's box is larger, for rounding.
const SLACK: f32 = 0.01;

/// With the first of its faces, and the one after the last.
type Bundle = GeomWithData<Rectangle<[f32; 3]>, [u32; 2]>;

pub struct Screens {
    faces: Vec<[Vec3; 3]>,
    index: RTree<Bundle>,
}

impl Screens {
    /// The faces of each mesh, in the level's coordinates and of either winding.
    pub fn new(meshes: impl Iterator<Item = impl Iterator<Item = [Vec3; 3]>>) -> Self {
        let (mut faces, mut bundles) = (Vec::new(), Vec::new());
        for mesh in meshes {
            let first = faces.len();
            faces.extend(mesh);
            for (start, own) in (first as u32..).step_by(BUNDLE).zip(faces[first..].chunks(BUNDLE)) {
                let corners = own.as_flattened().iter();
                let (low, high) =
                    corners.fold((Vec3::MAX, Vec3::MIN), |(low, high), &it| (low.min(it), high.max(it)));
                let bounds = Rectangle::from_corners((low - SLACK).into(), (high + SLACK).into());
                bundles.push(Bundle::new(bounds, [start, start + own.len() as u32]));
            }
        }
        faces.shrink_to_fit();
        Self { faces, index: RTree::bulk_load(bundles) }
    }

    pub(super) fn block(&self, from: Vec3, to: Vec3) -> bool {
        let mut bundles = self.index.locate_with_selection_function(Line { from, to }).map(|it| it.data);
        bundles.any(|[start, end]| {
            self.faces[start as usize..end as usize].iter().any(|&it| Line { from, to }.meets(it))
        })
    }
}

#[derive(Clone, Copy)]
struct Line {
    from: Vec3,
    to: Vec3,
}

impl Line {
    /// Two faces get the same for the side that they share, so no line slips between them.
    fn meets(self, face: [Vec3; 3]) -> bool {
        let (along, [a, b, c]) = (self.to - self.from, face.map(|it| it - self.from));
        let turns = [[a, b], [b, c], [c, a]].map(|[a, b]| along.dot(a.cross(b)));
        let normal = (b - a).cross(c - a);
        (turns.iter().all(|&it| it >= 0.0) || turns.iter().all(|&it| it <= 0.0))
            && (0.0..=1.0).contains(&(normal.dot(a) / normal.dot(along)))
    }
}

impl SelectionFunction<Bundle> for Line {
    fn should_unpack_parent(&self, bounds: &AABB<[f32; 3]>) -> bool {
        let (enters, leaves) = (0..3).fold((0.0, 1.0), |range, axis| {
            let (low, high, from, to) =
                (bounds.lower()[axis], bounds.upper()[axis], self.from[axis], self.to[axis]);
            clip_range(clip_range(range, from - low, to - low), high - from, high - to)
        });
        enters < leaves
    }

    fn should_unpack_leaf(&self, bundle: &Bundle) -> bool {
        self.should_unpack_parent(&rstar::RTreeObject::envelope(bundle))
    }
}
