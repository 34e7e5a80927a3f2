//! JUnit XML: a suite for each run, and a case for each expectation and for its baseline.

use quick_junit::{NonSuccessKind, SerializeError, TestCase, TestCaseStatus, TestSuite};

use super::{Report, comparison_text};
use crate::formats::xml_text;

pub(crate) fn junit(report: &Report<'_>) -> Result<String, SerializeError> {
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
        junit.add_test_suite(suite(outcome.name(), cases, NonSuccessKind::Failure));
    }
    for (name, cause) in &report.errors {
        let cases = vec![("Runs".to_owned(), Some(cause.clone()))];
        junit.add_test_suite(suite(name, cases, NonSuccessKind::Error));
    }
    for name in &report.vanished {
        let mut status = TestCaseStatus::skipped();
        status.set_message("It is in the baseline, but was not run");
        let (mut suite, mut case) = (TestSuite::new(xml_text(name)), TestCase::new("Runs", status));
        case.set_classname(xml_text(name));
        suite.add_test_case(case);
        junit.add_test_suite(suite);
    }
    junit.to_string()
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
