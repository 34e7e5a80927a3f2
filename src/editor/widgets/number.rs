//! A field for a number, which can be dragged or typed, and which explains input that it refuses.

use std::{cell::RefCell, ops::RangeInclusive, time::Duration};

use egui::{
    Direction, DragValue, Layout, Response, StrokeKind, Tooltip, Ui, response::Flags, vec2,
};

use super::typed::{NumberRefusal, all_digits, parse_number};
use crate::editor::theme::{ROW, palette};

/// How long a refusal stays on screen after the field has lost the keyboard focus.
const REFUSAL_SECONDS: f64 = 4.0;

pub(in crate::editor) struct NumberField<'a> {
    /// What screen readers call the field.
    pub name: &'a str,
    /// Shown after the number, and accepted after a typed one. It may be empty.
    pub unit: &'a str,
    /// A drag stops at the range's ends, and a typed number outside it is refused. Without a range,
    /// a drag stops at 0 and any number can be typed, even NaN.
    pub range: Option<RangeInclusive<f64>>,
    /// The change for each point that the pointer is dragged.
    pub step: f64,
    /// Whether only whole numbers are allowed.
    pub whole: bool,
    /// The field's width, in points.
    pub width: f32,
}

/// What a field remembers while it is typed in, and afterwards for as long as it shows a refusal.
#[derive(Clone)]
struct TypingState {
    /// The value from before the typing, which is restored while the text is refused. Each key changes
    /// the value, so it would otherwise be left at whatever the text began with.
    original: f64,
    refusal: Option<NumberRefusal>,
    has_focus: bool,
    /// When the field last had the keyboard focus, in seconds on egui's clock.
    last_focus_time: f64,
}

/// What the user did to a field in one frame.
struct FieldInput {
    response: Response,
    /// The meaning of the field's text, if egui asked for it to be parsed.
    typed: Option<Result<f64, NumberRefusal>>,
    /// The value that egui set, by a drag, an arrow key or the parsed text.
    set: Option<f64>,
}

impl<'a> NumberField<'a> {
    /// A field for a material's property. It has no range, so that a wrong value is flagged by the
    /// library's checks instead of being changed behind the user's back.
    pub fn of_a_material(name: &'a str, value: f64, width: f32) -> Self {
        let step = if value.is_normal() { (value.abs() / 200.0).max(0.005) } else { 0.01 };
        Self { name, unit: "", range: None, step, whole: false, width }
    }

    /// Shows the field. The response counts as changed only if the bits of `value` changed.
    pub fn show(self, ui: &mut Ui, value: &mut f64) -> Response {
        let before = *value;
        let state_id = ui.next_auto_id().with("typing");
        let state: Option<TypingState> = ui.data(|data| data.get_temp(state_id));
        let original = match &state {
            Some(state) if state.has_focus => state.original,
            _ => before,
        };

        let input = self.add_drag_value(ui, before, original);
        *value = match (&input.typed, input.set) {
            (Some(Ok(typed)), _) => *typed,
            (Some(Err(_)), _) => original,
            (None, Some(set)) if self.whole => set.round(),
            (None, Some(set)) if input.response.dragged() && self.range.is_none() => set.max(0.0),
            (None, Some(set)) => set,
            (None, None) => before,
        };

        match TypingState::next(state, &input, original, ui.input(|input| input.time)) {
            Some(state) => {
                if let Some(refusal) = &state.refusal {
                    show_refusal(ui, &input.response, refusal, original);
                }
                ui.data_mut(|data| data.insert_temp(state_id, state));
            }
            None => ui.data_mut(|data| data.remove::<TypingState>(state_id)),
        }

        let mut response = input.response;
        response.flags.set(Flags::CHANGED, value.to_bits() != before.to_bits());
        response.accessible_name(self.name)
    }

    /// Adds egui's widget, showing `current`. While its text is refused, the widget gets `original`.
    fn add_drag_value(&self, ui: &mut Ui, current: f64, original: f64) -> FieldInput {
        // The widget takes a NaN for a change in every frame, so it is given a stand-in.
        let stand_in = |number: f64| if number.is_finite() { number } else { 0.0 };
        let mut set = None;
        let get_or_set = |new: Option<f64>| {
            set = new.or(set);
            set.unwrap_or(stand_in(current))
        };
        let typed = RefCell::new(None);
        let parse = |text: &str| {
            let parsed = self.parse(text);
            let number = *parsed.as_ref().unwrap_or(&original);
            typed.replace(Some(parsed));
            Some(stand_in(number))
        };

        let size = vec2(self.width, ROW);
        let mut field = DragValue::from_get_set(get_or_set)
            .speed(self.step)
            .clamp_existing_to_range(false)
            .clip_text(true)
            .min_size(size)
            .custom_formatter(|number, _| {
                all_digits(if number == stand_in(current) { current } else { number })
            })
            .custom_parser(parse);
        if let Some(range) = self.range.clone() {
            field = field.range(range);
        }
        if !self.unit.is_empty() {
            field = field.suffix(format!(" {}", self.unit));
        }

        let layout = Layout::centered_and_justified(Direction::LeftToRight);
        let response = ui.allocate_ui_with_layout(size, layout, |ui| ui.add(field)).inner;
        FieldInput { response, typed: typed.into_inner(), set }
    }

    fn parse(&self, text: &str) -> Result<f64, NumberRefusal> {
        let number = parse_number(text, self.unit)?;
        if let Some(range) = &self.range
            && !range.contains(&number)
        {
            return Err(NumberRefusal::OutOfRange { min: *range.start(), max: *range.end() });
        }
        if self.whole && number.fract() != 0.0 {
            return Err(NumberRefusal::NotWhole);
        }
        Ok(number)
    }
}

impl TypingState {
    /// The state after this frame's input. `None` once there is nothing left to remember.
    fn next(previous: Option<Self>, input: &FieldInput, original: f64, now: f64) -> Option<Self> {
        let has_focus = input.response.has_focus();
        let refusal = match (&input.typed, &previous) {
            (Some(typed), _) => typed.clone().err(),
            // Coming back to the field starts afresh.
            (None, Some(previous)) if has_focus && !previous.has_focus => None,
            (None, Some(previous)) => previous.refusal.clone(),
            (None, None) => None,
        };
        let last_focus_time = match previous {
            Some(previous) if !has_focus => previous.last_focus_time,
            _ => now,
        };

        let shows_refusal = refusal.is_some() && now < last_focus_time + REFUSAL_SECONDS;
        if has_focus || shows_refusal {
            Some(Self { original, refusal, has_focus, last_focus_time })
        } else {
            None
        }
    }
}

/// Frames the field in red, with a tooltip that gives the reason and the value that is `kept`.
fn show_refusal(ui: &Ui, field: &Response, refusal: &NumberRefusal, kept: f64) {
    let color = palette(ui).error;
    ui.painter().rect_stroke(field.rect, 4.0, (1.5, color), StrokeKind::Inside);
    Tooltip::always_open(ui.ctx().clone(), ui.layer_id(), field.id.with("refusal"), field.rect)
        .show(|ui| ui.colored_label(color, format!("{refusal}. It stays {}.", all_digits(kept))));
    // An idle window must repaint for the tooltip to go away.
    ui.ctx().request_repaint_after(Duration::from_secs_f64(REFUSAL_SECONDS / 4.0));
}
