//! Both generations of `default.blastconfiguration`.

use std::path::Path;

use uuid::Uuid;

use super::{
    Doubts, bytes_of, doubt_strangers, ignored, kept, materials, read_number,
    stream::{Class, Element},
    template,
};
use crate::{
    disk::{Encoded, Listing, MATERIAL_EXTENSION, ProjectFolder, has_extension},
    document::{Configuration, Flaw, RuleSet},
    material::{Form, Origin},
};

pub(crate) const CONFIGURATION: Class =
    Class("BlastGlobalConfiguration", 1, "{0B9DB6DD-0008-4EF6-9D75-141061144353}");
const LIBRARY: (&str, Class) =
    ("BlastMaterialLibrary", Class("Asset", 2, "{77A19D40-8731-4D3C-9041-1B43047366A4}"));
const ITERATIONS: (&str, Class) =
    ("StressSolverIterations", Class("unsigned int", 0, "{43DA906B-7DEF-4CA8-9790-854106D3F983}"));

/// The engine finds a library by its GUID. The path is only a hint.
#[derive(Default)]
struct LibraryReference {
    guid: Uuid,
    /// Which of a source file's products it is. A library is its file's first, which is 0.
    is_first_product: bool,
    hint: String,
}

impl LibraryReference {
    fn in_stream(stream: &Element) -> Option<Self> {
        let text = stream.children.first()?.child(LIBRARY)?.value()?;
        let braced = |key: &str| Some(text.split_once(key)?.1.split_once('}')?.0);
        Some(Self {
            guid: braced("id={")?.parse().ok()?,
            is_first_product: text.split_once("}:").is_none_or(|(_, rest)| {
                rest.split(',').next().unwrap_or_default().trim().bytes().all(|it| it == b'0')
            }),
            hint: braced("hint={").unwrap_or_default().to_owned(),
        })
    }

    /// `library` is relative to the project's `root`. A gem's files count from its Assets folder.
    fn to(library: &str, root: Option<&Path>) -> Self {
        let library = library.replace('\\', "/");
        let mut folders = Path::new(&library)
            .ancestors()
            .skip(1)
            .filter(|it| it.file_name().is_some_and(|it| it.eq_ignore_ascii_case("assets")));
        let gem = folders.find(|assets| {
            root.is_some_and(|root| root.join(assets).with_file_name("gem.json").is_file())
        });
        let start = gem.map_or(0, |assets| assets.as_os_str().len() + 1);
        let hint = library.get(start..).unwrap_or(&library).to_ascii_lowercase();
        Self {
            guid: if hint.is_empty() { Uuid::nil() } else { guid_of(&hint) },
            is_first_product: true,
            hint,
        }
    }

    fn text(&self, has_load_behaviour: bool) -> String {
        let (guid, hint) = (self.guid.braced().to_string().to_uppercase(), &self.hint);
        // 1 is queued, and 2 is not loaded.
        let behaviour = format!(",loadBehavior={}", if self.guid.is_nil() { 2 } else { 1 });
        format!(
            "id={guid}:0,type={},hint={{{hint}}}{}",
            materials::LIBRARY.2,
            if has_load_behaviour { &behaviour } else { "" }
        )
    }
}

/// Like a version 5 UUID, but with no namespace, and with the engine's own masks.
pub(crate) fn guid_of(path: &str) -> Uuid {
    let digest =
        sha1_smol::Sha1::from(path.to_ascii_lowercase().replace('\\', "/")).digest().bytes();
    let mut bytes: [u8; 16] = std::array::from_fn(|index| digest[index]);
    bytes[8] = bytes[8] & 0xbf | 0x80;
    bytes[6] = bytes[6] & 0x5f | 0x50;
    Uuid::from_bytes(bytes)
}

pub(crate) fn read(stream: &Element, crlf: bool, doubts: &mut Doubts) -> Configuration {
    let root = &stream.children[0];
    doubt_strangers(root, &[LIBRARY, ITERATIONS], doubts);
    let reference = LibraryReference::in_stream(stream);
    if let (Some(element), None) = (root.child(LIBRARY), &reference) {
        doubts.push((
            element.line,
            "The library's reference cannot be read, so the engine loads none".to_owned(),
        ));
    }
    if let (Some(element), Some(LibraryReference { guid, hint, .. })) =
        (root.child(LIBRARY), &reference)
        && guid.is_nil()
        && !hint.is_empty()
    {
        doubts.push((
            element.line,
            format!("The library's GUID is all zeros, so the engine does not load {hint}"),
        ));
    }
    let iterations = iterations_in(root, doubts);
    let is_old = root
        .attribute("version")
        .and_then(|it| it.parse::<u32>().ok())
        .is_none_or(|version| version < 2);
    let form = if is_old { Form::WithLibrary } else { Form::IterationsOnly };
    let usual = Configuration::default();
    let mut configuration = Configuration {
        library: reference.filter(|it| is_old && !it.guid.is_nil()).unwrap_or_default().hint,
        stress_solver_iterations: iterations.unwrap_or(usual.stress_solver_iterations),
        rules: RuleSet::O3de,
        origin: Some(Origin { form, crlf, kept: None }),
        ..usual
    };
    configuration.origin =
        Some(Origin { form, crlf, kept: kept(stream, &stream_of(&configuration, None)) });
    configuration
}

