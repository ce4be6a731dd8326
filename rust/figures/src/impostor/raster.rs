//! Draws one small picture on the processor, so that a bake needs no display.

use glam::{Affine3A, Mat3, UVec2, Vec2, Vec3, Vec3Swizzles};

use super::{Picture, texel};
use crate::finish::{Finish, Mode};
use crate::mesh::{Surface, Vertex};

/// A vertex in a pose.
pub struct Corner {
    pub position: Vec3,
    normal: Vec3,
}

impl Corner {
    pub fn new(vertex: &Vertex, pose: &[Affine3A]) -> Self {
        let carrier = vertex.carrier(pose);
        Self {
            position: carrier.transform_point3(vertex.position),
            normal: carrier.transform_vector3(vertex.normal),
        }
    }
}

pub struct Canvas {
    size: UVec2,
    view: Mat3,
    /// From the figure's space to texels, with y up and z towards the eye.
    lens: Affine3A,
    /// Those of what is always worn.
    texels: Vec<u32>,
    depths: Vec<f32>,
    /// By paint.
    is_optional: Vec<bool>,
    /// The place, the depth and the texel of each optional one.
    layers: Vec<(usize, f32, u32)>,
    points: Vec<Vec3>,
}

impl Canvas {
    pub fn new(size: UVec2, is_optional: Vec<bool>) -> Self {
        let count = size.element_product() as usize;
        let (texels, depths, layers, points) = (vec![0; count], vec![0.0; count], Vec::new(), Vec::new());
        Self {
            size,
            view: Mat3::IDENTITY,
            lens: Affine3A::IDENTITY,
            texels,
            depths,
            is_optional,
            layers,
            points,
        }
    }

    pub fn clear(&mut self, view: Mat3, middle: Vec3, density: f32) {
        // Texels' centres lie on whole numbers.
        let centre = ((self.size.as_vec2() - 1.0) / 2.0).extend(0.0);
        self.view = view;
        self.lens = Affine3A::from_mat3_translation(view * density, centre - view * middle * density);
        self.texels.fill(texel::EMPTY);
        self.depths.fill(f32::MIN);
        self.layers.clear();
    }

    /// From the lowest up.
    pub fn rows(&self) -> impl Iterator<Item = &[u32]> {
        self.texels.chunks(self.size.x as usize)
    }

    pub fn draw(
        &mut self,
        surface: &Surface,
        corners: &[Corner],
        finish: &Finish,
        textures: &[Option<Picture>],
    ) {
        let (is_two_sided, solid_from) = (finish.modes.contains(&Mode::TwoSided), finish.solid_from());
        self.points.clear();
        self.points.extend(corners.iter().map(|corner| self.lens.transform_point3(corner.position)));
        for triangle in surface.indices.as_chunks::<3>().0 {
            let ends = triangle.map(|end| end as usize);
            let [a, b, c] = ends.map(|end| self.points[end]);
            let area = (b - a).xy().perp_dot((c - a).xy());
            if area == 0.0 || (area > 0.0 && !is_two_sided) {
                continue;
            }
            let low = (a.min(b).min(c).xy() + 1.0).as_uvec2();
            let high = (a.max(b).max(c).xy() + 1.0).as_uvec2().min(self.size);
            for y in low.y..high.y {
                for x in low.x..high.x {
                    let [p, q, r] = [a, b, c].map(|end| end.xy() - UVec2::new(x, y).as_vec2());
                    let shares = Vec3::new(q.perp_dot(r), r.perp_dot(p), p.perp_dot(q)) / area;
                    let mix = |[a, b, c]: [Vec3; 3]| a * shares.x + b * shares.y + c * shares.z;
                    let (at, depth) = ((y * self.size.x + x) as usize, mix([a, b, c]).z);
                    if shares.min_element() < 0.0 || depth <= self.depths[at] {
                        continue;
                    }
                    let vertices = ends.map(|end| &surface.vertices[end]);
                    let uv = mix(vertices.map(|vertex| vertex.uv.extend(0.0))).xy();
                    let (tone, alpha) =
                        Picture::sample(textures, finish.texture, uv).unwrap_or((Vec3::ONE, 1.0));
                    if alpha * finish.alpha < solid_from {
                        continue;
                    }
                    let (color, glows) = lit(tone * mix(vertices.map(|it| it.color)), finish, textures, uv);
                    let normal = self.view * mix(ends.map(|end| corners[end].normal)) * -area.signum();
                    let paint = vertices[0].paint;
                    let texel = texel::surface(color, glows, normal.normalize_or_zero().xy(), paint);
                    match self.is_optional[usize::from(paint)] {
                        true => self.layers.push((at, depth, texel)),
                        false => (self.texels[at], self.depths[at]) = (texel, depth),
                    }
                }
            }
        }
    }

    /// Adds to `atlas` a list for each texel that has optional parts in front, and has the texel name it.
    pub fn list_layers(&mut self, atlas: &mut Vec<u32>) {
        self.layers.retain(|&(at, depth, _)| depth > self.depths[at]);
        self.layers.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
        for layers in self.layers.chunk_by(|a, b| a.0 == b.0) {
            let start = atlas.len();
            let Some(list) = texel::list(start) else { return };
            for &(_, _, layer) in layers {
                let is_new = atlas[start..].iter().all(|&it| texel::paint(it) != texel::paint(layer));
                atlas.extend((is_new && atlas.len() - start < texel::MOST_LAYERS).then_some(layer));
            }
            atlas.push(std::mem::replace(&mut self.texels[layers[0].0], list));
        }
    }
}

/// The one colour that a texel has for `albedo` and the emission, and whether it needs no light.
fn lit(albedo: Vec3, finish: &Finish, textures: &[Option<Picture>], uv: Vec2) -> (Vec3, bool) {
    const GLOWING: f32 = 0.4;
    let mapped = Picture::sample(textures, finish.emission_map, uv).map_or(Vec3::ZERO, |it| it.0);
    let emission = finish.energy
        * if finish.multiplies_emission { finish.emission * mapped } else { finish.emission + mapped };
    let glows = emission.max_element() > GLOWING * albedo.max_element();
    if finish.is_unshaded {
        (albedo, true)
    } else {
        (albedo * if glows { 0.3 } else { 1.0 } + emission, glows)
    }
}

impl Picture {
    /// That of the texture with this `number`, if there is one.
    pub(crate) fn sample(all: &[Option<Self>], number: Option<usize>, uv: Vec2) -> Option<(Vec3, f32)> {
        Some(all.get(number?)?.as_ref()?.at(uv))
    }

    /// The colour and the alpha. The picture repeats.
    fn at(&self, uv: Vec2) -> (Vec3, f32) {
        let texel =
            (uv.fract_gl() * self.size.as_vec2()).as_uvec2().min(self.size.saturating_sub(UVec2::ONE));
        let bytes = self.bytes.as_chunks::<4>().0.get((texel.y * self.size.x + texel.x) as usize);
        let [red, green, blue, alpha] =
            bytes.map_or([1.0; 4], |bytes| bytes.map(|byte| f32::from(byte) / 255.0));
        (Vec3::new(red, green, blue), alpha)
    }
}
