//! Pictures of a look from all round, which stand in for its mesh far off.
//!
//! A texel holds a colour, a paint and a normal, and no light. So an impostor wears each person's own clothes and takes
//! the scene's light.

mod raster;
pub(crate) mod texel;

use std::f32::consts::TAU;

use glam::{Mat3, UVec2, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use self::raster::{Canvas, Corner};
use crate::bone::transforms;
use crate::clip::Clip;
use crate::finish::Finish;
use crate::mesh::Mesh;
use crate::paint::Palette;

/// Views round the figure, and from level to overhead. The shader has the same three numbers.
const YAWS: usize = 12;
const PITCHES: usize = 4;
/// Radians.
const PITCH_STEP: f32 = 0.49;
const TEXELS_PER_HEIGHT: f32 = 44.0;
/// Texels. The pictures fit a square that every GPU takes, and the lists of their optional parts follow it.
const LARGEST_CELL: f32 = 56.0;
const ATLAS_WIDTH: u32 = 4096;
/// Past so many phases in all, each clip has fewer.
const MOST_PHASES: usize = 160;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Impostor {
    /// Texels of the atlas, and of one picture. Pictures run by clip, phase, pitch and yaw.
    pub size: UVec2,
    pub cell: UVec2,
    /// By clip: its first phase, and how many it has.
    pub phases: Vec<[usize; 2]>,
    /// Texels to the figure's height.
    pub density: f32,
    /// The height that lies in the middle of every picture.
    pub middle: f32,
    /// See [`texel`].
    pub texels: Vec<u32>,
}

/// A texture, as far as an impostor needs it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Picture {
    pub size: UVec2,
    /// Red, green, blue and alpha, in sRGB.
    pub bytes: Vec<u8>,
}

impl Impostor {
    /// `sharpness` is a factor, up to 1, on the texels along a picture's side.
    pub(crate) fn draw(
        mesh: &Mesh,
        finishes: &[Finish],
        textures: &[Option<Picture>],
        clips: &[Clip],
        palette: &Palette,
        sharpness: f32,
    ) -> Self {
        let wanted: usize = clips.iter().map(|clip| clip.pictures).sum();
        let counts = clips.iter().map(|clip| {
            let count = (clip.pictures * MOST_PHASES.min(wanted)).div_ceil(wanted.max(1));
            if clip.is_one_way() && count == 1 { 2 } else { count }
        });
        let poses = clips.iter().zip(counts.clone()).flat_map(|(clip, count)| {
            let steps = if clip.is_one_way() { count.saturating_sub(1) } else { count };
            (0..count).map(move |picture| transforms(&clip.pose(picture as f32 / steps as f32)))
        });
        let shapes: Vec<Vec<Corner>> =
            poses.map(|pose| mesh.vertices().map(|vertex| Corner::new(vertex, &pose)).collect()).collect();
        let mut impostor = Self { phases: Self::phases(counts), ..Self::fitting(&shapes, sharpness) };
        let mut canvas = Canvas::new(impostor.cell, palette.optional());
        let views = (0..PITCHES).flat_map(|pitch| (0..YAWS).map(move |yaw| view(yaw, pitch)));
        let pictures = shapes.iter().flat_map(|shape| views.clone().map(move |view| (shape, view)));
        for (number, (shape, view)) in (0..).zip(pictures) {
            canvas.clear(view, Vec3::Y * impostor.middle, impostor.density);
            let mut rest = shape.as_slice();
            for (surface, finish) in mesh.0.iter().zip(finishes) {
                let corners;
                (corners, rest) = rest.split_at(surface.vertices.len());
                canvas.draw(surface, corners, finish, textures);
            }
            canvas.list_layers(&mut impostor.texels);
            impostor.paste(number, &canvas);
        }
        impostor.size.y = (impostor.texels.len() as u32).div_ceil(impostor.size.x);
        impostor.texels.resize(impostor.size.element_product() as usize, texel::EMPTY);
        impostor
    }

    /// For clips that have so many pictures each.
    pub(crate) fn phases(counts: impl Iterator<Item = usize>) -> Vec<[usize; 2]> {
        let next = |last: &mut [usize; 2], count: usize| {
            *last = if count > 0 { [last[0] + last[1], count] } else { *last };
            Some(*last)
        };
        counts.scan([0; 2], next).collect()
    }

    /// An empty atlas whose cells hold all of `shapes` in every view.
    fn fitting(shapes: &[Vec<Corner>], sharpness: f32) -> Self {
        const MARGIN: f32 = 1.0;
        let points = || shapes.iter().flatten().map(|corner| corner.position);
        let [low, high] = points().fold([0.0f32; 2], |[low, high], at| [low.min(at.y), high.max(at.y)]);
        let middle = (low + high) / 2.0;
        let pitches: [_; PITCHES] = std::array::from_fn(|pitch| Vec2::from_angle(pitch as f32 * PITCH_STEP));
        let reach = points().fold(Vec2::splat(0.1), |reach, at| {
            let off = Vec2::new((at.y - middle).abs(), at.with_y(0.0).length());
            pitches.iter().fold(reach, |reach, pitch| reach.max(Vec2::new(off.y, off.dot(*pitch))))
        });
        let count = (shapes.len() * YAWS * PITCHES).max(1) as u32;
        let largest = LARGEST_CELL.min((ATLAS_WIDTH / (count.isqrt() + 1)) as f32);
        let density = sharpness * TEXELS_PER_HEIGHT.min((largest - MARGIN) / (2.0 * reach.max_element()));
        let cell =
            (2.0 * reach * density + MARGIN).min(Vec2::splat(largest)).ceil().as_uvec2().max(UVec2::ONE);
        let columns = ATLAS_WIDTH / cell.x;
        let size = cell * UVec2::new(columns, count.div_ceil(columns));
        let texels = vec![texel::EMPTY; size.element_product() as usize];
        Self { size, cell, phases: Vec::new(), density, middle, texels }
    }

    fn paste(&mut self, number: u32, canvas: &Canvas) {
        let columns = self.size.x / self.cell.x;
        let corner = self.cell * UVec2::new(number % columns, number / columns);
        for (y, row) in (corner.y..).zip(canvas.rows()) {
            let start = (y * self.size.x + corner.x) as usize;
            self.texels[start..start + row.len()].copy_from_slice(row);
        }
    }
}

/// Turns the figure's space into right, up and towards the eye.
fn view(yaw: usize, pitch: usize) -> Mat3 {
    Mat3::from_rotation_x(pitch as f32 * PITCH_STEP) * Mat3::from_rotation_y(-TAU * yaw as f32 / YAWS as f32)
}