/// The engine reads a negative number as C does, by counting down from the largest.
fn iterations_in(root: &Element, doubts: &mut Doubts) -> Option<u32> {
    let (element, label) = (root.child(ITERATIONS)?, Configuration::ITERATIONS.label);
    let written: i64 = read_number(element, label, doubts)?;
    let read = written as u32;
    if i64::from(read) != written {
        doubts.push((
            element.line,
            format!("{label} is {written}, which the engine reads as {read}"),
        ));
    }
    Some(read)
}

fn form_of(configuration: &Configuration) -> Form {
    configuration
        .origin
        .as_ref()
        .map(|it| it.form)
        .filter(|&it| it == Form::IterationsOnly)
        .unwrap_or(Form::WithLibrary)
}

/// Whether the project's materials are the single files in it, as they are from 22.10 on.
pub(crate) fn has_single_materials(configuration: &Configuration) -> bool {
    form_of(configuration) == Form::IterationsOnly
}

fn stream_of(configuration: &Configuration, root: Option<&Path>) -> Element {
    let form = form_of(configuration);
    let former = template(configuration.origin.as_ref(), form);
    let version = if form == Form::WithLibrary { 1 } else { 2 };
    let mut stream = former
        .clone()
        .unwrap_or_else(|| Element::stream(Class(CONFIGURATION.0, version, CONFIGURATION.2)));

    let wanted = LibraryReference::to(&configuration.library, root);
    let present = former.as_ref().map(|it| LibraryReference::in_stream(it).unwrap_or_default());
    // A reference to a file that is not here may be right where the project is whole.
    let is_here = root.is_some_and(|root| root.join(&configuration.library).is_file());
    let is_right = |it: LibraryReference| {
        let is_untouched = !it.guid.is_nil() && it.hint == configuration.library && !is_here;
        is_untouched || it.guid == wanted.guid && (it.is_first_product || !is_here)
    };
    if form == Form::WithLibrary && !present.is_some_and(is_right) {
        let element = stream.children[0].child_mut(LIBRARY);
        // Lumberyard's references are of version 1.
        element.set_value(wanted.text(element.attribute("version") != Some("1")));
    }
    let iterations = configuration.stress_solver_iterations;
    let present = iterations_in(&stream.children[0], &mut Doubts::new());
    if former.is_none()
        || present.unwrap_or(Configuration::default().stress_solver_iterations) != iterations
    {
        stream.children[0].child_mut(ITERATIONS).set_value(iterations.to_string());
    }
    stream
}

pub(crate) fn line_of(stream: &Element, key: &str) -> Option<usize> {
    let root = stream.children.first()?;
    Some(root.child(if key == "library" { LIBRARY } else { ITERATIONS }).unwrap_or(root).line)
}

/// Points a project's configuration at the file that the engine would load. The hint is in lower
/// case, and may be stale. Returns why the engine would load no library although the file is there.
pub(crate) fn find_library(
    configuration: &mut Configuration,
    project: &ProjectFolder,
    holds_a_single: fn(&Path) -> bool,
) -> Option<Flaw> {
    let LibraryReference { guid, is_first_product, .. } =
        LibraryReference::in_stream(&stream_of(configuration, None))
            .filter(|it| !it.guid.is_nil() && !has_single_materials(configuration))?;
    let is_it = |stored: &String| LibraryReference::to(stored, Some(project.root())).guid == guid;
    if !(is_it(&configuration.library) && project.resolve(&configuration.library).is_file()) {
        let stored: Vec<String> = Listing::of_materials(project.root())
            .files
            .iter()
            .map(|path| project.store(path))
            .collect();
        let is_hinted = |it: &&String| it.eq_ignore_ascii_case(&configuration.library);
        if let Some(found) = stored.iter().find(|it| is_it(it)).or(stored.iter().find(is_hinted)) {
            configuration.library = found.clone();
        }
    }

    let (library, file) = (&configuration.library, project.resolve(&configuration.library));
    let cause = if !file.is_file() {
        return None;
    } else if !is_it(library) {
        format!("No file has the library's GUID; {library} is only its hint")
    } else if !is_first_product {
        "The number after the library's GUID is not 0".to_owned()
    } else if ignored::is_ignored(library.as_ref()) {
        format!("{library} is in a folder that O3DE ignores")
    } else if holds_a_single(&file) {
        format!("{library} is a single material, not a library")
    } else {
        return None;
    };
    Some(Flaw::at(
        "library",
        format!("{cause}, so the engine loads none and everything has Health 1"),
    ))
}

/// The rule set and the severity bands are not the engine's, and are not written here.
pub(crate) fn encode(configuration: &Configuration, path: &Path) -> Encoded {
    let library = &configuration.library;
    let loss = if library.is_empty() {
        None
    } else if has_single_materials(configuration) {
        Some(format!(
            "The library {library} is left out, as a configuration names none from O3DE 22.10 on"
        ))
    } else if !has_extension(library.as_ref(), MATERIAL_EXTENSION) {
        Some(format!(
            "O3DE cannot load the library {library}; save it as a .{MATERIAL_EXTENSION} and choose that"
        ))
    } else if library.starts_with("..") || Path::new(library).is_absolute() || library.contains('}')
    {
        Some(format!(
            "O3DE cannot find the library {library}; it must be inside the project, with no }} in its path"
        ))
    } else {
        None
    };
    let bytes = bytes_of(&stream_of(configuration, path.parent()), configuration.origin.as_ref());
    Encoded {
        files: vec![(path.to_owned(), bytes)],
        losses: loss.into_iter().collect(),
        makes_folders: false,
    }
}
