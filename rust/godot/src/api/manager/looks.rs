//! The methods of clips, faces, props and looks.

use std::collections::BTreeSet;

use gentio_core::{Adjustment, Command, CuedClip, Mood};
use gentio_figures::plain_bone_name;
use godot::classes::Mesh;
use godot::prelude::*;

use super::CrowdManager;
use crate::convert;
use crate::nodes::clips::{self, visit_tables};
use crate::render::{Shown, by_length_of};

/// By the value of an `EXPRESSION_` constant.
const EXPRESSIONS: [Option<Mood>; 5] =
    [None, Some(Mood::Calm), Some(Mood::Happy), Some(Mood::Annoyed), Some(Mood::Afraid)];

#[godot_api(secondary)]
impl CrowdManager {
    /// They play `clip` in a loop whenever they stand, for `seconds` or, with 0, until further notice. To stop
    /// them for it, call [method hold]. An empty name ends it.
    ///
    /// The clips are `idle`, `walk`, `run`, `turn`, `talk`, `sit`, `wave` and `cheer`; the built-in people's `clap`,
    /// `dance`, `phone`, `browse`, `point` and `cower`; and any that a role's [CrowdCharacter] was baked with. Someone on
    /// a seat plays it from the hips up.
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

    /// They play `clip` once, from its beginning, over what they do: a walker's legs keep walking. [signal clip_finished] follows.
    /// Besides the clips of [method play_clip], everyone has `attack`, `hit`, `die` and `get_up`. Those who are down are skipped.
    #[func]
    fn play_once(&mut self, ids: PackedInt64Array, clip: StringName) {
        let (clip, node) = (clip.to_string().trim().to_lowercase(), self.host().node);
        if self.checked("play_once", clips::check(&node, &clip)).is_some() {
            for (seconds, ids) in by_length_of(&clip, ids.as_slice(), &node, &self.crowd.runner) {
                let once = Adjustment::Once { clip: clip.as_str().into(), seconds: f32::from_bits(seconds) };
                let outcome = self.crowd.runner.apply(Command::Adjust(ids, once));
                self.checked("play_once", outcome);
            }
        }
    }

    /// They walk with `clip`, such as a limp that their [CrowdCharacter] was baked with. An empty name gives them their
    /// own walk back. Their speed does not change: see [method set_pace].
    #[func]
    fn set_gait(&mut self, ids: PackedInt64Array, clip: StringName) {
        let clip = clip.to_string().trim().to_lowercase();
        if self.checked("set_gait", check_clip(&self.base(), &clip, 0.0)).is_some() {
            let gait = (!clip.is_empty()).then(|| clip.into());
            self.crowd.runner.submit(Command::Adjust(ids.to_vec(), Adjustment::Gait(gait)));
        }
    }

    /// Marks them with `color`, as strongly as its alpha says: the top of a built-in person, and all of a character or a
    /// cube. A transparent one clears it.
    #[func]
    fn set_tint(&mut self, ids: PackedInt64Array, color: Color) {
        let tint = Some(convert::bytes(color)).filter(|it| it[3] > 0);
        self.crowd.runner.submit(Command::Adjust(ids.to_vec(), Adjustment::Tint(tint)));
    }

    /// They carry `mesh` at `bone`, in place of what they had there; null takes that away. It is in metres, and lies as
    /// [method get_bone_transform] says. The mesh and its materials are read once.
    #[func]
    fn set_prop(
        &mut self,
        ids: PackedInt64Array,
        mesh: Variant,
        #[opt(default = "RightHand")] bone: StringName,
    ) {
        let mesh =
            mesh.try_to::<Option<Gd<Mesh>>>().map_err(|_| "mesh is no Mesh. Pass one, or null".to_owned());
        let both = mesh.and_then(|mesh| Ok((mesh, known_bone(&self.base(), &bone.to_string())?)));
        if let Some((mesh, bone)) = self.checked("set_prop", both) {
            let mesh = mesh.map(|it| self.crowd.proxies.cued.add_mesh(it, &self.crowd.runner));
            self.crowd
                .runner
                .submit(Command::Adjust(ids.to_vec(), Adjustment::Prop { bone: bone.into(), mesh }));
        }
    }

    /// Their heads follow `node`, a [Node3D], as far as they turn. With null they go back to looking at the player and at
    /// whoever speaks.
    #[func]
    fn watch(&mut self, ids: PackedInt64Array, node: Variant) {
        let Some(node) = self.checked("watch", convert::node_in::<Node3D>("node", &node)) else { return };
        node.iter().for_each(|node| self.crowd.links.note(&self.host().level, node));
        let key = node.map(|it| self.crowd.proxies.cued.add_node(it.instance_id(), &self.crowd.runner));
        self.crowd.runner.submit(Command::Adjust(ids.to_vec(), Adjustment::Watch(key)));
    }

    /// Where one of someone's bones is, in global space and with no scale. `bone` is its name in their model, or in Godot's
    /// humanoid profile, such as `Head` or `RightHand`. The identity for a stale id.
    #[func]
    fn get_bone_transform(&mut self, id: i64, bone: StringName) -> Transform3D {
        self.crowd.follow_shift();
        let Some(shown) = Shown::of(self.snapshot(), id, self.crowd.runner.clock().blend()) else {
            return Transform3D::IDENTITY;
        };
        let sights = self.crowd.proxies.cued.sights(&self.base(), shown.cue.and_then(|it| it.watched));
        let found = shown.bone(&bone.to_string(), &sights).ok_or_else(|| {
            let known = shown.table().skeleton.joints.iter().map(|it| it.name.clone()).collect();
            format!("person {id} has no bone \"{bone}\". {}", offer_bones(known))
        });
        self.checked("get_bone_transform", found).unwrap_or(Transform3D::IDENTITY)
    }

    /// How someone is drawn, for a stand-in to match: `size` (width, height and depth in metres); `character`, a
    /// [CrowdCharacter] or null; `clip`, the model's `animation` for it, and `phase`, from 0 to 1; `seated`; `tint`; and the
    /// `look_seed` with which [method spawn] gives this outfit again.
    /// A built-in figure has the colours `skin`, `hair`, `top`, `bottom` and `shoes`. A character has `colors`, by the names
    /// of its palettes, and `parts`. Empty for a stale id.
    #[func]
    fn get_agent_looks(&self, id: i64) -> VarDictionary {
        let shown = Shown::of(self.snapshot(), id, self.crowd.runner.clock().blend());
        shown.map(|it| it.record(self.tint_by_role)).unwrap_or_default()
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
    if clip.is_empty() { Ok(()) } else { clips::check(manager, clip) }
}

/// Its name as a cue has it, which is the same for all ways to write it.
fn known_bone(manager: &Node, bone: &str) -> Result<String, String> {
    let (mut is_known, mut known) = (false, BTreeSet::new());
    visit_tables(manager, |table| is_known |= table.skeleton.find(bone).is_some());
    if is_known {
        return Ok(Some(plain_bone_name(bone)).filter(|it| !it.is_empty()).unwrap_or_else(|| bone.into()));
    }
    visit_tables(manager, |table| known.extend(table.skeleton.joints.iter().map(|it| it.name.clone())));
    Err(format!("nobody has a bone \"{bone}\". {}", offer_bones(known)))
}

fn offer_bones(known: BTreeSet<String>) -> String {
    match known.is_empty() {
        true => "Their character's bake has no names: bake it again".into(),
        false => format!("Use one of these: {}", Vec::from_iter(known).join(", ")),
    }
}
