//! A summary that fits in a pull request.

use super::{Report, crash_summary};

/// A longer list is cut short, as a comment has a limit of size.
const MOST_LINES: usize = 50;

pub fn markdown(report: &Report<'_>) -> String {
    let mark = match (report.failures().is_empty(), report.outdated.is_empty()) {
        (false, _) => "❌",
        (true, false) => "⚠️",
        (true, true) => "✅",
    };
    let mut blocks = vec![format!("## {mark} {}", report.verdict()), escaped(&report.subject())];
    let mut list = |title: &str, lines: Vec<String>| {
        if !lines.is_empty() {
            let items = shortened(lines.into_iter().map(|it| format!("- {it}")).collect());
            blocks.push(format!("### {title}\n\n{items}"));
        }
    };
    list("What changed", report.causes().iter().map(|it| escaped(it)).collect());
    let failures = report
        .failures()
        .into_iter()
        .map(|(name, reasons)| format!("{}: {}", bold(name), escaped(&reasons.join("; "))));
    list("Failures", failures.collect());
    list(
        "Variants to fit again",
        report.outdated_lines().iter().map(|line| escaped(line)).collect(),
    );
    list("In the baseline, but not run", report.not_run.iter().map(|it| bold(it)).collect());

    let row = |index: usize| {
        let run @ (outcome, comparison) = &report.runs[index];
        let cells = [
            (if report.passes(run) { "✓" } else { "✗" }).to_owned(),
            outcome.name().to_owned(),
            format!("{:.1} %", 100.0 * outcome.end().mass_loose),
            crash_summary(outcome).unwrap_or_default(),
            comparison.as_ref().map(|it| it.summary(report.tolerance)).unwrap_or_default(),
        ];
        format!("| {} |", cells.map(|it| escaped(&it)).join(" | "))
    };
    if !report.runs.is_empty() {
        blocks.push(format!(
            "<details><summary>All runs</summary>\n\n\
             | | Scenario | Mass loose | Vehicle | Baseline |\n|---|---|--:|---|---|\n{}\n\n</details>",
            shortened(report.order().into_iter().map(row).collect())
        ));
    }
    blocks.join("\n\n") + "\n"
}

fn bold(text: &str) -> String {
    format!("**{}**", escaped(text.trim()))
}

fn shortened(mut lines: Vec<String>) -> String {
    if lines.len() > MOST_LINES {
        let more = lines.drain(MOST_LINES..).count();
        lines.push(format!("\nand {more} more"));
    }
    lines.join("\n")
}

/// It keeps `text` from being markup, unless that begins a line.
fn escaped(text: &str) -> String {
    let plain = |letter: char| match letter {
        // A backslash would not keep `@name` from calling someone.
        '@' => "@\u{2060}".to_owned(),
        _ if "\\`*_[]<>|~&#$".contains(letter) => format!("\\{letter}"),
        _ if letter.is_control() => " ".to_owned(),
        _ => letter.to_string(),
    };
    text.chars().map(plain).collect()
}
