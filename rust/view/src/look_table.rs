//! Which look each person has. It numbers the looks, and makes the built-in ones when they are first needed.

use gentio_core::{Pose, Role, Sex};
use gentio_figures::Look;
use gentio_figures::built_in::Figure;

use crate::instancer::Instancer;
use crate::variation::character_of;

/// Colours that roles may be tinted with, of which 0 is none.
const TINTS: usize = 256;

/// What the people of one role look like.
#[derive(Clone, Default)]
pub struct RoleLooks {
    pub is_dog: bool,
    /// The numbers of its characters' looks. With none, its people are built-in figures.
    pub characters: Vec<usize>,
}

/// A built-in look that the engine has yet to upload.
pub struct NewFigure {
    pub number: usize,
    pub figure: Figure,
    pub look: Look,
}

#[derive(Default)]
pub struct LookTable {
    /// By the role's row.
    roles: Vec<RoleLooks>,
    /// The number of each figure's look, once it is made.
    figures: [Option<usize>; Figure::ALL.len()],
    /// By number.
    is_used: Vec<bool>,
    pub new_figures: Vec<NewFigure>,
}

/// The built-in figure that suits someone.
pub fn figure_of(pose: &Pose, is_dog: bool) -> Figure {
    if is_dog { Figure::Dog } else { Figure::person(pose.age, pose.sex == Sex::Female) }
}

/// The tint that stands for a role's row. Past the last, they repeat.
pub fn tint_of(row: usize) -> u8 {
    (1 + row % (TINTS - 1)) as u8
}

/// The colour of each tint.
pub fn tint_palette(roles: &[Role]) -> [[u8; 4]; TINTS] {
    let mut palette = [[0; 4]; TINTS];
    for (row, role) in roles.iter().enumerate() {
        palette[usize::from(tint_of(row))] = role.color.map(|part| (255.0 * part) as u8);
    }
    palette
}

impl LookTable {
    /// Returns its number: the lowest that is free.
    pub fn add(&mut self, look: &Look, instancer: &mut Instancer) -> usize {
        let number = self.is_used.iter().position(|is_used| !is_used).unwrap_or(self.is_used.len());
        self.is_used.resize(self.is_used.len().max(number + 1), false);
        self.is_used[number] = true;
        instancer.set_look(number, look);
        number
    }

    pub fn remove(&mut self, number: usize) {
        self.is_used[number] = false;
    }

    /// All figures that the roles need are made now, so that nobody's coming into view stalls a frame.
    pub fn set_roles(&mut self, roles: &[Role], looks: Vec<RoleLooks>, instancer: &mut Instancer) {
        self.roles = looks;
        let is_missing = |&figure: &Figure| {
            self.figures[figure as usize].is_none()
                && self.roles.iter().zip(roles).any(|(looks, role)| looks.needs(figure, role))
        };
        let missing: Vec<_> = Figure::ALL.into_iter().filter(is_missing).collect();
        for (&figure, look) in missing.iter().zip(Figure::looks(&missing)) {
            self.add_figure(figure, look, instancer);
        }
    }

    /// The number of their look, and its figure if it is built in.
    #[inline]
    pub fn choose(&mut self, pose: &Pose, instancer: &mut Instancer) -> (usize, Option<Figure>) {
        let RoleLooks { is_dog, characters } = &self.roles[pose.role as usize];
        if !characters.is_empty() {
            return (characters[character_of(pose.id, characters.len())], None);
        }
        let figure = figure_of(pose, *is_dog);
        let known = self.figures[figure as usize];
        (known.unwrap_or_else(|| self.add_figure(figure, figure.look(), instancer)), Some(figure))
    }

    #[cold]
    fn add_figure(&mut self, figure: Figure, look: Look, instancer: &mut Instancer) -> usize {
        let number = self.add(&look, instancer);
        self.new_figures.push(NewFigure { number, figure, look });
        *self.figures[figure as usize].insert(number)
    }
}

impl RoleLooks {
    fn needs(&self, figure: Figure, role: &Role) -> bool {
        let is_among = |sex: Sex| {
            let [first, last] = role.age.map(|age| Figure::person(age, sex == Sex::Female) as usize);
            role.sex.is_none_or(|own| own == sex)
                && (first..=last).step_by(2).any(|one| one == figure as usize)
        };
        self.characters.is_empty()
            && if self.is_dog { figure == Figure::Dog } else { is_among(Sex::Male) || is_among(Sex::Female) }
    }
}
