import csv
import io
import threading

import pytest

import exactpath as ep

CASES = ep.generate(count=30, size=4, walls=10, lengths="50-100%", seed=3)


@pytest.mark.parametrize(
    ("flags", "keywords"),
    [
        ("", {}),
        ("--count 50 --size 8x8 --walls 15 --strides 1,2 --seed 1", {"count": 50, "size": "8x8", "walls": 15, "strides": [1, 2], "seed": 1}),
        ("--size 3x4-5 --walls 10-20 --lengths 4-9 --distinct", {"size": (3, (4, 5)), "walls": (0.1, 0.2), "lengths": (4, 9), "distinct": True}),
        ("--kind maze --loops 30 --lengths hard --yes-share 25%", {"kind": "maze", "loops": 30, "length": "hard", "yes_share": 0.25}),
        ("--count 2 --size 4 --one-path --favor-long", {"count": 2, "size": 4, "one_path": True, "favor_long": True}),
        ("--count 2 --size 5 --hard-for none --climb-nodes 1k", {"count": 2, "size": 5, "hard_for": "none", "climb_nodes": 1000}),
        ("--count 5 --size 4 --lengths all --start=-1,0 --target any", {"count": 5, "size": 4, "length": "all", "start": (-1, 0), "target": "any"}),
        ("--count 5 --size 4 --loop --start any", {"count": 5, "size": 4, "loop": True, "start": "any"}),
        ("--sweep walls=0:20:10 --sweep size=3x4,5", {"sweep": {"walls": range(0, 21, 10), "size": [(3, 4), 5]}}),
        ("--sweep rows=3,4-5 --sweep kind=maze --sweep strides=1/1,2", {"sweep": {"rows": [3, (4, 5)], "kind": "maze", "strides": [1, (1, 2)]}}),
        ("--tag set=a --tag level=3", {"tags": {"set": "a", "level": 3}}),
        ("--tag set=a --tag level=3", {"tag": ["set=a", "level=3"]}),
        ("--judge scau17973 --size 1-3", {"judge": "scau17973", "size": "1-3", "distinct": False}),
        ("--sweep lengths=50:90:20%", {"sweep": "lengths=50:90:20%"}),
    ],
)
def test_generated_cases_are_those_of_the_command(command, flags, keywords):
    assert ep.generate(**keywords) == ep.generate(jobs=1, **keywords) == ep.read(command(f"generate {flags}"))


@pytest.mark.parametrize(
    ("keywords", "message"),
    [({"size": "8y8"}, "size='8y8'"), ({"sweep": {"doors": [1]}}, "sweep="), ({"size": 2, "distinct": True}, "distinct boards")],
)
def test_a_request_that_cannot_be_met_is_refused(keywords, message):
    with pytest.raises(ValueError, match=message):
        ep.generate(**keywords)


@pytest.mark.parametrize(
    ("flags", "keywords"),
    [("", {}), ("--config none,full --by verdict", {"config": "none,full", "by": "verdict"}), ("--memo-size 1KiB,1MiB", {"memo_size": ["1KiB", 2**20]})],
)
def test_a_comparison_is_that_of_the_command(command, flags, keywords):
    suite = command("generate --count 30 --size 4 --walls 10 --lengths 50-100% --seed 3")
    rows = csv.DictReader(io.StringIO(command(f"compare --output csv {flags}", suite)))
    for score, row in zip(ep.compare(CASES, **keywords), rows, strict=True):
        assert list(score) == [*row, "disagreements"]
        assert all(str(score[key]) == row[key] for key in ["config", "cases", "nodes", "no_nodes", "pruned_memo", "memo_size"])


def too_far(node):
    return node.length_left < sum(abs(here - there) for here, there in zip(node.position, node.target, strict=True))


@pytest.mark.parametrize(("per", "flag"), [("case", "--cases"), ("depth", "--depths")])
@pytest.mark.parametrize("jobs", [1, 2])
def test_rows_for_each_case_and_depth_are_those_of_the_command(command, tmp_path, per, flag, jobs):
    suite = command("generate --count 30 --size 4 --walls 10 --lengths 50-100% --seed 3")
    command(f"compare --config classic,full {flag} {tmp_path}/rows.csv", suite)
    printed = list(csv.DictReader(io.StringIO((tmp_path / "rows.csv").read_text())))
    rows = ep.compare(CASES, ["classic", "full"], per=per, jobs=jobs)
    keys = ["config", "case", "verdict", "nodes", "memo_hits"] if per == "case" else list(printed[0])[:-1]
    assert len(rows) > 10
    assert [[str(row[key]) for key in keys] for row in rows] == [[row[key] for key in keys] for row in printed]


