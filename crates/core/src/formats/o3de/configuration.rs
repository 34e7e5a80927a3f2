//! Reads and writes `default.blastconfiguration`. Version 1 names a library. Version 2, which came
//! with O3DE 22.10, has only the stress solver's iterations.

use std::path::Path;

use uuid::Uuid;

use super::{
    fields::{read_number, warn_of_skipped_fields},
    materials,
    round_trip::{bytes_of, kept_stream, xml_to_keep},
    stream::{Element, EngineClass, EngineField},
};
use crate::{
    disk::{MATERIAL_EXTENSION, has_extension},
    document::Configuration,
    formats::LineFault,
    material::{Form, Origin, RuleSet},
};

pub(super) const CONFIGURATION: EngineClass =
    EngineClass::new("BlastGlobalConfiguration", 1, "{0B9DB6DD-0008-4EF6-9D75-141061144353}");
const LIBRARY: EngineField = EngineClass::new("Asset", 2, "{77A19D40-8731-4D3C-9041-1B43047366A4}")
    .field("BlastMaterialLibrary");
const ITERATIONS: EngineField =
    EngineClass::new("unsigned int", 0, "{43DA906B-7DEF-4CA8-9790-854106D3F983}")
        .field("StressSolverIterations");

/// How a configuration names its library. The engine goes by the GUID, and the path is only a hint.
#[derive(Default)]
pub(crate) struct LibraryReference {
    pub guid: Uuid,
    /// True if the number after the GUID is 0. It picks one of the assets that the engine makes
    /// from the file, and a library is the first.
    pub is_first_product: bool,
    hint: String,
}

impl LibraryReference {
    /// `asset_path` is the library's path from the folder that the engine scans, with `/` in it.
    pub fn to(asset_path: &str) -> Self {
        let hint = asset_path.to_ascii_lowercase();
        let guid = if hint.is_empty() { Uuid::nil() } else { guid_of(&hint) };
        Self { guid, is_first_product: true, hint }
    }

    /// The reference in the file that `configuration` was read from, if the engine would follow it.
    pub fn of(configuration: &Configuration) -> Option<Self> {
        if has_single_materials(configuration) {
            return None;
        }
        let stream = stream_of(configuration, &LibraryTarget::unseen(configuration));
        Self::in_stream(&stream).filter(|reference| !reference.guid.is_nil())
    }

    /// Parses a value such as `id={GUID}:0,type={GUID},hint={assets/a.blastmaterial}`.
    fn in_stream(stream: &Element) -> Option<Self> {
        let text = stream.children.first()?.child(LIBRARY)?.value()?;
        let braced_after = |opening: &str| {
            let (_, rest) = text.split_once(opening)?;
            let (inside, _) = rest.split_once('}')?;
            Some(inside)
        };
        let product = text.split_once("}:").and_then(|(_, rest)| rest.split(',').next());
        Some(Self {
            guid: braced_after("id={")?.parse().ok()?,
            is_first_product: product.unwrap_or_default().trim().bytes().all(|digit| digit == b'0'),
            hint: braced_after("hint={").unwrap_or_default().to_owned(),
        })
    }

    fn text(&self, has_load_behaviour: bool) -> String {
        const QUEUE_LOAD: u8 = 1;
        const NO_LOAD: u8 = 2;
        let guid = self.guid.braced().to_string().to_uppercase();
        let mut text =
            format!("id={guid}:0,type={},hint={{{}}}", materials::LIBRARY.uuid, self.hint);
        if has_load_behaviour {
            let behaviour = if self.guid.is_nil() { NO_LOAD } else { QUEUE_LOAD };
            text += &format!(",loadBehavior={behaviour}");
        }
        text
    }
}

/// What the writer needs to know about the file that `Configuration::library` names.
pub(crate) struct LibraryTarget {
    pub reference: LibraryReference,
    pub exists: bool,
}

impl LibraryTarget {
    /// The target as far as it is known without a look at the project's folder.
    pub fn unseen(configuration: &Configuration) -> Self {
        let reference = LibraryReference::to(&configuration.library.replace('\\', "/"));
        Self { reference, exists: false }
    }
}

/// The GUID that the engine gives a source file. It is like a version 5 UUID of the path, but with
/// no namespace, and with the engine's own masks.
pub(crate) fn guid_of(path: &str) -> Uuid {
    let digest =
        sha1_smol::Sha1::from(path.to_ascii_lowercase().replace('\\', "/")).digest().bytes();
    let mut bytes: [u8; 16] = std::array::from_fn(|index| digest[index]);
    bytes[8] = bytes[8] & 0xbf | 0x80;
    bytes[6] = bytes[6] & 0x5f | 0x50;
    Uuid::from_bytes(bytes)
}

