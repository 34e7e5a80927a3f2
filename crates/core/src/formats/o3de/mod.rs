//! O3DE's own files: materials and configurations in ObjectStream XML, and `.blast` assets.

pub(crate) mod blast;
pub(crate) mod configuration;
pub(crate) mod folder;
pub(crate) mod ignored;
pub(crate) mod materials;
mod stream;

use std::path::Path;

use self::stream::{Class, Element, SPECIALIZATION};
use super::Content;
use crate::{
    diagnostic::FileError,
    document::Step,
    material::{Form, Origin},
};

const NEWEST_STREAM_VERSION: u32 = 3;

/// Where the engine would read a file otherwise than its author likely meant: a line and a cause.
type Doubts = Vec<(usize, String)>;

/// Libraries and single materials share an extension, and differ in the type of their root object.
pub(crate) fn parse(path: &Path, text: &str) -> Result<(Content, Vec<FileError>), FileError> {
    let at = |(line, cause): (usize, String)| FileError::new(path, cause).on_line(line);
    let stream = Element::parse(text).map_err(at)?;
    let root = stream.children.first().filter(|_| stream.tag == "ObjectStream");
    let root = root.ok_or_else(|| {
        at((stream.line, "This XML is not an O3DE ObjectStream with content".to_owned()))
    })?;
    if let Some(version) = newer_than_known(&stream) {
        return Err(at((
            stream.line,
            format!("ObjectStream version {version} is newer than can be read"),
        )));
    }

    let is = |class: Class| root.is_a(class);
    let (mut doubts, crlf) = (Doubts::new(), text.contains("\r\n"));
    if stream.attribute("version") == Some("2")
        && let Some(bare) = root.find(&|it| it.attribute(SPECIALIZATION).is_none())
    {
        let cause = format!(
            "In a stream of version 2 the engine goes by {SPECIALIZATION}, which is missing here; make the version 3"
        );
        doubts.push((bare.line, cause));
    }
    let content = if is(materials::LIBRARY) {
        materials::read_library(stream, crlf, &mut doubts).into()
    } else if is(materials::SINGLE) {
        materials::read_single(
            &stream,
            &path.file_stem().unwrap_or_default().to_string_lossy(),
            crlf,
            &mut doubts,
        )
        .into()
    } else if is(configuration::CONFIGURATION) {
        configuration::read(&stream, crlf, &mut doubts).into()
    } else {
        let name = root.attribute("name").unwrap_or("another type");
        return Err(at((
            root.line,
            format!("The file holds {name}, not Blast materials or a Blast configuration"),
        )));
    };
    Ok((content, doubts.into_iter().map(at).collect()))
}

fn newer_than_known(stream: &Element) -> Option<u32> {
    stream.attribute("version")?.parse().ok().filter(|&version| version > NEWEST_STREAM_VERSION)
}

pub(crate) fn newer_version(text: &str) -> Option<u32> {
    newer_than_known(&Element::parse(text).ok()?)
}

/// The lines of values, given the way to each in a RON document.
pub(crate) fn lines_of<'a>(
    text: &str,
    paths: impl Iterator<Item = &'a [Step]>,
) -> Vec<Option<usize>> {
    let stream = Element::parse(text).unwrap_or_default();
    let holders = materials::holders_in(&stream);
    let line_of = |path: &[Step]| match *path {
        [_, Step::Index(index), Step::Key(key)] => {
            Some(materials::line_of(*holders.get(index)?, key))
        }
        [Step::Key(key)] => configuration::line_of(&stream, key),
        _ => None,
    };
    paths.map(line_of).collect()
}

/// `found` is kept only if it is not what would be written anyway.
fn kept(found: &Element, usual: &Element) -> Option<String> {
    Some(found.to_xml()).filter(|xml| *xml != usual.to_xml())
}

/// What was kept of a file of this form, if it is still sound.
fn template(origin: Option<&Origin>, form: Form) -> Option<Element> {
    let kept = origin.filter(|it| it.form == form)?.kept.as_deref()?;
    Element::parse(kept).ok().filter(|stream| !stream.children.is_empty())
}

fn bytes_of(stream: &Element, origin: Option<&Origin>) -> Vec<u8> {
    let xml = stream.to_xml();
    if origin.is_some_and(|it| it.crlf) { xml.replace('\n', "\r\n") } else { xml }.into_bytes()
}

/// As C reads a number: as much of the text as makes one, or else 0.
fn read_number<T: std::str::FromStr + Default + std::fmt::Display>(
    element: &Element,
    label: &str,
    doubts: &mut Doubts,
) -> Option<T> {
    /// No number of the engine's is as long.
    const LONGEST: usize = 400;
    let Some(text) = element.value().map(str::trim) else {
        doubts
            .push((element.line, format!("{label} has no value, so the engine uses its default")));
        return None;
    };
    text.parse().ok().or_else(|| {
        let mut prefixes = (1..text.len().min(LONGEST)).rev().filter_map(|end| text.get(..end));
        let number: T = prefixes.find_map(|prefix| prefix.parse().ok()).unwrap_or_default();
        doubts.push((
            element.line,
            format!("{label} is {text:?}, which is not a number; the engine reads it as {number}"),
        ));
        Some(number)
    })
}

/// The engine passes over fields that it does not know, which hides a misspelling or a wrong type.
fn doubt_strangers(parent: &Element, known: &[(&str, Class)], doubts: &mut Doubts) {
    for stranger in &parent.children {
        let name = stranger.field();
        let missing = known.iter().filter(|&&field| parent.child(field).is_none());
        let is_unknown = !known.iter().any(|it| it.0.eq_ignore_ascii_case(name));
        let of_its_type =
            missing.clone().find(|it| is_unknown && stranger.is_a(it.1)).map(|it| it.0);
        let cause = match crate::diagnostic::misspelt(name, missing.map(|it| it.0)).or(of_its_type)
        {
            Some(field) if field.eq_ignore_ascii_case(name) => {
                format!("{name} has the wrong type or none, so the engine uses its default")
            }
            Some(field) => format!("The engine ignores `{name}`; did you mean `{field}`?"),
            None => continue,
        };
        doubts.push((stranger.line, cause));
    }
}
