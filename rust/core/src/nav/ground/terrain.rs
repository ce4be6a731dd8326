//! The level, checked and made local: what every set of layers cuts its own ground from.

use glam::{Vec3, Vec3Swizzles};

use super::marks::Marks;
use super::surface::Surface;
use super::{GroundError, Level, Link, Patch, Triangle};
use crate::base::plan::{Rect, lift};
use crate::base::{limits, memory};

/// What a triangle takes in the terrain, and in a ground with its routes, while they are built.
const BYTES_PER_TRIANGLE: usize = 1000;

/// The default has no ground at all.
#[derive(Default)]
pub(crate) struct Terrain {
    /// The global position of the ground's own (0, 0, 0).
    pub origin: Vec3,
    pub(super) triangles: Vec<Triangle>,
    pub(super) links: Vec<Link>,
    surface: Option<Surface>,
}

impl Terrain {
    /// `holes` are global triangles that are cut out of it. With no `origin`, it lies in the middle.
    pub fn new(level: &Level, holes: &Patch, origin: Option<Vec3>) -> Result<Self, GroundError> {
        let all_patches = || level.patches.iter().chain(&level.marks);
        let count = all_patches().map(|patch| patch.triangles.len()).sum();
        if count > limits::TRIANGLES {
            return Err(GroundError::TooManyTriangles(count));
        }
        memory::check_room(count, BYTES_PER_TRIANGLE)?;
        if level.links.len() > limits::LINKS {
            return Err(GroundError::TooManyLinks(level.links.len()));
        }
        if !all_patches().flat_map(|patch| patch.triangles.as_flattened()).all(|&at| limits::is_in_range(at))
        {
            return Err(GroundError::OutOfRange);
        }
        let corners = level.patches.iter().flat_map(|patch| patch.triangles.as_flattened());
        let bounds = Rect::around(corners.map(|corner| corner.xz()));
        let origin = origin.unwrap_or_else(|| lift(bounds.centre().round(), 0.0));
        let mut patches: Vec<_> =
            (0..).zip(all_patches()).map(|(number, it)| local(it, number, origin)).collect();
        let marks = Marks::new(&patches, level.patches.len());
        patches.truncate(level.patches.len());
        let holes = Marks::holes(local(holes, 0, origin));
        let marked = patches.into_iter().flatten().flat_map(|it| marks.apply(it));
        let triangles: Vec<_> = marked.flat_map(|it| holes.apply(it)).filter(|it| it.layers != 0).collect();
        if triangles.is_empty() {
            return Err(GroundError::Empty);
        }
        let links = level.links.iter().filter(|link| link.ends.into_iter().all(limits::is_in_range));
        let links = links.map(|link| Link {
            ends: link.ends.map(|at| at - origin),
            cost: usable(link.cost),
            ..*link
        });
        let surface = || Surface::new(&level.solid, origin, bounds.moved(-origin.xz()));
        Ok(Self {
            origin,
            triangles,
            links: links.collect(),
            surface: (!level.solid.is_empty()).then(surface),
        })
    }

    /// Every layer that some ground or link is on.
    pub fn layers(&self) -> impl Iterator<Item = u32> {
        self.triangles.iter().map(|triangle| triangle.layers).chain(self.links.iter().map(|link| link.layers))
    }

    pub fn is_empty(&self) -> bool {
        self.triangles.is_empty()
    }

    pub fn has_ground_on(&self, layers: u32) -> bool {
        self.triangles.iter().any(|triangle| triangle.layers & layers != 0)
    }

    /// Where feet stand, given a point of the navigation mesh.
    #[inline]
    pub fn footing(&self, point: Vec3) -> Vec3 {
        point.with_y(self.surface.as_ref().and_then(|surface| surface.height_near(point)).unwrap_or(point.y))
    }
}

fn local(patch: &Patch, number: u32, origin: Vec3) -> Vec<Triangle> {
    // Ground on no layer is closed to every role. This bit keeps it for the roles that would
    // otherwise have no ground at all.
    const NO_LAYER: u32 = 1 << 31;
    let layers = if patch.layers == 0 { NO_LAYER } else { patch.layers };
    let triangles =
        patch.triangles.iter().filter_map(|corners| Triangle::new(corners.map(|at| at - origin), number));
    triangles
        .map(|it| Triangle { inset: patch.inset.max(0.0), cost: usable(patch.cost), layers, ..it })
        .collect()
}

/// Keeps a cost positive, and the ratio of any two within what `f32` can add up.
fn usable(cost: f32) -> f32 {
    if cost.is_nan() { 1.0 } else { cost.clamp(0.01, 1000.0) }
}