pub(super) fn read(stream: &Element, crlf: bool, warnings: &mut Vec<LineFault>) -> Configuration {
    let root = &stream.children[0];
    warn_of_skipped_fields(root, &[LIBRARY, ITERATIONS], warnings);
    let reference = LibraryReference::in_stream(stream);
    if let Some(element) = root.child(LIBRARY)
        && let Some(cause) = fault_of(reference.as_ref())
    {
        warnings.push(LineFault::new(element.line, cause));
    }

    let version = root.attribute("version").and_then(|version| version.parse::<u32>().ok());
    let form = if version >= Some(2) { Form::IterationsOnly } else { Form::WithLibrary };
    let mut configuration = Configuration {
        rules: RuleSet::O3de,
        origin: Some(Origin { form, crlf, kept: None }),
        ..Configuration::default()
    };
    configuration.library = match reference {
        Some(reference) if form == Form::WithLibrary && !reference.guid.is_nil() => reference.hint,
        _ => String::new(),
    };
    if let Some(iterations) = iterations_in(root, warnings) {
        configuration.stress_solver_iterations = iterations;
    }

    let usual = stream_of(&configuration, &LibraryTarget::unseen(&configuration));
    configuration.origin = Some(Origin { form, crlf, kept: xml_to_keep(stream, &usual) });
    configuration
}

/// Why the engine loads no library by a field that is there. `reference` is what the field parsed to.
fn fault_of(reference: Option<&LibraryReference>) -> Option<String> {
    match reference {
        None => Some("The library's reference cannot be read, so the engine loads none".to_owned()),
        Some(LibraryReference { guid, hint, .. }) if guid.is_nil() && !hint.is_empty() => {
            Some(format!("The library's GUID is all zeros, so the engine does not load {hint}"))
        }
        Some(_) => None,
    }
}

/// The engine reads a negative number as C does, by counting down from the largest.
fn iterations_in(root: &Element, warnings: &mut Vec<LineFault>) -> Option<u32> {
    let element = root.child(ITERATIONS)?;
    let label = Configuration::ITERATIONS.label;
    let written: i64 = read_number(element, label, warnings)?;
    let read = written as u32;
    if i64::from(read) != written {
        let cause = format!("{label} is {written}, which the engine reads as {read}");
        warnings.push(LineFault::new(element.line, cause));
    }
    Some(read)
}

/// Whether the project's materials are the single files in it, as they are from 22.10 on.
pub(crate) fn has_single_materials(configuration: &Configuration) -> bool {
    configuration.origin.as_ref().is_some_and(|origin| origin.form == Form::IterationsOnly)
}

/// The stream that was kept, with only those values changed that differ, or else a new one.
fn stream_of(configuration: &Configuration, library: &LibraryTarget) -> Element {
    let (form, version) = if has_single_materials(configuration) {
        (Form::IterationsOnly, 2)
    } else {
        (Form::WithLibrary, 1)
    };
    let kept = kept_stream(configuration.origin.as_ref(), form);
    let is_new = kept.is_none();
    let mut stream =
        kept.unwrap_or_else(|| Element::stream(EngineClass { version, ..CONFIGURATION }));

    let present = LibraryReference::in_stream(&stream).unwrap_or_default();
    let has_same_guid = present.guid == library.reference.guid;
    let is_right = if library.exists {
        has_same_guid && present.is_first_product
    } else {
        // A reference to a file that is not here may be right where the project is whole.
        has_same_guid || (!present.guid.is_nil() && present.hint == configuration.library)
    };
    let root = &mut stream.children[0];
    if form == Form::WithLibrary && (is_new || !is_right) {
        let element = root.child_or_insert(LIBRARY);
        // Lumberyard's references are of version 1, which has no load behaviour.
        element.set_value(library.reference.text(element.attribute("version") != Some("1")));
    }

    let iterations = configuration.stress_solver_iterations;
    let default = Configuration::default().stress_solver_iterations;
    if is_new || iterations_in(root, &mut Vec::new()).unwrap_or(default) != iterations {
        root.child_or_insert(ITERATIONS).set_value(iterations.to_string());
    }
    stream
}

/// The line of the value that has this `key` in a RON configuration.
pub(super) fn line_of(stream: &Element, key: &str) -> Option<usize> {
    let root = stream.children.first()?;
    Some(root.child(if key == "library" { LIBRARY } else { ITERATIONS }).unwrap_or(root).line)
}

/// The rule set and the severity bands are not the engine's, and are not written.
pub(crate) fn file_bytes(configuration: &Configuration, library: &LibraryTarget) -> Vec<u8> {
    bytes_of(&stream_of(configuration, library), configuration.origin.as_ref())
}

/// Says so if the engine cannot use the library that `configuration` names.
pub(crate) fn library_loss(configuration: &Configuration) -> Option<String> {
    let library = &configuration.library;
    if library.is_empty() {
        None
    } else if has_single_materials(configuration) {
        Some(format!(
            "The library {library} is left out, as a configuration names none from O3DE 22.10 on"
        ))
    } else if !has_extension(library.as_ref(), MATERIAL_EXTENSION) {
        Some(format!(
            "O3DE cannot load the library {library}; save it as a .{MATERIAL_EXTENSION} and choose \
             that"
        ))
    } else if library.starts_with("..") || Path::new(library).is_absolute() || library.contains('}')
    {
        Some(format!(
            "O3DE cannot find the library {library}; it must be inside the project, with no }} in \
             its path"
        ))
    } else {
        None
    }
}
