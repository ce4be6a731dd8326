//! A level whose geometry is known exactly.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::buckets::Buckets;
use crate::outline;
use crate::prism::Prism;
use crate::terrain::{Floor, LEAST_HEADROOM, Terrain};

/// Corners of the outline that stands for a circle. It is 0.5% of the radius short at the most.
const CIRCLE_CORNERS: usize = 32;

#[derive(Clone, Debug, Default)]
pub struct Level {
    pub prisms: Vec<Prism>,
    /// If there are any, these navigation meshes are the ground, and the prisms only describe them.
    pub regions: Vec<Vec<[Vec3; 3]>>,
    pub links: Vec<Link>,
    pub obstacles: Vec<Obstacle>,
    /// Places that are worth a walk, such as rooms and upper floors.
    pub sights: Vec<Vec3>,
}

#[derive(Clone, Copy, Debug)]
pub struct Link {
    pub ends: [Vec3; 2],
    /// If not, it leads from the first end to the second.
    pub is_two_way: bool,
}

/// One that stands: a cylinder or, if it has an outline, a prism.
#[derive(Clone, Debug)]
pub struct Obstacle {
    /// The middle of its bottom.
    pub position: Vec3,
    pub radius: f32,
    /// It need not be convex, but all of it is in sight of `position`.
    pub outline: Vec<Vec2>,
    pub height: f32,
}

impl Obstacle {
    pub fn prisms(&self) -> Vec<Prism> {
        let (centre, bottom) = (self.position.xz(), self.position.y);
        let parts = match self.outline.is_empty() {
            true => vec![outline::regular(centre, self.radius, CIRCLE_CORNERS)],
            false => outline::sides(&self.outline).map(|(a, b)| vec![centre, a, b]).collect(),
        };
        parts.into_iter().map(|it| Prism::new(it, bottom, bottom + self.height).without_floor()).collect()
    }
}

impl Level {
    /// Turned and scaled by the complex number `turn`, then moved.
    pub(crate) fn placed(&self, turn: Vec2, offset: Vec3) -> Self {
        let scale = turn.length();
        let flat = |at: Vec2| turn.rotate(at) + offset.xz();
        let point = |at: Vec3| flat(at.xz()).extend(scale * at.y + offset.y).xzy();
        let obstacle = |it: &Obstacle| Obstacle {
            position: point(it.position),
            radius: scale * it.radius,
            outline: it.outline.iter().copied().map(flat).collect(),
            height: scale * it.height,
        };
        Self {
            prisms: self.prisms.iter().map(|it| it.placed(turn, offset)).collect(),
            regions: self
                .regions
                .iter()
                .map(|faces| faces.iter().map(|it| it.map(point)).collect())
                .collect(),
            links: self.links.iter().map(|it| Link { ends: it.ends.map(point), ..*it }).collect(),
            obstacles: self.obstacles.iter().map(obstacle).collect(),
            sights: self.sights.iter().copied().map(point).collect(),
        }
    }

    pub(crate) fn add(&mut self, other: Self) {
        self.prisms.extend(other.prisms);
        self.regions.extend(other.regions);
        self.links.extend(other.links);
        self.obstacles.extend(other.obstacles);
        self.sights.extend(other.sights);
    }
}

/// A level's prisms and obstacles as a [`Terrain`].
pub struct Solids {
    /// Sorted by their bottoms.
    prisms: Vec<Prism>,
    bounds: [Vec2; 2],
    buckets: Buckets,
}

impl Solids {
    pub fn of(level: &Level) -> Self {
        let obstacles = level.obstacles.iter().flat_map(Obstacle::prisms);
        let mut prisms: Vec<_> = level.prisms.iter().cloned().chain(obstacles).collect();
        prisms.sort_by(|a, b| a.bottom().total_cmp(&b.bottom()));
        let bounds = outline::bounds(prisms.iter().flat_map(Prism::outline).copied());
        Self { buckets: Buckets::new(bounds, prisms.iter().map(Prism::outline)), bounds, prisms }
    }
}

impl Terrain for Solids {
    fn bounds(&self) -> [Vec2; 2] {
        self.bounds
    }

    fn floors(&self, at: Vec2, visit: &mut dyn FnMut(Floor)) {
        let (mut top, mut floor) = (f32::MIN, None::<Floor>);
        for prism in self.buckets.at(at).map(|index| &self.prisms[index]).filter(|it| it.covers(at)) {
            if let Some(floor) = floor.filter(|_| prism.bottom() >= top + LEAST_HEADROOM) {
                visit(Floor { ceiling: prism.bottom(), ..floor });
            }
            if prism.top_at(at) > top {
                (top, floor) = (prism.top_at(at), prism.floor_at(at));
            }
        }
        floor.into_iter().for_each(visit);
    }

    fn hit(&self, a: Vec3, b: Vec3) -> Option<f32> {
        self.buckets.least_along(a.xz(), b.xz(), |index| self.prisms[index].hit(a, b))
    }
}