def test_the_rows_of_the_cases_add_up_to_the_summary():
    cases = ep.generate(count=5, size=4, sweep={"walls": [0, 10]})
    arguments = (cases, ["none+memo+far"], {"far": too_far})
    (summary,), rows = ep.compare(*arguments), ep.compare(*arguments, per="case")
    assert [row["tags.walls"] for row in rows] == [0] * 5 + [10] * 5
    assert all(sum(row[key] for row in rows) == summary[key] > 0 for key in ["nodes", "pruned_far"])
    assert all(sum(row["memo_probes_by_depth"]) == row["memo_probes"] for row in rows)


def test_a_prune_counts_beside_the_built_in_ones():
    configs = ["none", "none+too-far", "none+manhattan", "full+never-blocks", "full-blocks"]
    none, own, built_in, idle, plain = ep.compare(CASES, configs, {"too-far": too_far, "never": lambda node: False})
    assert own["nodes"] == built_in["nodes"] < none["nodes"]
    assert own["pruned_too-far"] > 0 == none["pruned_too-far"] == own["pruned_manhattan"] < built_in["pruned_manhattan"]
    assert (idle["config"], idle["nodes"], idle["pruned_never"], own["disagreements"]) == (configs[3], plain["nodes"], 0, ())


def test_a_prune_sees_the_search_on_the_calling_thread():
    seen = []
    ep.compare(["S..D"], ["none+spy"], {"spy": lambda node: seen.append((node, threading.get_ident()))}, strides=[1, 2], length=3, jobs=2)
    assert [(node.position, node.phase, node.depth, node.length_left, node.free_cells) for node, _ in seen] == [
        ((0, 0), 0, 0, 3, {(0, 1), (0, 2), (0, 3)}),
        ((0, 1), 1, 1, 2, {(0, 2), (0, 3)}),
    ]
    node, thread = seen[1]
    assert [node.is_free((0, col)) for col in range(-1, 5)] == [False, False, False, True, True, False]
    assert (node.board, node.strides, thread) == (ep.Board("S..D"), (1, 2), threading.get_ident())


@pytest.mark.parametrize("configs", [None, ["full+wrong"]])
def test_a_lost_path_names_its_case(configs):
    cases = [ep.Case("S.D", length=4), ep.Case("S.D", length=2, name="short")]
    with pytest.warns(UserWarning, match=r'case 2 \("short"\).* full\+wrong says no. The path is RR'):
        scores = ep.compare(cases, configs, prunes={"wrong": lambda node: True})
    assert [(score["config"], score["disagreements"]) for score in scores] == [("full", ())] * (not configs) + [("full+wrong", (2,))]


@pytest.mark.parametrize("error", [KeyError("mine"), KeyboardInterrupt(), StopIteration()])
def test_an_exception_in_a_prune_surfaces_unchanged(error):
    calls = []

    def broken(node):
        calls.append(node)
        raise error

    with pytest.raises(type(error)) as raised:
        ep.compare(CASES, prunes={"broken": broken})
    assert raised.value is error and raised.traceback[-1].name == "broken" and len(calls) == 1


def test_a_prune_may_itself_solve():
    def cut_off(node):
        walls = [[not node.is_free((row, col)) and (row, col) != node.position for col in range(4)] for row in range(4)]
        return not ep.solve(ep.Board.from_walls(walls, node.position, node.target), length=node.length_left)

    plain, perfect = ep.compare(CASES, ["none", "none+oracle"], {"oracle": cut_off})
    assert perfect["nodes"] < plain["nodes"] and perfect["no_nodes"] <= perfect["no_cases"]


@pytest.mark.parametrize(("configs", "prunes", "message"), [(["full+mien"], {"mine": bool}, "your prune mine"), (None, {"memo": bool}, "built-in")])
def test_a_doubtful_name_is_refused(configs, prunes, message):
    with pytest.raises(ValueError, match=message):
        ep.compare(CASES, configs, prunes)
