//! Draws the crowd: `gentio_view` fills the buffers, and this gives them meshes, materials and nodes.

mod agent_looks;
mod cube_mesh;
mod cubes;
mod humanoids;
mod layer;
mod style;

use gentio_core::Snapshot;
pub use gentio_view::Colouring;

pub use self::agent_looks::agent_looks;
use self::cubes::CubeRenderer;
use self::humanoids::HumanoidRenderer;
pub use self::layer::{LayerSettings, NewNodes};
pub use self::style::Style;

#[derive(Default)]
pub struct Drawing {
    cubes: Option<CubeRenderer>,
    humanoids: HumanoidRenderer,
    /// The blend and the style that are shown, unless the crowd or a camera has changed since.
    shown: Option<(f32, Style)>,
}

impl Drawing {
    /// Notes that the crowd has changed.
    pub fn invalidate(&mut self) {
        self.shown = None;
    }

    pub fn clear(&mut self) {
        self.invalidate();
        self.cubes.iter_mut().for_each(CubeRenderer::clear);
        self.humanoids.clear();
    }

    /// Returns the nodes that the manager has to add under itself.
    pub fn draw(&mut self, snapshot: Snapshot, blend: f32, style: Style) -> NewNodes {
        let mut new_nodes = NewNodes::new();
        let is_shown = self.shown.as_ref().is_some_and(|shown| shown.0 == blend && shown.1 == style);
        if style.is_of_cubes {
            if !is_shown {
                self.humanoids.clear();
                self.cubes.get_or_insert_with(CubeRenderer::new).draw(
                    snapshot,
                    blend,
                    &style,
                    &mut new_nodes,
                );
            }
        } else {
            self.cubes.iter_mut().for_each(CubeRenderer::clear);
            self.humanoids.draw(snapshot, blend, &style, is_shown, &mut new_nodes);
        }
        self.shown = Some((blend, style));
        new_nodes
    }

    /// What has gone wrong and is not yet reported, for the manager to name itself in.
    pub fn take_problem(&mut self) -> Option<&'static str> {
        self.humanoids.problem.take()
    }
}
