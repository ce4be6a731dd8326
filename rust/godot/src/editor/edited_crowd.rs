//! What the editor keeps for one manager: its ground, its preview, and what is drawn of both.

use gentio_core::{BakedTiles, Place, Snapshot};
use gentio_core::{Refusal, SceneChange};
use godot::prelude::*;

use super::edited_ground::EditedGround;
use crate::api::{CrowdManager, PreviewRun};
use crate::debug::{Overlay, OverlaySettings, Subject};
use crate::nodes::LcpZone;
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

pub struct EditedCrowd {
    pub manager: Gd<CrowdManager>,
    pub ground: EditedGround,
    pub saved: Saved,
    /// Why its areas are left out.
    pub refusal: Option<Refusal>,
    pub preview: Preview,
    /// Steps that were asked for and are not taken yet.
    pub steps: u32,
    run: Option<PreviewRun>,
    overlay: Overlay,
}

impl EditedCrowd {
    pub fn new(manager: Gd<CrowdManager>) -> Self {
        let (ground, saved, refusal, preview, steps, run, overlay) = Default::default();
        Self { manager, ground, saved, refusal, preview, steps, run, overlay }
    }

    /// The level with no people on it.
    pub fn snapshot(&self) -> Option<Snapshot<'_>> {
        self.ground.found.as_ref().map(|found| found.world.snapshot())
    }

    pub fn follow_nodes(&mut self, place: impl Fn(&Gd<LcpZone>) -> Place) {
        if let Some(found) = &mut self.ground.found {
            self.manager.bind().host().describe_to(&mut found.world, place);
        }
    }

    /// It waits for the ground that they change.
    pub fn follow_areas(&mut self) {
        if let Some(found) = &mut self.ground.found {
            self.refusal = self.manager.bind().host().give_areas(&mut found.world).err();
            found.world.apply(SceneChange::WaitForGround).expect("it is never refused");
        }
    }

    pub fn review_saved(&mut self) {
        let bytes = self.manager.bind()._get_baked_ground();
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
        if let Some(run) = self.run.take() {
            run.end(&mut self.manager.bind_mut());
        }
    }

    /// Leaves nothing of it in the viewport.
    pub fn put_away(&mut self) {
        self.reset_preview();
        (self.preview, self.steps, self.overlay) = Default::default();
    }

    pub fn run_preview(&mut self, seconds: f64) {
        let is_outdated = |run: &PreviewRun| run.is_outdated(&self.manager.bind());
        if self.preview == Preview::Stopped || self.run.as_ref().is_some_and(is_outdated) {
            self.reset_preview();
        }
        if self.preview != Preview::Stopped && self.run.is_none() && self.ground.progress().is_none() {
            let level = self.ground.found.as_ref().map(|found| found.reading.clone());
            let level = level.ok_or_else(|| self.ground.problem.clone().unwrap_or_default());
            match level.and_then(|level| PreviewRun::begin(&mut self.manager.bind_mut(), level)) {
                Ok(run) => self.run = Some(run),
                Err(problem) => {
                    report::error(
                        self.manager.upcast_ref(),
                        format_args!("there is no preview, since {problem}"),
                    );
                    (self.preview, self.steps) = Default::default();
                }
            }
        }
        let Some(run) = &mut self.run else { return };
        let seconds = if self.preview == Preview::Playing { seconds } else { 0.0 };
        run.advance(self.manager.clone(), seconds, std::mem::take(&mut self.steps));
    }

    /// `editing` is what the user wants to see at all times.
    pub fn show(&mut self, editing: OverlaySettings) {
        let manager = self.manager.bind();
        let (snapshot, settings) = match (&self.run, &self.ground.found) {
            (Some(_), _) => {
                let own = manager.overlay_settings();
                let (flags, has_labels) = (own.flags | editing.flags, own.has_labels || editing.has_labels);
                (manager.snapshot(), OverlaySettings { flags, has_labels, ..own })
            }
            (None, Some(found)) => (found.world.snapshot(), editing),
            (None, None) => return self.overlay = Overlay::default(),
        };
        self.overlay.show(self.manager.upcast_ref(), &Subject::of(snapshot), settings);
    }
}
