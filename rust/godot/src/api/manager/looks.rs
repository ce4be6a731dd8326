//! The methods of clips, faces and looks.

use gentio_core::{Adjustment, Command, CuedClip, Mood};
use gentio_figures::ClipKind;
use godot::prelude::*;

use super::CrowdManager;
use crate::nodes::AgentRole;
use crate::render;

/// By the value of an `EXPRESSION_` constant.
const EXPRESSIONS: [Option<Mood>; 5] =
    [None, Some(Mood::Calm), Some(Mood::Happy), Some(Mood::Annoyed), Some(Mood::Afraid)];

#[godot_api(secondary)]
impl CrowdManager {
    /// They play `clip` in a loop whenever they stand, for `seconds` or, with 0, until further notice. To stop
    /// them for it, call [method hold]. An empty name ends it.
    ///
    /// The clips are `idle`, `walk`, `run`, `turn`, `talk`, `sit`, `wave` and `cheer`, and any that a role's
    /// [CrowdCharacter] was baked with.
    #[func]
    fn play_clip(&mut self, ids: PackedInt64Array, clip: StringName, #[opt(default = 0.0)] seconds: f64) {
        let clip = clip.to_string().trim().to_lowercase();
        if self.checked("play_clip", check_clip(&self.base(), &clip, seconds)).is_some() {
            let from = self.snapshot().time_at(self.crowd.runner.clock().blend());
            let until = if seconds > 0.0 { from + seconds } else { f64::INFINITY };
            let cued = (!clip.is_empty()).then(|| CuedClip { name: clip.into(), from, until });
            self.crowd.runner.submit(Command::Adjust(ids.to_vec(), Adjustment::Clip(cued)));
        }
    }

    /// How someone is drawn, for a stand-in to match: `size` (width, height and depth in metres); `character`, a
    /// [CrowdCharacter] or null; the built-in figure's colours `skin`, `hair`, `top`, `bottom` and `shoes`; `clip`;
    /// and `phase`, from 0 to 1. Empty for a stale id.
    #[func]
    fn get_agent_looks(&self, id: i64) -> VarDictionary {
        render::agent_looks(self.snapshot(), id, self.crowd.runner.clock().blend())
    }

    /// Gives their faces one of the `EXPRESSION_` constants. Only the built-in people have faces that change.
    #[func]
    fn set_expression(&mut self, ids: PackedInt64Array, expression: i64) {
        let found = usize::try_from(expression).ok().and_then(|at| EXPRESSIONS.get(at));
        let unknown = || format!("expression is {expression}. Pass one of the EXPRESSION_ constants");
        if let Some(&mood) = self.checked("set_expression", found.ok_or_else(unknown)) {
            self.crowd.runner.submit(Command::Adjust(ids.to_vec(), Adjustment::Mood(mood)));
        }
    }
}

fn check_clip(manager: &Node, clip: &str, seconds: f64) -> Result<(), String> {
    if seconds.is_nan() || seconds < 0.0 {
        return Err(format!("seconds is {seconds}. Pass a time of 0 or more"));
    }
    let mut known: Vec<String> = ClipKind::ALL.map(|kind| kind.name().into()).into();
    for role in AgentRole::under(manager) {
        for name in role.bind().listed_characters().flat_map(|(_, character)| character.bind().clip_names()) {
            known.extend((!known.contains(&name)).then_some(name));
        }
    }
    match clip.is_empty() || known.iter().any(|name| name == clip) {
        true => Ok(()),
        false => Err(format!("nobody has a clip \"{clip}\". Use one of these: {}", known.join(", "))),
    }
}
