//! The Lua expressions that follow `$=`. They have no loops and reach nothing but their variables.

use super::{syntax::leading_number, value::Value};

pub(super) const LONGEST: usize = 2000;
pub(super) const DEEPEST: usize = 50;

#[derive(Debug, PartialEq)]
pub(super) enum Failure {
    /// The game would go on without a value.
    Unknown(String),
    PastALimit,
}

type Worked = Result<Value, Failure>;

/// Each with how tightly it binds to its left and to its right.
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
    variable: &'a dyn Fn(&str) -> Value,
}

/// `variable` is given a name with its dollar sign.
pub(super) fn evaluate(text: &str, variable: &dyn Fn(&str) -> Value) -> Worked {
    if text.len() > LONGEST {
        return Err(Failure::PastALimit);
    }
    let mut evaluator = Evaluator { rest: text, variable };
    let worked = evaluator.expression(0, 0)?;
    if evaluator.rest.trim().is_empty() { worked } else { Err(evaluator.unexpected()) }
}

impl<'a> Evaluator<'a> {
    fn unexpected(&self) -> Failure {
        Failure::Unknown(format!(
            "it makes no sense at {:?}",
            String::from_iter(self.rest.chars().take(12))
        ))
    }

    fn eats(&mut self, sign: &str) -> bool {
        self.rest.trim_start().strip_prefix(sign).map(|rest| self.rest = rest).is_some()
    }

    /// The outer error is of the text. The inner one is of its values, and counts only if the result
    /// is needed, as in `$x and $x + 1 or 0`.
    fn expression(&mut self, tighter_than: u8, depth: usize) -> Result<Worked, Failure> {
        if depth > DEEPEST {
            return Err(Failure::PastALimit);
        }
        let mut left = self.operand(depth + 1)?;
        while let Some(&(sign, _, to_right)) = (OPERATORS.iter())
            .find(|it| self.rest.trim_start().starts_with(it.0))
            .filter(|it| it.1 > tighter_than)
        {
            self.eats(sign);
            let right = self.expression(to_right, depth + 1)?;
            left = left.and_then(|left| match sign {
                "or" | "and" if left.is_true() == (sign == "or") => Ok(left),
                "or" | "and" => right,
                _ => combine(sign, &left, &right?),
            });
        }
        Ok(left)
    }

    fn operand(&mut self, depth: usize) -> Result<Worked, Failure> {
        if self.eats("-") {
            return Ok(self
                .expression(UNARY, depth)?
                .and_then(|it| Ok(Value::Number(-number_of(&it)?))));
        } else if self.eats("(") {
            let inner = self.expression(0, depth)?;
            return if self.eats(")") { Ok(inner) } else { Err(self.unexpected()) };
        } else if self.eats("'") {
            let (text, rest) = self.rest.split_once('\'').ok_or_else(|| self.unexpected())?;
            self.rest = rest;
            return Ok(Ok(Value::Text(text.to_owned())));
        }
        self.rest = self.rest.trim_start();
        if let Some((length, number)) = leading_number(self.rest) {
            self.rest = &self.rest[length..];
            return Ok(Ok(Value::Number(number)));
        }
        let end = self.rest.find(|it: char| !it.is_ascii_alphanumeric() && !"_$".contains(it));
        let name: &'a str;
        (name, self.rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        Ok(Ok(match name {
            "" => return Err(self.unexpected()),
            "not" => {
                return Ok(self.expression(UNARY, depth)?.map(|it| Value::Bool(!it.is_true())));
            }
            "nil" => Value::Nil,
            "true" | "false" => Value::Bool(name == "true"),
            "pi" => Value::Number(std::f64::consts::PI),
            "huge" => Value::Number(f64::INFINITY),
            _ if name.starts_with('$') => (self.variable)(name),
            _ if self.eats("(") => {
                let mut arguments = Vec::new();
                while !self.eats(")") {
                    if !arguments.is_empty() && !self.eats(",") {
                        return Err(self.unexpected());
                    }
                    arguments.push(self.expression(0, depth)?);
                }
                return Ok(arguments
                    .into_iter()
                    .collect::<Result<Vec<_>, _>>()
                    .and_then(|it| call(name, &it)));
            }
            _ => return Err(Failure::Unknown(format!("`{name}` is not known"))),
        }))
    }
}

fn number_of(value: &Value) -> Result<f64, Failure> {
    value.number().ok_or_else(|| {
        Failure::Unknown("it calculates with something that is no number".to_owned())
    })
}

fn joined(values: &[&Value]) -> Worked {
    let text = |value: &&Value| {
        value.text().map_or_else(|| Ok(number_of(value)?.to_string()), |it| Ok(it.to_owned()))
    };
    let text: String = values.iter().map(text).collect::<Result<_, Failure>>()?;
    if text.len() > LONGEST { Err(Failure::PastALimit) } else { Ok(Value::Text(text)) }
}

fn combine(sign: &str, left: &Value, right: &Value) -> Worked {
    match sign {
        "==" | "~=" => return Ok(Value::Bool((left == right) == (sign == "=="))),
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

fn call(name: &str, arguments: &[Value]) -> Worked {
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
            return Err(Failure::Unknown(format!(
                "`{name}` with {} arguments is not known",
                numbers.len()
            )));
        }
    }))
}
