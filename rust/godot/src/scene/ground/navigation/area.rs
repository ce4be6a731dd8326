//! A navigation mesh in its place: a region, or one cell of a GridMap.

use std::cell::OnceCell;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use gentio_core::{Patch, Rect, limits};
use glam::Vec3;
use godot::classes::{NavigationMesh, NavigationRegion3D};
use godot::prelude::*;

use super::NavigationMap;
use crate::scene::ground::shift::Offset;
use crate::{convert, report};

/// A mesh as it was at one moment. It holds on to the vertices: Godot then has to put any others at another
/// address, so that a change shows without reading them.
#[derive(Clone)]
pub struct MeshState {
    mesh: Gd<NavigationMesh>,
    vertices: PackedVector3Array,
    polygons: i32,
    agent_radius: f32,
}

impl MeshState {
    /// None if it has no polygons.
    pub fn of(mesh: Gd<NavigationMesh>) -> Option<Self> {
        let (vertices, polygons, agent_radius) =
            (mesh.get_vertices(), mesh.get_polygon_count(), mesh.get_agent_radius());
        (polygons > 0).then_some(Self { mesh, vertices, polygons, agent_radius })
    }

    fn identity(&self) -> impl PartialEq {
        let address = if self.vertices.is_empty() { 0 } else { self.vertices.as_slice().as_ptr().addr() };
        (address, self.polygons, self.agent_radius.to_bits())
    }
}

impl PartialEq for MeshState {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

/// What walking on an area or along a link is like.
#[derive(Clone, Copy)]
pub struct Terms {
    pub travel_cost: f32,
    pub enter_cost: f32,
    pub layers: u32,
}

impl Terms {
    pub const PLAIN: Self = Self { travel_cost: 1.0, enter_cost: 0.0, layers: 1 };

    pub fn bits(&self) -> [u32; 3] {
        [self.travel_cost.to_bits(), self.enter_cost.to_bits(), self.layers]
    }

    /// With the usual value for a cost that is not finite, of which `warn` is told.
    pub fn checked(self, warn: impl Fn(String)) -> Self {
        let finite = |property: &str, cost: f32, usual: f32| {
            if !cost.is_finite() {
                warn(format!("{property} is {cost}, and counts as {usual}. Set it to a finite number"));
            }
            if cost.is_finite() { cost } else { usual }
        };
        Self {
            travel_cost: finite("travel_cost", self.travel_cost, Self::PLAIN.travel_cost),
            enter_cost: finite("enter_cost", self.enter_cost, Self::PLAIN.enter_cost),
            ..self
        }
    }
}

#[derive(Clone)]
pub struct Area {
    node: InstanceId,
    mesh: MeshState,
    /// Into the level's coordinates.
    pub transform: Transform3D,
    terms: Terms,
    join_margin: f32,
    bounds: OnceCell<Rect>,
    patch: OnceCell<Arc<Patch>>,
}

impl Area {
    pub fn new(
        node: InstanceId,
        mesh: MeshState,
        transform: Transform3D,
        terms: Terms,
        join_margin: f32,
    ) -> Self {
        Self { node, mesh, transform, terms, join_margin, bounds: OnceCell::new(), patch: OnceCell::new() }
    }

    /// None if it has no polygons.
    pub fn of_region(region: &Gd<NavigationRegion3D>, map: &NavigationMap, offset: Offset) -> Option<Self> {
        let mesh = MeshState::of(region.get_navigation_mesh()?)?;
        let terms = Terms {
            travel_cost: region.get_travel_cost(),
            enter_cost: region.get_enter_cost(),
            layers: region.get_navigation_layers(),
        };
        let transform = offset.place(region.get_global_transform());
        Some(Self::new(
            region.instance_id(),
            mesh,
            transform,
            terms,
            map.join_margin(region.get_use_edge_connections()),
        ))
    }

    /// Whether they differ by no more than a shift's rounding.
    pub fn is_like(&self, other: &Self, offset: Offset) -> bool {
        self.mesh == other.mesh
            && self.terms.bits() == other.terms.bits()
            && self.join_margin == other.join_margin
            && offset.is_same_place(self.transform, other.transform)
    }

    /// Whether it is ground like any other, with no cost of its own and open to the first layer.
    pub fn is_plain(&self) -> bool {
        Terms { layers: self.terms.layers & 1, ..self.terms }.bits() == Terms::PLAIN.bits()
    }

    /// What its vertices cover in plan.
    pub fn bounds(&self) -> Rect {
        *self.bounds.get_or_init(|| {
            let corners = self.mesh.vertices.as_slice().iter().filter_map(|&at| self.corner(at));
            Rect::around(corners.map(|at| glam::Vec2::new(at.x, at.z)))
        })
    }

    /// The square metres of those bounds.
    pub fn size(&self) -> f32 {
        self.bounds().size().element_product()
    }

    /// The first call reads the polygons, and warns of what is wrong.
    pub fn patch(&self) -> Arc<Patch> {
        let warn = |problem: String| {
            Gd::<Node>::try_from_instance_id(self.node)
                .into_iter()
                .for_each(|node| report::warning(&node, &problem));
        };
        self.patch.get_or_init(|| Arc::new(self.read(warn))).clone()
    }

    pub fn read(&self, warn: impl Fn(String)) -> Patch {
        let Terms { travel_cost: cost, enter_cost, layers } = self.terms.checked(&warn);
        let scale = self.transform.basis.col_a().length().min(self.transform.basis.col_c().length());
        let inset = Some(self.mesh.agent_radius * scale).filter(|it| it.is_finite()).unwrap_or(0.0);
        let mut patch = Patch {
            triangles: Vec::new(),
            inset,
            cost,
            enter_cost,
            layers,
            join_margin: self.join_margin,
            is_cover: false,
        };
        let (MeshState { mesh, vertices, .. }, mut broken) = (&self.mesh, 0);
        let corner = |&index: &i32| self.corner(*vertices.as_slice().get(usize::try_from(index).ok()?)?);
        for index in 0..mesh.get_polygon_count() {
            match mesh.get_polygon(index).as_slice().iter().map(corner).collect::<Option<Vec<Vec3>>>() {
                Some(corners) if corners.len() >= 3 => patch.add_polygon(&corners),
                _ => broken += 1,
            }
        }
        if broken > 0 {
            warn(format!(
                "{broken} of its polygons are left out, for corners that are missing, not finite or too far away. \
                 Check its transform, or bake its mesh again"
            ));
        }
        patch
    }

    fn corner(&self, vertex: Vector3) -> Option<Vec3> {
        Some(convert::to_core(self.transform * vertex)).filter(|&at| limits::is_in_range(at))
    }
}

impl Hash for Area {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        let MeshState { vertices, polygons, agent_radius, .. } = &self.mesh;
        let values = vslice![*vertices, *polygons, *agent_radius, self.transform, self.join_margin];
        values.iter().for_each(|value| value.hash_u32().hash(hasher));
        self.terms.bits().hash(hasher);
    }
}
