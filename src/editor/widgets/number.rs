//! A number that can be dragged or typed.

use std::{cell::RefCell, ops::RangeInclusive, time::Duration};

use egui::{DragValue, Layout, Response, StrokeKind, Tooltip, Ui, vec2};

use super::typed::number_in;
use crate::editor::theme::{ROW, palette};

/// For how many seconds a refusal is still shown once the field has been left.
const REFUSAL_TIME: f64 = 4.0;

pub(in crate::editor) struct NumberField<'a> {
    pub name: &'a str,
    pub unit: &'a str,
    /// A drag stops at its ends, and what is typed outside it is refused. Without one, any number
    /// can be typed, even NaN.
    pub range: Option<RangeInclusive<f64>>,
    pub step: f64,
    pub whole: bool,
    pub width: f32,
}

/// What a field remembers while it is typed in.
#[derive(Clone)]
struct Typing {
    /// The value from before, which stands while the text is refused. Each key changes the value,
    /// so it would otherwise be left at whatever the text began with.
    original: f64,
    refusal: Option<String>,
    /// When the field last had the keyboard, and whether it still has.
    time: f64,
    is_over: bool,
}

impl<'a> NumberField<'a> {
    /// It takes anything, so that a wrong value is flagged and not changed behind the user's back.
    pub fn of_a_material(name: &'a str, value: f64, width: f32) -> Self {
        let step = if value.is_normal() { (value.abs() / 200.0).max(0.005) } else { 0.01 };
        Self { name, unit: "", range: None, step, whole: false, width }
    }
}

impl NumberField<'_> {
    /// The response says `changed` only if the value did.
    pub fn show(self, ui: &mut Ui, value: &mut f64) -> Response {
        let (before, id) = (*value, ui.next_auto_id().with("typing"));
        let known: Option<Typing> = ui.data(|data| data.get_temp(id));
        let original = known.as_ref().filter(|it| !it.is_over).map_or(before, |it| it.original);
        // The widget takes a NaN for a change in every frame, so it is given a stand-in.
        let stand_in = |number: f64| if number.is_finite() { number } else { 0.0 };
        let (mut set, typed) = (None, RefCell::new(None));
        let mut field = DragValue::from_get_set(|new| {
            set = new.or(set);
            set.unwrap_or(stand_in(before))
        })
        .speed(self.step)
        .clamp_existing_to_range(false)
        .clip_text(true)
        .min_size(vec2(self.width, ROW))
        .custom_formatter(|number, _| {
            exact(if number == stand_in(before) { before } else { number })
        })
        .custom_parser(|text| {
            let reading = self.read(text);
            let number = reading.clone().unwrap_or(original);
            typed.replace(Some(reading));
            Some(stand_in(number))
        });
        if let Some(range) = self.range.clone() {
            field = field.range(range);
        }
        if !self.unit.is_empty() {
            field = field.suffix(format!(" {}", self.unit));
        }
        let layout = Layout::centered_and_justified(egui::Direction::LeftToRight);
        let mut response =
            ui.allocate_ui_with_layout(vec2(self.width, ROW), layout, |ui| ui.add(field)).inner;

        let typed = typed.into_inner();
        *value = match (&typed, set) {
            (Some(reading), _) => reading.clone().unwrap_or(original),
            (None, Some(dragged)) if self.whole => dragged.round(),
            (None, Some(dragged)) if response.dragged() && self.range.is_none() => dragged.max(0.0),
            (None, _) => set.unwrap_or(before),
        };

        let now = ui.input(|input| input.time);
        let has_keyboard = response.has_focus();
        let refusal = typed.map(Result::err).unwrap_or_else(|| {
            known.as_ref().filter(|it| !(it.is_over && has_keyboard))?.refusal.clone()
        });
        let time = known.filter(|_| !has_keyboard).map_or(now, |it| it.time);
        if has_keyboard || refusal.is_some() && now < time + REFUSAL_TIME {
            refusal.iter().for_each(|cause| show_refusal(ui, &response, cause, original));
            let typing = Typing { original, refusal, time, is_over: !has_keyboard };
            ui.data_mut(|data| data.insert_temp(id, typing));
        } else {
            ui.data_mut(|data| data.remove::<Typing>(id));
        }
        response.flags.set(egui::response::Flags::CHANGED, value.to_bits() != before.to_bits());
        response.accessible_name(self.name)
    }

    fn read(&self, text: &str) -> Result<f64, String> {
        let number = number_in(text, self.unit)?;
        match &self.range {
            Some(range) if !range.contains(&number) => {
                Err(format!("It must be from {} to {}", exact(*range.start()), exact(*range.end())))
            }
            _ if self.whole && number.fract() != 0.0 => Err("It must be a whole number".to_owned()),
            _ => Ok(number),
        }
    }
}

fn show_refusal(ui: &Ui, field: &Response, cause: &str, kept: f64) {
    let color = palette(ui).error;
    ui.painter().rect_stroke(field.rect, 4.0, (1.5, color), StrokeKind::Inside);
    Tooltip::always_open(ui.ctx().clone(), ui.layer_id(), field.id.with("refusal"), field.rect)
        .show(|ui| ui.colored_label(color, format!("{cause}. It stays {}.", exact(kept))));
    ui.ctx().request_repaint_after(Duration::from_secs_f64(REFUSAL_TIME / 4.0));
}

/// Every digit, since what is shown is what gets edited.
fn exact(number: f64) -> String {
    let plain = number.to_string();
    if plain.len() > 12 { format!("{number:e}") } else { plain }
}
