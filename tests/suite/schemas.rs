//! The JSON Schemas in `docs/schemas` are up to date, and the commands' real outputs fit them.

use std::collections::BTreeSet;

use serde_json::json;

use super::*;

fn in_repository(path: &str) -> String {
    format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))
}

fn stored_schema(name: &str) -> Value {
    let text = fs::read_to_string(in_repository(&format!("docs/schemas/{name}.json")));
    serde_json::from_str(&text.unwrap_or_default()).unwrap_or_default()
}

/// Checks a value against the keywords that Blastlab's schemas use. Any other keyword panics, so
/// that nothing goes unchecked.
struct Validator {
    root: Value,
}

impl Validator {
    /// The error names the path of the first value that does not fit.
    fn check(&self, schema: &Value, value: &Value, path: &str) -> Result<(), String> {
        let keywords = match schema {
            Value::Bool(true) => return Ok(()),
            schema => schema.as_object().unwrap(),
        };
        for (keyword, argument) in keywords {
            let choices = argument.as_array().map_or(&[][..], Vec::as_slice);
            let count_fitting =
                || choices.iter().filter(|choice| self.check(choice, value, path).is_ok()).count();
            let length = value.as_array().map(|items| items.len() as f64);
            let limit = argument.as_f64();

            let fits = match keyword.as_str() {
                "$schema" | "$defs" | "title" | "description" => true,
                "$ref" | "properties" | "additionalProperties" | "items" => {
                    self.check_inside(keyword, schema, value, path)?;
                    true
                }
                "type" => {
                    has_type(value, argument) || choices.iter().any(|name| has_type(value, name))
                }
                "const" => value == argument,
                "enum" => choices.contains(value),
                "required" => choices.iter().all(|key| value.get(key.as_str().unwrap()).is_some()),
                "anyOf" => count_fitting() > 0,
                "oneOf" => count_fitting() == 1,
                "minimum" => !value.is_number() || value.as_f64() >= limit,
                "maximum" => !value.is_number() || value.as_f64() <= limit,
                "minItems" => !value.is_array() || length >= limit,
                "maxItems" => !value.is_array() || length <= limit,
                unknown => panic!("teach this test the keyword {unknown}"),
            };
            if !fits {
                return Err(format!("{path} breaks `{keyword}`: {value}"));
            }
        }
        Ok(())
    }

    /// For the keywords that lead to another schema.
    fn check_inside(
        &self,
        keyword: &str,
        schema: &Value,
        value: &Value,
        path: &str,
    ) -> Result<(), String> {
        let argument = &schema[keyword];
        match (keyword, value) {
            ("$ref", _) => {
                let pointer = argument.as_str().unwrap().trim_start_matches('#');
                self.check(self.root.pointer(pointer).unwrap(), value, path)?;
            }
            ("items", Value::Array(items)) => {
                for (index, element) in items.iter().enumerate() {
                    self.check(argument, element, &format!("{path}/{index}"))?;
                }
            }
            ("properties" | "additionalProperties", Value::Object(entries)) => {
                for (key, entry) in entries {
                    let entry_schema = match schema["properties"].get(key) {
                        Some(declared) if keyword == "properties" => declared,
                        None if keyword == "additionalProperties" => argument,
                        _ => continue,
                    };
                    self.check(entry_schema, entry, &format!("{path}/{key}"))?;
                }
            }
            _ => {}
        }
        Ok(())
    }
}

fn has_type(value: &Value, name: &Value) -> bool {
    match value {
        Value::Null => name == "null",
        Value::Bool(_) => name == "boolean",
        Value::Number(number) => name == "number" || (name == "integer" && !number.is_f64()),
        Value::String(_) => name == "string",
        Value::Array(_) => name == "array",
        Value::Object(_) => name == "object",
    }
}

fn validate(name: &str, output: &Value) -> Result<(), String> {
    let validator = Validator { root: stored_schema(name) };
    validator.check(&validator.root, output, name)
}

/// Runs a command with `--json`, and returns its output once that fits the command's schema.
#[track_caller]
fn checked_output(project: &Project, line: &str) -> Value {
    let output = project.command(&format!("{line} --json")).json();
    let (command, _) = line.split_once(' ').unwrap();
    assert_eq!(validate(command, &output), Ok(()), "blastlab {line}");
    output
}

/// A project with a small wall, a JBeam cart that crashes, a mesh, and a game's snapshot and series.
fn project_with_every_kind_of_file() -> Project {
    let project = Project::with_a_small_wall();
    for name in ["cart.ron", "cart/cart.jbeam", "doorway.obj"] {
        project.write(name, fs::read(in_repository(&format!("tests/frozen/v2/{name}"))).unwrap());
    }
    let sections = |damage: f64| {
        vec![json!({ "sectionBeamDamage": damage, "sectionCollisionDamage": damage }); 27]
    };
    let series = json!([
        { "time": 0.0, "sections": sections(0.0) },
        { "time": 0.1, "sections": sections(40.0) },
    ]);
    project.write("logs/snapshot.json", json!(sections(5.0)).to_string());
    project.write("logs/series.json", series.to_string());
    project.write("logs/broken.json", "{");
    project
}

