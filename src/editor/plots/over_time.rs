//! A plot of a run over time, with its forces and the time cursor.

use blastlab_core::{
    figures::compact,
    sim::{Tick, Totals},
};
use egui::{Color32, PointerButton, Ui};
use egui_plot::{HoverPosition, Line, LineStyle, MarkerShape, PlotResponse, Points, VLine};

use super::pinned::Pinned;
use crate::editor::{PanelContext, Run, TimelineCommand, theme::palette, widgets::plot, words};

/// A line has no more points than this, however long the run is.
const MOST_POINTS: usize = 900;
/// Seconds; a few ticks.
const SHORTEST_SPAN: f64 = 0.1;

pub(crate) type PlottedValue<'a> = Box<dyn Fn(&Totals) -> f64 + 'a>;

pub(crate) struct Series<'a> {
    pub name: &'a str,
    pub color: Color32,
    pub value: PlottedValue<'a>,
    /// For the pinned run, where it is found in another way.
    pub pinned: Option<PlottedValue<'a>>,
}

impl<'a> Series<'a> {
    pub fn new(name: &'a str, color: Color32, value: impl Fn(&Totals) -> f64 + 'a) -> Self {
        Self { name, color, value: Box::new(value), pinned: None }
    }

    pub fn of_pinned(&self) -> &PlottedValue<'a> {
        self.pinned.as_ref().unwrap_or(&self.value)
    }
}

/// What is past the time cursor is drawn faintly. A click or a drag moves the cursor.
pub(crate) fn over_time(
    ui: &mut Ui,
    panel: &mut PanelContext<'_>,
    run: &Run,
    (name, unit, top): (&str, &str, f64),
    series: &[Series<'_>],
) {
    let palette = palette(ui);
    let cursor = panel.view.playback.tick().min(run.latest_tick());
    let (past, future) = (&run.history[..=cursor.0 as usize], &run.history[cursor.0 as usize..]);
    let end = run.setup.last_tick.seconds() * 1.02;
    let span @ [from, to] = panel.view.plotted_span.unwrap_or([0.0, end]);
    let stride = (Tick::nearest(to - from).0 as usize).div_ceil(MOST_POINTS).max(1);
    let (forces, pinned) = (&panel.scenario().forces, &panel.studies.pinned);
    // Among many hits, lines would hide the plot.
    let is_crowded = forces.len() > 8;

    let label = |hover: &HoverPosition<'_>| match hover {
        HoverPosition::NearDataPoint { plot_name, position, .. } if position.y > top => {
            Some(format!("{plot_name} at {:.2} s", position.x))
        }
        HoverPosition::NearDataPoint { plot_name, position, .. } => {
            Some(format!("{plot_name}: {}{unit} at {:.2} s", compact(position.y), position.x))
        }
        HoverPosition::Elsewhere { .. } => None,
    };
    let shown = plot::fixed(ui, name, " s", unit).label_formatter(label).show(ui, |plot| {
        plot.set_plot_bounds_x(from..=to);
        plot.set_plot_bounds_y(-0.04 * top..=1.16 * top);
        for force in forces.iter().filter(|it| !it.muted) {
            let (label, color) = (words::of_force(force), palette.weak);
            let line = VLine::new(label, force.time).color(color.gamma_multiply(0.6));
            if !is_crowded {
                plot.vline(line.style(LineStyle::dashed_dense()).allow_hover(false));
            }
            plot.points(
                Points::new(label, [force.time, 1.1 * top])
                    .shape(MarkerShape::Down)
                    .radius(if is_crowded { 2.5 } else { 4.5 })
                    .color(color),
            );
        }
        for (place, line @ Series { name, color, value, .. }) in series.iter().enumerate() {
            // The first is wider, so that it still shows where another lies on it.
            let width = if place == 0 { 3.2 } else { 1.6 };
            if let Some(Pinned { history, .. }) = pinned {
                let points = plot::thinned(history, stride, line.of_pinned());
                plot.line(
                    Line::new(format!("{name}, pinned"), points)
                        .allow_band(false)
                        .color(*color)
                        .width(2.0)
                        .style(LineStyle::Dashed { length: 9.0 }),
                );
            }
            for (part, color) in [(future, color.gamma_multiply(0.3)), (past, *color)] {
                let points = plot::thinned(part, stride, value);
                plot.line(Line::new(*name, points).allow_band(false).color(color).width(width));
            }
        }
        plot.vline(VLine::new("Now", cursor.seconds()).color(palette.text).allow_hover(false));
    });
    panel.view.plotted_span = steered(ui, &shown, span, end);
    let is_seeking =
        ui.input(|input| input.pointer.primary_down() || input.pointer.primary_released());
    if let Some(pointer) = shown.response.interact_pointer_pos().filter(|_| is_seeking) {
        panel.send(TimelineCommand::Seek(Tick::nearest(
            shown.transform.value_from_position(pointer).x,
        )));
    }
    shown.response.accessible_name(name);
}

/// The wheel zooms, the other buttons pan, and a double click shows the whole run again.
fn steered(ui: &Ui, shown: &PlotResponse<()>, [from, to]: [f64; 2], end: f64) -> Option<[f64; 2]> {
    let response = &shown.response;
    let pointer = response.hover_pos().map(|it| shown.transform.value_from_position(it).x);
    let zoom = ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y / 500.0).exp());
    let length = ((to - from) / pointer.map_or(1.0, |_| f64::from(zoom))).max(SHORTEST_SPAN);
    let pivot = pointer.unwrap_or(from);
    let mut start = pivot - (pivot - from) * length / (to - from);
    if !response.dragged_by(PointerButton::Primary) {
        start -= f64::from(response.drag_delta().x / response.rect.width()) * length;
    }
    let start = start.min(end - length).max(0.0);
    (length < end && !response.double_clicked()).then_some([start, start + length])
}
