//! `--time-limit`, wherever the time goes.

use std::sync::mpsc;
use std::time::Duration;

use townwright::base::Cancel;
use townwright::pipeline::Job;

use crate::assert_fails;
use crate::support::Project;

#[test]
fn the_time_limit_ends_scripts_and_stages() {
    let recipes = [
        "while true do end",
        "string.find(('a'):rep(99), ('a*'):rep(50) .. 'b')",
        "for _ = 1, 1e5 do town.lake { area = { at = { 512, 512 }, radius = 400 } } end",
        "town.terrain { hills = 40 } for i = 1, 9999 do town.road { route = true, path = { { 9, i / 10 }, { 999, 500 } } } end",
    ];
    for recipe in recipes {
        let project = Project::new(recipe);
        assert_fails(
            &project.run(&["build", "town.lua", "--time-limit", "1"]),
            &["time limit of 1 s"],
            recipe,
        );
        assert!(!project.path("output").exists());
    }
}

#[test]
fn work_that_never_looks_at_the_clock_is_abandoned() {
    let (_never_sent, receiver) = mpsc::channel::<()>();
    let job = Job::new(Cancel::after(Duration::from_millis(1)));
    let failure = job.abandonable(Duration::from_millis(1), move |_| Ok(receiver.recv())).unwrap_err();
    assert!(failure.message.contains("time limit"));
}
