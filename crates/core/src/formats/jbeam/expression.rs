//! The Lua expressions that follow `$=`. They have no loops and reach nothing but their variables.

use super::{syntax::leading_number, value::Value};

const LONGEST: usize = 2000;
const DEEPEST: usize = 50;
/// The most letters in a text that is joined from others. Such texts are names.
const LONGEST_JOINED: usize = 255;

#[derive(Debug, PartialEq)]
pub(super) enum Failure {
    /// The game would go on without a value. The text says why there is none.
    NoValue(String),
    /// The text says which limit.
    PastALimit(String),
}

pub(super) type Evaluated = Result<Value, Failure>;

/// Looks up a name with its dollar sign, such as `$width` or `$components.body.top`. It is also
/// told how deep in the expression the name stands.
pub(super) type Lookup<'a> = &'a dyn Fn(&str, usize) -> Evaluated;

/// Each operator, with how tightly it binds to its left and to its right.
const OPERATORS: [(&str, u8, u8); 15] = [
    ("or", 1, 1),
    ("and", 2, 2),
    ("==", 3, 3),
    ("~=", 3, 3),
    ("<=", 3, 3),
    (">=", 3, 3),
    ("<", 3, 3),
    (">", 3, 3),
    ("..", 5, 4),
    ("+", 6, 6),
    ("-", 6, 6),
    ("*", 7, 7),
    ("/", 7, 7),
    ("%", 7, 7),
    ("^", 10, 9),
];
const UNARY: u8 = 8;

struct Evaluator<'a> {
    rest: &'a str,
    lookup: Lookup<'a>,
}

pub(super) fn evaluate(text: &str, lookup: Lookup<'_>) -> Evaluated {
    if text.len() > LONGEST {
        let cause = format!("An expression is longer than the limit of {LONGEST} letters");
        return Err(Failure::PastALimit(cause));
    }
    let mut evaluator = Evaluator { rest: text, lookup };
    let result = evaluator.expression(0, 0)?;
    if evaluator.rest.trim().is_empty() { result } else { Err(evaluator.unexpected()) }
}

/// In these methods the outer error is a fault of the text. The inner one is a fault of its values,
/// and counts only if the result is needed, as in `$x and $x + 1 or 0`.
impl<'a> Evaluator<'a> {
    fn unexpected(&self) -> Failure {
        let found: String = self.rest.chars().take(12).collect();
        Failure::NoValue(format!("it makes no sense at {found:?}"))
    }

    fn eats(&mut self, sign: &str) -> bool {
        let Some(rest) = self.rest.trim_start().strip_prefix(sign) else { return false };
        self.rest = rest;
        true
    }

    fn expect(&mut self, sign: &str) -> Result<(), Failure> {
        if self.eats(sign) { Ok(()) } else { Err(self.unexpected()) }
    }

