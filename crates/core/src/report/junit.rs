//! JUnit XML: a suite for each run, and a case for each expectation and for its baseline.

use quick_junit::{NonSuccessKind, SerializeError, TestCase, TestCaseStatus, TestSuite};

use super::{Report, comparison_text, verdict::VANISHED};
use crate::formats::xml_text;

pub fn junit(report: &Report<'_>) -> Result<String, SerializeError> {
    let mut junit = quick_junit::Report::new("blastlab");
    for (outcome, comparison) in &report.runs {
        let mut cases = Vec::new();
        for (expectation, finding) in &outcome.findings {
            cases.push((expectation.to_string(), finding.miss.map(|_| finding.observed.clone())));
        }
        if let Some(it) = comparison {
            let causes = String::from_iter(it.causes.iter().map(|it| format!("{it}\n")));
            let fault = (!it.is_within(report.tolerance))
                .then(|| causes + &comparison_text(it, report.tolerance));
            cases.push(("Matches the baseline".to_owned(), fault));
        }
        cases.extend(cases.is_empty().then(|| ("Runs".to_owned(), None)));
        let mut suite = suite(outcome.name(), cases, NonSuccessKind::Failure);
        for variant in report.outdated.iter().filter(|variant| variant.run == outcome.name()) {
            let title = format!("The variant {} is up to date", variant.name);
            let message = format!("It is out of date, as {}", variant.cause);
            suite.add_test_case(skipped(outcome.name(), &title, &message));
        }
        junit.add_test_suite(suite);
    }
    for (name, cause) in &report.errors {
        let cases = vec![("Runs".to_owned(), Some(cause.clone()))];
        junit.add_test_suite(suite(name, cases, NonSuccessKind::Error));
    }
    for name in &report.vanished {
        let cases = vec![("Runs".to_owned(), Some(VANISHED.to_owned()))];
        junit.add_test_suite(suite(name, cases, NonSuccessKind::Failure));
    }
    for name in &report.not_run {
        let mut suite = TestSuite::new(xml_text(name));
        suite.add_test_case(skipped(name, "Runs", "It is in the baseline, but was not run"));
        junit.add_test_suite(suite);
    }
    junit.to_string()
}

fn skipped(run: &str, title: &str, message: &str) -> TestCase {
    let mut status = TestCaseStatus::skipped();
    status.set_message(xml_text(message));
    let mut case = TestCase::new(xml_text(title), status);
    case.set_classname(xml_text(run));
    case
}

/// Each case is a name, with a message if it is a fault of that `kind`.
fn suite(name: &str, cases: Vec<(String, Option<String>)>, kind: NonSuccessKind) -> TestSuite {
    let mut suite = TestSuite::new(xml_text(name));
    for (title, fault) in cases {
        let mut status =
            fault.as_ref().map_or(TestCaseStatus::success(), |_| TestCaseStatus::non_success(kind));
        if let Some(text) = fault.as_deref().map(xml_text) {
            status.set_message(&text).set_description(text);
        }
        let mut case = TestCase::new(xml_text(&title), status);
        case.set_classname(xml_text(name));
        suite.add_test_case(case);
    }
    suite
}
