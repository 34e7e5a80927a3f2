//! A summary of some runs that fits in a comment on a pull request.

use super::{Report, run_text::crash_story};
use crate::study::HitCell;

/// A longer list is cut short, because a comment has a limit of size.
const MOST_LINES: usize = 50;

pub fn markdown(report: &Report<'_>) -> String {
    let failures = report.failures();
    let mark = if report.has_failed() {
        "❌"
    } else if !report.outdated.is_empty() {
        "⚠️"
    } else {
        "✅"
    };
    let mut paragraphs = vec![format!("## {mark} {}", report.verdict())];
    paragraphs.extend(report.summary().map(|summary| bold(&summary)));
    paragraphs.push(escaped(&report.subject()));

    let failure_lines = failures
        .iter()
        .map(|failure| format!("{}: {}", bold(failure.name), escaped(&failure.reasons.join("; "))));
    let outdated = report.outdated_lines();
    paragraphs.extend(list("What changed", report.causes().into_iter().map(escaped)));
    paragraphs.extend(list("Failures", failure_lines));
    paragraphs.extend(targets(report));
    paragraphs.extend(list("Variants to fit again", outdated.iter().map(|line| escaped(line))));
    paragraphs
        .extend(list("In the baseline, but not run", report.not_run.iter().map(|name| bold(name))));

    if !report.runs.is_empty() {
        let rows = report.order().into_iter().map(|position| table_row(report, position));
        paragraphs.push(format!(
            "<details><summary>All runs</summary>\n\n\
             | | Scenario | Mass loose | Cover left | Vehicle | Baseline |\n\
             |---|---|--:|--:|---|---|\n{}\n\n</details>",
            shortened(rows.collect())
        ));
    }
    paragraphs.join("\n\n") + "\n"
}

/// The score, the misses, and all the targets folded away. `None` if there are none.
fn targets(report: &Report<'_>) -> Option<String> {
    let table = &report.targets;
    let mut paragraphs = vec![format!("### {}", report.targets_title()?)];

    let line_of =
        |cell: &HitCell| format!("- {}: {}", bold(&cell.title()), escaped(&cell.observed()));
    let mut misses =
        Vec::from_iter(table.errors.iter().map(|cause| format!("- {}", escaped(cause))));
    misses.extend(table.misses().map(line_of));
    if !misses.is_empty() {
        paragraphs.push(shortened(misses));
    }

    let row_of = |cell: &HitCell| {
        let mark = if cell.is_met() == Some(true) { "✓" } else { "✗" };
        format!("| {mark} | {} | {} |", escaped(&cell.title()), escaped(&cell.observed()))
    };
    paragraphs.push(format!(
        "<details><summary>All targets</summary>\n\n| | Target | Hits |\n|---|---|---|\n{}\n\n</details>",
        shortened(table.targeted().map(row_of).collect())
    ));
    Some(paragraphs.join("\n\n"))
}

/// A bulleted list under a heading. `None` if there are no lines.
fn list(title: &str, lines: impl Iterator<Item = String>) -> Option<String> {
    let bullets = Vec::from_iter(lines.map(|line| format!("- {line}")));
    if bullets.is_empty() { None } else { Some(format!("### {title}\n\n{}", shortened(bullets))) }
}

fn table_row(report: &Report<'_>, position: usize) -> String {
    let run @ (outcome, comparison) = &report.runs[position];
    let cells = [
        match report.verdict_of(run) {
            Some(true) => "✓",
            Some(false) => "✗",
            None => "–",
        }
        .to_owned(),
        outcome.name().to_owned(),
        format!("{:.1} %", 100.0 * outcome.end().mass_loose),
        match outcome.end().vehicle {
            None => format!("{:.1} %", 100.0 * outcome.cover_left()),
            Some(_) => String::new(),
        },
        crash_story(outcome).unwrap_or_default(),
        comparison
            .as_ref()
            .map(|comparison| comparison.summary(report.tolerance))
            .unwrap_or_default(),
    ];
    format!("| {} |", cells.map(|cell| escaped(&cell)).join(" | "))
}

fn bold(text: &str) -> String {
    format!("**{}**", escaped(text.trim()))
}

/// Joins the first [`MOST_LINES`] lines, and counts the rest.
fn shortened(mut lines: Vec<String>) -> String {
    if lines.len() > MOST_LINES {
        let more = lines.drain(MOST_LINES..).count();
        lines.push(format!("\nand {more} more"));
    }
    lines.join("\n")
}

/// Keeps `text` from being read as markup. Markup that works only at the start of a line is not escaped.
fn escaped(text: &str) -> String {
    let escape = |letter: char| match letter {
        // A backslash would not keep `@name` from notifying someone, but a word joiner does.
        '@' => "@\u{2060}".to_owned(),
        _ if "\\`*_[]<>|~&#$".contains(letter) => format!("\\{letter}"),
        _ if letter.is_control() => " ".to_owned(),
        _ => letter.to_string(),
    };
    text.chars().map(escape).collect()
}
