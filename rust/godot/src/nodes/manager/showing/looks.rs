//! How the crowd is drawn, and what a script may ask of clips and faces.

use gentio_core::Mood;
use gentio_figures::ClipKind;
use gentio_view::Cue;
use godot::classes::geometry_instance_3d::ShadowCastingSetting;
use godot::prelude::*;

use crate::nodes::AgentRole;
use crate::nodes::manager::*;
use crate::render::{Colouring, LayerSettings, NewNodes, Style};

/// By the value of `cast_shadow`, and of an `EXPRESSION_` constant.
pub const SHADOW_SETTINGS: [ShadowCastingSetting; 4] = [
    ShadowCastingSetting::OFF,
    ShadowCastingSetting::ON,
    ShadowCastingSetting::DOUBLE_SIDED,
    ShadowCastingSetting::SHADOWS_ONLY,
];
pub const EXPRESSIONS: [Option<Mood>; 5] =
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
        if self.checked("play_clip", self.check_clip(&clip, seconds)).is_some() {
            let until =
                if seconds > 0.0 { self.world.time_at(self.clock.blend()) + seconds } else { f64::INFINITY };
            let asked = (!clip.is_empty()).then(|| (clip.into(), until));
            self.cue(&ids, |cue| cue.clip.clone_from(&asked));
        }
    }

    /// How someone is drawn, for a stand-in to match: `size` (width, height and depth in metres); `character`, a
    /// [CrowdCharacter] or null; the built-in figure's colours `skin`, `hair`, `top`, `bottom` and `shoes`; `clip`;
    /// and `phase`, from 0 to 1. Empty for a stale id.
    #[func]
    fn get_agent_looks(&self, id: i64) -> VarDictionary {
        self.drawing.looks_of(&self.world, id, self.clock.blend())
    }

    /// Gives their faces one of the `EXPRESSION_` constants. Only the built-in people have faces that change.
    #[func]
    fn set_expression(&mut self, ids: PackedInt64Array, expression: i64) {
        let found = usize::try_from(expression).ok().and_then(|at| EXPRESSIONS.get(at));
        let unknown = || format!("expression is {expression}. Pass one of the EXPRESSION_ constants");
        if let Some(&mood) = self.checked("set_expression", found.ok_or_else(unknown)) {
            self.cue(&ids, |cue| cue.mood = mood);
        }
    }
}

impl CrowdManager {
    /// Returns the nodes that have to be added under this one.
    pub(crate) fn fill_buffers(&mut self) -> NewNodes {
        self.read_eyes();
        if !self.base().is_visible_in_tree() {
            return NewNodes::new();
        }
        let style = self.style();
        let new_nodes = self.drawing.draw(&self.world, self.clock.blend(), style);
        if let Some(problem) = self.drawing.take_problem() {
            report::warning(&self.base(), problem);
        }
        new_nodes
    }

    fn style(&self) -> Style {
        let limit = |metres: f32| if metres > 0.0 { metres } else { f32::INFINITY };
        let colouring = self.colouring();
        Style {
            is_of_cubes: self.appearance == Self::APPEARANCE_CUBES.into() || colouring != Colouring::Role,
            culls: self.lod_enabled,
            colouring,
            layer: LayerSettings {
                shadow: SHADOW_SETTINGS[self.cast_shadow as usize],
                layers: self.render_layers as u32,
                material: self.material_override.clone(),
            },
            draw_distance: limit(self.draw_distance),
            shadow_distance: limit(self.shadow_distance),
            tints: self.tint_by_role,
            triangles: self.triangle_budget as usize,
        }
    }

    fn check_clip(&self, clip: &str, seconds: f64) -> Result<(), String> {
        if seconds.is_nan() || seconds < 0.0 {
            return Err(format!("seconds is {seconds}. Pass a time of 0 or more"));
        }
        let mut known: Vec<String> = ClipKind::ALL.map(|kind| kind.name().into()).into();
        for role in AgentRole::under(&self.base()) {
            for name in
                role.bind().listed_characters().flat_map(|(_, character)| character.bind().clip_names())
            {
                known.extend((!known.contains(&name)).then_some(name));
            }
        }
        match clip.is_empty() || known.iter().any(|name| name == clip) {
            true => Ok(()),
            false => Err(format!("nobody has a clip \"{clip}\". Use one of these: {}", known.join(", "))),
        }
    }

    fn cue(&mut self, ids: &PackedInt64Array, change: impl Fn(&mut Cue)) {
        self.drawing.invalidate();
        let cues = self.drawing.cues_mut();
        for &id in ids.as_slice().iter().filter(|&&id| self.world.position(id).is_some()) {
            let mut cue = cues.remove(&id).unwrap_or_default();
            change(&mut cue);
            cues.extend((cue != Cue::default()).then_some((id, cue)));
        }
    }
}
