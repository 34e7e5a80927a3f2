//! JUnit XML: a test suite for each run, and a test case for each expectation and for the baseline.
//! The targets are one more suite.

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use super::{Report, ReportError, run_text::comparison_text, verdict::VANISHED};
use crate::{
    formats::replace_invalid_xml_chars,
    study::{Comparison, HitTable, Outcome},
};

/// The title of the only test case of a run that has nothing else to check, or that was not made.
const RUNS: &str = "Runs";

pub fn junit(report: &Report<'_>) -> Result<String, ReportError> {
    let mut junit = quick_junit::Report::new("blastlab");
    for (outcome, comparison) in &report.runs {
        junit.add_test_suite(suite_of_run(report, outcome, comparison.as_ref()));
    }
    if report.targets_title().is_some() {
        junit.add_test_suite(suite_of_targets(&report.targets));
    }

    let mut add_unmade_run = |name: &str, status: TestCaseStatus| {
        let mut suite = TestSuite::new(replace_invalid_xml_chars(name));
        suite.add_test_case(test_case(name, RUNS, status));
        junit.add_test_suite(suite);
    };
    for (name, cause) in &report.errors {
        add_unmade_run(name, fault(NonSuccessKind::Error, cause));
    }
    for name in &report.vanished {
        add_unmade_run(name, fault(NonSuccessKind::Failure, VANISHED));
    }
    for name in &report.not_run {
        add_unmade_run(name, skipped("It is in the baseline, but was not run"));
    }
    Ok(junit.to_string()?)
}

fn suite_of_targets(table: &HitTable) -> TestSuite {
    const NAME: &str = "Targets";
    let mut suite = TestSuite::new(NAME);
    for cell in table.targeted() {
        let status = match cell.is_met() {
            Some(false) => fault(NonSuccessKind::Failure, &cell.observed()),
            _ => TestCaseStatus::success(),
        };
        suite.add_test_case(test_case(NAME, &cell.title(), status));
    }
    for cause in &table.errors {
        suite.add_test_case(test_case(NAME, "Can be counted", fault(NonSuccessKind::Error, cause)));
    }
    suite
}

fn suite_of_run(
    report: &Report<'_>,
    outcome: &Outcome,
    comparison: Option<&Comparison>,
) -> TestSuite {
    let name = outcome.name();
    let mut suite = TestSuite::new(replace_invalid_xml_chars(name));

    for (expectation, result) in &outcome.findings {
        let status = if result.passed() {
            TestCaseStatus::success()
        } else {
            fault(NonSuccessKind::Failure, &result.observed)
        };
        suite.add_test_case(test_case(name, &expectation.to_string(), status));
    }
    if let Some(comparison) = comparison {
        let status = if comparison.is_later_test {
            skipped(&comparison.summary(report.tolerance))
        } else if comparison.is_within(report.tolerance) {
            TestCaseStatus::success()
        } else {
            let mut lines = comparison.causes.clone();
            lines.push(comparison_text(comparison, report.tolerance));
            fault(NonSuccessKind::Failure, &lines.join("\n"))
        };
        suite.add_test_case(test_case(name, "Matches the baseline", status));
    }
    if suite.test_cases.is_empty() {
        suite.add_test_case(test_case(name, RUNS, TestCaseStatus::success()));
    }

    for variant in report.outdated.iter().filter(|variant| variant.run == name) {
        let title = format!("The variant {} is up to date", variant.name);
        let status = skipped(&format!("It is out of date, as {}", variant.cause));
        suite.add_test_case(test_case(name, &title, status));
    }
    suite
}

fn test_case(run: &str, title: &str, status: TestCaseStatus) -> TestCase {
    let mut case = TestCase::new(replace_invalid_xml_chars(title), status);
    case.set_classname(replace_invalid_xml_chars(run));
    case
}

fn fault(kind: NonSuccessKind, message: &str) -> TestCaseStatus {
    let message = replace_invalid_xml_chars(message);
    let mut status = TestCaseStatus::non_success(kind);
    status.set_message(&message).set_description(message);
    status
}

fn skipped(message: &str) -> TestCaseStatus {
    let mut status = TestCaseStatus::skipped();
    status.set_message(replace_invalid_xml_chars(message));
    status
}
