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
const VIEWS: usize = YAWS * PITCHES;
/// Radians.
const PITCH_STEP: f32 = 0.49;
const TEXELS_PER_HEIGHT: f32 = 44.0;
/// Texels. The pictures fit a square that every GPU takes, and the lists of their optional parts follow it.
const LARGEST_CELL: f32 = 56.0;
const ATLAS_WIDTH: u32 = 4096;
/// Past so many phases in all, each clip has fewer.
const MOST_PHASES: usize = 160;

/// Its pictures stand side by side in one strip, which is cut into shelves of the atlas's width.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Impostor {
    /// Texels of the atlas, and of a shelf's height.
    pub size: UVec2,
    pub shelf: u32,
    /// By clip.
    pub reels: Vec<Reel>,
    /// See [`texel`].
    pub texels: Vec<u32>,
}

/// The pictures of one clip, by phase, pitch and yaw. They are no larger than its poses need, since a card costs
/// by its area.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Reel {
    /// Texels along the strip.
    pub start: u32,
    pub phases: usize,
    /// Texels of one picture.
    pub cell: UVec2,
    /// Texels to the figure's height.
    pub density: f32,
    /// The height that lies in the middle of every picture.
    pub middle: f32,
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
        let counts: Vec<_> = counts.collect();
        let pictures = (counts.iter().sum::<usize>() * VIEWS) as u32;
        let largest = LARGEST_CELL.min((ATLAS_WIDTH / (pictures.isqrt() + 1)) as f32);
        let shapes: Vec<_> =
            clips.iter().zip(counts).map(|(clip, count)| shapes(mesh, clip, count)).collect();
        let mut impostor = Self::empty(shapes.iter().map(|it| Reel::fitting(it, largest, sharpness)));
        for (reel, shapes) in impostor.reels.clone().into_iter().zip(&shapes) {
            let mut canvas = Canvas::new(reel.cell, palette.optional());
            let views = (0..PITCHES).flat_map(|pitch| (0..YAWS).map(move |yaw| view(yaw, pitch)));
            let pictures = shapes.iter().flat_map(|shape| views.clone().map(move |view| (shape, view)));
            for (number, (shape, view)) in (0..).zip(pictures) {
                canvas.clear(view, Vec3::Y * reel.middle, reel.density);
                let mut rest = shape.as_slice();
                for (surface, finish) in mesh.0.iter().zip(finishes) {
                    let corners;
                    (corners, rest) = rest.split_at(surface.vertices.len());
                    canvas.draw(surface, corners, finish, textures);
                }
                canvas.list_layers(&mut impostor.texels);
                impostor.paste(reel.start + number * reel.cell.x, &canvas);
            }
        }
        impostor.size.y = (impostor.texels.len() as u32).div_ceil(impostor.size.x);
        impostor.texels.resize(impostor.size.element_product() as usize, texel::EMPTY);
        impostor
    }

    fn empty(reels: impl Iterator<Item = Reel>) -> Self {
        let reels = Reel::in_a_row(reels);
        let shelf = reels.iter().fold(1, |shelf, reel| reel.cell.y.max(shelf));
        let length = reels.last().map_or(1, Reel::end);
        let size = UVec2::new(ATLAS_WIDTH, shelf * length.div_ceil(ATLAS_WIDTH));
        Self { size, shelf, reels, texels: vec![texel::EMPTY; size.element_product() as usize] }
    }

    fn paste(&mut self, start: u32, canvas: &Canvas) {
        for (y, row) in (0..).zip(canvas.rows()) {
            for (along, &texel) in (start..).zip(row) {
                let (column, top) = (along % self.size.x, along / self.size.x * self.shelf);
                self.texels[((top + y) * self.size.x + column) as usize] = texel;
            }
        }
    }
}

impl Reel {
    /// Half a picture's width and height, in the figure's heights.
    pub fn extent(&self) -> Vec2 {
        self.cell.as_vec2() / 2.0 / self.density
    }

    /// Gives each its start. One with no phases becomes the one before.
    pub(crate) fn in_a_row(reels: impl Iterator<Item = Self>) -> Vec<Self> {
        let next = |last: &mut Self, reel: Self| {
            *last = if reel.phases > 0 { Self { start: last.end(), ..reel } } else { *last };
            Some(*last)
        };
        reels.scan(Self::default(), next).collect()
    }

    fn end(&self) -> u32 {
        self.start.saturating_add(((self.phases * VIEWS) as u32).saturating_mul(self.cell.x))
    }

    /// One whose cells, of at most `largest` texels, hold all of `shapes` in every view.
    fn fitting(shapes: &[Vec<Corner>], largest: f32, sharpness: f32) -> Self {
        const MARGIN: f32 = 1.0;
        let points = || shapes.iter().flatten().map(|corner| corner.position);
        let [low, high] = points().fold([0.0f32; 2], |[low, high], at| [low.min(at.y), high.max(at.y)]);
        let middle = (low + high) / 2.0;
        let pitches: [_; PITCHES] = std::array::from_fn(|pitch| Vec2::from_angle(pitch as f32 * PITCH_STEP));
        let reach = points().fold(Vec2::splat(0.1), |reach, at| {
            let off = Vec2::new((at.y - middle).abs(), at.with_y(0.0).length());
            pitches.iter().fold(reach, |reach, pitch| reach.max(Vec2::new(off.y, off.dot(*pitch))))
        });
        let density = sharpness * TEXELS_PER_HEIGHT.min((largest - MARGIN) / (2.0 * reach.max_element()));
        let cell =
            (2.0 * reach * density + MARGIN).min(Vec2::splat(largest)).ceil().as_uvec2().max(UVec2::ONE);
        Self { start: 0, phases: shapes.len(), cell, density, middle }
    }
}

/// The mesh in `count` poses of the clip.
fn shapes(mesh: &Mesh, clip: &Clip, count: usize) -> Vec<Vec<Corner>> {
    let steps = if clip.is_one_way() { count.saturating_sub(1) } else { count };
    let poses = (0..count).map(|picture| transforms(&clip.pose(picture as f32 / steps as f32)));
    poses.map(|pose| mesh.vertices().map(|vertex| Corner::new(vertex, &pose)).collect()).collect()
}

/// Turns the figure's space into right, up and towards the eye.
fn view(yaw: usize, pitch: usize) -> Mat3 {
    Mat3::from_rotation_x(pitch as f32 * PITCH_STEP) * Mat3::from_rotation_y(-TAU * yaw as f32 / YAWS as f32)
}
