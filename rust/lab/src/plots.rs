//! The model's figures beside the measured ones, as SVG.

use std::path::Path;

use anyhow::Result;
use gentio_lab::recording::{Figures, Recording};
use plotters::prelude::*;

use crate::compare::Comparison;

/// A door's width in metres, and the people a second who passed it.
const DOOR_STUDIES: [(&str, &[(f32, f32)]); 3] = [
    ("Kretz 2006", &[(0.5, 1.02), (0.8, 1.43), (1.0, 1.85), (1.2, 2.15)]),
    ("Seyfried 2009", &[(0.8, 1.29), (1.0, 1.90), (1.2, 2.36)]),
    ("Liao 2014", &[(2.4, 6.07), (3.6, 8.96)]),
];
const OURS: RGBColor = RGBColor(214, 69, 40);
const THEIRS: [RGBColor; 3] = [RGBColor(31, 92, 153), RGBColor(46, 139, 87), RGBColor(120, 80, 160)];

type Points = Vec<(f32, f32)>;

struct Plot<'a> {
    /// The label and the end of each axis.
    axes: [(&'a str, f32); 2],
    legend: SeriesLabelPosition,
    ours: Points,
    theirs: Vec<(&'a str, Points)>,
    lines: Vec<Points>,
}

pub fn draw(folder: &Path, recordings: &[Recording], comparison: &Comparison) -> Result<()> {
    let point = |figures: &Figures| (figures.density, figures.speed);
    let measured: Points = recordings.iter().map(|recording| point(&recording.measured)).collect();
    let ours: Points = comparison.figures.iter().map(point).collect();
    let speed = Plot {
        axes: [("People a square metre", 8.0), ("Speed, m/s", 1.6)],
        legend: SeriesLabelPosition::UpperRight,
        lines: measured.iter().zip(&ours).map(|(&a, &b)| vec![a, b]).collect(),
        theirs: vec![("Recorded at Jülich", measured)],
        ours,
    };
    let flow = Plot {
        axes: [("Door width, m", 4.0), ("People a second", 10.0)],
        legend: SeriesLabelPosition::UpperLeft,
        ours: comparison.doors.clone(),
        theirs: DOOR_STUDIES.map(|(name, points)| (name, points.to_vec())).to_vec(),
        lines: vec![comparison.doors.clone()],
    };
    speed.save(&folder.join("speed_density.svg"))?;
    flow.save(&folder.join("door_flow.svg"))
}

impl Plot<'_> {
    fn save(self, path: &Path) -> Result<()> {
        const FONT: (&str, u32) = ("sans-serif", 17);
        let sheet = SVGBackend::new(path, (560, 400)).into_drawing_area();
        sheet.fill(&WHITE)?;
        let [(x_label, x_end), (y_label, y_end)] = self.axes;
        let mut chart = ChartBuilder::on(&sheet)
            .margin(14)
            .x_label_area_size(44)
            .y_label_area_size(54)
            .build_cartesian_2d(0.0..x_end, 0.0..y_end)?;
        chart
            .configure_mesh()
            .max_light_lines(0)
            .bold_line_style(BLACK.mix(0.08))
            .label_style(FONT)
            .x_desc(x_label)
            .y_desc(y_label)
            .draw()?;
        for line in self.lines {
            chart.draw_series(LineSeries::new(line, BLACK.mix(0.35)))?;
        }
        let theirs = self.theirs.into_iter().zip(THEIRS.map(|color| color.stroke_width(2)));
        for ((name, points), style) in theirs.chain([(("Gentío", self.ours), OURS.filled())]) {
            chart
                .draw_series(points.into_iter().map(|point| Circle::new(point, 4, style)))?
                .label(name)
                .legend(move |(x, y)| Circle::new((x + 10, y), 4, style));
        }
        chart
            .configure_series_labels()
            .position(self.legend)
            .label_font(FONT)
            .background_style(WHITE)
            .draw()?;
        Ok(sheet.present()?)
    }
}
