//! Reads and writes both kinds of `.blastmaterial`: a library, and from O3DE 22.10 on a single
//! material.

use std::path::Path;

use super::{
    fields::{read_number, warn_of_skipped_fields},
    round_trip::{bytes_of, kept_stream, xml_to_keep},
    stream::{Element, EngineClass, EngineField},
};
use crate::{
    diagnostic::FileError,
    disk::Encoded,
    formats::{LineFault, xml::is_xml_char},
    material::{Form, Library, Material, MaterialId, Origin, Property},
};

pub(super) const LIBRARY: EngineClass =
    EngineClass::new("BlastMaterialLibraryAsset", 1, "{55F38C86-0767-4E7F-830A-A4BF624BE4DA}");
pub(super) const SINGLE: EngineClass =
    EngineClass::new("Blast::MaterialAsset", 1, "{BA261DAC-2B87-4461-833B-914FD9020BD8}");
const ID: EngineClass =
    EngineClass::new("BlastMaterialId", 1, "{BDB30505-C93E-4A83-BDD7-41027802DE0A}");
const FLOAT: EngineClass = EngineClass::new("float", 0, "{EA2C3E90-AFBE-44D4-A90D-FAAF79BAF93D}");

/// A library's list of materials.
const LIST: EngineField =
    EngineClass::new("AZStd::vector", 0, "{918D446F-117B-5C7E-B5EE-9BAFAF9625BF}")
        .field("Properties");
/// A material in that list.
const ENTRY: EngineField = EngineClass::new(
    "BlastMaterialFromAssetConfiguration",
    1,
    "{E380E174-BCA3-4BBB-AA39-8FAD39005B12}",
)
.field("element");
const BASE_CLASS: EngineField =
    EngineClass::new("AssetData", 1, "{AF3F7D32-1536-422A-89F3-A11E1F5B5A9C}").field("BaseClass1");
const NAME: EngineField =
    EngineClass::new("AZStd::string", 0, "{03AAAB3F-5C47-5A66-9EBC-D5FA4DB353C9}")
        .field("MaterialName");
const UUID: EngineField = EngineClass::new("AZ::Uuid", 0, "{E152C105-A133-4D03-BBF8-3D4B2FBA3E2A}")
    .field("BlastMaterialId");

/// What the engine calls a material whose file gives it no name.
const DEFAULT_NAME: &str = "Default";
/// In characters. O3DE's editor cuts longer names off.
const LONGEST_NAME: usize = 64;

/// The fields under a material's element, which differ between the two kinds of file.
#[derive(Clone, Copy)]
struct MaterialLayout {
    /// Holds the six properties, and any name.
    values: EngineField,
    id: EngineField,
    is_in_library: bool,
}

const IN_LIBRARY: MaterialLayout = MaterialLayout {
    values: EngineClass::new(
        "BlastMaterialConfiguration",
        1,
        "{BEC875B1-26E4-4A4A-805E-0E880372720D}",
    )
    .field("Configuration"),
    id: ID.field("UID"),
    is_in_library: true,
};
const AS_SINGLE: MaterialLayout = MaterialLayout {
    values: EngineClass::new(
        "Blast::MaterialConfiguration",
        1,
        "{8F643AFB-D024-433B-B9CF-6932A5786DAB}",
    )
    .field("MaterialConfiguration"),
    id: ID.field("LegacyBlastMaterialId"),
    is_in_library: false,
};

fn field_of(property: Property) -> EngineField {
    FLOAT.field(match property {
        Property::Health => "Health",
        Property::ForceDivider => "ForceDivider",
        Property::MinDamageThreshold => "MinDamageThreshold",
        Property::MaxDamageThreshold => "MaxDamageThreshold",
        Property::StressLinearFactor => "StressLinearFactor",
        Property::StressAngularFactor => "StressAngularFactor",
    })
}

/// The fields under [`MaterialLayout::values`].
fn value_fields() -> Vec<EngineField> {
    Property::ALL.iter().copied().map(field_of).chain([NAME]).collect()
}

/// The engine writes seven decimals.
fn printed(value: f32) -> String {
    format!("{:.7}", f64::from(value))
}

