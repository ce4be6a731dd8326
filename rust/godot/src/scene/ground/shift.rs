//! Notices when a whole level is moved, as an open world moves its origin.
//!
//! The ground is kept in the level's coordinates: the global ones at the start. So a shift changes none of it.

use std::collections::HashMap;

use gentio_core::limits;
use glam::{DVec3, Vec3};
use godot::builtin::math::ApproxEq;
use godot::prelude::*;

use super::geometry::Piece;
use crate::convert;

/// Metres by which a thing may stir and be where it was, near the origin.
const STIR: f32 = 0.001;
/// The same as a share of its distance from there, for rounding.
const ROUNDING: f32 = 8.0 * f32::EPSILON;
/// Of the nodes that a bake was made from, the largest so many tell where the level is.
const MOST_SOLID_ANCHORS: usize = 64;

/// The sum of the shifts so far.
#[derive(Clone, Copy, Default)]
pub struct Offset(DVec3);

impl Offset {
    pub fn metres(self) -> Vec3 {
        self.0.as_vec3()
    }

    /// A global transform in the level's coordinates.
    pub fn place(self, global: Transform3D) -> Transform3D {
        let origin = (convert::to_core(global.origin).as_dvec3() - self.0).as_vec3();
        Transform3D { origin: convert::to_godot(origin), ..global }
    }

    /// For two points of the level.
    pub fn is_same_point(self, a: Vector3, b: Vector3) -> bool {
        a.distance_to(b) <= self.tolerance(a) || bits(a) == bits(b)
    }

    pub fn is_same_place(self, a: Transform3D, b: Transform3D) -> bool {
        is_turned_alike(a, b) && self.is_same_point(a.origin, b.origin)
    }

    fn tolerance(self, at: Vector3) -> f32 {
        STIR + ROUNDING * (at.length() + self.metres().length()).min(2.0 * limits::DISTANCE)
    }
}

/// A node that holds ground, and where in the level it was last seen.
#[derive(Clone, Copy)]
pub struct Anchor {
    node: InstanceId,
    transform: Transform3D,
    /// Square metres.
    size: f32,
}

impl Anchor {
    pub fn new(node: InstanceId, transform: Transform3D, size: f32) -> Self {
        Self { node, transform, size }
    }

    /// The largest of the nodes that `pieces` belong to.
    pub fn of_pieces(pieces: &[Piece], offset: Offset) -> Vec<Self> {
        let mut sizes = HashMap::<_, f32>::new();
        for piece in pieces {
            let size = piece.footprint().map_or(0.0, |it| it.size().element_product());
            piece.node.into_iter().for_each(|node| *sizes.entry(node).or_default() += size);
        }
        let mut sizes = Vec::from_iter(sizes);
        sizes.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        let anchor = |(node, size)| Some(Self::new(node, offset.place(global_transform(node)?), size));
        sizes.into_iter().filter_map(anchor).take(MOST_SOLID_ANCHORS).collect()
    }

    /// How far it has moved since, and whether it has kept its turn and scale. None if it is not in the tree.
    fn movement(&self, offset: Offset) -> Option<(Vector3, bool)> {
        let now = offset.place(global_transform(self.node)?);
        Some((now.origin - self.transform.origin, is_turned_alike(now, self.transform)))
    }

    /// Takes it to be where it is now, and returns whether it is still in the tree.
    fn settle(&mut self, offset: Offset) -> bool {
        let now = global_transform(self.node).map(|it| offset.place(it));
        self.transform =
            now.filter(|&now| !offset.is_same_place(self.transform, now)).unwrap_or(self.transform);
        now.is_some()
    }
}

#[derive(Clone, Default)]
pub struct Shifts {
    offset: Offset,
    root: Option<Anchor>,
    /// The largest first.
    solids: Vec<Anchor>,
    regions: Vec<Anchor>,
}

impl Shifts {
    pub fn offset(&self) -> Offset {
        self.offset
    }

    /// `solids` are those of a bake.
    pub fn watch_solids(&mut self, solids: Vec<Anchor>) {
        self.solids = solids;
    }

    pub fn watch_solids_of(&mut self, other: Self) {
        self.solids = other.solids;
    }

    pub fn watch_regions(&mut self, regions: impl Iterator<Item = Anchor>) {
        self.regions = regions.collect();
        self.regions.sort_by(|a, b| b.size.total_cmp(&a.size));
    }

    /// Takes what has moved since the last look to have moved by itself.
    pub fn settle(&mut self, root: &Gd<Node>) {
        let offset = self.offset;
        let known = self.root.filter(|it| it.node == root.instance_id());
        let mut root = known.unwrap_or(Anchor::new(root.instance_id(), Transform3D::IDENTITY, 0.0));
        self.root = root.settle(offset).then_some(root);
        self.solids.retain_mut(|anchor| anchor.settle(offset));
    }

    /// How far the level has been shifted since the last call, if at all. That is quick to tell when it has not.
    pub fn follow(&mut self) -> Option<Vec3> {
        let offset = self.offset;
        let moved = |it| Some((it, Anchor::movement(it, offset)?));
        let root = || self.root.as_ref().and_then(moved);
        let firsts = [&self.regions, &self.solids].into_iter().filter_map(|all| all.iter().find_map(moved));
        let (largest, (by, is_turned_alike)) =
            firsts.max_by(|a, b| a.0.size.total_cmp(&b.0.size)).or_else(root)?;
        let mut present = self.solids.iter().chain(&self.regions).filter_map(moved);
        let tolerance = offset.tolerance(largest.transform.origin) + ROUNDING * by.length();
        if !is_turned_alike || by.length() <= tolerance / 2.0 || !limits::is_in_range(convert::to_core(by)) {
            return None;
        }
        let is_with_root =
            root().is_some_and(|(_, (its, _))| its.distance_to(by) <= tolerance.min(by.length() / 2.0));
        // A platform may have gone a little way of its own in the same frame.
        let went_along = |(_, (its, _)): (_, (Vector3, _))| its.distance_to(by) <= by.length() / 2.0;
        (is_with_root || present.all(went_along)).then(|| {
            self.offset.0 += convert::to_core(by).as_dvec3();
            convert::to_core(by)
        })
    }
}

fn global_transform(node: InstanceId) -> Option<Transform3D> {
    let node = Gd::<Node3D>::try_from_instance_id(node).ok().filter(|node| node.is_inside_tree())?;
    Some(node.get_global_transform())
}

fn is_turned_alike(a: Transform3D, b: Transform3D) -> bool {
    a.basis.rows.map(bits) == b.basis.rows.map(bits) || a.basis.approx_eq(&b.basis)
}

fn bits(vector: Vector3) -> [u32; 3] {
    vector.to_array().map(f32::to_bits)
}
