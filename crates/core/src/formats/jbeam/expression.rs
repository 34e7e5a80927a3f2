//! The Lua expressions that follow `$=`. They have no loops and reach nothing but their variables.

use super::{syntax::leading_number, value::Value};

/// The longest expression, in bytes.
const LONGEST: usize = 2000;
/// The deepest nesting of operators and brackets.
const DEEPEST: usize = 50;
/// The most letters in a text that is joined from others. Such texts are names.
const LONGEST_JOINED: usize = 255;

#[derive(Debug, PartialEq)]
pub(super) enum EvalError {
    /// The game would go on without a value, so this is worth a warning.
    NoValue(NoValue),
    /// The vehicle is refused.
    PastALimit(Limit),
}

/// Why a text gives no value, as a clause that follows "as".
#[derive(Debug, PartialEq, thiserror::Error)]
pub(super) enum NoValue {
    #[error("it makes no sense at {0:?}")]
    Syntax(String),
    #[error("`{0}` is not known")]
    UnknownName(String),
    #[error("`{name}` with {arguments} arguments is not known")]
    UnknownFunction { name: String, arguments: usize },
    #[error("it looks into something that is no table")]
    NotATable,
    #[error("it calculates with something that is no number")]
    NotANumber,
    #[error("its path does not begin with `components`")]
    NotAComponent,
    #[error("a variable or component is not defined")]
    Undefined,
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub(super) enum Limit {
    #[error("An expression is longer than the limit of {LONGEST} letters")]
    Length,
    #[error("An expression is nested more than the limit of {DEEPEST} deep")]
    Nesting,
    #[error("A joined text is longer than the limit of {LONGEST_JOINED} letters")]
    JoinedLength,
    #[error("Variables and components refer to one another more than the limit of {0} deep")]
    ReferenceDepth(usize),
    #[error("Variables and components give more than the limit of {0} values")]
    ValueCount(usize),
}

pub(super) type Evaluated = Result<Value, EvalError>;

/// Looks up a name with its dollar sign, such as `$width` or `$components.body.top`. It is also
/// told how deep in the expression the name stands.
pub(super) type Lookup<'a> = &'a dyn Fn(&str, usize) -> Evaluated;

/// A binary operator, with how tightly it binds to each side. One that binds tighter to its left
/// groups from the right, as `2 ^ 3 ^ 2` does.
#[derive(Clone, Copy)]
struct Operator {
    sign: &'static str,
    left: u8,
    right: u8,
}

/// A sign that begins with another, as `<=` does, must come before it.
const OPERATORS: [Operator; 15] = [
    Operator { sign: "or", left: 1, right: 1 },
    Operator { sign: "and", left: 2, right: 2 },
    Operator { sign: "==", left: 3, right: 3 },
    Operator { sign: "~=", left: 3, right: 3 },
    Operator { sign: "<=", left: 3, right: 3 },
    Operator { sign: ">=", left: 3, right: 3 },
    Operator { sign: "<", left: 3, right: 3 },
    Operator { sign: ">", left: 3, right: 3 },
    Operator { sign: "..", left: 5, right: 4 },
    Operator { sign: "+", left: 6, right: 6 },
    Operator { sign: "-", left: 6, right: 6 },
    Operator { sign: "*", left: 7, right: 7 },
    Operator { sign: "/", left: 7, right: 7 },
    Operator { sign: "%", left: 7, right: 7 },
    Operator { sign: "^", left: 10, right: 9 },
];
/// How tightly `-` and `not` bind to their operand.
const UNARY: u8 = 8;

struct Evaluator<'a> {
    rest: &'a str,
    lookup: Lookup<'a>,
}

pub(super) fn evaluate(text: &str, lookup: Lookup<'_>) -> Evaluated {
    if text.len() > LONGEST {
        return Err(EvalError::PastALimit(Limit::Length));
    }
    let mut evaluator = Evaluator { rest: text, lookup };
    let result = evaluator.expression(0, 0)?;
    if evaluator.rest.trim().is_empty() { result } else { Err(evaluator.unexpected()) }
}

/// In these methods the outer error is a fault of the text. The inner one is a fault of its values,
/// and counts only if the result is needed, as in `$x and $x + 1 or 0`.
impl<'a> Evaluator<'a> {
    fn unexpected(&self) -> EvalError {
        let found: String = self.rest.chars().take(12).collect();
        EvalError::NoValue(NoValue::Syntax(found))
    }

    /// Takes `sign` if it comes next, and says whether it did.
    fn take_if(&mut self, sign: &str) -> bool {
        let Some(rest) = self.rest.trim_start().strip_prefix(sign) else { return false };
        self.rest = rest;
        true
    }

    fn expect(&mut self, sign: &str) -> Result<(), EvalError> {
        if self.take_if(sign) { Ok(()) } else { Err(self.unexpected()) }
    }

