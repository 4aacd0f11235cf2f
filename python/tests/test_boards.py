import io
import pickle
import random
import re
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

import exactpath as ep

ROWS = ["S.X.", "..X.", "...D"]
BOARD = ep.Board(ROWS)
WALLS = np.array([[symbol == "X" for symbol in row] for row in ROWS])
SYMBOLS = np.array([list(row) for row in ROWS])
DIGITS = np.array([[1, 0, -1, 0], [0, 0, -1, 0], [0, 0, 0, 2]])


@pytest.mark.parametrize(
    "spelling",
    [
        "\n".join(ROWS),
        " ".join(ROWS),
        "\n    S.X.\n    ..X.\n    ...D\n    ",
        "\ufeff" + "\r\n".join(ROWS),
        "S . X .\n. . X .\n. . . D",
        "3 4 5\nS.X.\n..X.\n...D\n0 0 0\n",
        ["s*#*", "**#*", "***t"],
        ["S . X .", ". . X .", ". . . D"],
        [row + "\n" for row in ROWS],
        tuple(ROWS),
        iter(ROWS),
        [list(row) for row in ROWS],
        np.array(ROWS),
        SYMBOLS,
        SYMBOLS.astype("S1"),
        pd.DataFrame(SYMBOLS),
        {"board": SYMBOLS, "length": np.int64(5)},
        BOARD,
        ep.Case(ROWS, length=5),
    ],
)
def test_every_spelling_is_the_same_board(spelling):
    assert ep.Board(spelling) == BOARD


@pytest.mark.parametrize("digits", [DIGITS, DIGITS.astype(float), DIGITS.tolist()])
@pytest.mark.parametrize("symbols", ["start=1,target=2,wall=-1,open=0", {"start": 1, "target": 2, "wall": -1, "open": 0}])
def test_numbers_are_read_by_their_symbols(digits, symbols):
    assert ep.Board(digits, symbols=symbols) == BOARD