#[test]
fn the_schemas_in_the_docs_are_up_to_date() {
    let project = Project::new();
    let listing = project.command("schema").stdout;
    let names = BTreeSet::from_iter(listing.lines().map(|line| line.split(' ').next().unwrap()));
    for name in &names {
        assert!(
            project.run(&["schema", name]).json() == stored_schema(name),
            "docs/schemas/{name}.json is stale. Write it again with:\n    \
             cargo run -- schema {name} > docs/schemas/{name}.json"
        );
    }

    for entry in fs::read_dir(in_repository("docs/schemas")).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap();
        assert!(names.contains(name), "{} describes no output; delete it", path.display());
    }
}

#[test]
fn exactly_the_commands_that_print_json_have_a_schema() {
    let project = Project::new();
    let help = project.command("--help").stdout;
    let lines = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let commands = lines.map_while(|line| line.split_whitespace().next());
    let mut with_a_schema = 0;
    for command in commands {
        let help = project.run(&["help", command]).stdout;
        let prints_json = help.lines().any(|line| line.trim_start().starts_with("--json"));
        assert_eq!(project.run(&["schema", command]).status == 0, prints_json, "{command}");
        with_a_schema += usize::from(prints_json);
    }
    assert!(with_a_schema > 0, "{help}");
    project.command("schema runs").assert_ends(2, "possible values: info");
}

#[test]
fn runs_and_baselines_fit_their_schemas() {
    let project = project_with_every_kind_of_file();
    let both = "run scenarios/small.ron cart.ron";
    let runs = checked_output(&project, &format!("{both} --save-baseline b.json --repeats 1"));
    assert!(runs[1]["impacts"][0]["peak_g"].is_number(), "{runs}");

    let baseline: Value = serde_json::from_str(&project.read("b.json")).unwrap();
    assert_eq!(baseline["runs"][0]["repeats"].as_array().unwrap().len(), 1);
    assert_eq!(validate("baseline", &baseline), Ok(()));
    assert_eq!(validate("assessment", &runs[1]["assessment"]), Ok(()));

    let run = checked_output(&project, "run cart.ron --baseline b.json --repeats 0 --set speed=60");
    assert_eq!(run["baseline"]["passed"], false);
    assert_eq!(checked_output(&project, "info b.json")["kind"], "baseline");

    // A wrong type, a wrong name and a missing key do not fit.
    for (pointer, wrong) in [
        ("/bonds", json!(1.5)),
        ("/mass_loose", json!(null)),
        ("/impacts/0/location", json!("Bonnet")),
        ("/baseline/differences/0/old", json!(true)),
        ("/stand", json!({ "stands": true })),
    ] {
        let mut spoilt = run.clone();
        *spoilt.pointer_mut(pointer).unwrap() = wrong;
        assert!(validate("run", &spoilt).is_err(), "{pointer}");
    }
}

#[test]
fn descriptions_assessments_and_exports_fit_their_schemas() {
    let project = project_with_every_kind_of_file();
    checked_output(&project, "fracture doorway.obj --chunks 6 -o asset.ron");
    checked_output(&project, "export asset.ron -o asset.glb");
    checked_output(&project, "export scenarios/small.ron -o run.glb --animation --events");
    let events = serde_json::from_str(&project.read("run.events.json")).unwrap();
    assert_eq!(validate("events", &events), Ok(()));
    for (file, kind) in [
        (".", "configuration"),
        ("blastlab.ron", "configuration"),
        (STARTER, "library"),
        ("scenarios/small.ron", "scenario"),
        ("cart.ron", "scenario"),
        ("cart", "vehicle"),
        ("doorway.obj", "mesh"),
        ("asset.ron", "asset"),
        ("asset.glb", "asset"),
        ("logs/snapshot.json", "snapshot"),
        ("logs/series.json", "log"),
    ] {
        assert_eq!(checked_output(&project, &format!("info {file}"))["kind"], kind);
    }

    checked_output(&project, "assess logs/snapshot.json");
    assert_eq!(checked_output(&project, "assess logs/series.json")["repairs"], 0);
    assert_eq!(checked_output(&project, "assess logs")["errors"].as_array().unwrap().len(), 1);
}

#[test]
fn searches_fits_and_hit_counts_fit_their_schemas() {
    let project = Project::with_a_small_wall();
    project.edit("scenarios/small.ron", "chunks: 24", "chunks: 6");
    let small = "scenarios/small.ron";

    checked_output(&project, &format!("tune {small} --vary health=100..200"));
    checked_output(&project, &format!("tune {small} --vary health --vary force_divider"));
    assert!(
        checked_output(&project, &format!("fit {small} --like {small}"))["reference"].is_object()
    );

    project.write(
        "one.csv",
        "name,health,min_damage_threshold,max_damage_threshold\nSoft,2000,500,9000\n",
    );
    project.write("targets.csv", "material,Pistol,Rocket\nSoft,never,2\n");
    let flags = "--library one.csv --targets targets.csv -o solved.ron";
    let table = checked_output(&project, &format!("balance {small} {flags}"));
    let targets = table["cells"].as_array().unwrap().iter().map(|cell| cell["target"].clone());
    assert_eq!(Value::from_iter(targets), json!(["never", null, null, null, 2, null]));
}
