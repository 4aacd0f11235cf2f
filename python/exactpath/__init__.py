"""Decides whether a grid has a self-avoiding path of an exact length or stride pattern.

>>> solve(["S.X.", "..X.", "...D"], length=5).verdict
'yes'

A board is one string, a list of rows, an array of symbols, a Board, a Case, or a dict with the keys
of a JSON Lines case. Keywords have the names of the command line's flags, and None is their default.

The board and the rule:
    length         A number; "all" to use every open cell; or "any" to drop a Case's own.
    unit           "cells" if `length`, and lengths that are read, count the start. Results keep steps.
    strides        The stride pattern, as in [1, 2].
    revisit_start  Let a path step on the start once more.
    loop           Ask for a path that returns to its first cell.
    start, target  (row, col), where -1 is the last; or "any".
    symbols        Another alphabet, as in "start=1,target=2,wall=3,open=0", or a dict of those.
    format         "length", "stride", "grid", "jsonl" or "map", in place of the one detected.

Clues, which add to a case's own:
    fences         Sides that the path does not cross, as in [(0, 1, "R")]; or pairs of cells.
    one_way        Sides that it crosses only in their direction.
    via, in_order  Cells that it steps on, as in [(2, 0)]; and whether in that order.
    at             Where it is after so many steps, as in [(5, 2, 0)].
    numbers        "order" or "steps", to read a board's numbers as a puzzle's.

The limits, past which the verdict is "unknown":
    node_limit     Nodes for each case, as in 5000 or "2M".
    time_limit     Seconds for each case, a timedelta, or text such as "100ms".
    memory_limit   The size of all the tables of a call, as in 2**30 or "2GiB", the default.
    memo_size      Bytes in one memo table. Default: "4MiB".
    jobs           Threads. Default: all cores.

Solving:
    config         "auto", or the search alone, as in "full-blocks".
    cache          The folder of a cache, which is created if need be.
"""

from ._native import (
    Answer,
    Board,
    Case,
    Count,
    Explanation,
    Lengths,
    LimitError,
    Longest,
    Node,
    Outcome,
    Paths,
    __version__,
    compare,
    count,
    explain,
    generate,
    lengths,
    longest,
    paths,
    read,
    solve,
    solve_many,
    write,
)

__all__ = [
    "Answer",
    "Board",
    "Case",
    "Count",
    "Explanation",
    "Lengths",
    "LimitError",
    "Longest",
    "Node",
    "Outcome",
    "Paths",
    "__version__",
    "compare",
    "count",
    "explain",
    "generate",
    "lengths",
    "longest",
    "paths",
    "read",
    "solve",
    "solve_many",
    "write",
]