impl MaterialLayout {
    /// The material's id is nil if `element` has none.
    fn read(self, element: &Element, warnings: &mut Vec<LineFault>) -> Material {
        warn_of_skipped_fields(element, &[self.values, self.id], warnings);
        let values = element.child(self.values);
        if let Some(values) = values {
            warn_of_skipped_fields(values, &value_fields(), warnings);
        }
        let value_element = |field: EngineField| values?.child(field);

        let mut material = Material::unnamed();
        material.name =
            value_element(NAME).and_then(Element::value).unwrap_or(DEFAULT_NAME).to_owned();
        for &property in Property::ALL {
            let number = value_element(field_of(property))
                .and_then(|number| read_number(number, property.label(), warnings));
            material.set(property, number.unwrap_or(property.default_value()));
        }
        if let Some(uuid) = element.child(self.id).and_then(|id| id.child(UUID)) {
            let text = uuid.value().unwrap_or_default();
            material.id = text.trim().parse().unwrap_or_else(|_| {
                let cause =
                    format!("{text:?} is not a UUID, so nothing can refer to this material");
                warnings.push(LineFault::new(uuid.line, cause));
                MaterialId::default()
            });
        }
        material
    }

    /// Writes every field into a new element.
    fn fill(self, element: &mut Element, material: &Material) {
        if self.is_in_library {
            self.set_value(element, NAME, material.name.clone());
        }
        for &property in Property::ALL {
            self.set_value(element, field_of(property), printed(material.get(property)));
        }
        self.set_id(element, material.id);
    }

    /// Writes only the fields that differ, so that the others keep their text.
    fn update(self, element: &mut Element, material: &Material) {
        let present = self.read(element, &mut Vec::new());
        if self.is_in_library && present.name != material.name {
            self.set_value(element, NAME, material.name.clone());
        }
        for &property in Property::ALL {
            if present.get(property).to_bits() != material.get(property).to_bits() {
                self.set_value(element, field_of(property), printed(material.get(property)));
            }
        }
        // A single material that never was in a library has no id, and is not given one.
        if present.id != material.id && (self.is_in_library || !present.id.is_nil()) {
            self.set_id(element, material.id);
        }
    }

    fn set_value(self, element: &mut Element, field: EngineField, value: String) {
        element.child_or_insert(self.values).child_or_insert(field).set_value(value);
    }

    fn set_id(self, element: &mut Element, id: MaterialId) {
        let uuid = element.child_or_insert(self.id).child_or_insert(UUID);
        uuid.set_value(format!("{{{id}}}").to_uppercase());
    }
}

/// A material's element, with the layout that it has.
pub(super) struct MaterialElement<'a> {
    element: &'a Element,
    layout: MaterialLayout,
}

impl MaterialElement<'_> {
    /// The line of the value that has this `key` in a RON library.
    pub fn line_of(&self, key: &str) -> usize {
        let (group, field) = match Property::ALL.iter().find(|property| property.key() == key) {
            Some(&property) => (self.layout.values, field_of(property)),
            None if key == "id" => (self.layout.id, UUID),
            None => (self.layout.values, NAME),
        };
        self.element.child(group).and_then(|group| group.child(field)).unwrap_or(self.element).line
    }

    /// Copies the fields that Blastlab does not know to an element of the other kind of file.
    fn copy_unknown_fields(&self, target: &mut Element, layout: MaterialLayout) {
        let unknown_in = |parent: &Element, known: &[EngineField]| -> Vec<Element> {
            parent.children.iter().filter(|child| !child.is_named_as_any(known)).cloned().collect()
        };
        let MaterialLayout { values, id, .. } = self.layout;
        if let Some(values) = self.element.child(values) {
            target
                .child_or_insert(layout.values)
                .children
                .extend(unknown_in(values, &value_fields()));
        }
        target.children.extend(unknown_in(self.element, &[values, id, BASE_CLASS]));
    }
}

