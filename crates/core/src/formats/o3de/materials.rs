//! Both kinds of `.blastmaterial`.

use std::path::Path;

use super::{
    Doubts, bytes_of, doubt_strangers, kept, read_number,
    stream::{Class, Element},
    template,
};
use crate::{
    diagnostic::FileError,
    disk::Encoded,
    formats::xml::is_xml_char,
    material::{Form, Library, Material, MaterialId, Origin, Property},
};

type EngineField = (&'static str, Class);

pub(crate) const LIBRARY: Class =
    Class("BlastMaterialLibraryAsset", 1, "{55F38C86-0767-4E7F-830A-A4BF624BE4DA}");
pub(crate) const SINGLE: Class =
    Class("Blast::MaterialAsset", 1, "{BA261DAC-2B87-4461-833B-914FD9020BD8}");
const ENTRY: Class =
    Class("BlastMaterialFromAssetConfiguration", 1, "{E380E174-BCA3-4BBB-AA39-8FAD39005B12}");
const ID: Class = Class("BlastMaterialId", 1, "{BDB30505-C93E-4A83-BDD7-41027802DE0A}");
const FLOAT: Class = Class("float", 0, "{EA2C3E90-AFBE-44D4-A90D-FAAF79BAF93D}");
const LIST: EngineField =
    ("Properties", Class("AZStd::vector", 0, "{918D446F-117B-5C7E-B5EE-9BAFAF9625BF}"));
const BASE: EngineField =
    ("BaseClass1", Class("AssetData", 1, "{AF3F7D32-1536-422A-89F3-A11E1F5B5A9C}"));
const NAME: EngineField =
    ("MaterialName", Class("AZStd::string", 0, "{03AAAB3F-5C47-5A66-9EBC-D5FA4DB353C9}"));
const UUID: EngineField =
    ("BlastMaterialId", Class("AZ::Uuid", 0, "{E152C105-A133-4D03-BBF8-3D4B2FBA3E2A}"));

/// What every item of a list is called.
const ENTRY_FIELD: &str = "element";
/// What the engine calls a material whose file gives it no name.
const DEFAULT_NAME: &str = "Default";
const LONGEST_NAME: usize = 64;

/// Where a material's parts are, under the element that stands for it.
#[derive(Clone, Copy)]
pub(crate) struct Layout {
    values: EngineField,
    id: EngineField,
    has_name: bool,
}

const IN_LIBRARY: Layout = Layout {
    values: (
        "Configuration",
        Class("BlastMaterialConfiguration", 1, "{BEC875B1-26E4-4A4A-805E-0E880372720D}"),
    ),
    id: ("UID", ID),
    has_name: true,
};
const ALONE: Layout = Layout {
    values: (
        "MaterialConfiguration",
        Class("Blast::MaterialConfiguration", 1, "{8F643AFB-D024-433B-B9CF-6932A5786DAB}"),
    ),
    id: ("LegacyBlastMaterialId", ID),
    has_name: false,
};

fn field_of(property: Property) -> EngineField {
    let name = match property {
        Property::Health => "Health",
        Property::ForceDivider => "ForceDivider",
        Property::MinDamageThreshold => "MinDamageThreshold",
        Property::MaxDamageThreshold => "MaxDamageThreshold",
        Property::StressLinearFactor => "StressLinearFactor",
        Property::StressAngularFactor => "StressAngularFactor",
    };
    (name, FLOAT)
}

fn known_values() -> Vec<EngineField> {
    Property::ALL.iter().map(|&it| field_of(it)).chain([NAME]).collect()
}

fn printed(value: f32) -> String {
    format!("{:.7}", f64::from(value))
}

impl Layout {
    /// The id is nil if there is none.
    fn read(self, holder: &Element, doubts: &mut Doubts) -> Material {
        let (mut material, values) = (Material::unnamed(), holder.child(self.values));
        doubt_strangers(holder, &[self.values, self.id], doubts);
        values.iter().for_each(|values| doubt_strangers(values, &known_values(), doubts));
        material.name =
            values.and_then(|it| it.child(NAME)?.value()).unwrap_or(DEFAULT_NAME).to_owned();
        for &property in Property::ALL {
            let value = values.and_then(|it| {
                read_number(it.child(field_of(property))?, property.label(), doubts)
            });
            material.set(property, value.unwrap_or(property.default_value()));
        }
        if let Some(element) = holder.child(self.id).and_then(|it| it.child(UUID)) {
            let text = element.value().unwrap_or_default();
            material.id = text.trim().parse().unwrap_or_else(|_| {
                doubts.push((
                    element.line,
                    format!("{text:?} is not a UUID, so nothing can refer to this material"),
                ));
                MaterialId::default()
            });
        }
        material
    }

    /// Sets what `holder` does not say already, or everything if it is new.
    fn write(self, material: &Material, holder: &mut Element, is_new: bool) {
        let present = self.read(holder, &mut Doubts::new());
        if self.has_name && (is_new || present.name != material.name) {
            holder.child_mut(self.values).child_mut(NAME).set_value(material.name.clone());
        }
        for &property in Property::ALL {
            if is_new || present.get(property).to_bits() != material.get(property).to_bits() {
                holder
                    .child_mut(self.values)
                    .child_mut(field_of(property))
                    .set_value(printed(material.get(property)));
            }
        }
        // A single material that never was in a library has no id, and is not given one.
        if is_new || (present.id != material.id && (self.has_name || !present.id.is_nil())) {
            self.write_id(material.id, holder);
        }
    }

    fn write_id(self, id: MaterialId, holder: &mut Element) {
        holder.child_mut(self.id).child_mut(UUID).set_value(format!("{{{id}}}").to_uppercase());
    }
}

fn entry_of(material: &Material) -> Element {
    match material.o3de.as_deref().and_then(|xml| Element::parse(xml).ok()) {
        Some(former) if former.tag == "Class" => {
            // A RON library may have kept one with a name or a type that the engine would skip.
            let mut entry =
                if is_entry(&former) { former.clone() } else { Element::new(ENTRY, ENTRY_FIELD) };
            entry.children = former.children;
            IN_LIBRARY.write(material, &mut entry, false);
            entry
        }
        other => {
            let mut entry = Element::new(ENTRY, ENTRY_FIELD);
            IN_LIBRARY.write(material, &mut entry, true);
            let former = other.as_ref().and_then(|stream| stream.children.first());
            carry_over(former, ALONE, &mut entry, IN_LIBRARY);
            entry
        }
    }
}

/// The file of the single material `present`, with the values of `material`. Its id stays, as do
/// the fields that are not known.
pub(crate) fn single_over(present: &Library, material: &Material) -> Vec<u8> {
    let mut changed = present.materials[0].clone();
    Property::ALL.iter().for_each(|&it| changed.set(it, material.get(it)));
    bytes_of(&single_of(&changed), present.origin.as_ref())
}

/// For a new file at `path`. It is given the material's id unless its name leads to that anyway, so
/// that the next save finds it again.
fn new_single(material: &Material, path: &Path) -> Element {
    let mut stream = single_of(material);
    if material.id != MaterialId::from_name(&path.file_stem().unwrap_or_default().to_string_lossy())
    {
        ALONE.write_id(material.id, &mut stream.children[0]);
    }
    stream
}

/// The file of a single material that is new at `path`.
pub(crate) fn single_bytes(material: &Material, path: &Path) -> Vec<u8> {
    bytes_of(&new_single(material, path), None)
}

fn single_of(material: &Material) -> Element {
    match material.o3de.as_deref().and_then(|xml| Element::parse(xml).ok()) {
        Some(mut stream) if stream.tag != "Class" && !stream.children.is_empty() => {
            ALONE.write(material, &mut stream.children[0], false);
            stream
        }
        former => {
            let mut stream = Element::stream(SINGLE);
            stream.children[0].child_mut(BASE);
            ALONE.write(material, &mut stream.children[0], true);
            carry_over(former.as_ref(), IN_LIBRARY, &mut stream.children[0], ALONE);
            stream
        }
    }
}

/// Takes the fields that are not known from a material's element of one kind to one of the other.
fn carry_over(former: Option<&Element>, from: Layout, holder: &mut Element, to: Layout) {
    let strangers = |parent: Option<&Element>, known: &[EngineField]| -> Vec<Element> {
        let children = parent.into_iter().flat_map(|it| &it.children);
        children
            .filter(|it| !known.iter().any(|(name, _)| it.field().eq_ignore_ascii_case(name)))
            .cloned()
            .collect()
    };
    holder
        .child_mut(to.values)
        .children
        .extend(strangers(former.and_then(|it| it.child(from.values)), &known_values()));
    holder.children.extend(strangers(former, &[from.values, from.id, BASE]));
}

fn empty_library() -> Element {
    let mut stream = Element::stream(LIBRARY);
    stream.children[0].child_mut(LIST);
    stream
}

pub(crate) fn read_library(mut stream: Element, crlf: bool, doubts: &mut Doubts) -> Library {
    doubt_strangers(&stream.children[0], &[LIST], doubts);
    let list = &mut stream.children[0].child_mut(LIST).children;
    let read = |entry: Element| {
        let material = IN_LIBRARY.read(&entry, doubts);
        Material { o3de: kept(&entry, &entry_of(&material)).map(Into::into), ..material }
    };
    let materials = list.extract_if(.., |it| is_entry(it)).map(read).collect();
    doubts.extend(list.iter().map(|stranger| {
        let cause = format!(
            "The engine skips this entry: its field must be `{ENTRY_FIELD}`, and its type {}",
            ENTRY.2
        );
        (stranger.line, cause)
    }));
    Library {
        materials,
        origin: Some(Origin { form: Form::Library, crlf, kept: kept(&stream, &empty_library()) }),
    }
}

pub(crate) fn read_single(
    stream: &Element,
    name: &str,
    crlf: bool,
    doubts: &mut Doubts,
) -> Library {
    let material = Material { name: name.to_owned(), ..ALONE.read(&stream.children[0], doubts) };
    // Without an id it is about to be given one, which must not find its way into the file.
    let o3de = if material.id.is_nil() {
        Some(stream.to_xml())
    } else {
        kept(stream, &single_of(&material))
    };
    let materials = vec![Material { o3de: o3de.map(Into::into), ..material }];
    Library { materials, origin: Some(Origin { form: Form::Single, crlf, kept: None }) }
}

/// The element that stands for each material.
pub(crate) fn holders_in(stream: &Element) -> Vec<(&Element, Layout)> {
    let Some(root) = stream.children.first() else { return Vec::new() };
    match root.child(LIST) {
        Some(list) => {
            list.children.iter().filter(|it| is_entry(it)).map(|it| (it, IN_LIBRARY)).collect()
        }
        None => vec![(root, ALONE)],
    }
}

fn is_entry(element: &Element) -> bool {
    element.is_a(ENTRY) && element.field().eq_ignore_ascii_case(ENTRY_FIELD)
}

pub(crate) fn line_of((holder, layout): (&Element, Layout), key: &str) -> usize {
    let field = Property::ALL.iter().find(|it| it.key() == key).map_or(NAME, |&it| field_of(it));
    let (group, field) = if key == "id" { (layout.id, UUID) } else { (layout.values, field) };
    holder.child(group).and_then(|it| it.child(field)).unwrap_or(holder).line
}

/// One file, of the kind that is `present` there, as its project's engine loads only that. A new
/// file is a library, unless that came as a single material and still is one.
pub(crate) fn encode(
    library: &Library,
    path: &Path,
    present: Option<Library>,
) -> Result<Encoded, FileError> {
    let (origin, mut losses) = (library.origin.as_ref(), value_losses(library));
    let was_single = is_single(present.as_ref().unwrap_or(library));
    match (present.filter(is_single), library.materials.as_slice()) {
        (Some(present), [only]) => {
            losses.extend(name_loss(only, path));
            return Ok(Encoded {
                files: vec![(path.to_owned(), single_over(&present, only))],
                losses,
                makes_folders: false,
            });
        }
        (Some(_), several) if !is_single(library) => {
            let cause = format!(
                "This file holds a single material, and cannot take {}; choose a folder",
                several.len()
            );
            return Err(FileError::new(path, cause));
        }
        _ => {}
    }
    let stream = if let ([only], true) = (library.materials.as_slice(), was_single) {
        losses.extend(name_loss(only, path));
        single_of(only)
    } else {
        losses.extend(was_single.then(|| {
            "The file becomes a library, which O3DE does not load from 22.10 on".to_owned()
        }));
        for Material { name, .. } in &library.materials {
            if name.chars().count() > LONGEST_NAME {
                losses.push(format!("{name:?} is longer than the {LONGEST_NAME} characters that O3DE's editor keeps of a name"));
            } else if !name.chars().all(is_xml_char) {
                losses.push(format!(
                    "{name:?} has characters that XML cannot hold; they become spaces"
                ));
            }
        }
        let mut stream = template(origin, Form::Library).unwrap_or_else(empty_library);
        stream.children[0].child_mut(LIST).children.extend(library.materials.iter().map(entry_of));
        stream
    };
    Ok(Encoded {
        files: vec![(path.to_owned(), bytes_of(&stream, origin))],
        losses,
        makes_folders: false,
    })
}

pub(crate) fn is_single(library: &Library) -> bool {
    library.origin.as_ref().is_some_and(|it| it.form == Form::Single)
}

pub(crate) fn name_loss(material: &Material, file: &Path) -> Option<String> {
    let (name, stem) = (&material.name, file.file_stem()?.to_string_lossy());
    (*name != stem).then(|| {
        format!("{name:?} will be called {stem:?}, as a single material is named by its file")
    })
}

pub(crate) fn value_losses(library: &Library) -> Vec<String> {
    /// Rounding by less than this share changes nothing that can be seen.
    const UNNOTICED: f32 = 1e-4;
    let mut losses = Vec::new();
    for (material, &property) in library
        .materials
        .iter()
        .flat_map(|it| Property::ALL.iter().map(move |property| (it, property)))
    {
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
    losses.extend(
        library
            .materials
            .iter()
            .any(|it| it.color.is_some())
            .then(|| "Preview colours are left out, as O3DE has none".to_owned()),
    );
    losses.extend(library.materials.iter().any(Material::has_notes).then(|| {
        "Densities, fracture patterns, interiors and what variants were fitted to are left out, as O3DE's materials have none".to_owned()
    }));
    losses
}
