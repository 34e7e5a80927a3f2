//! JBeam's text: JSON in which commas are white space, keys may be bare, and comments are allowed.
//!
//! Values take many times the memory of their text. A file of parts is therefore only checked and
//! indexed at first, and a part is parsed when the vehicle uses it.

use std::{path::Path, rc::Rc};

use super::value::{JbeamObject, Value};
use crate::diagnostic::FileError;

/// The deepest nesting of brackets and braces.
const DEEPEST: usize = 64;
/// The most numbers, texts, lists and objects in all of a vehicle's parts, or in one other file.
pub(super) const MOST_VALUES: usize = 2_000_000;

/// A place in a file's text.
#[derive(Clone, Copy)]
pub(super) struct TextPosition {
    offset: usize,
    line: usize,
}

/// A part that has been checked for its syntax, but not parsed.
pub(super) struct IndexedPart {
    pub name: Rc<str>,
    pub start: TextPosition,
    /// True if the part's `slotType` is `main`, which makes it the root of a vehicle.
    pub is_main: bool,
}

struct JbeamParser<'a> {
    path: &'a Path,
    rest: &'a str,
    line: usize,
    values_left: usize,
}

/// Parses a whole file. Anything after the closing brace is ignored, as in the game.
pub(super) fn parse(path: &Path, text: &str) -> Result<Value, FileError> {
    let mut parser = JbeamParser { path, rest: text, line: 1, values_left: MOST_VALUES };
    let opened = parser.open_file()?;
    Ok(Value::Object(parser.entries(opened, 0)?.into(), 1))
}

/// Checks the syntax of a whole file, and lists its first `most` parts.
pub(super) fn index_parts(
    path: &Path,
    text: &str,
    most: usize,
) -> Result<Vec<IndexedPart>, FileError> {
    let mut parser = JbeamParser { path, rest: text, line: 1, values_left: MOST_VALUES };
    let mut parts = Vec::new();
    let opened = parser.open_file()?;
    while parts.len() < most
        && let Some(name) = parser.next_key(opened)?
    {
        if parser.peek()? != Some('{') {
            parser.skip_value(1)?;
            continue;
        }
        let start = TextPosition { offset: text.len() - parser.rest.len(), line: parser.line };
        let mut is_main = false;
        parser.take(1);
        while let Some(section) = parser.next_key(Some(start.line))? {
            if section == "slotType" {
                is_main = parser.value(2)?.texts().any(|slot_type| slot_type == "main");
            } else {
                parser.skip_value(2)?;
            }
        }
        parts.push(IndexedPart { name: unescaped(name), start, is_main });
    }
    Ok(parts)
}

/// Parses an indexed part, if it has no more than `most_values`. Also returns how many it has.
pub(super) fn parse_part(
    path: &Path,
    text: &str,
    start: TextPosition,
    most_values: usize,
) -> Result<(Value, usize), FileError> {
    let rest = &text[start.offset..];
    let mut parser = JbeamParser { path, rest, line: start.line, values_left: most_values };
    let sections = parser.value(1)?;
    Ok((sections, most_values - parser.values_left))
}

pub(super) fn too_many_values(path: &Path) -> FileError {
    FileError::new(path, format!("The vehicle has more than the limit of {MOST_VALUES} values"))
}

/// Every key that stands before an opening brace. In a file that does not parse, the names of its
/// parts are among them.
pub(super) fn keys_of_objects(text: &str) -> impl Iterator<Item = &str> {
    text.split('{').filter_map(|before| {
        let key = before.trim_end().strip_suffix([':', '='])?.trim_end();
        match key.strip_suffix('"') {
            Some(quoted) => quoted.rsplit('"').next(),
            None => key.rsplit(|letter| !is_in_bare_key(letter)).next(),
        }
    })
}