/// The element of each material in a file of either kind.
pub(super) fn elements_in(stream: &Element) -> Vec<MaterialElement<'_>> {
    let Some(root) = stream.children.first() else { return Vec::new() };
    let Some(list) = root.child(LIST) else {
        return vec![MaterialElement { element: root, layout: AS_SINGLE }];
    };
    let entries = list.children.iter().filter(|child| child.fills(ENTRY));
    entries.map(|element| MaterialElement { element, layout: IN_LIBRARY }).collect()
}

/// The XML that a material kept: a library's entry, whose tag is `Class`, or a single's whole stream.
fn kept_element(material: &Material) -> Option<Element> {
    Element::parse(material.o3de.as_deref()?).ok()
}

fn library_entry(material: &Material) -> Element {
    let mut entry = Element::new(ENTRY);
    match kept_element(material) {
        Some(kept) if kept.tag == "Class" => {
            // A RON library may have kept an entry with a name or a type that the engine would skip.
            if kept.fills(ENTRY) {
                entry = kept;
            } else {
                entry.children = kept.children;
            }
            IN_LIBRARY.update(&mut entry, material);
        }
        kept => {
            IN_LIBRARY.fill(&mut entry, material);
            if let Some(element) = kept.as_ref().and_then(|stream| stream.children.first()) {
                let single = MaterialElement { element, layout: AS_SINGLE };
                single.copy_unknown_fields(&mut entry, IN_LIBRARY);
            }
        }
    }
    entry
}

fn single_stream(material: &Material) -> Element {
    match kept_element(material) {
        Some(mut stream) if stream.tag != "Class" && !stream.children.is_empty() => {
            AS_SINGLE.update(&mut stream.children[0], material);
            stream
        }
        kept => {
            let mut stream = Element::stream(SINGLE);
            let root = &mut stream.children[0];
            root.child_or_insert(BASE_CLASS);
            AS_SINGLE.fill(root, material);
            if let Some(element) = &kept {
                let entry = MaterialElement { element, layout: IN_LIBRARY };
                entry.copy_unknown_fields(root, AS_SINGLE);
            }
            stream
        }
    }
}

fn empty_library() -> Element {
    let mut stream = Element::stream(LIBRARY);
    stream.children[0].child_or_insert(LIST);
    stream
}

pub(super) fn read_library(
    mut stream: Element,
    crlf: bool,
    warnings: &mut Vec<LineFault>,
) -> Library {
    warn_of_skipped_fields(&stream.children[0], &[LIST], warnings);
    let list = &mut stream.children[0].child_or_insert(LIST).children;
    let mut materials = Vec::new();
    for entry in list.extract_if(.., |child| child.fills(ENTRY)) {
        let material = IN_LIBRARY.read(&entry, warnings);
        let o3de = xml_to_keep(&entry, &library_entry(&material)).map(Into::into);
        materials.push(Material { o3de, ..material });
    }
    for skipped in list {
        let cause = format!(
            "The engine skips this entry: its field must be `{}`, and its type {}",
            ENTRY.name, ENTRY.class.uuid
        );
        warnings.push(LineFault::new(skipped.line, cause));
    }
    let kept = xml_to_keep(&stream, &empty_library());
    Library { materials, origin: Some(Origin { form: Form::Library, crlf, kept }) }
}

/// `name` is the stem of the file, which is all that names a single material.
pub(super) fn read_single(
    stream: &Element,
    name: &str,
    crlf: bool,
    warnings: &mut Vec<LineFault>,
) -> Library {
    let material =
        Material { name: name.to_owned(), ..AS_SINGLE.read(&stream.children[0], warnings) };
    // A material without an id is about to be given one, which must not find its way into the file.
    let kept = if material.id.is_nil() {
        Some(stream.to_xml())
    } else {
        xml_to_keep(stream, &single_stream(&material))
    };
    let materials = vec![Material { o3de: kept.map(Into::into), ..material }];
    Library { materials, origin: Some(Origin { form: Form::Single, crlf, kept: None }) }
}

/// True if `library` was read from the file of a single material.
pub(crate) fn is_single(library: &Library) -> bool {
    library.origin.as_ref().is_some_and(|origin| origin.form == Form::Single)
}

