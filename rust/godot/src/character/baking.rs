//! A bake in steps, so that the editor can show how far it is.

use gentio_figures::bake::{self, Fitted, Model, REDUCED_TRIANGLES, SampledAnimation};
use gentio_figures::{Look, Mesh, store};
use godot::prelude::*;

use super::rig::Rig;
use super::skin::Skin;
use super::tracks::{self, Tracks};
use super::{Textures, finish, reduce};
use crate::convert;

pub struct Baked {
    pub bytes: Vec<u8>,
    pub textures: Textures,
}

enum Step {
    Sample { rig: Rig, skin: Skin, left: Vec<(String, Tracks)>, sampled: Vec<SampledAnimation> },
    Fit(Model),
    Reduce(Fitted),
    Draw(Fitted, [Mesh; 2]),
    Pack(Box<Look>),
}

pub struct Baking {
    step: Step,
    textures: Textures,
}

impl Baking {
    /// Reads all that it needs of `model`, which may be freed afterwards.
    pub fn begin(model: &Gd<Node3D>, clips: &VarDictionary) -> Result<Self, String> {
        let named = |(clip, name): (Variant, Variant)| {
            convert::text(&clip).zip(convert::text(&name)).ok_or_else(|| {
                format!("clips maps {clip} to {name}. Make both of them names, as in {{walk = \"Walk\"}}")
            })
        };
        let asked: Vec<_> = clips.iter_shared().map(named).collect::<Result<_, _>>()?;
        let rig = Rig::of(model);
        let mut textures = Textures::new();
        let skin = Skin::of(&rig, &mut textures)?;
        let animations = tracks::animations(&rig);
        let names: Vec<_> = animations.iter().map(|animation| animation.name.clone()).collect();
        let matched = bake::match_clips(&names, &asked).map_err(|problem| problem.to_string())?;
        let read = |(clip, at): (String, usize)| Ok((clip, Tracks::of(&animations[at], &rig)?));
        let left = matched.into_iter().rev().map(read).collect::<Result<_, String>>()?;
        Ok(Self { step: Step::Sample { rig, skin, left, sampled: Vec::new() }, textures })
    }

    /// The part that is done, and what comes next.
    pub fn progress(&self) -> (f64, &'static str) {
        match &self.step {
            Step::Sample { left, sampled, .. } => {
                (0.3 * sampled.len() as f64 / (left.len() + sampled.len()) as f64, "Sampling the clips")
            }
            Step::Fit(_) => (0.3, "Measuring the stride"),
            Step::Reduce(_) => (0.45, "Reducing the mesh"),
            Step::Draw(..) => (0.6, "Drawing the impostor"),
            Step::Pack(_) => (0.85, "Packing"),
        }
    }

    /// Takes one step. Gives the result after the last, and until then itself.
    pub fn advance(self) -> Result<Result<Baked, Self>, String> {
        let Self { step, textures } = self;
        let step = match step {
            Step::Sample { rig, skin, mut left, mut sampled } => match left.pop() {
                Some((name, tracks)) => {
                    let frames = tracks.frames(&rig).map(|joints| skin.bones(&joints)).collect();
                    sampled.push(SampledAnimation { name, seconds: tracks.seconds(), frames });
                    Step::Sample { rig, skin, left, sampled }
                }
                None => Step::Fit(skin.into_model(&rig, sampled)),
            },
            Step::Fit(model) => Step::Reduce(model.fit().map_err(|problem| problem.to_string())?),
            Step::Reduce(fitted) => {
                let reduced = REDUCED_TRIANGLES.map(|triangles| reduce::to(&fitted.mesh, triangles));
                Step::Draw(fitted, reduced)
            }
            Step::Draw(fitted, reduced) => {
                let pictures: Vec<_> =
                    textures.iter_shared().map(|texture| finish::picture(&texture?)).collect();
                Step::Pack(Box::new(fitted.finish(reduced, &pictures)))
            }
            Step::Pack(look) if !store::is_sound(&look) => {
                return Err("it has a vertex that is not finite, or lies far off. Check its meshes".into());
            }
            Step::Pack(look) => return Ok(Ok(Baked { bytes: store::write(&look), textures })),
        };
        Ok(Err(Self { step, textures }))
    }

    pub fn complete(mut self) -> Result<Baked, String> {
        loop {
            match self.advance()? {
                Ok(baked) => return Ok(baked),
                Err(rest) => self = rest,
            }
        }
    }
}
