//! A bake in steps, so that the editor can show how far it is.

use gentio_figures::bake::{self, Model, REDUCED_TRIANGLES, SampledAnimation};
use gentio_figures::{Character, store};
use godot::prelude::*;

use super::omissions::Omissions;
use super::rig::Rig;
use super::skin::Skin;
use super::tracks::{self, Tracks};
use super::{Textures, finish, reduce, settings};

pub struct Baked {
    pub bytes: Vec<u8>,
    pub textures: Textures,
    /// What is left out, in words.
    pub omissions: Vec<String>,
}

/// The name of a clip and that of its animation.
type Wanted = ([String; 2], Tracks);

enum Step {
    Sample { rig: Rig, skin: Skin, left: Vec<Wanted>, sampled: Vec<SampledAnimation> },
    Fit(Model),
    Reduce(Character),
    Pack(Character),
}

pub struct Baking {
    step: Step,
    textures: Textures,
    omissions: Omissions,
}

/// The names of a model's animations.
pub fn animation_names(model: &Gd<Node3D>) -> Vec<String> {
    let mut names = Vec::new();
    for animation in tracks::animations(&Rig::of(model, &mut Omissions::default())) {
        names.extend((!names.contains(&animation.name)).then_some(animation.name));
    }
    names
}

/// The last first.
fn wanted(
    rig: &mut Rig,
    asked: &[(String, String)],
    omissions: &mut Omissions,
) -> Result<Vec<Wanted>, String> {
    let animations = tracks::animations(rig);
    for played in animations.iter().filter(|it| it.has_played()) {
        Tracks::of(played, rig, &mut Omissions::default())
            .iter()
            .flat_map(Tracks::joints)
            .for_each(|it| rig.reset(it));
    }
    let names: Vec<_> = animations.iter().map(|animation| animation.name.clone()).collect();
    let matched = bake::match_clips(&names, asked).map_err(|problem| problem.to_string())?;
    let read = |(clip, at): (String, usize)| {
        Ok(([clip, names[at].clone()], Tracks::of(&animations[at], rig, omissions)?))
    };
    matched.into_iter().rev().map(read).collect()
}

impl Baking {
    /// Reads all that it needs of `model`, which may be freed afterwards.
    pub fn begin(model: &Gd<Node3D>, clips: &VarDictionary) -> Result<Self, String> {
        let (asked, mut textures, mut omissions) =
            (settings::clips(clips)?, Textures::new(), Omissions::default());
        let mut rig = Rig::of(model, &mut omissions);
        let left = wanted(&mut rig, &asked, &mut omissions);
        let switched: Vec<_> = left.iter().flatten().flat_map(|it| it.1.switched()).collect();
        let skin = Skin::of(&rig, &switched, &mut textures, &mut omissions)?;
        Ok(Self { step: Step::Sample { rig, skin, left: left?, sampled: Vec::new() }, textures, omissions })
    }

    /// The part that is done, and what comes next.
    pub fn progress(&self) -> (f64, &'static str) {
        match &self.step {
            Step::Sample { left, sampled, .. } => {
                (0.25 * sampled.len() as f64 / (left.len() + sampled.len()) as f64, "Sampling the clips")
            }
            Step::Fit(_) => (0.3, "Measuring the stride"),
            Step::Reduce(_) => (0.6, "Reducing the mesh"),
            Step::Pack(_) => (0.85, "Packing"),
        }
    }

    /// Takes one step. Gives the result after the last, and until then itself.
    pub fn advance(self) -> Result<Result<Baked, Self>, String> {
        let Self { step, textures, omissions } = self;
        let step = match step {
            Step::Sample { rig, skin, mut left, mut sampled } => match left.pop() {
                Some(([name, animation], tracks)) => {
                    let frames = tracks.frames(&rig).map(|posed| skin.bones(&posed)).collect();
                    sampled.push(SampledAnimation { name, animation, seconds: tracks.seconds(), frames });
                    Step::Sample { rig, skin, left, sampled }
                }
                None => Step::Fit(skin.into_model(&rig, sampled)),
            },
            Step::Fit(model) => Step::Reduce(model.fit().map_err(|problem| problem.to_string())?),
            Step::Reduce(mut character) => {
                let [middle, coarse] =
                    REDUCED_TRIANGLES.map(|it| reduce::to(&character.meshes[0], &character.pieces, it));
                (character.meshes[1], character.meshes[2]) = (middle, coarse);
                Step::Pack(character)
            }
            Step::Pack(character) if !store::is_sound(&character) => {
                return Err("it has a vertex that is not finite, or lies far off. Check its meshes".into());
            }
            Step::Pack(mut character) => {
                let is_pictured = |number: usize| {
                    let finishes = character.pieces.iter().map(|it| &it.finish);
                    finishes.flat_map(|it| [it.texture, it.emission_map]).any(|it| it == Some(number))
                };
                let picture = |(number, texture): (usize, Option<_>)| {
                    finish::picture(&texture.filter(|_| is_pictured(number))?)
                };
                character.pictures = textures.iter_shared().enumerate().map(picture).collect();
                character.omissions.extend(omissions.lines());
                return Ok(Ok(Baked {
                    bytes: store::write(&character),
                    textures,
                    omissions: character.omissions,
                }));
            }
        };
        Ok(Err(Self { step, textures, omissions }))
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