/// The file of the single material `present`, with the values of `material`. The file's id stays,
/// as do the fields that Blastlab does not know.
pub(crate) fn updated_single_bytes(present: &Library, material: &Material) -> Vec<u8> {
    let mut updated = present.materials[0].clone();
    for &property in Property::ALL {
        updated.set(property, material.get(property));
    }
    bytes_of(&single_stream(&updated), present.origin.as_ref())
}

/// The file of a single material that is new at `path`. It gets the material's id unless the file's
/// name leads to that id anyway, so that the next save finds the file again.
pub(crate) fn new_single_bytes(material: &Material, path: &Path) -> Vec<u8> {
    let mut stream = single_stream(material);
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    if material.id != MaterialId::from_name(&stem) {
        AS_SINGLE.set_id(&mut stream.children[0], material.id);
    }
    bytes_of(&stream, None)
}

/// Encodes one file, of the same kind as the one that is `present` at `path`, as its project's engine
/// loads only that kind. A new file is a library, unless `library` came as a single material and
/// still has only one.
pub(crate) fn encode(
    library: &Library,
    path: &Path,
    present: Option<Library>,
) -> Result<Encoded, FileError> {
    let origin = library.origin.as_ref();
    let was_single = is_single(present.as_ref().unwrap_or(library));
    let mut losses = value_losses(library);
    let bytes = match (present, library.materials.as_slice()) {
        (present, [only]) if was_single => {
            losses.extend(name_loss(only, path));
            match present {
                Some(present) => updated_single_bytes(&present, only),
                None => bytes_of(&single_stream(only), origin),
            }
        }
        (Some(_), several) if was_single && !is_single(library) => {
            let cause = format!(
                "This file holds a single material, and cannot take {}; choose a folder",
                several.len()
            );
            return Err(FileError::new(path, cause));
        }
        (_, materials) => {
            if was_single {
                let loss = "The file becomes a library, which O3DE does not load from 22.10 on";
                losses.push(loss.to_owned());
            }
            losses.extend(materials.iter().filter_map(name_loss_in_library));
            let mut stream = kept_stream(origin, Form::Library).unwrap_or_else(empty_library);
            let list = stream.children[0].child_or_insert(LIST);
            list.children.extend(materials.iter().map(library_entry));
            bytes_of(&stream, origin)
        }
    };
    Ok(Encoded { files: vec![(path.to_owned(), bytes)], losses, makes_folders: false })
}

fn name_loss_in_library(Material { name, .. }: &Material) -> Option<String> {
    if name.chars().count() > LONGEST_NAME {
        Some(format!(
            "{name:?} is longer than the {LONGEST_NAME} characters that O3DE's editor keeps of a name"
        ))
    } else if !name.chars().all(is_xml_char) {
        Some(format!("{name:?} has characters that XML cannot hold; they become spaces"))
    } else {
        None
    }
}

/// Says so if saving `material` as a single one in `file` changes its name.
pub(crate) fn name_loss(material: &Material, file: &Path) -> Option<String> {
    let name = &material.name;
    let stem = file.file_stem()?.to_string_lossy();
    if *name == stem {
        return None;
    }
    Some(format!("{name:?} will be called {stem:?}, as a single material is named by its file"))
}

/// Says what neither kind of file can hold of `library`, apart from names.
pub(crate) fn value_losses(library: &Library) -> Vec<String> {
    /// Rounding by less than this share changes nothing that can be seen.
    const UNNOTICED: f32 = 1e-4;
    let mut losses = Vec::new();
    for material in &library.materials {
        for &property in Property::ALL {
            let value = material.get(property);
            let stored: f32 = printed(value).parse().unwrap_or(value);
            if (stored - value).abs() > UNNOTICED * value.abs() {
                losses.push(format!(
                    "{:?}: {} {value:e} becomes {stored}, as O3DE's files hold seven decimals",
                    material.name,
                    property.label()
                ));
            }
        }
    }
    if library.materials.iter().any(|material| material.color.is_some()) {
        losses.push("Preview colours are left out, as O3DE has none".to_owned());
    }
    if library.materials.iter().any(Material::has_editor_settings) {
        let loss = "Densities, fracture patterns, interiors and what variants were fitted to are \
                    left out, as O3DE's materials have none";
        losses.push(loss.to_owned());
    }
    losses
}