    fn take_name(&mut self) -> &'a str {
        let is_in_name = |letter: char| letter.is_ascii_alphanumeric() || "_$".contains(letter);
        let end = self.rest.find(|letter| !is_in_name(letter)).unwrap_or(self.rest.len());
        let (name, rest) = self.rest.split_at(end);
        self.rest = rest;
        name
    }

    /// Takes `.name`. Two dots are an operator.
    fn take_field(&mut self) -> Option<&'a str> {
        self.rest = self.rest.strip_prefix('.').filter(|rest| !rest.starts_with('.'))?;
        Some(self.take_name())
    }

    /// Evaluates up to the first operator that does not bind tighter than `tighter_than`.
    fn expression(&mut self, tighter_than: u8, depth: usize) -> Result<Evaluated, EvalError> {
        if depth > DEEPEST {
            return Err(EvalError::PastALimit(Limit::Nesting));
        }
        let mut left = self.operand(depth + 1)?;
        loop {
            let rest = self.rest.trim_start();
            let next = OPERATORS.into_iter().find(|operator| rest.starts_with(operator.sign));
            let Some(operator) = next.filter(|operator| operator.left > tighter_than) else {
                return Ok(left);
            };
            let sign = operator.sign;
            self.take_if(sign);
            let right = self.expression(operator.right, depth + 1)?;
            left = left.and_then(|left| match sign {
                "or" if left.is_true() => Ok(left),
                "and" if !left.is_true() => Ok(left),
                "or" | "and" => right,
                _ => combine(sign, &left, &right?),
            });
        }
    }

    fn operand(&mut self, depth: usize) -> Result<Evaluated, EvalError> {
        if self.take_if("-") {
            let operand = self.expression(UNARY, depth)?;
            return Ok(operand.and_then(|value| Ok(Value::Number(-number_of(&value)?))));
        }
        if self.take_if("(") {
            let inner = self.expression(0, depth)?;
            self.expect(")")?;
            return Ok(inner);
        }
        for quote in ["'", "\""] {
            if self.take_if(quote) {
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
            function if self.take_if("(") => {
                let arguments: Result<Vec<_>, _> = self.arguments(depth)?.into_iter().collect();
                return Ok(arguments.and_then(|arguments| call(function, &arguments)));
            }
            name => return Err(EvalError::NoValue(NoValue::UnknownName(name.to_owned()))),
        };
        Ok(Ok(value))
    }

    fn arguments(&mut self, depth: usize) -> Result<Vec<Evaluated>, EvalError> {
        let mut arguments = Vec::new();
        while !self.take_if(")") {
            if !arguments.is_empty() {
                self.expect(",")?;
            }
            arguments.push(self.expression(0, depth)?);
        }
        Ok(arguments)
    }

    /// A variable, and any `.name` or `[key]` after it.
    fn variable(&mut self, depth: usize) -> Result<Evaluated, EvalError> {
        let start = self.rest;
        // A component is looked up by its whole path, so that its neighbours are not evaluated.
        if self.take_name() == "$components" {
            while self.take_field().is_some() {}
        }
        let mut value = Ok((self.lookup)(&start[..start.len() - self.rest.len()], depth)?);
        loop {
            let key = if let Some(field) = self.take_field() {
                Ok(Value::Text(field.into()))
            } else if self.take_if("[") {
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
        return Err(EvalError::NoValue(NoValue::NotATable));
    }
    let entry = match key {
        Value::Text(name) => Some(table.get(name)),
        Value::Number(number) => table.items().get((*number as usize).wrapping_sub(1)),
        _ => None,
    };
    Ok(entry.cloned().unwrap_or_default())
}

fn number_of(value: &Value) -> Result<f64, EvalError> {
    value.number().ok_or(EvalError::NoValue(NoValue::NotANumber))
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
            return Err(EvalError::PastALimit(Limit::JoinedLength));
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
    let a = number_of(left)?;
    let b = number_of(right)?;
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

/// Calls one of the functions that the game offers to expressions.
fn call(name: &str, arguments: &[Value]) -> Evaluated {
    match (name, arguments) {
        // A number picks that choice, counted from 1. True picks the first, and false the second.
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
    let saturate = |x: f64| x.clamp(0.0, 1.0);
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
        ("smoothstep", &[x]) => saturate(x).powi(2) * (3.0 - 2.0 * saturate(x)),
        ("smootherstep", &[x]) => {
            saturate(x).powi(3) * (saturate(x) * (6.0 * saturate(x) - 15.0) + 10.0)
        }
        ("atan2", &[y, x]) => libm::atan2(y, x),
        ("pow", &[x, y]) => libm::pow(x, y),
        ("fmod", &[x, y]) => x % y,
        ("clamp", &[x, low, high]) => x.max(low).min(high),
        ("min", [first, rest @ ..]) => rest.iter().copied().fold(*first, f64::min),
        ("max", [first, rest @ ..]) => rest.iter().copied().fold(*first, f64::max),
        _ => {
            let unknown =
                NoValue::UnknownFunction { name: name.to_owned(), arguments: numbers.len() };
            return Err(EvalError::NoValue(unknown));
        }
    }))
}
