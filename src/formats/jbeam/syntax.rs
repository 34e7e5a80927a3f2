//! JBeam's text: JSON in which commas are white space, keys may be bare, and comments are allowed.

use std::path::Path;

use super::value::{Object, Value};
use crate::formats::FileError;

const DEEPEST: usize = 64;

struct Parser<'a> {
    path: &'a Path,
    rest: &'a str,
    line: usize,
}

/// Anything after the closing brace is ignored, as in the game.
pub(super) fn parse(path: &Path, text: &str) -> Result<Value, FileError> {
    let mut parser = Parser { path, rest: text, line: 1 };
    match parser.peek()? {
        Some('{') => parser.value(0),
        _ => Ok(Value::Object(parser.entries(None, 0)?, 1)),
    }
}

impl<'a> Parser<'a> {
    fn error(&self, line: usize, cause: impl Into<String>) -> FileError {
        FileError::new(self.path, cause).on_line(line)
    }

    fn take(&mut self, length: usize) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(length);
        self.line += taken.bytes().filter(|&it| it == b'\n').count();
        taken
    }

    fn take_while(&mut self, belongs: impl Fn(char) -> bool) -> &'a str {
        self.take(self.rest.find(|it| !belongs(it)).unwrap_or(self.rest.len()))
    }

    /// The next letter that means anything.
    fn peek(&mut self) -> Result<Option<char>, FileError> {
        loop {
            self.take_while(|it| it.is_whitespace() || it == ',');
            if self.rest.starts_with("//") {
                self.take_while(|it| it != '\n');
            } else if let Some(comment) = self.rest.strip_prefix("/*") {
                let length = comment
                    .find("*/")
                    .ok_or_else(|| self.error(self.line, "This comment is never closed"))?;
                self.take(length + 4);
            } else {
                return Ok(self.rest.chars().next());
            }
        }
    }

    fn unexpected(&self, wanted: &str) -> FileError {
        let found =
            String::from_iter(self.rest.chars().take_while(|it| !it.is_whitespace()).take(20));
        match found.is_empty() {
            true => self.error(self.line, format!("The file ends where {wanted} should be")),
            false => self.error(self.line, format!("{found:?} stands where {wanted} should be")),
        }
    }

    fn value(&mut self, depth: usize) -> Result<Value, FileError> {
        let (first, line) = (self.peek()?, self.line);
        match first {
            _ if depth > DEEPEST => {
                Err(self.error(line, format!("Brackets are nested more than {DEEPEST} deep")))
            }
            Some('"') => self.text().map(Value::Text),
            Some('{') => {
                self.take(1);
                Ok(Value::Object(self.entries(Some(line), depth)?, line))
            }
            Some('[') => {
                self.take(1);
                let mut items = Vec::new();
                while self.peek()?.ok_or_else(|| self.error(line, "This [ is never closed"))? != ']'
                {
                    items.push(self.value(depth + 1)?);
                }
                self.take(1);
                Ok(Value::List(items, line))
            }
            _ => self.word().ok_or_else(|| self.unexpected("a value")),
        }
    }

    /// `opened` is the line of the brace, which the outermost object need not have.
    fn entries(&mut self, opened: Option<usize>, depth: usize) -> Result<Object, FileError> {
        let mut object = Object::new();
        loop {
            let key = match (self.peek()?, opened) {
                (None, None) => return Ok(object),
                (None, Some(line)) => return Err(self.error(line, "This { is never closed")),
                (Some('}'), Some(_)) => {
                    self.take(1);
                    return Ok(object);
                }
                (Some('"'), _) => self.text()?,
                (Some(first), _) if first.is_ascii_alphanumeric() || first == '_' => {
                    self.take_while(|it| it.is_ascii_alphanumeric() || it == '_').to_owned()
                }
                _ => return Err(self.unexpected("a key or }")),
            };
            if !matches!(self.peek()?, Some(':' | '=')) {
                return Err(self.unexpected(&format!("the colon after {key:?}")));
            }
            self.take(1);
            object.insert(key, self.value(depth + 1)?);
        }
    }

    fn text(&mut self) -> Result<String, FileError> {
        let (mut text, mut letters) = (String::new(), self.rest.char_indices().skip(1));
        while let Some((place, letter)) = letters.next() {
            match letter {
                '"' => {
                    self.take(place + 1);
                    return Ok(text);
                }
                '\\' => match letters.next().map(|it| it.1) {
                    Some('n') => text.push('\n'),
                    Some('t') => text.push('\t'),
                    Some(plain @ ('"' | '\\' | '/')) => text.push(plain),
                    other => text.extend(['\\'].into_iter().chain(other)),
                },
                _ => text.push(letter),
            }
        }
        Err(self.error(self.line, "This quotation mark is never closed"))
    }

    fn word(&mut self) -> Option<Value> {
        let unsigned = self.rest.strip_prefix(['+', '-']).unwrap_or(self.rest);
        let (sign, start) =
            (if self.rest.starts_with('-') { -1.0 } else { 1.0 }, self.rest.len() - unsigned.len());
        let infinity = Value::Number(sign * f64::INFINITY);
        let words = [
            ("true", Value::Bool(true)),
            ("false", Value::Bool(false)),
            ("null", Value::Nil),
            ("Infinity", infinity.clone()),
            ("1#INF00", infinity),
        ];
        let (length, value) = match words.into_iter().find(|(word, _)| unsigned.starts_with(word)) {
            Some((word, value)) => (word.len(), value),
            None if unsigned.starts_with('.') => return None,
            None => {
                leading_number(unsigned).map(|(length, it)| (length, Value::Number(sign * it)))?
            }
        };
        self.take(start + length);
        Some(value)
    }
}

/// The number without a sign that `text` begins with, and its length. A sign that is no exponent's begins the next.
pub(super) fn leading_number(text: &str) -> Option<(usize, f64)> {
    let belongs = |&(place, letter): &(usize, char)| match letter {
        '0'..='9' | '.' | 'e' | 'E' => true,
        '+' | '-' => text[..place].ends_with(['e', 'E']),
        _ => false,
    };
    let length = text.char_indices().take_while(belongs).count();
    Some((length, text[..length].parse().ok()?))
}
