//! How one person is drawn, for a script to match. It is the same with or without a camera.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use gentio_core::{Cue, Id, Movement, Pose, Snapshot};
use gentio_figures::built_in::{Figure, main_colors};
use gentio_view::{
    ClipTable, Level, Posture, Sights, Tint, VisiblePerson, character_of, figure_of, look_seed_of, outfit_of,
};
use glam::{Affine3A, U8Vec3};
use godot::prelude::*;

use crate::character::{Contents, CrowdCharacter};
use crate::convert;
use crate::nodes::AgentRole;
use crate::runner::Runner;

pub struct Shown<'a> {
    snapshot: Snapshot<'a>,
    time: f64,
    pose: Pose,
    pub cue: Option<&'a Cue>,
    /// They are drawn as the figure unless they have a character.
    figure: Figure,
    character: Option<(Gd<CrowdCharacter>, Arc<Contents>)>,
}

impl<'a> Shown<'a> {
    /// None for a stale id.
    pub fn of(snapshot: Snapshot<'a>, id: Id, blend: f32) -> Option<Self> {
        let pose = snapshot.poses().of(id, blend)?;
        let role = convert::node_of::<AgentRole>(snapshot.role_rows()[pose.role as usize].key);
        let figure = figure_of(&pose, role.as_ref().is_some_and(|role| role.bind().is_dog()));
        let readable = |(_, it): (usize, Gd<CrowdCharacter>)| Some((it.clone(), it.bind().contents().ok()?));
        let characters: Vec<_> =
            role.map(|it| it.bind().listed_characters().filter_map(readable).collect()).unwrap_or_default();
        let character = characters
            .get(character_of(look_seed_of(id, snapshot.poses().cue(id)), characters.len()))
            .cloned();
        Some(Self {
            snapshot,
            time: snapshot.time_at(blend),
            pose,
            cue: snapshot.poses().cue(id),
            figure,
            character,
        })
    }

    pub fn table(&self) -> &ClipTable {
        self.character.as_ref().map_or_else(|| ClipTable::of_figure(self.figure), |it| &it.1.table)
    }

    fn person(&self) -> VisiblePerson {
        let mut person = VisiblePerson::of(&self.pose, self.cue, 0, self.table());
        person.portray(&self.snapshot.poses().portrait(&self.pose), self.table(), None, self.time);
        person
    }

    /// That of `get_agent_looks`.
    pub fn record(&self, tints_by_role: bool) -> VarDictionary {
        let (mut record, person) = (VarDictionary::new(), self.person());
        let outfit = outfit_of(person.look_seed);
        let color = |[red, green, blue]: [u8; 3]| Color::from_rgba8(red, green, blue, u8::MAX);
        if let Some((character, contents)) = &self.character {
            let (variety, mut colors) = (character.bind().variety(contents), VarDictionary::new());
            variety.colors(outfit).for_each(|(name, it)| colors.set(name, color(it)));
            record.set("colors", &colors);
            record.set("parts", &variety.parts(outfit).map(GString::from).collect::<PackedStringArray>());
        } else {
            let tint = Tint::of(&self.pose, self.cue, tints_by_role);
            for (name, [red, green, blue, _]) in main_colors(self.figure, outfit) {
                let own = U8Vec3::new(red, green, blue);
                let tinted = (tint.over(own.as_vec3() / 255.0) * 255.0 + 0.5).as_u8vec3();
                record.set(name, color(if name == "top" { tinted } else { own }.into()));
            }
        }
        let over = person.over.filter(|_| person.is_acting || person.movement == Movement::Stand);
        let playing = over.unwrap_or_else(|| person.playing(self.table(), self.time));
        let (clip, [red, green, blue, alpha]) =
            (&self.table().clips[playing.clip], self.cue.and_then(|it| it.tint).unwrap_or_default());
        record.set("size", convert::to_godot(self.pose.size));
        record.set("character", &self.character.as_ref().map(|it| it.0.clone()).to_variant());
        record.set("clip", &StringName::from(&clip.name));
        record.set("animation", &StringName::from(&clip.animation));
        record.set("look_seed", person.look_seed);
        record.set("phase", playing.phase);
        record.set("seated", person.seat.is_some());
        record.set("tint", Color::from_rgba8(red, green, blue, alpha));
        record
    }

    /// In global space, with no scale. None if they have no such bone.
    pub fn bone(&self, name: &str, sights: &Sights) -> Option<Transform3D> {
        let (person, table, props) = (self.person(), self.table(), &Default::default());
        let posture =
            Posture::settled(&person, table, self.time, &Level { snapshot: self.snapshot, sights, props });
        let (point, turn) = posture.joint(&person, table, table.skeleton.find(name)?);
        let [x, y, z, origin] =
            Affine3A::from_rotation_translation(turn, point).to_cols_array_2d().map(Vector3::from_array);
        Some(Transform3D::from_cols(x, y, z, origin))
    }
}

/// `ids` by the seconds that `clip` takes them, as bits. Those whose look lacks it take as long as a built-in person,
/// or no time.
pub fn by_length_of(clip: &str, ids: &[Id], manager: &Node, runner: &Runner) -> BTreeMap<u32, Vec<Id>> {
    let (built_in, mut lengths) = (ClipTable::of_figure(Figure::Man), BTreeMap::<_, Vec<_>>::new());
    let tables = |role: &Gd<AgentRole>| -> Vec<_> {
        role.bind().listed_characters().filter_map(|it| it.1.bind().contents().ok()).collect()
    };
    let own: HashMap<_, _> = AgentRole::under(manager)
        .iter()
        .map(|it| (convert::key(it), tables(it)))
        .filter(|it| !it.1.is_empty())
        .collect();
    // Only characters need the crowd to be read, which may mean a wait.
    let snapshot = (!own.is_empty()).then(|| runner.snapshot());
    for &id in ids {
        let of_character = snapshot.and_then(|snapshot| {
            let all = own.get(&snapshot.people().role(id)?.key)?;
            all[character_of(look_seed_of(id, snapshot.poses().cue(id)), all.len())]
                .table
                .seconds_of(id, clip)
        });
        let seconds = of_character.or_else(|| built_in.seconds_of(id, clip)).unwrap_or_default();
        lengths.entry(seconds.to_bits()).or_default().push(id);
    }
    lengths
}
