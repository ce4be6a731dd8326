//! What the editor keeps for one manager: its ground, its preview, and what is drawn of both.

use gentio_core::{Place, World};
use godot::prelude::*;

use super::groundwork::Groundwork;
use crate::insight::{Overlay, Subject, Switches};
use crate::level::BakedTiles;
use crate::nodes::{CrowdManager, LcpZone, Previewed};
use crate::report;

/// The scripts have the same numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, GodotConvert)]
#[godot(via = i64)]
pub enum Preview {
    #[default]
    Stopped,
    Paused,
    Playing,
}

/// How the bake that is saved with a manager stands to its level.
#[derive(Clone, Default, PartialEq)]
pub enum Saved {
    #[default]
    Absent,
    Fresh,
    Stale,
    Unreadable(String),
    /// The ground is regions.
    Needless,
}

pub struct Plot {
    pub manager: Gd<CrowdManager>,
    pub ground: Groundwork,
    pub saved: Saved,
    pub preview: Preview,
    /// Steps that were asked for and are not taken yet.
    pub steps: u32,
    previewed: Option<Previewed>,
    overlay: Overlay,
}

impl Plot {
    pub fn new(manager: Gd<CrowdManager>) -> Self {
        let (ground, saved, preview, steps, previewed, overlay) = Default::default();
        Self { manager, ground, saved, preview, steps, previewed, overlay }
    }

    /// The level with no people on it.
    pub fn world(&self) -> Option<&World> {
        self.ground.found.as_ref().map(|found| &found.world)
    }

    pub fn follow_nodes(&mut self, place: impl Fn(&Gd<LcpZone>) -> Place) {
        if let Some(found) = &mut self.ground.found {
            self.manager.bind().describe_with(&mut found.world, place);
        }
    }

    pub fn review_saved(&mut self) {
        let bytes = self.manager.bind().baked_ground.clone();
        self.saved = match (&self.ground.tiles, BakedTiles::read(bytes.as_slice())) {
            (_, Err(problem)) => Saved::Unreadable(problem),
            (None, _) => Saved::Needless,
            _ if bytes.is_empty() => Saved::Absent,
            (Some(tiles), Ok(saved)) if saved.covers(tiles) => Saved::Fresh,
            _ => Saved::Stale,
        };
    }

    /// A preview that goes on begins again in the next frame.
    pub fn reset_preview(&mut self) {
        if self.previewed.take().is_some() {
            self.manager.bind_mut().end_preview();
        }
    }

    /// Leaves nothing of it in the viewport.
    pub fn put_away(&mut self) {
        self.reset_preview();
        (self.preview, self.steps, self.overlay) = Default::default();
    }

    pub fn run_preview(&mut self, seconds: f64) {
        let is_outdated = |previewed: &Previewed| self.manager.bind().has_outgrown(previewed);
        if self.preview == Preview::Stopped || self.previewed.as_ref().is_some_and(is_outdated) {
            self.reset_preview();
        }
        if self.preview != Preview::Stopped && self.previewed.is_none() && self.ground.progress().is_none() {
            let level = self.ground.found.as_ref().map(|found| found.level.clone());
            let level = level.ok_or_else(|| self.ground.problem.clone().unwrap_or_default());
            match level.and_then(|level| self.manager.bind_mut().begin_preview(level)) {
                Ok(previewed) => self.previewed = Some(previewed),
                Err(problem) => {
                    report::error(
                        self.manager.upcast_ref(),
                        format_args!("there is no preview, since {problem}"),
                    );
                    (self.preview, self.steps) = Default::default();
                }
            }
        }
        let Some(previewed) = &mut self.previewed else { return };
        let seconds = if self.preview == Preview::Playing { seconds } else { 0.0 };
        CrowdManager::run_preview(self.manager.clone(), previewed, seconds, std::mem::take(&mut self.steps));
    }

    /// `editing` is what the user wants to see at all times.
    pub fn show(&mut self, editing: Switches) {
        let manager = self.manager.bind();
        let (world, switches) = match (&self.previewed, &self.ground.found) {
            (Some(_), _) => {
                let own = manager.switches();
                let (flags, has_labels) = (own.flags | editing.flags, own.has_labels || editing.has_labels);
                (manager.world(), Switches { flags, has_labels, ..own })
            }
            (None, Some(found)) => (&found.world, editing),
            (None, None) => return self.overlay = Overlay::default(),
        };
        self.overlay.show(self.manager.upcast_ref(), &Subject::of(world), switches);
    }
}
