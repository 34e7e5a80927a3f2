//! A plot of a run over time, with its forces and the time cursor.

use blastlab_core::{document::Force, figures::compact, sim::Totals};
use blastlab_runtime::Tick;
use egui::{Color32, PointerButton, Ui};
use egui_plot::{HoverPosition, Line, LineStyle, MarkerShape, PlotResponse, PlotUi, Points, VLine};

use super::pinned::PinnedRun;
use crate::editor::{
    preview::{run::PreviewRun, timeline::TimelineCommand},
    shell::PanelContext,
    theme::palette,
    widgets::plot,
    words,
};

/// A line has no more points than this, however long the run is.
const MOST_POINTS: usize = 900;
/// How far a plot can be zoomed in, in seconds. This is a few ticks.
const SHORTEST_SPAN: f64 = 0.1;
/// With more forces than this, their lines would hide the plot.
const MOST_FORCE_LINES: usize = 8;

pub(super) type PlottedValue<'a> = Box<dyn Fn(&Totals) -> f64 + 'a>;

/// One line of a plot.
pub(super) struct PlotSeries<'a> {
    pub name: &'a str,
    pub color: Color32,
    pub value: PlottedValue<'a>,
    /// The value in the pinned run, if `value` does not serve for that too.
    pub pinned: Option<PlottedValue<'a>>,
}

impl<'a> PlotSeries<'a> {
    pub fn new(name: &'a str, color: Color32, value: impl Fn(&Totals) -> f64 + 'a) -> Self {
        Self { name, color, value: Box::new(value), pinned: None }
    }

    pub fn pinned_value(&self) -> &PlottedValue<'a> {
        self.pinned.as_ref().unwrap_or(&self.value)
    }
}

pub(super) struct TimePlot<'a> {
    pub name: &'a str,
    pub unit: &'a str,
    /// The largest value. The forces' markers go above it.
    pub top: f64,
    pub series: &'a [PlotSeries<'a>],
    /// A run that is drawn as dashed lines.
    pub pinned: Option<&'a PinnedRun>,
}

impl TimePlot<'_> {
    /// A click or a drag moves the time cursor. `zoomed_span` has the seconds on show, unless that is all.
    pub fn show(
        &self,
        ui: &mut Ui,
        panel: &mut PanelContext<'_>,
        run: &PreviewRun,
        zoomed_span: &mut Option<[f64; 2]>,
    ) {
        let palette = palette(ui);
        let cursor = panel.now.min(run.latest_tick());
        let end = run.setup.last_tick.seconds() * 1.02;
        let [from, to] = zoomed_span.unwrap_or([0.0, end]);
        let stride = (Tick::nearest(to - from).0 as usize).div_ceil(MOST_POINTS).max(1);

        let frame = plot::fixed(ui, self.name, " s", self.unit)
            .label_formatter(|hover| self.hover_text(hover));
        let shown = frame.show(ui, |plot| {
            plot.set_plot_bounds_x(from..=to);
            plot.set_plot_bounds_y(-0.04 * self.top..=1.16 * self.top);
            self.mark_forces(plot, &panel.scenario().forces, palette.weak);
            self.draw_lines(plot, &run.history, cursor, stride);
            plot.vline(VLine::new("Now", cursor.seconds()).color(palette.text).allow_hover(false));
        });
        *zoomed_span = zoom_and_pan(ui, &shown, [from, to], end);

        let is_seeking =
            ui.input(|input| input.pointer.primary_down() || input.pointer.primary_released());
        if is_seeking && let Some(pointer) = shown.response.interact_pointer_pos() {
            let time = shown.transform.value_from_position(pointer).x;
            panel.send(TimelineCommand::Seek(Tick::nearest(time)));
        }
        shown.response.accessible_name(self.name);
    }

    fn hover_text(&self, hover: &HoverPosition<'_>) -> Option<String> {
        let HoverPosition::NearDataPoint { plot_name, position, .. } = hover else { return None };
        let is_a_force = position.y > self.top;
        Some(if is_a_force {
            format!("{plot_name} at {:.2} s", position.x)
        } else {
            format!("{plot_name}: {}{} at {:.2} s", compact(position.y), self.unit, position.x)
        })
    }

    fn mark_forces(&self, plot: &mut PlotUi<'_>, forces: &[Force], color: Color32) {
        let is_crowded = forces.len() > MOST_FORCE_LINES;
        for force in forces.iter().filter(|force| !force.muted) {
            let name = words::of_force(force);
            if !is_crowded {
                let line = VLine::new(name, force.time).color(color.gamma_multiply(0.6));
                plot.vline(line.style(LineStyle::dashed_dense()).allow_hover(false));
            }
            let marker = Points::new(name, [force.time, 1.1 * self.top]).shape(MarkerShape::Down);
            plot.points(marker.radius(if is_crowded { 2.5 } else { 4.5 }).color(color));
        }
    }

    /// What is past the time cursor is drawn faintly. Every `stride`th tick gets a point.
    fn draw_lines(
        &self,
        plot: &mut PlotUi<'_>,
        history: &[Totals],
        Tick(cursor): Tick,
        stride: usize,
    ) {
        let past = &history[..=cursor as usize];
        let future = &history[cursor as usize..];
        for (index, series) in self.series.iter().enumerate() {
            if let Some(pinned) = self.pinned {
                let points = plot::thinned(&pinned.history, stride, series.pinned_value());
                let line = Line::new(format!("{}, pinned", series.name), points).allow_band(false);
                plot.line(
                    line.color(series.color).width(2.0).style(LineStyle::Dashed { length: 9.0 }),
                );
            }
            // The first line is wider, so that it still shows where another lies on it.
            let width = if index == 0 { 3.2 } else { 1.6 };
            for (stretch, color) in
                [(future, series.color.gamma_multiply(0.3)), (past, series.color)]
            {
                let points = plot::thinned(stretch, stride, &series.value);
                plot.line(
                    Line::new(series.name, points).allow_band(false).color(color).width(width),
                );
            }
        }
    }
}

/// The wheel zooms, the other buttons pan, and a double click shows the whole run again. Returns the
/// new span, or `None` for the whole run.
fn zoom_and_pan(
    ui: &Ui,
    shown: &PlotResponse<()>,
    [from, to]: [f64; 2],
    end: f64,
) -> Option<[f64; 2]> {
    let response = &shown.response;
    let mut pivot = from;
    let mut zoom = 1.0;
    if let Some(pointer) = response.hover_pos() {
        pivot = shown.transform.value_from_position(pointer).x;
        zoom = ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y / 500.0).exp());
    }
    let length = ((to - from) / f64::from(zoom)).max(SHORTEST_SPAN);
    if length >= end || response.double_clicked() {
        return None;
    }

    let mut start = pivot - (pivot - from) * length / (to - from);
    if !response.dragged_by(PointerButton::Primary) {
        start -= f64::from(response.drag_delta().x / response.rect.width()) * length;
    }
    let start = start.min(end - length).max(0.0);
    Some([start, start + length])
}
