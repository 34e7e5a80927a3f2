//! Reads O3DE's `.blastmaterial` files, which are ObjectStream XML.

use std::path::Path;

use roxmltree::{Document, Node};

use super::FileError;
use crate::{
    material::{Field, Library, Material, Property},
    project::Step,
};

/// The two kinds of file share an extension, and differ in the type of their root object.
const LIBRARY_TYPE: &str = "{55F38C86-0767-4E7F-830A-A4BF624BE4DA}";
const SINGLE_MATERIAL_TYPE: &str = "{BA261DAC-2B87-4461-833B-914FD9020BD8}";
const NEWEST_STREAM_VERSION: u32 = 3;
/// What the engine calls a material whose file gives it no name.
const DEFAULT_NAME: &str = "Default";

pub(super) fn parse(path: &Path, text: &str) -> Result<Library, FileError> {
    let document = Document::parse(text).map_err(|error| {
        use roxmltree::Error::{UnclosedRootNode, UnexpectedEndOfStream};
        let cut_off = matches!(error, UnclosedRootNode | UnexpectedEndOfStream);
        let line = if cut_off { text.lines().count() } else { error.pos().row as usize };
        FileError::new(path, format!("The XML is broken: {error}")).on_line(line)
    })?;
    let fail =
        |node: Node<'_, '_>, cause: String| FileError::new(path, cause).on_line(line_at(node));
    let entries = entries(&document).map_err(|(node, cause)| fail(node, cause))?;

    let read = |entry: &Entry<'_, '_>| {
        let mut material = Material::unnamed();
        material.name = match (entry.value(Field::Name), path.file_stem()) {
            (Some((_, name)), _) => name.to_owned(),
            (None, Some(stem)) if entry.is_alone => stem.to_string_lossy().into_owned(),
            (None, _) => DEFAULT_NAME.to_owned(),
        };
        if let Some((node, id)) = entry.value(Field::Id) {
            material.id = id.parse().map_err(|_| fail(node, format!("{id:?} is not a UUID")))?;
        }
        for &property in Property::ALL {
            if let Some((node, value)) = entry.value(Field::Property(property)) {
                let cause = || format!("{} is {value:?}, which is not a number", property.label());
                material.set(property, value.trim().parse().map_err(|_| fail(node, cause()))?);
            }
        }
        Ok(material)
    };
    Ok(Library { materials: entries.iter().map(read).collect::<Result<_, FileError>>()? })
}

/// The line of a material's field, given the way to it in a RON library.
pub(super) fn line_of(text: &str, path: &[Step]) -> Option<usize> {
    let [_, Step::Index(index), Step::Key(key)] = *path else { return None };
    let document = Document::parse(text).ok()?;
    let entries = entries(&document).ok()?;
    let entry = entries.get(index)?;
    let properties = Property::ALL.iter().map(|&property| Field::Property(property));
    let field = properties.chain([Field::Id, Field::Name]).find(|field| field.key() == key)?;
    Some(line_at(entry.value(field).map_or(entry.node, |(node, _)| node)))
}

/// One material in the XML.
struct Entry<'a, 'text> {
    node: Node<'a, 'text>,
    /// Whether it is a single-material file, and not an entry of a library.
    is_alone: bool,
}

impl<'a, 'text> Entry<'a, 'text> {
    fn value(&self, field: Field) -> Option<(Node<'a, 'text>, &'a str)> {
        let (values, id) = match self.is_alone {
            true => ("MaterialConfiguration", "LegacyBlastMaterialId"),
            false => ("Configuration", "UID"),
        };
        let node = match field {
            Field::Id => child(child(self.node, id)?, "BlastMaterialId"),
            Field::Name => child(child(self.node, values)?, "MaterialName"),
            Field::Property(property) => child(child(self.node, values)?, engine_name(property)),
        }?;
        Some((node, node.attribute("value")?))
    }
}

fn engine_name(property: Property) -> &'static str {
    match property {
        Property::Health => "Health",
        Property::ForceDivider => "ForceDivider",
        Property::MinDamageThreshold => "MinDamageThreshold",
        Property::MaxDamageThreshold => "MaxDamageThreshold",
        Property::StressLinearFactor => "StressLinearFactor",
        Property::StressAngularFactor => "StressAngularFactor",
    }
}

fn entries<'a, 'text>(
    document: &'a Document<'text>,
) -> Result<Vec<Entry<'a, 'text>>, (Node<'a, 'text>, String)> {
    let stream = document.root_element();
    let root = (stream.first_element_child())
        .filter(|_| stream.has_tag_name("ObjectStream"))
        .ok_or_else(|| (stream, "This XML is not an O3DE ObjectStream with content".to_owned()))?;
    let version = stream.attribute("version").and_then(|version| version.parse::<u32>().ok());
    if let Some(version) = version.filter(|&version| version > NEWEST_STREAM_VERSION) {
        return Err((stream, format!("ObjectStream version {version} is newer than can be read")));
    }

    let is = |uuid: &str| root.attribute("type").is_some_and(|it| it.eq_ignore_ascii_case(uuid));
    if is(SINGLE_MATERIAL_TYPE) {
        Ok(vec![Entry { node: root, is_alone: true }])
    } else if is(LIBRARY_TYPE) {
        let elements = child(root, "Properties").into_iter().flat_map(|list| list.children());
        Ok(elements.filter(Node::is_element).map(|node| Entry { node, is_alone: false }).collect())
    } else {
        let name = root.attribute("name").unwrap_or("another type");
        Err((root, format!("The file holds {name}, not Blast materials")))
    }
}

/// As in the engine, letter case is ignored and the last of repeated fields counts.
fn child<'a, 'text>(parent: Node<'a, 'text>, field: &str) -> Option<Node<'a, 'text>> {
    parent.children().rfind(|node| {
        let name = node.attribute("field").or_else(|| node.attribute("name"));
        name.is_some_and(|name| name.eq_ignore_ascii_case(field))
    })
}

fn line_at(node: Node<'_, '_>) -> usize {
    node.document().text_pos_at(node.range().start).row as usize
}
