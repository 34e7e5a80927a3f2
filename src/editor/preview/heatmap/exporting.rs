//! Writes the damage on show as a table, a snapshot or a picture.

use std::{error::Error, path::Path};

use blastlab_core::{
    diagnostic::FileError,
    formats::FileKind,
    project::OutputKind,
    report::{self, Heatmap},
    sections::Snapshot,
};

use super::{command::DamageExport, reading::DamageReading};
use crate::{editor::shell::HandlerContext, render::Image};

/// The width and height of the picture's SVG.
const SHEET_SIZE: [f32; 2] = [440.0, 570.0];
/// The PNG's pixels to each unit of the SVG.
const PNG_SCALE: f32 = 3.0;

pub(super) fn write(
    reading: Option<&DamageReading>,
    export: DamageExport,
    path: &Path,
    context: &mut HandlerContext<'_>,
) -> Result<(), FileError> {
    let Some(reading) = reading else {
        return Err(FileError::new(path, "There is no vehicle damage to export"));
    };
    if context.workspace.snapshot.is_none() && context.preview.current().is_none() {
        return Err(FileError::new(
            path,
            "The heatmap is of an earlier run; try again when the preview runs",
        ));
    }

    let bytes = encode(reading, export).map_err(|error| FileError::new(path, error.to_string()))?;
    // The JSON opens again as a snapshot.
    let writing = if export == DamageExport::Json {
        OutputKind::Document(Snapshot::KIND)
    } else {
        OutputKind::Report
    };
    context.workspace.write_output(path, writing, bytes)?;
    context.status.tell_exported(path);
    Ok(())
}

fn encode(reading: &DamageReading, export: DamageExport) -> Result<Vec<u8>, Box<dyn Error>> {
    Ok(match export {
        DamageExport::SectionsCsv => report::sections_csv(&reading.assessment)?,
        DamageExport::LocationsCsv => report::locations_csv(&reading.assessment)?,
        DamageExport::Json => {
            format!("{:#}\n", report::assessment_json(&reading.assessment, &reading.bands)).into()
        }
        DamageExport::Png => png(reading)?,
    })
}

/// The heatmap under its captions, on white.
fn png(reading: &DamageReading) -> Result<Vec<u8>, Box<dyn Error>> {
    let heading =
        vec![reading.caption.clone(), reading.summary.clone(), reading.scale_title().to_owned()];
    let sheet = Heatmap { heading, ..reading.heatmap() };

    let [width, height] = SHEET_SIZE.map(|side| (side * PNG_SCALE) as u32);
    let mut image =
        Image { size: [width, height], pixels: vec![[u8::MAX; 4]; (width * height) as usize] };
    image.draw_svg(&sheet.svg(SHEET_SIZE).0, PNG_SCALE)?;
    Ok(image.to_png()?)
}
