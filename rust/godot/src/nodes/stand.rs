//! The benches and the terraces that a block of seats builds for itself.

use gentio_core::SeatBlock;
use glam::Vec3;
use godot::classes::mesh::PrimitiveType;
use godot::classes::node::InternalMode;
use godot::classes::{ArrayMesh, Material, MeshInstance3D, StandardMaterial3D, SurfaceTool};
use godot::prelude::*;

use crate::convert;

/// Metres: the height of a seat, and its depth and thickness.
pub const SEAT: f32 = 0.42;
const PLANK: [f32; 2] = [0.36, 0.06];
/// Metres from the middle of a seat to the back of its terrace.
const BEHIND: f32 = 0.22;
/// Metres. An aisle has steps of its own, no higher than this.
const STEP: f32 = 0.2;
const WOOD: Color = Color::from_rgb(0.55, 0.38, 0.24);
const CONCRETE: Color = Color::from_rgb(0.66, 0.65, 0.62);

/// Two opposite corners.
type Cuboid = [Vec3; 2];

/// Its nodes are internal, so they are not saved, and the benches are no part of the ground.
pub struct Stand {
    benches: Gd<MeshInstance3D>,
    terraces: Gd<MeshInstance3D>,
    shown: Option<SeatBlock>,
}

impl Stand {
    pub fn under(parent: &mut Node3D) -> Self {
        let [benches, terraces] = [(); 2].map(|()| {
            let node = MeshInstance3D::new_alloc();
            parent.add_child_ex(&node).internal(InternalMode::BACK).done();
            node
        });
        Self { benches, terraces, shown: None }
    }

    /// A script can free even an internal node.
    pub fn is_whole(&self) -> bool {
        self.benches.is_instance_valid() && self.terraces.is_instance_valid()
    }

    pub fn terraces(&self) -> Option<Gd<MeshInstance3D>> {
        (self.is_whole() && self.terraces.get_mesh().is_some()).then(|| self.terraces.clone())
    }

    pub fn show(&mut self, block: Option<SeatBlock>, material: Option<&Gd<Material>>) {
        self.benches.set_material_override(material);
        if std::mem::replace(&mut self.shown, block) != block {
            self.benches.set("mesh", &block.and_then(|it| mesh(&benches(it), WOOD)).to_variant());
            self.terraces.set("mesh", &block.and_then(|it| mesh(&terraces(it), CONCRETE)).to_variant());
        }
    }
}

/// From and to which x each section reaches.
fn spans(block: SeatBlock) -> impl Iterator<Item = [f32; 2]> {
    block.sections().map(move |(x, seats)| [-0.5, seats as f32 - 0.5].map(|it| x + it * block.spacing.x))
}

fn benches(block: SeatBlock) -> Vec<Cuboid> {
    let bench = |floor: Vec3, [left, right]: [f32; 2]| {
        let part = |[from, to]: [f32; 2], [low, high]: [f32; 2], half: f32| {
            [floor + Vec3::new(from, low, -half), floor + Vec3::new(to, high, half)]
        };
        let leg = |x: f32| part([x - 0.04, x + 0.04], [0.0, SEAT - PLANK[1]], 0.4 * PLANK[0]);
        [part([left, right], [SEAT - PLANK[1], SEAT], PLANK[0] / 2.0), leg(left + 0.2), leg(right - 0.2)]
    };
    (0..block.rows).flat_map(|row| spans(block).flat_map(move |span| bench(block.row(row), span))).collect()
}

/// With an aisle at each end.
fn terraces(block: SeatBlock) -> Vec<Cuboid> {
    let (half, steps) = (block.size().x / 2.0 + SeatBlock::AISLE, (block.rise / STEP).ceil());
    let aisles: Vec<_> = spans(block).map(|span| span[1]).chain([-half]).collect();
    let mut all = Vec::new();
    for floor in (1..block.rows).map(|row| block.row(row)).filter(|_| block.rise > 0.0) {
        let front = floor.z + BEHIND - block.spacing.y;
        all.push([Vec3::new(-half, 0.0, front), Vec3::new(half, floor.y, floor.z + BEHIND)]);
        for (x, step) in
            aisles.iter().flat_map(|&x| (1..steps as u8).map(move |step| (x, f32::from(step) / steps)))
        {
            let low = Vec3::new(x, floor.y - block.rise, front - (1.0 - step) * 0.6 * block.spacing.y);
            all.push([low, Vec3::new(x + SeatBlock::AISLE, low.y + step * block.rise, front)]);
        }
    }
    all
}

fn mesh(cuboids: &[Cuboid], color: Color) -> Option<Gd<ArrayMesh>> {
    let (mut tool, mut material) = (SurfaceTool::new_gd(), StandardMaterial3D::new_gd());
    material.set_albedo(color);
    tool.begin(PrimitiveType::TRIANGLES);
    tool.set_material(&material);
    for &[low, high] in cuboids {
        for (axis, sign) in (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
            let [normal, along, across] = [0, 1, 2].map(|it| Vec3::AXES[(axis + it) % 3]);
            tool.set_normal(convert::to_godot(normal * sign));
            for [a, b] in [[-1.0, -1.0], [-1.0, 1.0], [1.0, 1.0], [-1.0, -1.0], [1.0, 1.0], [1.0, -1.0]] {
                let corner = normal * sign + along * a * sign + across * b;
                tool.add_vertex(convert::to_godot(low.midpoint(high) + corner * (high - low) / 2.0));
            }
        }
    }
    (!cuboids.is_empty()).then(|| tool.commit()).flatten()
}
