//! Reads an OBJ's material files, and prepares their text for the FBX library.

use std::{
    borrow::Cow,
    collections::{BTreeSet, HashMap},
};

use super::Soup;
use crate::disk::{Sources, Text, folded};

const MOST_FILES: usize = 64;
/// Of the materials that a file lacks, no more than so many get a warning.
const MOST_WARNINGS: usize = 10;
/// What Blender writes for faces that have no material.
const NO_MATERIAL: [&str; 2] = ["None", "(null)"];
/// The library takes every word that starts with `#` for a comment. Within a name, that character
/// passes through the library as this one, which Unicode leaves to private use.
const ESCAPED_HASH: &str = "\u{E023}";

/// The text of the MTL files that `obj` names.
pub(super) fn read(obj: &str, soup: &mut Soup<'_>, sources: &mut Sources) -> String {
    let mut text = String::new();
    let mut has_all_files = true;
    for name in file_names(obj).take(MOST_FILES) {
        match read_file(name, soup, sources) {
            Ok(bytes) => {
                for line in Text::of(&bytes).with_line_feeds().text.lines() {
                    text.extend([&*escape_name(line), "\n"]);
                }
            }
            Err(cause) => {
                has_all_files = false;
                soup.remarks.push(format!(
                    "The materials of {name} have plain colours in their place, as {cause}"
                ));
            }
        }
    }
    if has_all_files && !text.is_empty() { match_names(obj, &text, soup) } else { text }
}

fn file_names(obj: &str) -> impl Iterator<Item = &str> {
    let lines = obj.lines().filter_map(|line| line.trim().strip_prefix("mtllib")).map(str::trim);
    let names = lines.flat_map(|line| {
        // The format has spaces between names, but exporters leave them within one too.
        let is_a_list = line.split_whitespace().all(|word| word.to_lowercase().ends_with(".mtl"));
        line.split(move |letter: char| is_a_list && letter.is_whitespace())
    });
    names.filter(|name| !name.is_empty())
}

fn read_file(name: &str, soup: &mut Soup<'_>, sources: &mut Sources) -> Result<Vec<u8>, String> {
    let file = soup.search.find(name, sources).ok_or("it is missing")?;
    soup.search.add_base(&file);
    sources.read(&file).map_err(|error| format!("it cannot be read ({})", error.cause()))
}

/// Keeps the library from cutting the name in a statement short at a `#`. 3ds Max calls its
/// materials `Material #25`, and their images likewise. Before anything but a digit, `#` starts a comment.
pub(super) fn escape_name(line: &str) -> Cow<'_, str> {
    let keyword = line.split_whitespace().next().unwrap_or_default();
    let has_a_name =
        keyword.starts_with("map_") || matches!(keyword, "newmtl" | "usemtl" | "bump" | "norm");
    if !has_a_name || !line.contains('#') {
        return line.into();
    }
    let mut pieces = line.split('#');
    let mut escaped = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let starts_a_word = escaped.ends_with(char::is_whitespace);
        if starts_a_word && !piece.starts_with(|letter: char| letter.is_ascii_digit()) {
            break;
        }
        escaped.extend([ESCAPED_HASH, piece]);
    }
    escaped.into()
}

/// The name as its file has it. See [`escape_name`].
pub(super) fn unescape_name(name: &str) -> String {
    name.replace(ESCAPED_HASH, "#")
}

/// The name in `line`, if that is a statement with this keyword.
fn name_after(keyword: &str, line: &str) -> Option<String> {
    let rest = line.trim_start().strip_prefix(keyword)?;
    rest.starts_with(char::is_whitespace)
        .then(|| escape_name(line.trim_start())[keyword.len()..].trim().to_owned())
}

/// Warns of each material that `obj` uses and `mtl` lacks. A material that is only spelt in another
/// letter case is given the OBJ's spelling.
fn match_names(obj: &str, mtl: &str, soup: &mut Soup<'_>) -> String {
    let names = |keyword: &str, text: &str| -> BTreeSet<String> {
        text.lines().filter_map(|line| name_after(keyword, line)).collect()
    };
    let (used, described) = (names("usemtl", obj), names("newmtl", mtl));
    let mut unused: HashMap<String, &String> =
        described.difference(&used).map(|name| (folded(name), name)).collect();

    let mut new_names: HashMap<&String, &String> = HashMap::new();
    let mut warnings = Vec::new();
    for name in used.difference(&described) {
        let lack = format!("Its MTL file has no material called {name}");
        if let Some(namesake) = unused.remove(&folded(name)) {
            warnings.push(format!("{lack}, so {namesake} is used"));
            new_names.insert(namesake, name);
        } else if !name.is_empty() && !NO_MATERIAL.contains(&name.as_str()) {
            warnings.push(format!("{lack}, so those faces have no texture or colour of their own"));
        }
    }
    soup.remarks.extend(warnings.iter().take(MOST_WARNINGS).map(|text| unescape_name(text)));
    if warnings.len() > MOST_WARNINGS {
        let more = warnings.len() - MOST_WARNINGS;
        soup.remarks.push(format!("Its MTL file lacks {more} more of the names that it uses"));
    }

    let mut matched = String::new();
    for line in mtl.lines() {
        match name_after("newmtl", line).and_then(|name| new_names.get(&name).copied()) {
            Some(name) => matched.extend(["newmtl ", name, "\n"]),
            None => matched.extend([line, "\n"]),
        }
    }
    matched
}
