//! O3DE's own files: materials and configurations in ObjectStream XML, and `.blast` assets.
//!
//! The XML is read as the engine reads it. Where that is unlikely to be what the author meant, the
//! reader gives a warning.

pub(crate) mod blast;
pub(crate) mod configuration;
mod fields;
pub(crate) mod materials;
mod round_trip;
mod stream;

use std::path::Path;

use self::stream::{Element, SPECIALIZATION};
use super::{Content, LineFault};
use crate::{diagnostic::FileError, document::PathStep};

const NEWEST_STREAM_VERSION: u32 = 3;

/// Returns the file's content, and the warnings about it.
pub(crate) fn parse(path: &Path, text: &str) -> Result<(Content, Vec<FileError>), FileError> {
    let mut warnings = Vec::new();
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let content = read(text, &stem, &mut warnings).map_err(|fault| fault.in_file(path))?;
    Ok((content, warnings.into_iter().map(|warning| warning.in_file(path)).collect()))
}

/// Libraries and single materials share an extension, and differ in the class of their root object.
fn read(text: &str, stem: &str, warnings: &mut Vec<LineFault>) -> Result<Content, LineFault> {
    let stream = Element::parse(text)?;
    let (Some(root), "ObjectStream") = (stream.children.first(), stream.tag.as_str()) else {
        return Err(LineFault::new(
            stream.line,
            "This XML is not an O3DE ObjectStream with content",
        ));
    };
    if let Some(version) = version_if_newer(&stream) {
        let cause = format!("ObjectStream version {version} is newer than can be read");
        return Err(LineFault::new(stream.line, cause));
    }
    if stream.attribute("version") == Some("2")
        && let Some(bare) = root.find(&|element| element.attribute(SPECIALIZATION).is_none())
    {
        let cause = format!(
            "In a stream of version 2 the engine goes by {SPECIALIZATION}, which is missing here; \
             make the version 3"
        );
        warnings.push(LineFault::new(bare.line, cause));
    }

    let crlf = text.contains("\r\n");
    if root.is_a(materials::LIBRARY) {
        Ok(materials::read_library(stream, crlf, warnings).into())
    } else if root.is_a(materials::SINGLE) {
        Ok(materials::read_single(&stream, stem, crlf, warnings).into())
    } else if root.is_a(configuration::CONFIGURATION) {
        Ok(configuration::read(&stream, crlf, warnings).into())
    } else {
        let name = root.attribute("name").unwrap_or("another type");
        let cause = format!("The file holds {name}, not Blast materials or a Blast configuration");
        Err(LineFault::new(root.line, cause))
    }
}

fn version_if_newer(stream: &Element) -> Option<u32> {
    stream.attribute("version")?.parse().ok().filter(|&version| version > NEWEST_STREAM_VERSION)
}

/// The stream's version, if it is newer than can be read.
pub(crate) fn newer_version(text: &str) -> Option<u32> {
    version_if_newer(&Element::parse(text).ok()?)
}

/// The line of the XML that holds each value, given the path that the value has in a RON document.
pub(crate) fn lines_of<'a>(
    text: &str,
    paths: impl Iterator<Item = &'a [PathStep]>,
) -> Vec<Option<usize>> {
    let stream = Element::parse(text).unwrap_or_default();
    let materials = materials::elements_in(&stream);
    let line_of = |path: &[PathStep]| match *path {
        [_, PathStep::Index(index), PathStep::Key(key)] => Some(materials.get(index)?.line_of(key)),
        [PathStep::Key(key)] => configuration::line_of(&stream, key),
        _ => None,
    };
    paths.map(line_of).collect()
}
