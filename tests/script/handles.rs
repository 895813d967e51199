use townwright::recipe::{JunctionRef, Place};

use crate::{assert_refused, declared};

#[test]
fn roads_follow_a_moved_junction_or_stamp() {
    declared(
        "town.world { size = 400, cell = 4 }
        local x = town.junction { name = 'x', at = { 100, 200 } }
        local gate = town.stamp { name = 'gate', preset = 't_junction', at = { 300, 200 } }
        local close = town.stamp { preset = 'cul_de_sac', attach = { entry = gate.ports.south } }
        local link = town.road { path = { x, gate.ports.west } }
        town.road { path = { { 100, 0 }, x, { 100, 400 } } }
        assert(x:set { at = { 100, 250 } } == x and x.at[2] == 250)
        gate:set { at = { 280, 250 } }
        assert(close.at[1] == 280 and close.at[2] == 210 and gate.ports.west.heading == 180)
        local net = town.bake {}
        assert(net.ok and #net:junction(x).arms == 3)
        for _, point in ipairs(net:roads(link)[1].line) do assert(point[2] == 250) end",
    );
}

#[test]
fn set_keeps_the_other_keys_and_remove_frees_the_name() {
    let recipe = declared(
        "local path = { { 0, 0 }, { 50, 0 } }
        town.road { name = 'a', path = path, speed = 40 }:set { rank = 7 }
        town.road { name = 'b', path = path }:remove()
        town.road { name = 'b', path = path, speed = 10 }
        town.ban {}:remove()
        town.terrain { hills = 9 }:remove()
        path[2][1] = 99",
    );
    let (a, b) = (&recipe.roads["a"], &recipe.roads["b"]);
    assert_eq!((a.speed.unwrap().get(), a.rank.unwrap().get(), b.speed.unwrap().get()), (40.0, 7, 10.0));
    assert!(matches!(a.path[1], Place::Point(point) if point.xy.x == 50.0));
    assert!(recipe.bans.is_empty() && recipe.terrain.hills.is_none());
}

#[test]
fn handles_and_names_stand_for_each_other() {
    let recipe = declared(
        "local x = town.junction { name = 'x', at = { 0, 0 } }
        town.district { name = 'd', area = { at = { 0, 0 }, radius = 9 } }
        town.stamp { name = 's', preset = 'crossroads', at = { 0, 0 } }
        local wide = town.class { lane_width = 4 }
        local road = town.road { name = 'r', class = wide, path = { 'x', 'd', 's/north' } }
        x:set { signs = { [road] = 'stop' } }
        town.ban { at = x, from = road }
        town.scatter { along = road }
        assert(tostring(road) == 'road `r`' and road.name == 'r')",
    );
    let road = &recipe.roads["r"];
    assert_eq!(
        road.path,
        [Place::Junction("x".into()), Place::District("d".into()), Place::Port("s/north".into())]
    );
    assert_eq!(road.class.as_deref(), Some("class#1"));
    assert_eq!(recipe.bans["ban#1"].at, Some(JunctionRef::Id("x".into())));
    assert_eq!(recipe.junctions["x"].signs.keys().next(), recipe.bans["ban#1"].from.as_ref());
    assert_eq!(recipe.scatters["scatter#1"].along.as_deref(), Some("r"));
}

#[test]
fn misused_handles_are_explained() {
    let setup = "local x = town.junction { name = 'x', at = { 0, 0 } }
        local r = town.road { name = 'r', path = { { 0, 0 }, { 9, 9 } } }
        local s = town.stamp { name = 's', preset = 'crossroads', at = { 0, 0 } }";
    assert_refused(
        setup,
        &[
            ("x:set { name = 'y' }", "cannot change"),
            ("x:set { sise = 3 }", "did you mean `size`?"),
            ("x:remove() x:set { size = 3 }", "has been removed"),
            ("x:remvoe()", "did you mean `remove`?"),
            ("x.at = { 1, 1 }", "`:set { key = value }`"),
            ("town.road { path = { x, { 9, 9 } } } x:remove()", "names `x`, which is no junction"),
            ("town.road { path = { x, town.ban { from = r } } }", "`path[2]`: ban `ban#1` is no place"),
            ("town.road { path = { x, s } }", "use one of its `ports`"),
            ("town.road { path = { x, s.ports.nort } }", "did you mean `north`?"),
            ("s.ports.north:remove()", "belongs to its stamp"),
            ("town.junction { at = x }", "use the handle's `.at`"),
            ("print(r.ports)", "road `r` has no `ports`"),
            ("town.ban { at = r }", "road `r` is no junction"),
        ],
    );
}
