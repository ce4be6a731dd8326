//! Boxes over the ground that are dear, blocked, busier or emptier, or one-way.

use std::collections::BTreeSet;

use glam::Affine3A;
use glam::{Mat3, Vec2, Vec3, Vec3Swizzles};

use crate::agents::{Role, RoleTable, unknown_role};
use crate::base::limits;
use crate::base::validate::Validator;
use crate::nav::level::{Access, Tract, Tracts};
use crate::zones::SeatBlock;

/// Metres above and below the box within which ground is in it. A navigation mesh floats over its floor.
const SLACK: f32 = 0.5;

#[derive(Clone, Debug, PartialEq)]
pub struct Area {
    /// Its middle.
    pub position: Vec3,
    /// Its three edges.
    pub edges: Mat3,
    /// What a metre counts for, in place of the ground's own cost. In one that has a density or is one-way, 1 leaves
    /// that as it is.
    pub cost: f32,
    pub is_blocked: bool,
    /// A factor on the wanderers that it holds.
    pub density: f32,
    /// Along its -z.
    pub is_one_way: bool,
    /// Names or tags of those whom it applies to. With none, that is everyone.
    pub roles: Vec<String>,
    /// Whether it is dear for the seats on it, and is no road.
    pub is_seating: bool,
}

impl Default for Area {
    fn default() -> Self {
        Self {
            position: Vec3::ZERO,
            edges: Mat3::from_diagonal(Vec3::new(4.0, 2.0, 4.0)),
            cost: 1.0,
            is_blocked: false,
            density: 1.0,
            is_one_way: false,
            roles: Vec::new(),
            is_seating: false,
        }
    }
}

impl Area {
    /// The sections of a `block` that lies at `transform`. They are dear, so that people keep to the aisles.
    pub fn of_seats(block: SeatBlock, transform: Affine3A) -> impl Iterator<Item = Self> {
        const COST: f32 = 8.0;
        /// Metres that one of them rises at the most, so that it spares a floor under the stand.
        const TIER: f32 = 1.5;
        let rows = ((TIER / block.rise) as i64).clamp(1, block.rows);
        let tiers =
            (0..block.rows).step_by(rows as usize).map(move |row| [row, (row + rows).min(block.rows) - 1]);
        let section = move |[front, back]: [Vec3; 2], (x, seats): (f32, i64)| {
            let size = back - front + Vec3::new(seats as f32 * block.spacing.x, 0.0, block.spacing.y);
            let middle = front.midpoint(back).with_x(x + (size.x - block.spacing.x) / 2.0);
            let edges = Mat3::from(transform.matrix3) * Mat3::from_diagonal(size);
            Self {
                position: transform.transform_point3(middle),
                edges,
                cost: COST,
                is_seating: true,
                ..Self::default()
            }
        };
        tiers
            .flat_map(move |ends| block.sections().map(move |it| section(ends.map(|row| block.row(row)), it)))
    }

    /// What is wrong with it, what is used instead, and how to fix it.
    pub fn problems(&self, roles: &[Role]) -> Vec<String> {
        let mut validator = Validator::default();
        self.tract(Vec3::ZERO, &mut validator);
        validator.problems.extend(self.roles.iter().filter_map(|name| unknown_role(roles, name)));
        validator.problems
    }

    /// For everyone, and relative to `origin`. None for one that covers nothing.
    pub(crate) fn tract(&self, origin: Vec3, validator: &mut Validator) -> Option<Tract> {
        const SMALLEST: f32 = 0.01;
        let [x, y, z] = [self.edges.x_axis, self.edges.y_axis, self.edges.z_axis].map(|edge| edge / 2.0);
        if ![self.position, x, y, z].into_iter().all(limits::is_in_range) || self.square_metres() < SMALLEST {
            validator.problems.push(
                "seen from above it has no usable area, so it is left out. Fix its size or its transform."
                    .into(),
            );
            return None;
        }
        let (middle, rise) = (self.position - origin, x.y.abs() + y.y.abs() + z.y.abs() + SLACK);
        let cost = validator.number("travel_cost", self.cost, limits::COST, 1.0);
        let density = validator.number("density", self.density, limits::DENSITY, 1.0);
        Some(Tract {
            corners: [-x - z, x - z, x + z, z - x].map(|corner| (middle + corner).xz()),
            heights: [middle.y - rise, middle.y + rise],
            cost: (cost != 1.0 || density == 1.0 && !self.is_one_way).then_some(cost),
            is_blocked: self.is_blocked,
            is_seating: self.is_seating,
            density,
            way: if self.is_one_way { -z.xz().normalize_or_zero() } else { Vec2::ZERO },
            audience: 0,
        })
    }

    fn square_metres(&self) -> f32 {
        self.edges.x_axis.xz().perp_dot(self.edges.z_axis.xz()).abs()
    }

    fn audience(&self) -> Vec<String> {
        Vec::from_iter(self.roles.iter().map(|word| word.trim().to_lowercase()).collect::<BTreeSet<_>>())
    }
}

/// The different lists of roles that `areas` have.
pub(crate) fn audiences(areas: &[Area]) -> Vec<Vec<String>> {
    Vec::from_iter(areas.iter().map(Area::audience).filter(|it| !it.is_empty()).collect::<BTreeSet<_>>())
}

/// `areas` have no more audiences than the limit.
pub(super) fn tracts(areas: &[Area], origin: Vec3) -> Tracts {
    let (audiences, mut areas) = (audiences(areas), Vec::from_iter(areas));
    areas.sort_by(|a, b| a.square_metres().total_cmp(&b.square_metres()));
    let tract = |area: &Area| {
        let audience = audiences.binary_search(&area.audience()).map_or(0, |bit| 1 << bit);
        Some(Tract { audience, ..area.tract(origin, &mut Validator::default())? })
    };
    Tracts { all: areas.into_iter().filter_map(tract).collect(), audiences }
}

/// One for each row of the table.
pub(crate) fn accesses(roles: &RoleTable, tracts: &Tracts) -> Vec<Access> {
    let access = |role: &Role| {
        tracts.access(role.layers, |word| role.is_named(word) || role.was_named(word) || role.is_tagged(word))
    };
    roles.rows().iter().map(access).collect()
}
