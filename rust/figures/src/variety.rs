//! Makes people of one character differ: by the colours of its materials, and by the parts that they wear.

use std::collections::BTreeMap;

use glam::Vec3;
use rand::{Rng, SeedableRng};
use rand_xoshiro::SplitMix64;

use crate::character::{Character, Piece};
use crate::impostor::{Impostor, Picture};
use crate::look::Look;
use crate::mesh::{Mesh, Surface, Vertex};
use crate::paint::{MOST_PAINTS, OUTFITS, Palette};

const WORN: [u8; 4] = [u8::MAX; 4];

/// Names count in any letter case.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Variety {
    /// The name of a material or a mesh, or several with commas between, and at least one colour in sRGB.
    pub palettes: Vec<(String, Vec<[u8; 3]>)>,
    pub groups: Vec<PartGroup>,
}

/// Meshes of which each person wears one.
#[derive(Clone, Debug, PartialEq)]
pub struct PartGroup {
    pub names: Vec<String>,
    /// If not, wearing none is as likely as any one.
    pub is_required: bool,
}

/// The palette that colours a piece, and the name by which it is a part.
type Paint<'a> = (Option<usize>, Option<&'a str>);

fn is_same(a: &str, b: &str) -> bool {
    a.to_lowercase() == b.to_lowercase()
}

/// Whether a palette's `key` has this name.
fn names(key: &str, name: &str) -> bool {
    is_same(key, name) || key.split(',').any(|it| is_same(it.trim(), name))
}

/// One of `count`. It stays as it is when other palettes and groups change.
fn pick(name: &str, outfit: usize, count: usize) -> usize {
    let mix = |seed: u64, byte: u8| SplitMix64::seed_from_u64(seed ^ u64::from(byte)).next_u64();
    (name.to_lowercase().bytes().fold(mix(outfit as u64, 0), mix) % count as u64) as usize
}

impl Variety {
    /// The colour that each palette gives an outfit.
    pub fn colors(&self, outfit: usize) -> impl Iterator<Item = (&str, [u8; 3])> {
        self.palettes
            .iter()
            .map(move |(name, colors)| (name.as_str(), colors[pick(name, outfit, colors.len())]))
    }

    /// The parts that it has.
    pub fn parts(&self, outfit: usize) -> impl Iterator<Item = &str> {
        self.groups.iter().filter_map(move |PartGroup { names, is_required }| {
            let chosen =
                pick(&format!("{}?", names.first()?), outfit, names.len() + usize::from(!is_required));
            names.get(chosen).map(String::as_str)
        })
    }

    /// Drops all that `pieces` cannot show, and words each problem.
    pub fn keep_to(&mut self, pieces: &[Piece]) -> Vec<String> {
        let meshes: Vec<_> = pieces.iter().flat_map(|it| it.nodes.first()).collect();
        let nodes: Vec<_> = pieces.iter().flat_map(|it| &it.nodes).collect();
        let materials: Vec<_> = pieces.iter().map(|it| &it.material).filter(|it| !it.is_empty()).collect();
        let mut problems = Vec::new();
        let mut is_known = |name: &str, property: &str, among: &[&String], offered: &[&String]| {
            let is_known = among.iter().any(|it| is_same(it, name));
            let mut offered: Vec<_> = offered.iter().map(|it| it.as_str()).collect();
            offered.sort_unstable();
            offered.dedup();
            problems.extend((!is_known).then(|| match offered.is_empty() {
                true => format!("its {property} name \"{name}\", and its bake has no names. Bake it again"),
                false => format!(
                    "its {property} name \"{name}\", which it does not have. Use one of these: {}",
                    offered.join(", ")
                ),
            }));
            is_known
        };
        let [among, offered] = [&nodes, &meshes].map(|it| [materials.as_slice(), it].concat());
        for (key, _) in self.palettes.iter().filter(|it| !among.iter().any(|name| is_same(name, &it.0))) {
            key.split(',').for_each(|name| _ = is_known(name.trim(), "palettes", &among, &offered));
        }
        self.groups
            .iter_mut()
            .for_each(|it| it.names.retain(|name| is_known(name, "parts", &nodes, &meshes)));
        if self.paints(pieces).len() > MOST_PAINTS {
            *self = Self::default();
            problems.push(format!(
                "its palettes and parts tell over {} pieces apart. Name fewer",
                MOST_PAINTS - 1
            ));
        }
        let is_used =
            |number: usize| pieces.iter().any(|it| self.paint(it).is_some_and(|it| it.0 == Some(number)));
        let mut used = (0..self.palettes.len()).map(is_used).collect::<Vec<_>>().into_iter();
        self.palettes.retain(|_| used.next() == Some(true));
        problems
    }

