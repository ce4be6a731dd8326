//! Which look each person has, and the looks that are loaded for that.

use gentio_core::{Pose, Role, Sex};
use gentio_figures::Look;
use gentio_figures::built_in::Figure;
use gentio_figures::stage::{Stage, TINTS, quirks};
use godot::prelude::*;

use super::costume::Costume;
use super::materials::Materials;
use crate::character::{CrowdCharacter, Textures};
use crate::nodes::AgentRole;
use crate::{convert, report};

/// A character as of one bake.
type Edition = (InstanceId, u64);

/// What the people of one role look like.
#[derive(Clone, Default)]
struct Part {
    key: u64,
    is_dog: bool,
    /// With the number of each one's look, unless it cannot be read.
    characters: Vec<(Edition, Option<usize>)>,
    looks: Vec<usize>,
}

#[derive(Default)]
pub struct Casting {
    /// By the role's row.
    parts: Vec<Part>,
    /// The number of each figure's look, once it is made.
    figures: [Option<usize>; Figure::ALL.len()],
    /// By the look's number.
    costumes: Vec<Option<Costume>>,
}

/// The colour that stands for a role's row. Past the last, they repeat.
pub fn tint_of(row: usize) -> u8 {
    (1 + row % (TINTS - 1)) as u8
}

/// Which of so many characters someone has.
pub fn pick_of(id: i64, characters: usize) -> usize {
    (quirks(id, 3) % characters.max(1) as u64) as usize
}

impl Casting {
    pub fn costumes(&mut self) -> impl Iterator<Item = (usize, &mut Costume)> {
        self.costumes.iter_mut().enumerate().filter_map(|(look, costume)| Some((look, costume.as_mut()?)))
    }

    /// Follows the roles. All that they call for is loaded now, so that nobody's coming into view stalls a frame.
    pub fn read(&mut self, roles: &[Role], stage: &mut Stage, materials: &mut Materials) {
        let mut tints = [[0; 4]; TINTS];
        let former = std::mem::take(&mut self.parts);
        for (row, role) in roles.iter().enumerate() {
            tints[usize::from(tint_of(row))] = role.color.map(|part| (255.0 * part) as u8);
            // The people of a role that has been freed stay as they were.
            let part = match convert::node_of::<AgentRole>(role.key) {
                Some(node) => self.part_of(&node, &former, stage, materials),
                None => former.iter().find(|part| part.key == role.key).cloned().unwrap_or_default(),
            };
            self.parts.push(Part { key: role.key, ..part });
        }
        let is_lacking = |&figure: &Figure| {
            self.figures[figure as usize].is_none()
                && self.parts.iter().zip(roles).any(|(part, role)| part.calls_for(figure, role))
        };
        let lacking: Vec<_> = Figure::ALL.into_iter().filter(is_lacking).collect();
        for (&figure, look) in lacking.iter().zip(Figure::looks(&lacking)) {
            self.load_figure(figure, &look, stage, materials);
        }
        materials.set_tints(&tints);
        for &look in former.iter().flat_map(|part| &part.looks) {
            if !self.parts.iter().any(|part| part.looks.contains(&look)) {
                self.costumes[look].take().into_iter().for_each(Costume::retire);
                materials.forget(look);
            }
        }
    }

    fn part_of(
        &mut self,
        node: &Gd<AgentRole>,
        former: &[Part],
        stage: &mut Stage,
        materials: &mut Materials,
    ) -> Part {
        let role = node.bind();
        let mut part = Part { is_dog: role.is_dog(), ..Part::default() };
        for (index, character) in role.listed_characters() {
            let edition = (character.instance_id(), character.bind().revision());
            let parts = former.iter().chain(&self.parts).chain([&part]);
            let known = parts.flat_map(|part| &part.characters).find(|known| known.0 == edition).copied();
            let look = known.map(|known| known.1).unwrap_or_else(|| {
                let unreadable =
                    |problem| report::warning(node.upcast_ref(), CrowdCharacter::problem(index, problem));
                let (look, textures) = character.bind().look().map_err(unreadable).ok()?;
                Some(self.load(&format!("{}_{index}_", node.get_name()), &look, &textures, stage, materials))
            });
            part.characters.push((edition, look));
            part.looks.extend(look);
        }
        part
    }

    /// Their look, and its figure if it is built in.
    #[inline]
    pub fn choose(
        &mut self,
        pose: &Pose,
        stage: &mut Stage,
        materials: &mut Materials,
    ) -> (usize, Option<Figure>) {
        let part = &self.parts[pose.role as usize];
        if !part.looks.is_empty() {
            return (part.looks[pick_of(pose.id, part.looks.len())], None);
        }
        let figure =
            if part.is_dog { Figure::Dog } else { Figure::person(pose.age, pose.sex == Sex::Female) };
        let known = self.figures[figure as usize];
        (known.unwrap_or_else(|| self.load_figure(figure, &figure.look(), stage, materials)), Some(figure))
    }

    fn load_figure(
        &mut self,
        figure: Figure,
        look: &Look,
        stage: &mut Stage,
        materials: &mut Materials,
    ) -> usize {
        let number = self.load(&format!("{figure:?}"), look, &Textures::new(), stage, materials);
        *self.figures[figure as usize].insert(number)
    }

    fn load(
        &mut self,
        name: &str,
        look: &Look,
        textures: &Textures,
        stage: &mut Stage,
        materials: &mut Materials,
    ) -> usize {
        let number = self.costumes.iter().position(Option::is_none).unwrap_or(self.costumes.len());
        self.costumes.resize_with(self.costumes.len().max(number + 1), || None);
        self.costumes[number] = Some(Costume::new(name, number, look, textures, materials));
        stage.set_look(number, look);
        number
    }
}

impl Part {
    fn calls_for(&self, figure: Figure, role: &Role) -> bool {
        let is_among = |sex: Sex| {
            let [first, last] = role.age.map(|age| Figure::person(age, sex == Sex::Female) as usize);
            role.sex.is_none_or(|own| own == sex)
                && (first..=last).step_by(2).any(|one| one == figure as usize)
        };
        self.looks.is_empty()
            && if self.is_dog { figure == Figure::Dog } else { is_among(Sex::Male) || is_among(Sex::Female) }
    }
}
