//! How the time grows with the grid, drawn beside the baselines.

use plotters::prelude::*;
use retrotab::Game;
use retrotab_benches::{grid, grid_text};

use crate::programs::{Case, RETROTAB, STAIRCASE_BASELINE};
use crate::report::{Time, row};
use crate::solve::time_a_position;
use crate::timing::race;

const PLOT: &str = "docs/scaling.svg";

pub fn run() {
    let [first, second, third, fourth, fifth, sixth] =
        [13, 14, 15, 16, 17, 18].map(|side| move || time_a_position(&grid(side, side, 1)));
    let [least, larger @ ..] = race(
        5,
        [
            &mut { first },
            &mut { second },
            &mut { third },
            &mut { fourth },
            &mut { fifth },
            &mut { sixth },
        ],
    );
    for (side, time) in (14..).zip(larger) {
        // A profile of an n×n grid has n / 2 moves on average.
        let growth = (time / f64::from(side)) / (least / 13.0);
        let (work, against) = (
            format!("Solving {side}×{side}, a position"),
            format!("13×13, {}", Time(least)),
        );
        row(&work, Time(time), against, (growth, "× its time a move"));
    }
    plot().unwrap();
    println!("\nThe plot is in {PLOT}.");
}

/// Positions and seconds of a whole process, on square grids from 8×8 to `largest`.
fn curve(program: &str, args: &[&str], largest: usize) -> Vec<(f64, f64)> {
    let point = |side| {
        let game = grid(side, side, 1);
        let case = Case::new(&grid_text(&game));
        let rounds = if side < 12 { 11 } else { 3 };
        let [time] = race(rounds, [&mut || case.time(program, args)]);
        (game.positions() as f64, time)
    };
    (8..=largest).map(point).collect()
}

fn plot() -> Result<(), Box<dyn std::error::Error>> {
    let curves = [
        (
            "map",
            RGBColor(213, 94, 0),
            curve(STAIRCASE_BASELINE, &["map"], 12),
        ),
        (
            "contour",
            RGBColor(204, 121, 167),
            curve(STAIRCASE_BASELINE, &["contour"], 15),
        ),
        (
            "sweep",
            RGBColor(0, 158, 115),
            curve(STAIRCASE_BASELINE, &["sweep"], 16),
        ),
        (
            "retrotab",
            RGBColor(0, 90, 180),
            curve(RETROTAB, &["judge", "staircase"], 18),
        ),
    ];
    let page = SVGBackend::new(PLOT, (720, 420)).into_drawing_area();
    page.fill(&WHITE)?;
    let mut chart = ChartBuilder::on(&page)
        .caption(
            "Square staircases from 8×8 to 18×18, whole process",
            ("sans-serif", 20),
        )
        .margin(16)
        .x_label_area_size(44)
        .y_label_area_size(70)
        .build_cartesian_2d((1e4..1e11).log_scale(), (4e-4..60.0).log_scale())?;
    chart
        .configure_mesh()
        .max_light_lines(0)
        .label_style(("sans-serif", 15))
        .x_desc("positions")
        .x_label_formatter(&|positions| format!("{positions:.0e}"))
        .y_desc("seconds")
        .y_label_formatter(&|seconds| format!("{seconds}"))
        .draw()?;
    for (name, colour, points) in curves {
        let style = ("sans-serif", 17).into_font().color(&colour);
        let label = Text::new(name, (-28, -22), style);
        chart.draw_series([EmptyElement::at(points[points.len() - 1]) + label])?;
        chart
            .draw_series(LineSeries::new(points, colour.filled().stroke_width(2)).point_size(3))?;
    }
    Ok(page.present()?)
}
