//! Labels over points of the level. They keep their size on the screen, and never overlap.

use std::collections::HashMap;

use glam::Vec3;
use godot::classes::{
    Camera3D, EditorInterface, Engine, Font, RenderingServer, StyleBoxFlat, ThemeDb, Viewport,
};
use godot::prelude::*;

use crate::convert;

/// More would hide the level.
const MOST_TAGS: usize = 32;
/// Pixels, in a game.
const FONT_SIZE: i32 = 14;
const BACKGROUND: Color = Color::from_rgba(0.08, 0.09, 0.11, 0.85);
const FAINT: Color = Color::from_rgb(0.78, 0.8, 0.84);

/// Which of two labels shows where there is room for one: the earlier here, else the nearer.
#[derive(Clone, Copy, PartialEq, PartialOrd, Eq, Ord)]
pub enum Rank {
    Person,
    Zone,
    Nested,
    Measure,
}

#[derive(Clone, PartialEq)]
pub struct Tag {
    pub at: Vec3,
    pub title: String,
    pub lines: Vec<String>,
    /// The colours of the bar under the text, each with its weight.
    pub bar: Vec<(Color, f32)>,
    pub rank: Rank,
}

type Widths = HashMap<(String, i32), f32>;

/// The labels of one viewport.
pub struct TagView {
    pub viewport: InstanceId,
    canvas: Rid,
    item: Rid,
    /// As they were last drawn. The editor draws a frame only if something changes.
    shown: Vec<(Vector2, Tag)>,
    /// Of the texts that were last measured, with the size of their font. Measuring is slow.
    widths: Widths,
}

impl TagView {
    pub fn new(viewport: &Gd<Viewport>) -> Self {
        let mut server = RenderingServer::singleton();
        let (canvas, item) = (server.canvas_create(), server.canvas_item_create());
        server.canvas_item_set_parent(item, canvas);
        server.viewport_attach_canvas(viewport.get_viewport_rid(), canvas);
        Self { viewport: viewport.instance_id(), canvas, item, shown: Vec::new(), widths: Widths::new() }
    }

    pub fn show(&mut self, camera: &Gd<Camera3D>, area: Rect2, tags: &[Tag]) {
        let eye = convert::to_core(camera.get_global_position());
        let on_screen = |tag: &Tag| {
            let at = Some(convert::to_godot(tag.at)).filter(|&at| camera.is_position_in_frustum(at))?;
            Some((camera.unproject_position(at).round(), tag.clone()))
        };
        let mut seen: Vec<_> = tags.iter().filter(|tag| tag.at.is_finite()).filter_map(on_screen).collect();
        let distance = |tag: &Tag| tag.at.distance_squared(eye);
        seen.sort_by(|(_, a), (_, b)| a.rank.cmp(&b.rank).then(distance(a).total_cmp(&distance(b))));
        if seen == self.shown {
            return;
        }
        RenderingServer::singleton().canvas_item_clear(self.item);
        let Some(pen) = Pen::new(self.item) else { return };
        let (mut taken, known) = (Vec::<Rect2>::new(), std::mem::take(&mut self.widths));
        for (at, tag) in seen.iter().take(8 * MOST_TAGS) {
            let size = pen.measure(tag, &known, &mut self.widths);
            // Above its point or, failing that, below.
            let frames = [-size.y - 2.0 * pen.margin(), 2.0 * pen.margin()].map(|down| {
                let corner = *at + Vector2::new(-size.x / 2.0, down);
                Rect2::new(corner.coord_min(area.end() - size).coord_max(area.position).round(), size)
            });
            let is_free = |frame: &Rect2| !taken.iter().any(|other| other.grow(2.0).intersects(*frame));
            if let Some(frame) = frames.into_iter().find(is_free).filter(|_| taken.len() < MOST_TAGS) {
                pen.draw(tag, frame);
                taken.push(frame);
            }
        }
        self.shown = seen;
    }
}

impl Drop for TagView {
    fn drop(&mut self) {
        for rid in [self.item, self.canvas] {
            RenderingServer::singleton().free_rid(rid);
        }
    }
}

struct Pen {
    item: Rid,
    font: Gd<Font>,
    size: i32,
    plate: Gd<StyleBoxFlat>,
}

impl Pen {
    fn new(item: Rid) -> Option<Self> {
        let (font, size) = match Engine::singleton().is_editor_hint() {
            true => {
                let theme = EditorInterface::singleton().get_editor_theme()?;
                (
                    theme.get_font("main", "EditorFonts")?,
                    theme.get_font_size("main_size", "EditorFonts") * 9 / 10,
                )
            }
            false => (ThemeDb::singleton().get_fallback_font()?, FONT_SIZE),
        };
        let mut plate = StyleBoxFlat::new_gd();
        plate.set_bg_color(BACKGROUND);
        plate.set_corner_radius_all(size / 3);
        Some(Self { item, font, size, plate })
    }

    fn margin(&self) -> f32 {
        (self.size as f32 * 0.4).round()
    }

    fn line_height(&self) -> f32 {
        self.font.get_height_ex().font_size(self.size).done().round()
    }

    fn measure(&self, tag: &Tag, known: &Widths, kept: &mut Widths) -> Vector2 {
        let width = |text: &String| {
            let key = (text.clone(), self.size);
            let measured = || self.font.get_string_size_ex(text).font_size(self.size).done().x;
            let width = known.get(&key).copied().unwrap_or_else(measured);
            *kept.entry(key).or_insert(width)
        };
        let widest = tag.lines.iter().chain([&tag.title]).map(width).fold(2.5 * self.size as f32, f32::max);
        let height = (1 + tag.lines.len()) as f32 * self.line_height();
        Vector2::new(widest, height) + Vector2::splat(2.0 * self.margin())
    }

    fn draw(&self, tag: &Tag, frame: Rect2) {
        self.plate.draw(self.item, frame);
        let margin = self.margin();
        let ascent = self.font.get_ascent_ex().font_size(self.size).done();
        let mut at = frame.position + Vector2::new(margin, (margin / 2.0 + ascent).round());
        for (text, color) in
            [(&tag.title, Color::WHITE)].into_iter().chain(tag.lines.iter().map(|it| (it, FAINT)))
        {
            self.font.draw_string_ex(self.item, at, text).font_size(self.size).modulate(color).done();
            at.y += self.line_height();
        }
        let per_weight = (frame.size.x - 2.0 * margin) / tag.bar.iter().map(|part| part.1).sum::<f32>();
        let mut at = Vector2::new(at.x, frame.end().y - (1.35 * margin).round());
        for &(color, weight) in &tag.bar {
            let size = Vector2::new(weight * per_weight, (0.7 * margin).round());
            RenderingServer::singleton().canvas_item_add_rect(self.item, Rect2::new(at, size), color);
            at.x += size.x;
        }
    }
}
