use townwright::base::{Code, Severity};

use crate::support::assert_current;

const INTRODUCTION: &str = "\
# Fault codes

Each issue in a report has one of these codes, a position, the line of the recipe that caused it, and a hint with the
figure that would clear it. An error rejects the town: its report goes to `rejected/` and the last good output stays.
`--strict` makes warnings reject it too. A recipe can ask with `town.bake({}):issues { code = \"dead_end\" }`.
";

#[test]
fn the_page_of_fault_codes_is_current() {
    let mut page = String::from(INTRODUCTION);
    for (title, severity) in [("Errors", Severity::Error), ("Warnings", Severity::Warning)] {
        page += &format!("\n## {title}\n\n| Code | Meaning | Remedy |\n|---|---|---|\n");
        for code in Code::ALL.iter().filter(|code| code.severity() == severity) {
            page += &format!("| `{}` | {} | {} |\n", code.name(), code.meaning(), code.remedy());
        }
    }
    assert_current("docs/faults.md", &page);
}
