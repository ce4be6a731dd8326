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
        match walker.steering {
            Steering::Anticipation => self.0.sight(walker),
            Steering::SocialForces => Forces::POLITE.sight(walker),
            Steering::Flocking => Flocking.sight(walker),
            Steering::Elastic => Elastic.sight(walker),
        }
    }

    #[inline(always)]
    pub fn advise<S: Simd>(&self, question: Question<S>, advice: &mut Advice) {
        if question.me.steering == Steering::Anticipation {
            *advice = self.0.advise(question);
        } else {
            advise_otherwise(question, advice);
        }
    }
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
