//! Plots what a material's thresholds make of an amount of vector damage, and marks each weapon.
//!
//! Both axes are logarithmic, because a rocket deals a hundred times what a pistol does.

use blastlab_core::{document::Weapon, figures::compact, material::Material};
use egui::{Label, Rect, RichText, Ui, pos2, vec2};
use egui_plot::{AxisHints, GridInput, GridMark, HLine, Line, LineStyle, PlotTransform, Points};

use crate::editor::{
    theme::palette,
    tune::weapons::WeaponLook,
    widgets::{self, plot},
};

/// The side of a weapon's icon, in points.
const ICON_SIZE: f32 = 13.0;
/// The pointer reads a weapon's amount from this near to its line, in points.
const SNAP_DISTANCE: f32 = 5.0;

/// A weapon that deals vector damage. A plain projectile has no amount of its own.
struct WeaponMark<'a> {
    weapon: &'a Weapon,
    amount: f32,
    is_ignored: bool,
}

/// What the pointer is on.
struct Reading<'a> {
    amount: f32,
    weapon: Option<&'a Weapon>,
}

pub(super) fn show(ui: &mut Ui, material: &Material, weapons: &[Weapon]) {
    if material.faults().iter().any(|fault| fault.prevents_simulation()) {
        ui.weak("Correct the values to see what a hit does.");
        return;
    }
    ui.label(
        RichText::new("Damage taken by amount; dashed: Health").small().color(palette(ui).weak),
    );

    let marks = marks_of(weapons, material);
    let ignored = marks.iter().filter(|mark| mark.is_ignored);
    let ignored_names = Vec::from_iter(ignored.map(|mark| mark.weapon.name.as_str()));
    let caption = match curve(ui, material, &marks) {
        Some(Reading { amount, weapon }) => {
            let subject = weapon.map_or_else(
                || compact(amount.into()),
                |weapon| format!("{}, {},", weapon.name, compact(amount.into())),
            );
            let taken = compact(material.vector_damage(amount).into());
            format!("{subject} takes {taken}: {}", hits_text(material, amount))
        }
        None if !ignored_names.is_empty() => format!("Ignores {}", ignored_names.join(", ")),
        None => format!("At the maximum: {}", hits_text(material, f32::INFINITY)),
    };
    ui.add(Label::new(caption).truncate()).on_hover_text(
        "For a fresh bond. Point at the plot to read a weapon, or any other amount.",
    );
}

/// The weakest comes first.
fn marks_of<'a>(weapons: &'a [Weapon], material: &Material) -> Vec<WeaponMark<'a>> {
    let mut marks = Vec::new();
    for weapon in weapons {
        let amount = weapon.force.anywhere().damage().unwrap_or(0.0) as f32;
        if amount > 0.0 && amount.is_finite() {
            let is_ignored = material.vector_damage(amount) == 0.0;
            marks.push(WeaponMark { weapon, amount, is_ignored });
        }
    }
    marks.sort_by(|first, second| first.amount.total_cmp(&second.amount));
    marks
}

