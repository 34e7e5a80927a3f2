//! The fonts, sizes and colours of the window, in light and dark.

use std::sync::Arc;

use blastlab_core::{material::Color, sections::Severity};
use blastlab_runtime::Source;
use egui::{
    Color32, Context, CornerRadius, FontData, FontDefinitions, FontFamily, FontId, FontTweak, Id,
    Key, LayerId, Margin, Order, Stroke, StrokeKind, Style, TextStyle, Theme, Ui,
    epaint::text::VariationCoords, style::WidgetVisuals, vec2,
};

use crate::render::INTER_FONT;

/// The unit of all spacing, in points.
pub(super) const GAP: f32 = 4.0;
/// The height of a row in a list or form, in points.
pub(super) const ROW: f32 = 22.0;

/// Red, green and blue for X, Y and Z, as in other 3D programs.
pub(super) const AXIS_COLORS: [Color32; 3] = [hex(0xf25f6b), hex(0x86c943), hex(0x5aa2ff)];

// The names of our font families.
const BOLD: &str = "bold";
const ICONS: &str = "icons";

/// The colours of the light or the dark theme.
pub(super) struct Palette {
    /// The background of the menu and the status bar.
    pub bar: Color32,
    pub panel: Color32,
    /// The background of lists, plots and text fields.
    pub inset: Color32,
    /// The fill of buttons and other controls.
    pub control: Color32,
    pub control_hovered: Color32,
    /// Separators and the grids of plots.
    pub line: Color32,
    pub text: Color32,
    /// Secondary text.
    pub weak: Color32,
    pub accent: Color32,
    /// The background of selected rows and text.
    pub selection: Color32,
    pub good: Color32,
    pub warning: Color32,
    pub error: Color32,
    /// The colours of a plot's series. They follow Okabe and Ito, and differ with any colour vision.
    pub series: [Color32; 3],
}

pub(super) const fn hex(rgb: u32) -> Color32 {
    let [_, red, green, blue] = rgb.to_be_bytes();
    Color32::from_rgb(red, green, blue)
}

const DARK: Palette = Palette {
    bar: hex(0x15171b),
    panel: hex(0x1e2126),
    inset: hex(0x15171b),
    control: hex(0x2d3139),
    control_hovered: hex(0x3a3f49),
    line: hex(0x31353d),
    text: hex(0xe0e3e8),
    weak: hex(0x969daa),
    accent: hex(0xf5a142),
    selection: hex(0x54401f),
    good: hex(0x5cc89a),
    warning: hex(0xf0c24b),
    error: hex(0xff7d70),
    series: [hex(0x56b4e9), hex(0xcc79a7), hex(0x2fbf95)],
};

const LIGHT: Palette = Palette {
    bar: hex(0xe6e8ec),
    panel: hex(0xf4f5f7),
    inset: hex(0xffffff),
    control: hex(0xe0e3e8),
    control_hovered: hex(0xd0d4db),
    line: hex(0xd2d6dc),
    text: hex(0x1f232a),
    weak: hex(0x5d6572),
    accent: hex(0xb85c00),
    selection: hex(0xfbd9ac),
    good: hex(0x0b7d55),
    warning: hex(0x946600),
    error: hex(0xc4281c),
    series: [hex(0x0072b2), hex(0xb8548c), hex(0x009e73)],
};

pub(super) fn palette(ui: &Ui) -> &'static Palette {
    if ui.visuals().dark_mode { &DARK } else { &LIGHT }
}

pub(super) fn color(Color([red, green, blue]): Color) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

/// The colour of a source of damage, which is the same in both themes.
pub(super) fn source_color(source: Source) -> Color32 {
    hex(match source {
        Source::ShockWave => 0xe69f00,
        Source::Projectile => 0x56b4e9,
        Source::Ground => 0x009e73,
        Source::Debris => 0xcc79a7,
        Source::Gravity => 0xd55e00,
        Source::Wind => 0x4f7fe0,
        Source::Barrier => 0xe0564f,
        Source::Capsule => 0x9bd13b,
        Source::Shear => 0x9a7fd6,
        Source::Triangle => 0xf29fc5,
        Source::ImpactSpread => 0xa9794f,
        Source::Impulse => 0x8f98a3,
        Source::Spin => 0x3fc1c9,
        Source::Bullet => 0xd9c93a,
        Source::Shell => 0xb8467a,
        Source::Object => 0x7fb8a4,
    })
}

pub(super) fn severity_color(ui: &Ui, severity: Severity) -> Color32 {
    let palette = palette(ui);
    match severity {
        Severity::NoDamage => palette.good,
        Severity::Minor => palette.series[0],
        Severity::Moderate => palette.warning,
        Severity::Severe => palette.error,
    }
}

pub(super) fn bold(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name(BOLD.into()))
}

pub(super) fn icon_font(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name(ICONS.into()))
}