    fn take_name(&mut self) -> &'a str {
        let is_in_name = |letter: char| letter.is_ascii_alphanumeric() || "_$".contains(letter);
        let end = self.rest.find(|letter| !is_in_name(letter)).unwrap_or(self.rest.len());
        let name;
        (name, self.rest) = self.rest.split_at(end);
        name
    }

    /// Takes `.name`. Two dots are an operator.
    fn take_field(&mut self) -> Option<&'a str> {
        self.rest = self.rest.strip_prefix('.').filter(|rest| !rest.starts_with('.'))?;
        Some(self.take_name())
    }

    fn expression(&mut self, tighter_than: u8, depth: usize) -> Result<Evaluated, Failure> {
        if depth > DEEPEST {
            let cause = format!("An expression is nested more than the limit of {DEEPEST} deep");
            return Err(Failure::PastALimit(cause));
        }
        let mut left = self.operand(depth + 1)?;
        loop {
            let rest = self.rest.trim_start();
            let next = OPERATORS.into_iter().find(|(sign, ..)| rest.starts_with(sign));
            let Some((sign, _, to_right)) = next.filter(|&(_, to_left, _)| to_left > tighter_than)
            else {
                return Ok(left);
            };
            self.eats(sign);
            let right = self.expression(to_right, depth + 1)?;
            left = left.and_then(|left| match sign {
                "or" | "and" if left.is_true() == (sign == "or") => Ok(left),
                "or" | "and" => right,
                _ => combine(sign, &left, &right?),
            });
        }
    }

    fn operand(&mut self, depth: usize) -> Result<Evaluated, Failure> {
        if self.eats("-") {
            let operand = self.expression(UNARY, depth)?;
            return Ok(operand.and_then(|value| Ok(Value::Number(-number_of(&value)?))));
        }
        if self.eats("(") {
            let inner = self.expression(0, depth)?;
            self.expect(")")?;
            return Ok(inner);
        }
        for quote in ["'", "\""] {
            if self.eats(quote) {
                let (text, rest) = self.rest.split_once(quote).ok_or_else(|| self.unexpected())?;
                self.rest = rest;
                return Ok(Ok(Value::Text(text.into())));
            }
        }
        self.rest = self.rest.trim_start();
        if let Some((length, number)) = leading_number(self.rest) {
            self.rest = &self.rest[length..];
            return Ok(Ok(Value::Number(number)));
        }
        if self.rest.starts_with('$') {
            return self.variable(depth);
        }
        let value = match self.take_name() {
            "" => return Err(self.unexpected()),
            "not" => {
                let operand = self.expression(UNARY, depth)?;
                return Ok(operand.map(|value| Value::Bool(!value.is_true())));
            }
            "nil" => Value::Nil,
            "true" => Value::Bool(true),
            "false" => Value::Bool(false),
            "pi" => Value::Number(std::f64::consts::PI),
            "huge" => Value::Number(f64::INFINITY),
            function if self.eats("(") => {
                let arguments: Result<Vec<_>, _> = self.arguments(depth)?.into_iter().collect();
                return Ok(arguments.and_then(|arguments| call(function, &arguments)));
            }
            name => return Err(Failure::NoValue(format!("`{name}` is not known"))),
        };
        Ok(Ok(value))
    }

    fn arguments(&mut self, depth: usize) -> Result<Vec<Evaluated>, Failure> {
        let mut arguments = Vec::new();
        while !self.eats(")") {
            if !arguments.is_empty() {
                self.expect(",")?;
            }
            arguments.push(self.expression(0, depth)?);
        }
        Ok(arguments)
    }

    /// A variable, and any `.name` or `[key]` after it.
    fn variable(&mut self, depth: usize) -> Result<Evaluated, Failure> {
        let start = self.rest;
        // A component is looked up by its whole path, so that its neighbours are not evaluated.
        if self.take_name() == "$components" {
            while self.take_field().is_some() {}
        }
        let mut value = Ok((self.lookup)(&start[..start.len() - self.rest.len()], depth)?);
        loop {
            let key = if let Some(field) = self.take_field() {
                Ok(Value::Text(field.into()))
            } else if self.eats("[") {
                let key = self.expression(0, depth)?;
                self.expect("]")?;
                key
            } else {
                return Ok(value);
            };
            value = value.and_then(|table| entry_of(&table, &key?));
        }
    }
}

/// Lua counts a list's items from 1.
fn entry_of(table: &Value, key: &Value) -> Evaluated {
    if !table.is_table() {
        return Err(Failure::NoValue("it looks into something that is no table".to_owned()));
    }
    let entry = match key {
        Value::Text(name) => Some(table.get(name)),
        Value::Number(number) => table.items().get((*number as usize).wrapping_sub(1)),
        _ => None,
    };
    Ok(entry.cloned().unwrap_or_default())
}

fn number_of(value: &Value) -> Result<f64, Failure> {
    value.number().ok_or_else(|| {
        Failure::NoValue("it calculates with something that is no number".to_owned())
    })
}

