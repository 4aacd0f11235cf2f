"""Clues as keywords, in boards and on a Case."""

import pickle

import numpy as np
import pytest

import exactpath as ep
from exactpath import Board, Case

ROWS = ["S..", "...", "..D"]


def test_a_case_keeps_its_clues():
    clues = {
        "fences": [(0, 0, "R")],
        "one_way": [(1, 1, "L")],
        "via": [(2, 0), (1, 1)],
        "in_order": True,
        "at": [(2, 2, 0)],
    }
    case = Case(ROWS, **clues)
    assert {name: getattr(case, name) for name in clues} == clues
    assert case == pickle.loads(pickle.dumps(case)) == eval(repr(case), {"Board": Board, "Case": Case})
    assert case == Case({"board": ROWS, **clues})
    assert case.id != Case(ROWS).id


def test_keywords_add_to_a_case_and_take_any_sequence():
    case = Case(ROWS, via=np.array([[0, 2]]), fences={((0, 1), (0, 0))})
    assert Case(case, via=(2, 0), fences="1,1:D").via == [(0, 2), (2, 0)]
    assert case.fences == [(0, 0, "R")]
    assert ep.read("S.D\n", at=iter([(1, 0, 1)]))[0].at == [(1, 0, 1)]


def test_boards_of_numbers():
    steps = Case(np.array([[1, 0, 0, 0], [0, 0, 0, 0], [0, 10, 0, 0]]), numbers="steps")
    assert (steps.board.start, steps.board.target, steps.at, steps.length) == ((0, 0), None, [(9, 2, 1)], 11)
    order = Case([[1, None, 3], [None, 2, None]], numbers="order")
    assert (order.via, order.board.target) == ([(1, 1)], (0, 2))
    with pytest.raises(ValueError, match='numbers="order"'):
        Case([[1, 0], [0, 2]])


def test_a_board_does_not_drop_what_is_drawn():
    maze = ["+-+-+", "|S|D|", "+ + +", "|   |", "+-+-+"]
    assert Case(maze).fences == Case("\n".join(maze)).fences == [(0, 0, "R")]
    with pytest.raises(ValueError, match="use Case"):
        Board(maze)


@pytest.mark.parametrize(
    ("clue", "says"),
    [
        ({"via": [(9, 9)]}, "outside the board"),
        ({"fences": [(0, 0)]}, "one of UDLR"),
        ({"at": [(1, 0, 1)], "loop": True}, "a loop has no direction"),
        ({"memory_limit": 512}, "512MiB"),
    ],
)
def test_bad_values_are_named(clue, says):
    with pytest.raises(ValueError, match=says):
        ep.solve(ROWS, **clue)


def test_questions_take_clues():
    assert ep.count(ROWS, fences=[(0, 0, "R")], via=[(0, 2)]).count == 2
    assert ep.solve("1 . 3\n. . .\n2 . .", numbers="order").cells[-1] == (0, 2)