/// The powers of ten at the two ends of the axis of amounts. They move in steps of a half, so that
/// the marks mostly stay put during a drag. They lie between whole powers, whose labels need room.
fn range_of(material: &Material, marks: &[WeaponMark<'_>]) -> [f64; 2] {
    let thresholds = [material.min_damage_threshold, material.max_damage_threshold];
    let amounts = marks.iter().map(|mark| mark.amount).chain(thresholds);
    let powers = amounts.filter(|&amount| amount > 0.0).map(|amount| f64::from(amount).log10());
    let lowest = powers.clone().reduce(f64::min).unwrap_or(0.0);
    let highest = powers.reduce(f64::max).unwrap_or(0.0);
    [(2.0 * lowest).floor() / 2.0 - 0.25, (2.0 * highest).ceil() / 2.0 + 0.25]
}

fn curve<'a>(ui: &mut Ui, material: &Material, marks: &[WeaponMark<'a>]) -> Option<Reading<'a>> {
    let palette = palette(ui);
    let [low, high] = range_of(material, marks);
    // The lower end of an axis stands for 0 too.
    let power = |amount: f32| f64::from(amount).log10().max(low);
    let point_at = |amount: f32| [power(amount), power(material.vector_damage(amount))];
    let min = power(material.min_damage_threshold);
    let max = power(material.max_damage_threshold);
    let points =
        vec![[low, low], [min, low], [min, min.min(max)], [min.max(max), max], [high, max]];

    let height = (ui.clip_rect().bottom() - ui.cursor().top() - 24.0).clamp(44.0, 200.0);
    let label = |power: f64| compact(10_f64.powf(power));
    let frame = plot::fixed(ui, "response", "", "")
        .x_grid_spacer(|input| whole_powers(&input, 4.0))
        .y_grid_spacer(|input| whole_powers(&input, 2.0))
        .custom_x_axes(vec![plot::axis(ui, AxisHints::new_x(), label)])
        .custom_y_axes(vec![plot::axis(ui, AxisHints::new_y(), label).min_thickness(32.0)])
        .height(height)
        .show_x(false)
        .show_y(false);
    let shown = frame.show(ui, |plot| {
        plot.set_plot_bounds_x(low..=high);
        plot.set_plot_bounds_y(low - 0.04 * (high - low)..=high);
        let health = HLine::new("Health", power(material.health)).color(palette.series[0]);
        plot.hline(health.style(LineStyle::dashed_dense()));
        let line = Line::new("Damage taken", points).allow_band(false).color(palette.accent);
        plot.line(line.width(2.0).fill(low as f32).fill_alpha(0.1));

        if !plot.response().hovered() {
            return None;
        }
        let pointer = plot.pointer_coordinate()?.x;
        let snap =
            f64::from(SNAP_DISTANCE) * (high - low) / f64::from(plot.response().rect.width());
        let distance = |mark: &&WeaponMark<'_>| (power(mark.amount) - pointer).abs();
        let nearest = marks.iter().min_by(|a, b| distance(a).total_cmp(&distance(b)));
        let reading = match nearest.filter(|mark| distance(mark) <= snap) {
            Some(mark) => Reading { amount: mark.amount, weapon: Some(mark.weapon) },
            None => Reading { amount: 10_f64.powf(pointer) as f32, weapon: None },
        };
        plot.points(Points::new("Hit", point_at(reading.amount)).color(palette.text).radius(3.5));
        Some(reading)
    });
    paint_marks(ui, &shown.transform, marks);
    shown.response.accessible_name("Damage taken by amount");
    shown.inner
}

/// Grid marks at whole powers of ten, at least `min_spacing` times as far apart as egui would put them.
fn whole_powers(input: &GridInput, min_spacing: f64) -> Vec<GridMark> {
    let step_size = (input.base_step_size * min_spacing).ceil().max(1.0);
    let (low, high) = input.bounds;
    let multiples = (low / step_size).ceil() as i16..=(high / step_size).floor() as i16;
    multiples
        .map(|multiple| GridMark { value: f64::from(multiple) * step_size, step_size })
        .collect()
}

/// Draws a line and an icon for each weapon, in grey if the material ignores it.
fn paint_marks(ui: &Ui, transform: &PlotTransform, marks: &[WeaponMark<'_>]) {
    let frame = *transform.frame();
    // Icons of weapons that are nearly alike move apart, and shrink if the row is full.
    let size = ICON_SIZE.min(frame.width() / marks.len().max(1) as f32);
    let mut next_free = frame.left();
    for (index, mark) in marks.iter().enumerate() {
        let color = if mark.is_ignored {
            palette(ui).weak.gamma_multiply(0.7)
        } else {
            mark.weapon.icon.color()
        };
        let x = transform.position_from_point_x(f64::from(mark.amount).log10());
        let last_room = frame.right() - size * (marks.len() - index) as f32;
        let left = (x - size / 2.0).max(next_free).min(last_room);
        next_free = left + size;

        let icon = Rect::from_min_size(pos2(left, frame.top() + 1.0), vec2(size, size));
        let line =
            vec![icon.center_bottom(), pos2(x, icon.bottom() + 3.0), pos2(x, frame.bottom())];
        ui.painter().line(line, (1.0, color));
        ui.painter().rect_filled(icon, 3.0, ui.visuals().extreme_bg_color);
        widgets::paint_icon(ui, icon, mark.weapon.icon.picture(), size - 1.0, color);
    }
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
