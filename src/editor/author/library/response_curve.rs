//! Plots what a material's thresholds make of an amount of vector damage.

use blastlab_core::{figures::compact, material::Material};
use egui::{Label, RichText, Ui};
use egui_plot::{HLine, Line, LineStyle, Points};

use crate::editor::{theme::palette, widgets::plot};

pub(super) fn show(ui: &mut Ui, material: &Material) {
    if material.faults().iter().any(|fault| fault.prevents_simulation()) {
        ui.weak("Correct the values to see what a hit does.");
        return;
    }
    ui.label(
        RichText::new("Damage taken by amount; dashed: Health").small().color(palette(ui).weak),
    );

    let caption = match curve(ui, material) {
        Some(amount) => {
            let taken = compact(material.vector_damage(amount).into());
            format!("{} takes {taken}: {}", compact(amount.into()), hits_text(material, amount))
        }
        None => format!("At the maximum: {}", hits_text(material, f32::INFINITY)),
    };
    ui.add(Label::new(caption).truncate())
        .on_hover_text("For a fresh bond. Point at the plot to read a weaker hit. ");
}

/// Returns the amount under the pointer.
fn curve(ui: &mut Ui, material: &Material) -> Option<f32> {
    let palette = palette(ui);
    let health = f64::from(material.health);
    let min = f64::from(material.min_damage_threshold);
    let max = f64::from(material.max_damage_threshold);
    let widest = if min.max(max) > 0.0 { 1.4 * min.max(max) } else { 1.0 };
    let tallest = if max > 0.0 { 1.2 * max.max(health.min(2.0 * max)) } else { 1.0 };
    let points =
        vec![[0.0, 0.0], [min, 0.0], [min, min.min(max)], [min.max(max), max], [widest, max]];

    let height = (ui.clip_rect().bottom() - ui.cursor().top() - 24.0).clamp(44.0, 200.0);
    let frame = plot::fixed(ui, "response", "", "").height(height).show_x(false).show_y(false);
    let shown = frame.show(ui, |plot| {
        plot.set_plot_bounds_x(0.0..=widest);
        plot.set_plot_bounds_y(-0.04 * tallest..=tallest);
        plot.hline(
            HLine::new("Health", health).color(palette.series[0]).style(LineStyle::dashed_dense()),
        );
        let line = Line::new("Damage taken", points).allow_band(false).color(palette.accent);
        plot.line(line.width(2.0).fill(0.0).fill_alpha(0.1));

        if !plot.response().hovered() {
            return None;
        }
        let amount = plot.pointer_coordinate()?.x.max(0.0) as f32;
        let point = [amount, material.vector_damage(amount)].map(f64::from);
        plot.points(Points::new("Hit", point).color(palette.text).radius(3.5));
        Some(amount)
    });
    shown.response.accessible_name("Damage taken by amount");
    shown.inner
}

fn hits_text(material: &Material, amount: f32) -> String {
    match material.hits_to_break(amount) {
        None => "never breaks".to_owned(),
        Some(0) => "broken from the start".to_owned(),
        Some(1) => "breaks in 1 hit".to_owned(),
        Some(u64::MAX) => "as good as never breaks".to_owned(),
        Some(hits) => format!("breaks in {hits} hits"),
    }
}