/// Joins texts and numbers, as Lua's `..` does.
pub(super) fn joined(values: &[&Value]) -> Evaluated {
    let mut text = String::new();
    for value in values {
        match value.text() {
            Some(piece) => text += piece,
            None => text += &number_of(value)?.to_string(),
        }
        if text.len() > LONGEST_JOINED {
            let cause =
                format!("A joined text is longer than the limit of {LONGEST_JOINED} letters");
            return Err(Failure::PastALimit(cause));
        }
    }
    Ok(Value::Text(text.into()))
}

fn combine(sign: &str, left: &Value, right: &Value) -> Evaluated {
    match sign {
        "==" | "~=" => {
            // Lua does not compare tables by their content.
            let are_equal = !left.is_table() && left == right;
            return Ok(Value::Bool(are_equal == (sign == "==")));
        }
        ".." => return joined(&[left, right]),
        _ => {}
    }
    let (a, b) = (number_of(left)?, number_of(right)?);
    Ok(match sign {
        "<" => Value::Bool(a < b),
        "<=" => Value::Bool(a <= b),
        ">" => Value::Bool(a > b),
        ">=" => Value::Bool(a >= b),
        "+" => Value::Number(a + b),
        "-" => Value::Number(a - b),
        "*" => Value::Number(a * b),
        "/" => Value::Number(a / b),
        "%" => Value::Number(a - (a / b).floor() * b),
        _ => Value::Number(libm::pow(a, b)),
    })
}

fn call(name: &str, arguments: &[Value]) -> Evaluated {
    match (name, arguments) {
        ("case", [selector, choices @ ..]) => {
            let position = match selector {
                Value::Number(number) => (*number as usize).wrapping_sub(1),
                other => usize::from(!other.is_true()),
            };
            return Ok(choices.get(position).or(choices.last()).cloned().unwrap_or_default());
        }
        ("concat", _) => return joined(&Vec::from_iter(arguments)),
        _ => {}
    }
    let numbers: Vec<f64> = arguments.iter().map(number_of).collect::<Result<_, _>>()?;
    let within = |x: f64| x.clamp(0.0, 1.0);
    Ok(Value::Number(match (name, numbers.as_slice()) {
        ("abs", &[x]) => x.abs(),
        ("floor", &[x]) => x.floor(),
        ("ceil", &[x]) => x.ceil(),
        ("round", &[x]) => (x + 0.5).floor(),
        ("sign", &[x]) => f64::from(x > 0.0) - f64::from(x < 0.0),
        ("sqrt", &[x]) => x.sqrt(),
        ("square", &[x]) => x * x,
        ("exp", &[x]) => libm::exp(x),
        ("log", &[x]) => libm::log(x),
        ("log10", &[x]) => libm::log10(x),
        ("sin", &[x]) => libm::sin(x),
        ("cos", &[x]) => libm::cos(x),
        ("tan", &[x]) => libm::tan(x),
        ("asin", &[x]) => libm::asin(x),
        ("acos", &[x]) => libm::acos(x),
        ("atan", &[x]) => libm::atan(x),
        ("rad", &[x]) => x.to_radians(),
        ("deg", &[x]) => x.to_degrees(),
        ("smoothstep", &[x]) => within(x).powi(2) * (3.0 - 2.0 * within(x)),
        ("smootherstep", &[x]) => within(x).powi(3) * (within(x) * (6.0 * within(x) - 15.0) + 10.0),
        ("atan2", &[y, x]) => libm::atan2(y, x),
        ("pow", &[x, y]) => libm::pow(x, y),
        ("fmod", &[x, y]) => x % y,
        ("clamp", &[x, low, high]) => x.max(low).min(high),
        ("min", [first, rest @ ..]) => rest.iter().copied().fold(*first, f64::min),
        ("max", [first, rest @ ..]) => rest.iter().copied().fold(*first, f64::max),
        _ => {
            return Err(Failure::NoValue(format!(
                "`{name}` with {} arguments is not known",
                numbers.len()
            )));
        }
    }))
}
