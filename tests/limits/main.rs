//! The whole binary under odd, huge and endless input.

mod capped;
mod odd;
#[path = "../support/mod.rs"]
pub mod support;
mod time;

use std::process::Output;

/// Holds a run to status 1 and to these words.
#[track_caller]
fn assert_fails(output: &Output, words: &[&str], recipe: &str) {
    let said = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(1), "{recipe}\n{said}");
    assert!(words.iter().all(|word| said.contains(word)), "{recipe}\nshould say {words:?}\n{said}");
}
