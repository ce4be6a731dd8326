//! The steering models, of which each role has one.

mod anticipation;
mod elastic;
mod flocking;
mod forces;

use fearless_simd::Simd;

use super::SteeringParams;
use super::neighbours::Sight;
use super::steering::{Advice, Model, Question};
use crate::agents::{Steering, Walker};
use elastic::Elastic;
use flocking::Flocking;
use forces::Forces;

/// Hands each person to their own model. The default one is first, and costs a predicted branch.
pub(crate) struct Models(pub SteeringParams);

impl Models {
    #[inline(always)]
    pub fn sight(&self, walker: &Walker) -> Sight {
        match model_of(walker) {
            Steering::Anticipation => self.0.sight(walker),
            Steering::SocialForces => Forces::POLITE.sight(walker),
            Steering::Flocking => Flocking.sight(walker),
            Steering::Elastic => Elastic.sight(walker),
        }
    }

    #[inline(always)]
    pub fn advise<S: Simd>(&self, question: Question<S>, advice: &mut Advice) {
        if model_of(question.me) == Steering::Anticipation {
            *advice = self.0.advise(question);
        } else {
            advise_otherwise(question, advice);
        }
    }
}

/// The other models press on whatever is in the way, so whoever has to queue does it as the default one does.
#[inline(always)]
fn model_of(walker: &Walker) -> Steering {
    /// People a square metre ahead, and seconds of being held up.
    const QUEUE: f32 = 2.0;
    const HELD_UP: f32 = 0.3;
    if walker.density > QUEUE || walker.stalled > HELD_UP { Steering::Anticipation } else { walker.steering }
}

/// Kept out of line, so that the default model's loop stays small.
#[inline(never)]
fn advise_otherwise<S: Simd>(question: Question<S>, advice: &mut Advice) {
    *advice = question.simd.vectorize(
        #[inline(always)]
        || match question.me.steering {
            Steering::Flocking => Flocking.advise(question),
            Steering::Elastic => Elastic.advise(question),
            _ => Forces::POLITE.advise(question),
        },
    );
}
