//! The cost of a tick as SVG, with both axes logarithmic.

use std::path::Path;

use anyhow::Result;
use plotters::prelude::*;

const FONT: (&str, u32) = ("sans-serif", 17);
/// From the last series back, so that Gentío has the same colours in every plot.
const COLORS: [RGBColor; 5] = [
    RGBColor(214, 69, 40),
    RGBColor(235, 150, 30),
    RGBColor(120, 80, 160),
    RGBColor(46, 139, 87),
    RGBColor(31, 92, 153),
];

pub struct Series<'a> {
    pub name: &'a str,
    /// The milliseconds of a tick come second.
    pub points: Vec<(f64, f64)>,
}

pub fn draw(path: &Path, x_label: &str, all: &[Series]) -> Result<()> {
    let range = |of: fn(&(f64, f64)) -> f64, margins: [f64; 2]| {
        let values = || all.iter().flat_map(|series| &series.points).map(of);
        (values().fold(f64::MAX, f64::min) / margins[0]..values().fold(0.0, f64::max) * margins[1])
            .log_scale()
    };
    let sheet = SVGBackend::new(path, (560, 420)).into_drawing_area();
    sheet.fill(&WHITE)?;
    let mut frame = ChartBuilder::on(&sheet);
    frame.margin(14).x_label_area_size(44).y_label_area_size(64);
    let mut chart = frame.build_cartesian_2d(range(|it| it.0, [1.3, 1.6]), range(|it| it.1, [1.5, 8.0]))?;
    let plain = |value: &f64| format!("{}", *value as f32);
    let mut mesh = chart.configure_mesh();
    mesh.max_light_lines(0).bold_line_style(BLACK.mix(0.08)).label_style(FONT);
    mesh.x_label_formatter(&plain)
        .y_label_formatter(&plain)
        .x_desc(x_label)
        .y_desc("Milliseconds a tick")
        .draw()?;
    for (series, color) in all.iter().zip(COLORS[..all.len()].iter().rev()) {
        let style = color.filled().stroke_width(2);
        let line = chart.draw_series(LineSeries::new(series.points.clone(), style).point_size(3))?;
        line.label(series.name).legend(move |(x, y)| PathElement::new([(x, y), (x + 18, y)], style));
    }
    chart.configure_series_labels().position(SeriesLabelPosition::UpperLeft).label_font(FONT).draw()?;
    Ok(sheet.present()?)
}
