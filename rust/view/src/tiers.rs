//! Which mesh or impostor draws someone, by their size on screen and within a budget of triangles.

use gentio_figures::{Look, MESH_TIERS};

use crate::person::{TINY, VisiblePerson};

/// The meshes, and then the impostor.
pub const TIERS: usize = MESH_TIERS + 1;
pub const IMPOSTOR: usize = MESH_TIERS;

/// Pixels of height from which the full mesh and the middle one are used.
const FULL_FROM: f32 = 230.0;
const MIDDLE_FROM: f32 = 90.0;
/// A mesh dissolves into its impostor from a texel a pixel down to this part of that size.
const DISSOLVED_AT: f32 = 0.9;
/// Times that a shadow is drawn at most: once for each of a sun's splits.
const SHADOW_PASSES: usize = 4;
/// A squeeze that is this much tighter than it needs to be eases, by the second factor in each frame.
const SLACK: f32 = 1.1;
const EASING: f32 = 0.98;
const TIGHTEST: f32 = 1e6;

pub struct TierCosts {
    triangles: [usize; MESH_TIERS],
    /// Texels to the impostor's height, upright and lying. The latter is 0 for one that an early bake stored, which has
    /// no pictures of falls.
    densities: [f32; 2],
}

pub struct TierChoice {
    pub seen: Option<usize>,
    pub shadow: Option<usize>,
    /// The part of the mesh's pixels that the impostor has taken over.
    pub dissolve: f32,
    pub has_props: bool,
}

impl TierCosts {
    pub fn of(look: &Look) -> Self {
        let reels = &look.impostor.reels;
        let coarsest = reels.iter().map(|it| it.density).fold(f32::MAX, f32::min);
        Self {
            triangles: look.meshes.each_ref().map(|mesh| mesh.triangles()),
            densities: [reels[0].density, if reels.len() == look.clips.len() { coarsest } else { 0.0 }],
        }
    }

    fn density(&self, person: &VisiblePerson) -> f32 {
        self.densities[usize::from(person.is_down)]
    }

    /// A `squeeze` above 1 takes detail away: from the meshes first, since a large impostor shows more.
    pub fn choose(&self, person: &VisiblePerson, squeeze: f32) -> TierChoice {
        let size = person.size();
        let dissolve =
            ((1.0 - size / (self.density(person) * squeeze.sqrt())) / (1.0 - DISSOLVED_AT)).max(0.0);

        let tier = match size / squeeze {
            _ if dissolve >= 1.0 => IMPOSTOR,
            FULL_FROM.. => 0,
            MIDDLE_FROM.. => 1,
            _ => 2,
        };
        // A shadow shows only an outline, so a coarser tier casts it.
        let shadow = (tier + if person.is_in_view { 1 } else { 2 }).min(IMPOSTOR);
        TierChoice {
            seen: person.is_in_view.then_some(tier).or(person.is_in_reserve.then_some(IMPOSTOR)),
            shadow: person.casts_shadow.then_some(shadow),
            dissolve: if tier == IMPOSTOR || !person.is_in_view { 0.0 } else { dissolve },
            has_props: person.prop_triangles > 0 && size / squeeze >= TINY,
        }
    }

    /// Whether they would have a mesh or a prop if nothing were squeezed.
    pub fn is_near(&self, person: &VisiblePerson) -> bool {
        person.size() >= if person.prop_triangles > 0 { TINY } else { DISSOLVED_AT * self.density(person) }
    }

    fn of_person(&self, person: &VisiblePerson, squeeze: f32) -> usize {
        let TierChoice { seen, shadow, has_props, .. } = self.choose(person, squeeze);
        let props = if has_props { person.prop_triangles as usize } else { 0 };
        let triangles =
            |tier: Option<usize>| tier.map_or(0, |tier| props + self.triangles.get(tier).unwrap_or(&0));
        triangles(seen) + SHADOW_PASSES * triangles(shadow)
    }
}

#[derive(Default)]
pub struct TriangleBudget {
    squeeze: f32,
    pub is_easing: bool,
}

impl TriangleBudget {
    /// The squeeze under which the meshes of those `near` take at most `triangles`. It tightens at once and eases
    /// slowly, so that nobody flickers between two tiers.
    pub fn fit<'a>(
        &mut self,
        near: impl Iterator<Item = &'a VisiblePerson> + Clone,
        costs: impl Fn(usize) -> &'a TierCosts,
        triangles: usize,
    ) -> f32 {
        const TIGHTENING: f32 = 1.03;
        let fits = |squeeze: f32| {
            near.clone().map(|person| costs(person.look).of_person(person, squeeze)).sum::<usize>()
                <= triangles
        };
        let mut squeeze = self.squeeze.max(1.0);
        if !fits(squeeze) {
            let mut tight = TIGHTEST;
            while tight > squeeze * TIGHTENING {
                let middle = (squeeze * tight).sqrt();
                *(if fits(middle) { &mut tight } else { &mut squeeze }) = middle;
            }
            squeeze = tight;
        } else if squeeze > 1.0 {
            // After a cut to an emptier view it falls faster.
            let eased = [(0.25, 0.5), (1.0 / SLACK, EASING)]
                .into_iter()
                .find(|(probe, _)| fits((squeeze * probe).max(1.0)));
            squeeze = (squeeze * eased.map_or(1.0, |(_, factor)| factor)).max(1.0);
        }
        self.is_easing = squeeze < std::mem::replace(&mut self.squeeze, squeeze);
        squeeze
    }
}
