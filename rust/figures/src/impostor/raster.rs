//! Draws one small picture on the processor, so that a bake needs no display.

use glam::{Affine3A, Mat3, UVec2, Vec2, Vec3, Vec3Swizzles};

use super::Picture;
use crate::mesh::{Finish, Surface, Vertex};
use crate::paint::FIRST_OPTIONAL_PAINT;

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
    texels: Vec<[u8; 4]>,
    /// Of what is always worn, and of the optional parts.
    depths: Vec<[f32; 2]>,
    points: Vec<Vec3>,
}

impl Canvas {
    pub fn new(size: UVec2) -> Self {
        let count = size.element_product() as usize;
        let (texels, depths) = (vec![[0; 4]; count], vec![[0.0; 2]; count]);
        Self { size, view: Mat3::IDENTITY, lens: Affine3A::IDENTITY, texels, depths, points: Vec::new() }
    }

    pub fn clear(&mut self, view: Mat3, middle: Vec3, density: f32) {
        // Texels' centres lie on whole numbers.
        let centre = ((self.size.as_vec2() - 1.0) / 2.0).extend(0.0);
        self.view = view;
        self.lens = Affine3A::from_mat3_translation(view * density, centre - view * middle * density);
        self.texels.fill([0; 4]);
        self.depths.fill([f32::MIN; 2]);
    }

    /// From the lowest up.
    pub fn rows(&self) -> impl Iterator<Item = &[u8]> {
        self.texels.as_flattened().chunks(4 * self.size.x as usize)
    }

    pub fn draw(
        &mut self,
        surface: &Surface,
        corners: &[Corner],
        finish: &Finish,
        texture: Option<&Picture>,
    ) {
        self.points.clear();
        self.points.extend(corners.iter().map(|corner| self.lens.transform_point3(corner.position)));
        for triangle in surface.indices.as_chunks::<3>().0 {
            let ends = triangle.map(|end| end as usize);
            let [a, b, c] = ends.map(|end| self.points[end]);
            let area = (b - a).xy().perp_dot((c - a).xy());
            if area == 0.0 || (area > 0.0 && !finish.is_two_sided) {
                continue;
            }
            let low = (a.min(b).min(c).xy() + 1.0).as_uvec2();
            let high = (a.max(b).max(c).xy() + 1.0).as_uvec2().min(self.size);
            for y in low.y..high.y {
                for x in low.x..high.x {
                    let [p, q, r] = [a, b, c].map(|end| end.xy() - UVec2::new(x, y).as_vec2());
                    let shares = Vec3::new(q.perp_dot(r), r.perp_dot(p), p.perp_dot(q)) / area;
                    if shares.min_element() < 0.0 {
                        continue;
                    }
                    let mix = |[a, b, c]: [Vec3; 3]| a * shares.x + b * shares.y + c * shares.z;
                    let vertices = ends.map(|end| &surface.vertices[end]);
                    let code = match vertices[0].paint {
                        0 => {
                            let uv = mix(vertices.map(|vertex| vertex.uv.extend(0.0))).xy();
                            let (tone, alpha) = texture.map_or((Vec3::ONE, 1.0), |texture| texture.at(uv));
                            if alpha < finish.cutoff {
                                continue;
                            }
                            Code::Color(tone * mix(vertices.map(|vertex| vertex.color)) + finish.emission)
                        }
                        paint => Code::Paint(paint),
                    };
                    let normal = self.view * mix(ends.map(|end| corners[end].normal)) * -area.signum();
                    self.plot((y * self.size.x + x) as usize, mix([a, b, c]).z, code, normal);
                }
            }
        }
    }

    fn plot(&mut self, at: usize, depth: f32, code: Code, normal: Vec3) {
        let (texel, [under, over]) = (&mut self.texels[at], &mut self.depths[at]);
        if depth <= *under {
            return;
        }
        match code {
            Code::Paint(paint) if paint >= FIRST_OPTIONAL_PAINT => {
                if depth <= *over {
                    return;
                }
                (*over, texel[1]) = (depth, paint);
                if texel[0] != 0 {
                    return;
                }
            }
            Code::Paint(paint) => {
                (*under, texel[0]) = (depth, paint);
                if depth > *over {
                    texel[1] = 0;
                }
            }
            Code::Color(color) => {
                let bits =
                    (color.clamp(Vec3::ZERO, Vec3::ONE) * Vec3::new(31.0, 63.0, 31.0) + 0.5).as_uvec3();
                *under = depth;
                [texel[0], texel[1]] = ((bits.x << 11 | bits.y << 5 | bits.z).max(1) as u16).to_be_bytes();
            }
        }
        let normal = normal.normalize_or_zero() * 127.0 + 128.0;
        [texel[2], texel[3]] = [normal.x as u8, normal.y as u8];
    }
}

enum Code {
    Paint(u8),
    Color(Vec3),
}

impl Picture {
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
