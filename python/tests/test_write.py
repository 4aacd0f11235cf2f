import copy
import io
import json
import operator
import pickle

import pytest

import exactpath as ep

ROWS = ["S.X.", "..X.", "...D"]
CASES = [
    ep.Case(ROWS, length=5, name='a "name"\n', tags={"level": 1, "set": "é"}),
    ep.Case(ROWS, length=8, unit="cells"),
    ep.Case(ROWS, strides=[1, 2]),
    ep.Case(ROWS, length="all", target="any"),
    ep.Case(["..", ".."], loop=True),
]


def test_what_is_written_is_read_back_and_solved_by_the_command(command, tmp_path):
    ep.write(iter(CASES), tmp_path / "suite.jsonl")
    assert ep.read(tmp_path / "suite.jsonl") == CASES
    assert command(f"solve {tmp_path}/suite.jsonl").lower().split() == [ep.solve(case).verdict for case in CASES]


def test_a_judges_format_is_that_of_the_command(command):
    text = io.StringIO()
    ep.write(ep.generate(judge="hdu1010"), text, format="length")
    assert text.getvalue() == command("generate --judge hdu1010")


def test_a_rule_is_never_lost_without_a_word(tmp_path):
    revisiting = ep.Case(ROWS, length=5, revisit_start=True)
    for cases, keywords, message in [(CASES, {"format": "length"}, "case 3"), ([*CASES, revisiting], {}, "revisit"), ([], {}, "no cases")]:
        with pytest.raises(ValueError, match=message):
            ep.write(cases, tmp_path / "suite", **keywords)
    assert not list(tmp_path.iterdir())
    with pytest.warns(UserWarning, match="revisit_start"):
        ep.write([revisiting], tmp_path / "suite")


def test_no_slip_loses_a_file(tmp_path):
    path = tmp_path / "suite.jsonl"
    ep.write(CASES, path)
    ep.write(CASES, str(path))
    for error, arguments, keywords in [
        (FileExistsError, (CASES[:1], path), {}),
        (TypeError, (path, CASES), {"force": True}),
        (ValueError, ([*CASES, "no board"], path), {"force": True}),
        (OSError, (CASES, tmp_path / "suite.csv"), {}),
    ]:
        with pytest.raises(error):
            ep.write(*arguments, **keywords)
    assert ep.read(path) == CASES
    ep.write(CASES[:1], path, force=True)
    assert ep.read(path) == CASES[:1] and list(tmp_path.iterdir()) == [path]


def test_tags_refuse_a_change_and_their_copies_take_one():
    case = ep.Case(ROWS, tags={"a": 1})
    changes = [("__setitem__", "b", 2), ("__delitem__", "a"), ("__ior__", {}), ("update", {}), ("pop", "a"), ("popitem",), ("clear",), ("setdefault", "b")]
    for change in changes:
        with pytest.raises(TypeError, match="never changes"):
            operator.methodcaller(*change)(case.tags)
    with pytest.raises(AttributeError):
        case.tags = {}
    for tags in [case.tags.copy(), copy.deepcopy(case.tags), pickle.loads(pickle.dumps(case.tags)), json.loads(json.dumps(case.tags))]:
        tags["b"] = 2
        assert ep.Case(case, tags=tags).tags == case.tags | {"b": 2} == {"a": 1, "b": 2}