    /// None if nobody wears it. A mesh's palette counts before its material's.
    fn paint(&self, piece: &Piece) -> Option<Paint<'_>> {
        let mut own = piece.nodes.iter().take(1).chain([&piece.material]).chain(piece.nodes.iter().skip(1));
        let palette =
            own.find_map(|name| self.palettes.iter().position(|it| !name.is_empty() && names(&it.0, name)));
        let parts = || self.groups.iter().flat_map(|it| &it.names);
        let part = piece.nodes.iter().find_map(|name| parts().find(|it| is_same(it, name)));
        (piece.is_shown || part.is_some()).then_some((palette, part.map(String::as_str)))
    }

    fn paints(&self, pieces: &[Piece]) -> Vec<Paint<'_>> {
        let mut paints = vec![(None, None)];
        for paint in pieces.iter().filter_map(|it| self.paint(it)) {
            paints.extend((!paints.contains(&paint)).then_some(paint));
        }
        paints
    }

    /// It has been kept to the character's pieces. This takes some tenths of a second.
    pub fn look(&self, character: Character) -> Look {
        let (paints, mut finishes) = (self.paints(&character.pieces), Vec::new());
        let mut meshes = character.meshes.each_ref().map(|_| Mesh::default());
        let mut shades = vec![Shades::default(); self.palettes.len()];
        for (number, piece) in character.pieces.iter().enumerate() {
            let Some(own @ (palette, _)) = self.paint(piece) else { continue };
            let paint = paints.iter().position(|&it| it == own).unwrap_or_default() as u8;
            let finish = finishes.iter().position(|it| *it == piece.finish).unwrap_or(finishes.len());
            finishes.extend((finish == finishes.len()).then(|| piece.finish.clone()));
            let albedo = if palette.is_some() { Vec3::ONE } else { piece.albedo };
            for (mesh, whole) in meshes.iter_mut().zip(&character.meshes) {
                let Surface { vertices, indices } = &whole.0[number];
                mesh.0.resize_with(finishes.len(), Surface::default);
                mesh.0[finish].append(
                    vertices.iter().map(|it| Vertex { paint, color: it.color * albedo, ..*it }),
                    indices,
                );
            }
            if let Some(palette) = palette {
                shades[palette].count(&character.meshes[0].0[number], piece, &character.pictures);
            }
        }
        let keys = paints.iter().map(|it| it.0.map_or([0; 4], |palette| shades[palette].commonest()));
        let colors = (0..OUTFITS).flat_map(|outfit| self.row(outfit, &paints)).chain(keys).collect();
        let palette = Palette { paints: paints.len(), colors };
        let Character { clips, skeleton, pictures, impostor, .. } = character.with_falls();
        let impostor = impostor
            .unwrap_or_else(|| Impostor::draw(&meshes[1], &finishes, &pictures, &clips, &palette, 1.0));
        Look { meshes, finishes, clips, skeleton, impostor, palette, head: None }
    }

    fn row(&self, outfit: usize, paints: &[Paint]) -> Vec<[u8; 4]> {
        let (colors, parts): (Vec<_>, Vec<_>) = (self.colors(outfit).collect(), self.parts(outfit).collect());
        let color = |&(palette, part): &Paint| match palette.map(|it| colors[it].1) {
            _ if part.is_some_and(|name| !parts.iter().any(|it| is_same(it, name))) => [0; 4],
            Some([red, green, blue]) => [red, green, blue, u8::MAX],
            None => WORN,
        };
        paints.iter().map(color).collect()
    }
}

/// By hue and saturation: the sum of the colours that some pieces show, and their area.
#[derive(Clone, Default)]
struct Shades(BTreeMap<[u8; 2], (Vec3, f32)>);

impl Shades {
    fn count(&mut self, surface: &Surface, piece: &Piece, pictures: &[Option<Picture>]) {
        const BINS: f32 = 14.0;
        for triangle in surface.indices.as_chunks::<3>().0 {
            let [a, b, c] = triangle.map(|end| &surface.vertices[end as usize]);
            let tone = Picture::sample(pictures, piece.finish.texture, (a.uv + b.uv + c.uv) / 3.0);
            let (color, alpha) = tone.map_or((a.color, 1.0), |(tone, alpha)| (tone * a.color, alpha));
            let area = alpha * (b.position - a.position).cross(c.position - a.position).length();
            let chroma = (color + 0.02) / (color + 0.02).element_sum();
            let bin = self.0.entry([chroma.x, chroma.y].map(|it| (it * BINS) as u8)).or_default();
            *bin = (bin.0 + color * area, bin.1 + area);
        }
    }

    fn commonest(&self) -> [u8; 4] {
        let bin = self.0.values().filter(|it| it.1 > 0.0).max_by(|a, b| a.1.total_cmp(&b.1));
        bin.map_or(WORN, |&(sum, area)| ((sum / area).extend(1.0) * 255.0 + 0.5).as_u8vec4().to_array())
    }
}
