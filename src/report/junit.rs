//! JUnit XML: a suite for each run, and a case for each expectation and for its baseline.

use super::{Report, comparison_text};
use crate::formats::escape;

/// A name, and perhaps a kind of fault with its message.
type Case<'a> = (String, Option<(&'a str, String)>);

pub(crate) fn junit(report: &Report<'_>) -> String {
    let mut suites: Vec<(&str, Vec<Case<'_>>)> = Vec::new();
    for (outcome, comparison) in &report.runs {
        let mut cases = Vec::new();
        for (expectation, finding) in &outcome.findings {
            cases.push((
                expectation.to_string(),
                finding.miss.map(|_| ("failure", finding.observed.clone())),
            ));
        }
        if let Some(comparison) = comparison {
            let fault = (!comparison.is_within(report.tolerance))
                .then(|| ("failure", comparison_text(comparison, report.tolerance)));
            cases.push(("Matches the baseline".to_owned(), fault));
        }
        cases.extend(cases.is_empty().then(|| ("Runs".to_owned(), None)));
        suites.push((outcome.name(), cases));
    }
    suites.extend(
        report.errors.iter().map(|(name, cause)| {
            (*name, vec![("Runs".to_owned(), Some(("error", cause.clone())))])
        }),
    );

    let counts = |cases: &[Case<'_>]| {
        let count = |kind: &str| {
            cases.iter().filter(|(_, fault)| fault.as_ref().is_some_and(|it| it.0 == kind)).count()
        };
        format!(
            r#"tests="{}" failures="{}" errors="{}""#,
            cases.len(),
            count("failure"),
            count("error")
        )
    };
    let all: Vec<Case<'_>> = suites.iter().flat_map(|(_, cases)| cases.clone()).collect();
    let mut xml = format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"blastlab\" {}>\n",
        counts(&all)
    );
    for (name, cases) in &suites {
        let suite = escape(name);
        xml += &format!("  <testsuite name=\"{suite}\" {}>\n", counts(cases));
        for (name, fault) in cases {
            let fault = fault
                .as_ref()
                .map(|(kind, text)| format!("<{kind} message=\"{0}\">{0}</{kind}>", escape(text)));
            xml += &format!(
                "    <testcase classname=\"{suite}\" name=\"{}\">{}</testcase>\n",
                escape(name),
                fault.unwrap_or_default()
            );
        }
        xml += "  </testsuite>\n";
    }
    xml + "</testsuites>\n"
}
