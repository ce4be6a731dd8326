//! What a mesh's materials do to its shape.

use std::collections::HashMap;

use godot::classes::base_material_3d::CullMode;
use godot::classes::{BaseMaterial3D, Material, ResourceLoader, Shader, ShaderInclude, ShaderMaterial};
use godot::prelude::*;

use super::piece::Sides;

/// Includes that are followed from one shader.
const MOST_INCLUDES: usize = 64;

#[derive(Clone, Copy)]
pub struct Effect {
    pub sides: Sides,
    pub moves_vertices: bool,
}

impl Effect {
    const NONE: Self = Self { sides: Sides::Front, moves_vertices: false };
}

/// The shaders that have been read.
#[derive(Default)]
pub struct Materials(HashMap<InstanceId, Effect>);

impl Materials {
    /// That of all the surfaces of one mesh together.
    pub fn effect(&mut self, surfaces: impl Iterator<Item = Option<Gd<Material>>>) -> Effect {
        let both = |a: Effect, b: Effect| Effect {
            sides: if a.sides == b.sides { a.sides } else { Sides::Both },
            moves_vertices: a.moves_vertices || b.moves_vertices,
        };
        let effects = surfaces.map(|it| it.and_then(|it| self.of_material(it)).unwrap_or(Effect::NONE));
        effects.reduce(both).unwrap_or(Effect::NONE)
    }

    fn of_material(&mut self, material: Gd<Material>) -> Option<Effect> {
        match material.try_cast::<BaseMaterial3D>() {
            Ok(standard) => Some(match standard.get_cull_mode() {
                CullMode::DISABLED => Effect { sides: Sides::Both, ..Effect::NONE },
                CullMode::FRONT => Effect { sides: Sides::Back, ..Effect::NONE },
                _ => Effect::NONE,
            }),
            Err(other) => {
                let shader = other.try_cast::<ShaderMaterial>().ok()?.get_shader()?;
                Some(*self.0.entry(shader.instance_id()).or_insert_with(|| of_code(&whole_code(&shader))))
            }
        }
    }
}

fn of_code(code: &str) -> Effect {
    let is_in_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let is_assigned = |(at, name): (usize, &str)| {
        let after = &code[at + name.len()..];
        let rest = after.trim_start_matches(|it: char| is_in_word(it) || ".[]".contains(it)).trim_start();
        let sign = rest.trim_start_matches(['+', '-', '*', '/']);
        !code[..at].ends_with(is_in_word)
            && !after.starts_with(is_in_word)
            && sign.starts_with('=')
            && !sign.starts_with("==")
    };
    let modes = [("cull_disabled", Sides::Both), ("cull_front", Sides::Back)];
    Effect {
        sides: modes.into_iter().find(|mode| code.contains(mode.0)).map_or(Sides::Front, |mode| mode.1),
        moves_vertices: ["VERTEX", "POSITION"]
            .into_iter()
            .any(|name| code.match_indices(name).any(is_assigned)),
    }
}

/// With its includes, and without comments.
fn whole_code(shader: &Gd<Shader>) -> String {
    let (mut pending, mut whole) = (vec![(shader.get_path(), shader.get_code())], String::new());
    for _ in 0..=MOST_INCLUDES {
        let Some((path, code)) = pending.pop() else { break };
        let code = without_comments(&code.to_string());
        let included =
            code.lines().filter_map(|line| line.trim().strip_prefix("#include")?.split('"').nth(1));
        for name in included.map(GString::from) {
            let path = if name.is_relative_path() { path.get_base_dir().path_join(&name) } else { name };
            let include =
                ResourceLoader::singleton().exists(&path).then(|| try_load::<ShaderInclude>(&path).ok());
            pending.extend(include.flatten().map(|it| (path, it.get_code())));
        }
        whole += &code;
    }
    whole
}

fn without_comments(mut code: &str) -> String {
    let mut kept = String::new();
    while let Some(at) = code.find(['/', '"']) {
        let (before, rest) = code.split_at(at);
        let after = |opening: usize, end: &str| rest[opening..].split_once(end).map_or("", |parts| parts.1);
        let (is_comment, next) = match rest.as_bytes() {
            [b'/', b'/', ..] => (true, after(2, "\n")),
            [b'/', b'*', ..] => (true, after(2, "*/")),
            [b'"', ..] => (false, after(1, "\"")),
            _ => (false, &rest[1..]),
        };
        kept.extend([before, if is_comment { "\n" } else { &rest[..rest.len() - next.len()] }]);
        code = next;
    }
    kept + code
}