@pytest.mark.parametrize("walls", [WALLS, WALLS.astype("u1"), WALLS * -2.5, np.asfortranarray(WALLS), WALLS.tolist(), pd.DataFrame(WALLS)])
def test_walls_from_an_array(walls):
    board = ep.Board.from_walls(walls, start=np.array([0, 0]), target=(-1, -1))
    assert (board, board.walls, board.rows, board.cols, board.target) == (BOARD, WALLS.tolist(), 3, 4, (2, 3))
    assert [board.is_open(cell) for cell in [(0, 1), (0, 2), (-1, 0), (3, 0)]] == [True, False, False, False]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ep.solve("S..\n.?.\n..D"), "line 2, column 2"),
        (lambda: ep.solve(["S..", ".?.", "..D"]), "line 2, column 2"),
        (lambda: ep.solve(["?!?", "S.D"]), "line 1, column 1"),
        (lambda: ep.solve([list("S.."), list("..?")]), "line 2, column 3"),
        (lambda: ep.solve(["S..", ".D"]), "line 2, column 3: short row"),
        (lambda: ep.solve(["S.", ".."]), 'target="any"'),
        (lambda: ep.solve(["S.*D"]), 'symbols="wall=*"'),
        (lambda: ep.solve("S.D\n\nS.D"), "found 2"),
        (lambda: ep.solve(""), "empty"),
        (lambda: ep.solve([]), "rows"),
        (lambda: ep.solve(WALLS), "from_walls"),
        (lambda: ep.solve(["S" + "." * 5000 + "D"]), "4,096"),
        (lambda: ep.solve(BOARD, start=(0, 2)), "0,2 is a wall"),
        (lambda: ep.solve(ROWS, target=(-4, 0)), "-4,0 is outside"),
        (lambda: ep.solve(ROWS, length=-1), "length=-1"),
        (lambda: ep.solve(ROWS, length=2.5), "length=2.5"),
        (lambda: ep.solve(ROWS, strides=[1, 0]), "strides=[1, 0]"),
        (lambda: ep.solve(ROWS, strides=[1, 2], loop=True), "single steps"),
        (lambda: ep.solve(ROWS, loop="no"), "loop='no'"),
        (lambda: ep.solve(ROWS, time_limit=-1), "time_limit=-1"),
        (lambda: ep.solve(ROWS, jobs=0), "jobs=0"),
        (lambda: ep.solve(ROWS, config="ful"), "unknown preset"),
        (lambda: ep.solve_many([ROWS, ["S?D"]]), "case 2: line 1, column 2"),
        (lambda: ep.read("1 3 2\nS.D\n1 3 2\nS?D\n"), "line 4, column 2"),
        (lambda: ep.Board.from_walls([[0, 0], [0]]), "row 1"),
        (lambda: ep.Board.from_walls([[0, float("nan")]]), "row 0, column 1"),
        (lambda: ep.Board.from_walls(ROWS), "row 0, column 0"),
        (lambda: ep.Board.from_walls(np.zeros(4)), "two dimensions"),
        (lambda: ep.Board.from_walls(np.zeros((2, 2, 1))), "row 0, column 0"),
    ],
)
def test_bad_input_is_named_with_its_place(call, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        call()


@pytest.mark.parametrize("call", [lambda: ep.solve(ROWS, lenght=5), lambda: ep.solve(None), lambda: ep.solve_many("S.D"), lambda: ep.read(3)])
def test_a_wrong_type_or_keyword_is_a_type_error(call):
    with pytest.raises(TypeError):
        call()


def test_plain_rows_are_read_as_the_reader_would():
    def board(rows, **keywords):
        try:
            return ep.Board(rows, **keywords)
        except ValueError:
            return None

    draw = random.Random(1)
    samples = [["".join(draw.choices("SsDdTtXx#....**", k=3)) for _ in range(2)] for _ in range(2000)]
    boards = [board(rows) for rows in samples]
    assert boards == [board(rows, format="jsonl") for rows in samples] and len(set(boards)) > 50


def test_keywords_override_a_case_and_leave_the_rest():
    case = ep.Case(ROWS, strides=[1, 2], length=6, revisit_start=True, name="a", tags={"n": np.int64(1)})
    changed = ep.Case(case, length=9, target="any")
    assert (changed.strides, changed.length, changed.revisit_start, changed.name, changed.tags) == ((1, 2), 9, True, "a", {"n": 1})
    assert (changed.board.start, changed.board.target) == ((0, 0), None)
    assert ep.Case(BOARD, length="all").length == 9


def test_a_suite_is_read_from_a_path_a_file_or_text(root, tmp_path):
    path = root / "suites" / "exact-mid.in"
    cases, text = ep.read(path), path.read_text()
    assert [record["verdict"].upper() for record in ep.solve_many(cases[:5])] == path.with_suffix(".ans").read_text().split()[:5]
    assert cases == ep.read(str(path)) == ep.read(text) == ep.read(io.StringIO(text)) == ep.read(io.BytesIO(text.encode("utf-16")))
    with pytest.raises(FileNotFoundError):
        ep.read(tmp_path / "missing")
    with pytest.warns(UserWarning, match="no case"):
        assert ep.read(io.StringIO()) == []


def test_a_scenario_finds_its_map(tmp_path):
    (tmp_path / "a.map").write_text("type octile\nheight 1\nwidth 3\nmap\n...\n")
    (tmp_path / "a.scen").write_text("version 1\n0\ta.map\t3\t1\t0\t0\t2\t0\t2\n")
    assert [case.board for case in ep.read(tmp_path / "a.scen")] == [ep.Board("S.D")]


VALUES = [
    BOARD,
    ep.Board.from_walls(WALLS),
    ep.Case(ROWS, strides=[1, 2], length="all", revisit_start=True, name="<it's>", tags={"a": 0.1, "b": None}),
    ep.Case(ROWS, loop=True),
    ep.solve(ROWS, length=5),
    ep.solve(ROWS, length=3, start="any"),
    ep.longest(ROWS),
    ep.lengths(ROWS),
    ep.count(ROWS, node_limit=1),
    ep.explain(ROWS, length=9),
]


@pytest.mark.parametrize("value", VALUES)
def test_values_are_pickled_whole(value):
    copy = pickle.loads(pickle.dumps(value))
    assert (type(copy), copy, repr(copy), copy.svg()) == (type(value), value, repr(value), value.svg())
    assert getattr(copy, "stats", None) == getattr(value, "stats", None)
    assert VALUES.count(copy) == 1


@pytest.mark.parametrize("value", VALUES[:4])
def test_a_repr_makes_its_value(value):
    assert {eval(repr(value), vars(ep).copy())} == {value}


@pytest.mark.parametrize("value", VALUES)
def test_values_draw_themselves(value):
    picture = ElementTree.fromstring(value._repr_svg_())
    has_path = any(shape.get("stroke") == "#0072b2" for shape in picture.iter())
    assert has_path == (getattr(value, "moves", None) is not None)


def test_a_caption_sums_up_a_long_answer():
    ladder = ep.Board(["." * 300] * 2, start=(0, 0), target=(1, -1))
    assert "2×300: a count of 91 digits" in ep.count(ladder).svg()
    assert "2×40: 20 lengths, from 40 to 78" in ep.lengths(["S" + "." * 39, "." * 39 + "D"]).svg()


def test_a_huge_board_is_drawn_only_on_request():
    board = ep.Board.from_walls(np.zeros((600, 600)))
    assert board._repr_svg_() is None and board.svg().startswith("<svg")