fn is_in_bare_key(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

/// Resolves a text's escapes. Unknown ones are kept as they are written.
fn unescaped(written: &str) -> Rc<str> {
    let mut text = String::with_capacity(written.len());
    let mut letters = written.chars();
    while let Some(letter) = letters.next() {
        if letter != '\\' {
            text.push(letter);
            continue;
        }
        match letters.next() {
            Some('n') => text.push('\n'),
            Some('t') => text.push('\t'),
            Some(plain @ ('"' | '\\' | '/')) => text.push(plain),
            other => {
                text.push('\\');
                text.extend(other);
            }
        }
    }
    text.into()
}

impl<'a> JbeamParser<'a> {
    fn error(&self, line: usize, cause: impl Into<String>) -> FileError {
        FileError::new(self.path, cause).on_line(line)
    }

    fn unexpected(&self, wanted: &str) -> FileError {
        let found: String =
            self.rest.chars().take_while(|letter| !letter.is_whitespace()).take(20).collect();
        if found.is_empty() {
            self.error(self.line, format!("The file ends where {wanted} should be"))
        } else {
            self.error(self.line, format!("{found:?} stands where {wanted} should be"))
        }
    }

    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        self.line += taken.bytes().filter(|&byte| byte == b'\n').count();
        taken
    }

    fn take_while(&mut self, belongs: impl Fn(char) -> bool) -> &'a str {
        self.take(self.rest.find(|letter| !belongs(letter)).unwrap_or(self.rest.len()))
    }

    /// Passes over white space and comments, and returns the letter after them.
    fn peek(&mut self) -> Result<Option<char>, FileError> {
        let is_space = |letter: char| letter.is_whitespace() || letter == ',';
        loop {
            match self.rest.chars().next() {
                Some(letter) if is_space(letter) => self.take_while(is_space),
                Some('/') if self.rest.starts_with("//") => {
                    self.take_while(|letter| letter != '\n')
                }
                Some('/') if self.rest.starts_with("/*") => {
                    let Some(length) = self.rest[2..].find("*/") else {
                        return Err(self.error(self.line, "This comment is never closed"));
                    };
                    self.take(length + 4)
                }
                next => return Ok(next),
            };
        }
    }

    /// Takes the outermost brace, which a file need not have, and returns its line.
    fn open_file(&mut self) -> Result<Option<usize>, FileError> {
        if self.peek()? != Some('{') {
            return Ok(None);
        }
        self.take(1);
        Ok(Some(self.line))
    }

    /// Takes a key and its colon, or the end of the object whose brace is on the line `opened`.
    fn next_key(&mut self, opened: Option<usize>) -> Result<Option<&'a str>, FileError> {
        let key = match (self.peek()?, opened) {
            (None, None) => return Ok(None),
            (None, Some(line)) => return Err(self.error(line, "This { is never closed")),
            (Some('}'), Some(_)) => {
                self.take(1);
                return Ok(None);
            }
            (Some('"'), _) => self.quoted()?,
            (Some(first), _) if is_in_bare_key(first) => self.take_while(is_in_bare_key),
            _ => return Err(self.unexpected("a key or }")),
        };
        if !matches!(self.peek()?, Some(':' | '=')) {
            return Err(self.unexpected(&format!("the colon after {key:?}")));
        }
        self.take(1);
        Ok(Some(key))
    }

    /// Whether an item follows in the list whose bracket is on the line `opened`. Takes its end.
    fn has_next_item(&mut self, opened: usize) -> Result<bool, FileError> {
        match self.peek()? {
            None => Err(self.error(opened, "This [ is never closed")),
            Some(']') => {
                self.take(1);
                Ok(false)
            }
            Some(_) => Ok(true),
        }
    }

    /// Returns the first letter of the next value and its line, without taking the letter.
    fn begin_value(&mut self, depth: usize) -> Result<(Option<char>, usize), FileError> {
        let first = self.peek()?;
        if depth > DEEPEST {
            return Err(
                self.error(self.line, format!("Brackets are nested more than {DEEPEST} deep"))
            );
        }
        Ok((first, self.line))
    }

    fn value(&mut self, depth: usize) -> Result<Value, FileError> {
        let (first, line) = self.begin_value(depth)?;
        if self.values_left == 0 {
            return Err(too_many_values(self.path).on_line(line));
        }
        self.values_left -= 1;
        match first {
            Some('"') => Ok(Value::Text(unescaped(self.quoted()?))),
            Some('{') => {
                self.take(1);
                Ok(Value::Object(self.entries(Some(line), depth)?.into(), line))
            }
            Some('[') => {
                self.take(1);
                let mut items = Vec::new();
                while self.has_next_item(line)? {
                    items.push(self.value(depth + 1)?);
                }
                Ok(Value::List(items.into(), line))
            }
            _ => self.word(),
        }
    }

    fn entries(&mut self, opened: Option<usize>, depth: usize) -> Result<JbeamObject, FileError> {
        let mut object = JbeamObject::new();
        while let Some(key) = self.next_key(opened)? {
            object.insert(unescaped(key), self.value(depth + 1)?);
        }
        Ok(object)
    }

    /// Checks a value as [`Self::value`] does, and keeps nothing of it.
    fn skip_value(&mut self, depth: usize) -> Result<(), FileError> {
        let (first, line) = self.begin_value(depth)?;
        match first {
            Some('"') => {
                self.quoted()?;
            }
            Some('{') => {
                self.take(1);
                while self.next_key(Some(line))?.is_some() {
                    self.skip_value(depth + 1)?;
                }
            }
            Some('[') => {
                self.take(1);
                while self.has_next_item(line)? {
                    self.skip_value(depth + 1)?;
                }
            }
            _ => {
                self.word()?;
            }
        }
        Ok(())
    }

    /// The text between two quotation marks, with its escapes as they are written.
    fn quoted(&mut self) -> Result<&'a str, FileError> {
        let mut end = 1;
        while let Some(byte) = self.rest.as_bytes().get(end) {
            match byte {
                b'"' => return Ok(&self.take(end + 1)[1..end]),
                b'\\' => end += 2,
                _ => end += 1,
            }
        }
        Err(self.error(self.line, "This quotation mark is never closed"))
    }

    /// A number, `true`, `false` or `null`.
    fn word(&mut self) -> Result<Value, FileError> {
        let unsigned = self.rest.strip_prefix(['+', '-']).unwrap_or(self.rest);
        let sign = if self.rest.starts_with('-') { -1.0 } else { 1.0 };
        let word = |word: &str, value| unsigned.starts_with(word).then_some((word.len(), value));
        let found = match unsigned.as_bytes() {
            [b't', ..] => word("true", Value::Bool(true)),
            [b'f', ..] => word("false", Value::Bool(false)),
            [b'n', ..] => word("null", Value::Nil),
            [b'I', ..] => word("Infinity", Value::Number(sign * f64::INFINITY)),
            [b'1', b'#', ..] => word("1#INF00", Value::Number(sign * f64::INFINITY)),
            [b'0'..=b'9', ..] => leading_number(unsigned)
                .map(|(length, number)| (length, Value::Number(sign * number))),
            _ => None,
        };
        let (length, value) = found.ok_or_else(|| self.unexpected("a value"))?;
        self.rest = &unsigned[length..];
        Ok(value)
    }
}

/// The length and the value of the unsigned number that `text` begins with. A sign that is no
/// exponent's begins the next number.
pub(super) fn leading_number(text: &str) -> Option<(usize, f64)> {
    let mut length = 0;
    for byte in text.bytes() {
        match byte {
            b'0'..=b'9' | b'.' | b'e' | b'E' => length += 1,
            b'+' | b'-' if text[..length].ends_with(['e', 'E']) => length += 1,
            _ => break,
        }
    }
    Some((length, text[..length].parse().ok()?))
}