/// Sets the fonts and both themes. Call it before the first frame.
pub(super) fn install(context: &Context) {
    context.set_fonts(fonts());
    context.style_mut_of(Theme::Dark, |style| apply(style, &DARK));
    context.style_mut_of(Theme::Light, |style| apply(style, &LIGHT));
}

fn fonts() -> FontDefinitions {
    let mut fonts = FontDefinitions::default();
    let fallbacks = fonts.families[&FontFamily::Proportional].clone();
    let inter = |weight: f32| {
        let tweak =
            FontTweak { coords: VariationCoords::new([("wght", weight)]), ..FontTweak::default() };
        FontData::from_static(INTER_FONT).tweak(tweak)
    };
    let mut add = |name: &str, family: FontFamily, data: FontData| {
        fonts.font_data.insert(name.to_owned(), Arc::new(data));
        fonts.families.insert(family, [vec![name.to_owned()], fallbacks.clone()].concat());
    };
    add("text", FontFamily::Proportional, inter(420.0));
    add(BOLD, FontFamily::Name(BOLD.into()), inter(620.0));
    add(
        ICONS,
        FontFamily::Name(ICONS.into()),
        FontData::from_static(lucide_icons::LUCIDE_FONT_BYTES),
    );
    fonts
}

fn apply(style: &mut Style, palette: &Palette) {
    style.text_styles.extend([
        (TextStyle::Small, FontId::proportional(11.0)),
        (TextStyle::Body, FontId::proportional(12.5)),
        (TextStyle::Button, FontId::proportional(12.5)),
        (TextStyle::Heading, bold(14.0)),
    ]);
    style.interaction.selectable_labels = false;
    style.interaction.tooltip_delay = 0.35;

    let spacing = &mut style.spacing;
    spacing.item_spacing = vec2(1.5 * GAP, GAP);
    spacing.button_padding = vec2(2.0 * GAP, 2.0);
    spacing.interact_size = vec2(ROW, ROW);
    spacing.window_margin = Margin::same(14);
    spacing.slider_rail_height = GAP;
    spacing.tooltip_width = 340.0;
    spacing.combo_height = 440.0;
    spacing.scroll.dormant_handle_opacity = 0.4;
    spacing.scroll.floating_allocated_width = 1.5 * GAP;

    let visuals = &mut style.visuals;
    visuals.panel_fill = palette.panel;
    visuals.window_fill = palette.panel;
    visuals.window_stroke = Stroke::new(1.0, palette.control_hovered);
    visuals.window_corner_radius = CornerRadius::same(8);
    visuals.extreme_bg_color = palette.inset;
    visuals.weak_text_color = Some(palette.weak);
    visuals.warn_fg_color = palette.warning;
    visuals.error_fg_color = palette.error;
    visuals.selection.bg_fill = palette.selection;
    visuals.selection.stroke = Stroke::new(1.0, palette.accent);
    visuals.text_cursor.stroke.color = palette.accent;
    visuals.handle_shape = egui::style::HandleShape::Circle;

    let style_widget = |widget: &mut WidgetVisuals, fill: Color32, outline: Color32| {
        widget.bg_fill = fill;
        widget.weak_bg_fill = fill;
        widget.bg_stroke = Stroke::new(1.0, outline);
        widget.fg_stroke = Stroke::new(1.0, palette.text);
        widget.corner_radius = CornerRadius::same(4);
        widget.expansion = 0.0;
    };
    let widgets = &mut visuals.widgets;
    style_widget(&mut widgets.noninteractive, palette.panel, palette.line);
    style_widget(&mut widgets.inactive, palette.control, Color32::TRANSPARENT);
    style_widget(&mut widgets.hovered, palette.control_hovered, Color32::TRANSPARENT);
    style_widget(&mut widgets.active, palette.control_hovered, palette.accent);
    style_widget(&mut widgets.open, palette.control, Color32::TRANSPARENT);
}

/// Draws a ring round the widget that has the keyboard focus, from a press of Tab until the next click.
pub(super) fn draw_focus_ring(context: &Context) {
    let id = Id::unique("focus ring");
    let tabbed = context.input(|input| input.key_pressed(Key::Tab));
    let clicked = context.input(|input| input.pointer.any_pressed());
    let was_shown = context.data(|data| data.get_temp(id)).unwrap_or(false);
    let is_shown = tabbed || (was_shown && !clicked);
    context.data_mut(|data| data.insert_temp(id, is_shown));

    if is_shown
        && let Some(focused) = context.memory(|memory| memory.focused())
        && let Some(widget) = context.read_response(focused)
    {
        let stroke = Stroke::new(1.5, context.global_style().visuals.strong_text_color());
        let painter = context.layer_painter(LayerId::new(Order::Tooltip, id));
        painter.rect_stroke(widget.interact_rect, 4.0, stroke, StrokeKind::Middle);
    }
}

/// Black or white, whichever is easier to read on `fill`.
pub(super) fn text_color_on(fill: Color) -> Color32 {
    if fill.is_light() { Color32::BLACK } else { Color32::WHITE }
}
