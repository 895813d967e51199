use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use townwright::pipeline::Job;

use crate::support::Project;
use crate::{declared, evaluate_with};

const CROSSROADS: &str = "town.world { size = 200, cell = 2 }
    local x = town.junction { name = 'x', at = { 100, 100 }, control = 'signals' }
    local high = town.road { name = 'high', class = 'main', path = { { 0, 100 }, { 200, 100 } } }
    town.road { name = 'mill', class = 'main', path = { { 100, 0 }, { 100, 200 } } }
    town.ban { from = 'high:start', to = 'mill:end' }\n";

#[test]
fn selectors_filter_every_list() {
    declared(&format!(
        "{CROSSROADS} local net = town.bake {{}}
        assert(net.ok and #net:junctions() == 5 and #net:roads() == 4 and #net:roads(high) == 2)
        assert(#net:movements() == 11 and #net:movements {{ at = x, from = high }} == 5)
        assert(#net:movements {{ at = {{ 101, 99 }}, to = 'mill:end' }} == 2 and #net:movements {{ from_lane = 2 }} == 0)
        assert(net:removed()[1].reason == 'banned' and #net:removed {{ from = 'mill' }} == 0)
        assert(net:missing({{ from = high }})[1].to == 'mill:end' and #net:missing {{ to = high }} == 0)
        assert(net:junction('y') == nil and net:junction({{ 100, 100 }}).id == 'x')
        assert(net:movements({{ from = 'high:start', to = 'high:end' }})[1].radius == nil)
        local path = net:path {{ from = high, to = 'mill' }}
        assert(#path == 3 and path[2] == path[1] .. '>' .. path[3])"
    ));
}

#[test]
fn near_variants_of_a_question_mean_the_same() {
    declared(&format!(
        "{CROSSROADS} local net = town.bake()
        assert(#net:junctions {{}} == 5 and #net:roads {{}} == 4 and town.land {{}}:height(1, 1) == 20)
        assert(#net:roads(net:roads(high)[1].id) == 1)
        local seen = {{}}
        for key in next, net:junction(x) do seen[key] = true end
        for key in pairs(net:junction(x)) do assert(seen[key], key) end
        for _ in ipairs(town.stamp({{ preset = 'hairpin', at = {{ 0, 0 }} }}).ports) do error('ports have names') end"
    ));
    let keyed =
        declared("town.world { size = { w = 64, h = 32 } } town.lots { depth = { min = 9, max = 20 } }");
    let listed = declared("town.world { size = { 64, 32 } } town.lots { depth = { 9, 20 } }");
    assert_eq!((keyed.world, keyed.lots), (listed.world, listed.lots));
}

#[test]
fn rows_have_the_fields_and_values_of_the_files() {
    let project = Project::new(&format!(
        "{CROSSROADS} local function flatten(path, value)
          if type(value) ~= 'table' then return print(path, value) end
          for key, item in pairs(value) do flatten(path .. '/' .. (math.type(key) and key - 1 or key), item) end
        end
        local net = town.bake {{}}
        flatten('/junctions', net:junctions()) flatten('/roads', net:roads()) flatten('/stats', town.grade({{}}).stats)"
    ));
    let printed = String::from_utf8(project.run(&["build", "town.lua", "-o", "out"]).stderr).unwrap();
    let network = project.json("out/network.json");
    let files = serde_json::json!({
        "junctions": network["junctions"], "roads": network["roads"], "stats": project.json("out/report.json")["stats"],
    });
    let rows: Vec<_> = printed.lines().filter_map(|line| line.split_once('\t')).collect();
    assert_eq!(rows.len(), leaves(&files));
    for (path, shown) in rows {
        match files.pointer(path).unwrap() {
            serde_json::Value::Number(number) => assert_eq!(number.as_f64(), shown.parse().ok(), "{path}"),
            other => assert_eq!(other.to_string().trim_matches('"'), shown, "{path}"),
        }
    }
}

fn leaves(value: &serde_json::Value) -> usize {
    match value {
        serde_json::Value::Array(items) => items.iter().map(leaves).sum(),
        serde_json::Value::Object(fields) => fields.values().map(leaves).sum(),
        leaf => usize::from(!leaf.is_null()),
    }
}

#[test]
fn a_snapshot_keeps_what_was_declared_when_it_was_taken() {
    declared(&format!(
        "{CROSSROADS} local before, flat = town.bake {{}}, town.land()
        x:set {{ size = 2 }} town.terrain {{ base = 50 }}
        local after = town.bake {{}}
        assert(#after:missing() > #before:missing() and after:issues()[1].source == 'town.lua:7')
        assert(flat:height(5, 5) == 20 and town.land():height(5, 5) == 50 and flat:water(5, 5) == nil)
        assert(before:junction(x).movements[1].line[1][3] == 20)"
    ));
}

#[test]
fn stages_run_only_when_asked_about_and_only_once() {
    let stages_run = |lua: &str| {
        let count = Arc::new(AtomicUsize::new(0));
        let seen = count.clone();
        let job = Job::default().observed(move |_| _ = seen.fetch_add(1, Ordering::Relaxed));
        evaluate_with(&Project::new(&format!("{CROSSROADS}{lua}")), &Default::default(), &job).unwrap();
        count.load(Ordering::Relaxed)
    };
    assert_eq!(stages_run("town.bake { min_radius = 6 } town.grade { bank = 2 }"), 0);
    let once = stages_run("assert(town.bake({}).ok)");
    assert!(once > 0);
    assert_eq!(stages_run("for _ = 1, 50 do assert(town.bake({ min_radius = 5 }).ok) end"), once);
}
