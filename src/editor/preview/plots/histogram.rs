//! The histogram of the bonds' health at the time cursor.

use blastlab_core::{figures::compact, sim::Frame};
use egui::{Color32, Stroke, Ui};
use egui_plot::{AxisHints, Bar, BarChart};

use super::legend;
use crate::{
    editor::{
        theme,
        widgets::{self, plot},
    },
    render::Overlay,
};

/// The worn bonds are sorted into this many bins. Broken and whole bonds each have a bar of their own.
const BINS: usize = 10;
/// In percent of full health.
const BIN_WIDTH: f64 = 100.0 / BINS as f64;

pub(super) fn show(ui: &mut Ui, frame: &Frame) {
    let mut bins = [0_u32; BINS];
    for &health in frame.health.iter().filter(|&&health| health > 0.0 && health < 1.0) {
        bins[((health * BINS as f32) as usize).min(BINS - 1)] += 1;
    }
    let broken = frame.totals.bonds_broken as u32;
    let worn: u32 = bins.iter().sum();
    let whole = frame.health.len() as u32 - broken - worn;

    ui.label(widgets::title_text(ui, "Bonds by health"));
    legend::show(
        ui,
        [
            (color_of(0.0), format!("Broken {broken}")),
            (color_of(0.5), format!("Worn {worn}")),
            (color_of(1.0), format!("Whole {whole}")),
        ],
    );

    let mut bars =
        vec![bar(-0.8 * BIN_WIDTH, broken, "Broken"), bar(100.0 + 0.8 * BIN_WIDTH, whole, "Whole")];
    for (bin, count) in bins.into_iter().enumerate() {
        let low = bin as f64 * BIN_WIDTH;
        bars.push(bar(low + BIN_WIDTH / 2.0, count, &format!("{low} to {}%", low + BIN_WIDTH)));
    }
    let chart = BarChart::new("Bonds", bars).element_formatter(Box::new(|bar, _| bar.name.clone()));

    let top = (frame.health.len().max(1) as f64).sqrt();
    let count_axis =
        plot::axis(ui, AxisHints::new_y(), |height| compact(height * height)).min_thickness(32.0);
    let shown =
        plot::fixed(ui, "histogram", "%", "").custom_y_axes(vec![count_axis]).show(ui, |plot| {
            plot.set_plot_bounds_x(-1.5 * BIN_WIDTH..=100.0 + 1.5 * BIN_WIDTH);
            plot.set_plot_bounds_y(-0.04 * top..=1.08 * top);
            plot.bar_chart(chart);
        });
    shown.response.accessible_name("Histogram of bond health");
}

/// The height is the square root of the count, or the few worn bonds would vanish beside the many whole ones.
fn bar(percent: f64, count: u32, name: &str) -> Bar {
    Bar::new(percent, f64::from(count).sqrt())
        .name(format!("{name}: {count} bonds"))
        .width(0.86 * BIN_WIDTH)
        .fill(color_of(percent as f32 / 100.0))
        .stroke(Stroke::NONE)
}

fn color_of(health: f32) -> Color32 {
    theme::color(Overlay::Health.color_of(health))
}
