//! The viewer's server answers its own page, about this town, and nothing else.

use std::net::TcpListener;

use serde_json::json;

use crate::support::{Project, contents, repository};
use crate::watching::{CROSSROADS, Watching};

#[test]
fn every_file_of_the_viewer_is_served_and_nothing_else() {
    let watching = Watching::built(CROSSROADS);
    for (path, text) in contents(&repository("src/live/viewer")) {
        let path = path.to_str().unwrap().replace('\\', "/");
        if !path.ends_with(".d.ts") {
            let (code, head, body) = watching.get(&format!("/{path}"));
            assert!(code == 200 && body == text, "{path}");
            assert!(head.contains("content-security-policy: default-src 'none'"));
        }
    }
    for path in ["/town.lua", "/../town.lua", "/output/town/report.json", "/map/../../town.lua"] {
        assert_eq!(watching.get(path).0, 404, "{path}");
    }
}

#[test]
fn other_hosts_and_origins_are_refused() {
    let watching = Watching::built(CROSSROADS);
    let own = &watching.address;
    assert!(own.starts_with("127.0.0.1:"));
    for (headers, code) in [
        (format!("Host: {own}\r\nOrigin: http://{own}"), 200),
        ("Host: localhost:9000\r\nOrigin: http://localhost:9000".into(), 200),
        ("Host: example.test".into(), 403),
        ("Host: localhost.example.test".into(), 403),
        (format!("Host: {own}\r\nOrigin: http://example.test"), 403),
        (format!("Host: {own}\r\nOrigin: http://127.0.0.1:1"), 403),
        (format!("Host: {own}\r\nOrigin: null"), 403),
    ] {
        assert_eq!(watching.request("GET /", &headers, "").0, code, "{headers}");
    }
}

#[test]
fn a_busy_port_is_named() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port().to_string();
    let output = Project::new(CROSSROADS).run(&["watch", "town.lua", "--no-open", "--port", &port]);
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains(&format!("port {port} is already in use")));
}

#[test]
fn settings_rebuild_without_editing_the_recipe() {
    let recipe =
        format!("{CROSSROADS} town.terrain {{ base = town.param('base', 20, {{ min = 0, max = 50 }}) }}");
    let watching = Watching::built(&recipe);
    assert_eq!(watching.status()["params"][0]["name"], "base");
    watching.post("settings", json!({ "seed": "9", "params": { "base": "35" } }));
    watching.expect("built");
    assert_eq!(watching.ask("probe", json!({ "at": [20, 20], "tolerance": 0 }))["height"], 35.0);
    assert_eq!(watching.project.json("output/town/manifest.json")["seed"], 9);
    assert_eq!(watching.project.read("town.lua"), recipe.as_bytes());
    assert_eq!(watching.post("settings", json!({ "seed": "-1", "params": {} })).0, 400);
}

#[test]
fn the_viewer_has_the_whole_town_whatever_is_exported() {
    let watching =
        Watching::start(Project::new(&format!("{CROSSROADS} town.scatter {{}}")), &["--export", "network"]);
    watching.expect("built");
    assert!(watching.ask("summary", json!(null))["stats"]["trees"].as_u64().unwrap() > 0);
    assert_eq!(watching.post("chunk", json!({ "level": 0, "x": 0, "y": 0, "layers": ["trees"] })).0, 200);
    assert_eq!(watching.project.json("output/town/report.json")["stats"]["trees"], json!(null));
}

#[test]
fn a_point_leads_to_a_junction_or_a_road_and_its_line() {
    let watching = Watching::built(CROSSROADS);
    let inspect = |x: f64| {
        watching
            .ask("inspect", watching.ask("probe", json!({ "at": [x, 101], "tolerance": 1 }))["thing"].take())
    };
    let (junction, road) = (inspect(101.0), inspect(40.0));
    assert_eq!((&junction["junction"]["id"], &junction["source"]), (&json!("x"), &json!("town.lua:5")));
    assert_eq!((&road["road"]["name"], &road["source"]), (&json!("high"), &json!("town.lua:3")));
    assert_eq!(road["profile"][0]["natural"], 20.0);
}

#[test]
fn absurd_questions_are_refused() {
    let watching = Watching::built(CROSSROADS);
    let picture = |scale: f64, width: u32| json!({ "corner": [0, 200], "scale": scale, "width": width, "height": 10, "layers": ["roads"] });
    assert_eq!(watching.post("picture", picture(1.0, 30)).1.len(), 30 * 10 * 4);
    for (scale, width) in [(0.0, 30), (1e9, 30), (1.0, 0), (1.0, 1_000_000)] {
        assert_eq!(watching.post("picture", picture(scale, width)).0, 400);
    }
    assert_eq!(watching.post("chunk", json!({ "level": 60, "x": 0, "y": 0, "layers": [] })).0, 400);
}
