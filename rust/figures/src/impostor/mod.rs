//! Pictures of a look from all round, which stand in for its mesh far off.
//!
//! A texel holds no light and, in a look with a palette, no colour either: only a paint and a normal.
//! So an impostor wears each person's own clothes and takes the scene's light.

mod raster;

use std::f32::consts::TAU;

use glam::{Mat3, UVec2, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use self::raster::{Canvas, Corner};
use crate::bone::transforms;
use crate::clip::Clip;
use crate::mesh::{Finish, Mesh};

/// Views round the figure, and from level to overhead. The shader has the same three numbers.
const YAWS: usize = 12;
const PITCHES: usize = 4;
/// Radians.
const PITCH_STEP: f32 = 0.49;
const TEXELS_PER_HEIGHT: f32 = 44.0;
/// Texels. With these two, the most clips that a look may have fit an atlas that every GPU takes.
const LARGEST_CELL: f32 = 56.0;
const ATLAS_WIDTH: u32 = 4096;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Impostor {
    /// Texels of the atlas, and of one picture. Pictures run by clip, phase, pitch and yaw.
    pub size: UVec2,
    pub cell: UVec2,
    /// Texels to the figure's height.
    pub density: f32,
    /// The height that lies in the middle of every picture.
    pub middle: f32,
    /// Four bytes each. The first two are a paint and the optional paint over it or, with no palette, a
    /// colour in 5, 6 and 5 bits; both 0 is empty. The others are the normal's right and up.
    pub texels: Vec<u8>,
}

/// A texture, as far as an impostor needs it.
pub struct Picture {
    pub size: UVec2,
    /// Red, green, blue and alpha, in sRGB.
    pub bytes: Vec<u8>,
}

impl Impostor {
    pub(crate) fn draw(
        mesh: &Mesh,
        finishes: &[Finish],
        textures: &[Option<Picture>],
        clips: &[Clip],
    ) -> Self {
        let phases = clips.iter().flat_map(|clip| {
            (0..clip.pictures).map(|picture| clip.pose(picture as f32 / clip.pictures as f32))
        });
        let shapes: Vec<Vec<Corner>> = phases
            .map(|pose| {
                let pose = transforms(&pose);
                mesh.vertices().map(|vertex| Corner::new(vertex, &pose)).collect()
            })
            .collect();
        let mut impostor = Self::fitting(&shapes);
        let mut canvas = Canvas::new(impostor.cell);
        let views = (0..PITCHES).flat_map(|pitch| (0..YAWS).map(move |yaw| view(yaw, pitch)));
        let pictures = shapes.iter().flat_map(|shape| views.clone().map(move |view| (shape, view)));
        for (number, (shape, view)) in (0..).zip(pictures) {
            canvas.clear(view, Vec3::Y * impostor.middle, impostor.density);
            let mut rest = shape.as_slice();
            for (surface, finish) in mesh.0.iter().zip(finishes) {
                let corners;
                (corners, rest) = rest.split_at(surface.vertices.len());
                let texture = finish.texture.and_then(|texture| textures.get(texture)?.as_ref());
                canvas.draw(surface, corners, finish, texture);
            }
            impostor.paste(number, &canvas);
        }
        impostor
    }

    /// An empty atlas whose cells hold all of `shapes` in every view.
    fn fitting(shapes: &[Vec<Corner>]) -> Self {
        const MARGIN: f32 = 1.0;
        let points = || shapes.iter().flatten().map(|corner| corner.position);
        let [low, high] = points().fold([0.0f32; 2], |[low, high], at| [low.min(at.y), high.max(at.y)]);
        let middle = (low + high) / 2.0;
        let pitches: [_; PITCHES] = std::array::from_fn(|pitch| Vec2::from_angle(pitch as f32 * PITCH_STEP));
        let reach = points().fold(Vec2::splat(0.1), |reach, at| {
            let off = Vec2::new((at.y - middle).abs(), at.with_y(0.0).length());
            pitches.iter().fold(reach, |reach, pitch| reach.max(Vec2::new(off.y, off.dot(*pitch))))
        });
        let density = TEXELS_PER_HEIGHT.min((LARGEST_CELL - MARGIN) / (2.0 * reach.max_element()));
        let cell =
            (2.0 * reach * density + MARGIN).min(Vec2::splat(LARGEST_CELL)).ceil().as_uvec2().max(UVec2::ONE);
        let columns = ATLAS_WIDTH / cell.x;
        let size = cell * UVec2::new(columns, ((shapes.len() * YAWS * PITCHES) as u32).div_ceil(columns));
        Self { size, cell, density, middle, texels: vec![0; 4 * size.element_product() as usize] }
    }

    fn paste(&mut self, number: u32, canvas: &Canvas) {
        let columns = self.size.x / self.cell.x;
        let corner = self.cell * UVec2::new(number % columns, number / columns);
        for (y, row) in (corner.y..).zip(canvas.rows()) {
            let start = 4 * (y * self.size.x + corner.x) as usize;
            self.texels[start..start + row.len()].copy_from_slice(row);
        }
    }
}

/// Turns the figure's space into right, up and towards the eye.
fn view(yaw: usize, pitch: usize) -> Mat3 {
    Mat3::from_rotation_x(pitch as f32 * PITCH_STEP) * Mat3::from_rotation_y(-TAU * yaw as f32 / YAWS as f32)
}
