//! Keeps a role's former names as its node is renamed and duplicated.

use gentio_core::is_same_word;
use godot::classes::Engine;
use godot::prelude::*;

/// What a role's node has been called since it first entered the tree.
#[derive(Default)]
pub struct Renames {
    /// None until it has.
    name: Option<String>,
    /// The names that it has got since its scene was saved or, in a game, in this frame. Nothing that lasts can
    /// hold those yet.
    fresh: Vec<String>,
    frame: u64,
}

impl Renames {
    pub fn has_begun(&self) -> bool {
        self.name.is_some()
    }

    /// Takes the name with which `node` enters the tree. Returns whether the node is new, and not of a scene.
    pub fn enter(&mut self, node: &Node) -> bool {
        let (name, is_new) = (node.get_name().to_string(), !self.has_begun() && node.get_owner().is_none());
        if is_new {
            self.follow_frames();
            self.fresh.push(name.clone());
        }
        self.name = Some(name);
        is_new
    }

    pub fn note_save(&mut self) {
        self.fresh.clear();
    }

    /// What `former_names` become, if `node` has been renamed.
    pub fn follow(&mut self, node: &Node, former_names: &PackedStringArray) -> Option<PackedStringArray> {
        let new = node.get_name().to_string();
        let old = self.name.replace(new.clone()).filter(|old| !is_same_word(old, &new))?;
        self.follow_frames();
        let mut names: Vec<_> = former_names.as_slice().iter().map(GString::to_string).collect();
        let goes_back = names.iter().chain(&self.fresh).any(|name| is_same_word(name, &new));
        let is_fresh = self.fresh.iter().any(|name| is_same_word(name, &old));
        names.retain(|name| !is_same_word(name, &new) && !is_same_word(name, &old));
        match goes_back {
            true => self.fresh.retain(|name| !is_same_word(name, &old)),
            false => self.fresh.push(new),
        }
        // A name with an @ is another in every run.
        if !(old.contains('@') || is_fresh && (goes_back || seems_made_up(node, &old))) {
            names.push(old);
        }
        Some(names.iter().map(GString::from).collect())
    }

    fn follow_frames(&mut self) {
        let engine = Engine::singleton();
        let frame = engine.get_process_frames();
        if std::mem::replace(&mut self.frame, frame) != frame && !engine.is_editor_hint() {
            self.fresh.clear();
        }
    }
}

/// Whether Godot would give `node` this name: its class's, or a sibling's with a number.
fn seems_made_up(node: &Node, name: &str) -> bool {
    let stem = |name: &str| {
        let unnumbered = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
        unnumbered.trim_end_matches([' ', '_', '-']).to_owned()
    };
    let siblings = node.get_parent().map(|parent| parent.get_children()).unwrap_or_default();
    let mut others = siblings.iter_shared().map(|it| it.get_name()).filter(|other| *other != node.get_name());
    let is_class = is_same_word(&stem(name).replace(['_', '-'], ""), &node.get_class().to_string());
    is_class || stem(name) != name && others.any(|other| stem(&other.to_string()) == stem(name))
}
