//! Which look each person has. It numbers the looks.

use gentio_core::{Pose, Role, Sex};
use gentio_figures::Look;
use gentio_figures::built_in::Figure;

use crate::instancer::LookInfo;
use crate::variation::character_of;

/// What the people of one role look like.
#[derive(Clone, Default)]
pub struct RoleLooks {
    pub is_dog: bool,
    /// The numbers of its characters' looks. With none, its people are built-in figures.
    /// One that is not ready yet has none, and its people are left out.
    pub characters: Vec<Option<usize>>,
}

#[derive(Default)]
pub struct LookTable {
    /// By the role's row.
    roles: Vec<RoleLooks>,
    /// The number of each figure's look, once it is made.
    figures: [Option<usize>; Figure::ALL.len()],
    /// By number.
    is_used: Vec<bool>,
    pub infos: Vec<LookInfo>,
}

/// The built-in figure that suits someone.
pub fn figure_of(pose: &Pose, is_dog: bool) -> Figure {
    if is_dog { Figure::Dog } else { Figure::person(pose.age, pose.sex == Sex::Female) }
}

impl LookTable {
    /// Returns its number: the lowest that is free.
    pub fn add(&mut self, look: &Look, figure: Option<Figure>) -> usize {
        let number = self.is_used.iter().position(|is_used| !is_used).unwrap_or(self.is_used.len());
        self.is_used.resize(self.is_used.len().max(number + 1), false);
        self.is_used[number] = true;
        self.infos.splice(number..self.infos.len().min(number + 1), [LookInfo::of(look)]);
        figure.into_iter().for_each(|figure| self.figures[figure as usize] = Some(number));
        number
    }

    pub fn remove(&mut self, number: usize) {
        self.is_used[number] = false;
    }

    /// Returns the figures that the roles need, and that have not been added.
    pub fn set_roles(&mut self, roles: &[Role], looks: Vec<RoleLooks>) -> Vec<Figure> {
        self.roles = looks;
        let is_missing = |&figure: &Figure| {
            self.figures[figure as usize].is_none()
                && self.roles.iter().zip(roles).any(|(looks, role)| looks.needs(figure, role))
        };
        Figure::ALL.into_iter().filter(is_missing).collect()
    }

    /// The number of their look, and its figure if it is built in. Else the figure that is lacking, if one is.
    #[inline]
    pub fn choose(&self, pose: &Pose, look_seed: i64) -> Result<(usize, Option<Figure>), Option<Figure>> {
        let RoleLooks { is_dog, characters } = self.roles.get(pose.role as usize).unwrap_or(PLAIN);
        if !characters.is_empty() {
            return characters[character_of(look_seed, characters.len())].map(|it| (it, None)).ok_or(None);
        }
        let figure = figure_of(pose, *is_dog);
        self.figures[figure as usize].map(|number| (number, Some(figure))).ok_or(Some(figure))
    }
}

const PLAIN: &RoleLooks = &RoleLooks { is_dog: false, characters: Vec::new() };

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
