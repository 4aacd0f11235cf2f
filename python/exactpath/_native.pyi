from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import timedelta
from os import PathLike
from typing import (
    IO,
    Any,
    Literal,
    Protocol,
    TypeAlias,
    TypedDict,
    final,
    type_check_only,
)

from typing_extensions import Never, Self, Unpack, disjoint_base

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
    "_panic",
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
__version__: str

@type_check_only
class _Array(Protocol):
    def __array__(self) -> Any: ...

_Cell: TypeAlias = tuple[int, int]
_End: TypeAlias = Sequence[int] | str
_Clues: TypeAlias = Iterable[Sequence[int | str | Sequence[int]]] | _Array
_Amount: TypeAlias = float | str
_Span: TypeAlias = float | str | tuple[float, float]
_Verdict: TypeAlias = Literal["yes", "no", "unknown"]
_Format: TypeAlias = Literal["length", "stride", "grid", "jsonl", "map"]
_Tag: TypeAlias = str | float | bool | None
_BoardLike: TypeAlias = Board | Case | str | Iterable[Iterable[str | float | None]] | _Array | dict[str, Any]

@type_check_only
class _Ends(TypedDict, total=False):
    start: _End | None
    target: _End | None

@type_check_only
class _BoardOptions(_Ends, total=False):
    symbols: str | dict[str, str | int] | None
    format: _Format | None

@type_check_only
class _Moves(TypedDict, total=False):
    strides: Iterable[int] | int | str | None
    revisit_start: bool | None
    loop: bool | None

@type_check_only
class _RuleOptions(_BoardOptions, _Moves, total=False):
    length: int | Literal["all", "any", "own"] | None
    unit: Literal["steps", "cells"] | None
    fences: _Clues | None
    one_way: _Clues | None
    via: _Clues | None
    in_order: bool | None
    at: _Clues | None
    numbers: Literal["order", "steps"] | None

@type_check_only
class _SharedLimits(_RuleOptions, total=False):
    node_limit: _Amount | None
    time_limit: float | timedelta | str | None
    memory_limit: _Amount | None
    jobs: int | None

@type_check_only
class _Limits(_SharedLimits, total=False):
    memo_size: _Amount | None

@type_check_only
class _SolveOptions(_Limits, total=False):
    config: str | None
    cache: str | PathLike[str] | None

@type_check_only
class _CountOptions(_SolveOptions, total=False):
    at_most: int | None
    by_length: bool | None
    estimate: bool | None
    seed: int | None

@type_check_only
class _ManyOptions(_CountOptions, total=False):
    question: Literal["solve", "longest", "lengths", "count", "count-own"] | None
    out: str | PathLike[str] | None
    resume: bool | None
    retry: bool | None
    force: bool | None
    progress: bool | Callable[[int, int], object] | None

@type_check_only
class _PathsOptions(_Limits, total=False):
    limit: _Amount | None
    sample: _Amount | None
    seed: int | None

@type_check_only
class _ExplainOptions(_Limits, total=False):
    longest: bool | None

@type_check_only
class _CompareOptions(_SharedLimits, total=False):
    config: str | Iterable[str] | None
    memo_size: _Amount | Iterable[_Amount] | None
    by: str | Iterable[str] | None
    repeat: int | None
    per: Literal["config", "case", "depth"] | None

@type_check_only
class _WriteOptions(_RuleOptions, total=False):
    force: bool | None

@type_check_only
class _GenerateOptions(_Ends, _Moves, total=False):
    count: _Amount | None
    seed: int | None
    size: int | str | tuple[_Span, _Span] | None
    kind: Literal["scatter", "rooms", "maze"] | None
    walls: _Span | None
    loops: int | None
    lengths: _Span | None
    length: _Span | None
    format: _Format | None
    puzzle: Literal["order", "steps"] | None
    fences: int | None
    rising: bool | None
    yes_share: float | str | None
    distinct: bool | None
    one_path: bool | None
    favor_long: bool | _Amount | None
    hard_for: str | None
    judge: Literal["hdu1010", "scau17973"] | None
    tags: Mapping[str, _Tag] | None
    tag: Mapping[str, _Tag] | str | Sequence[str] | None
    climb_steps: _Amount | None
    climb_nodes: _Amount | None
    sweep: dict[str, Any] | str | Sequence[str] | None
    node_limit: _Amount | None
    jobs: int | None

@final
class Board:
    def __new__(cls, rows: _BoardLike, **options: Unpack[_BoardOptions]) -> Self: ...
    @staticmethod
    def from_walls(walls: _Array | Iterable[Iterable[float]], start: _End | None = None, target: _End | None = None) -> Board: ...
    @property
    def rows(self) -> int: ...
    @property
    def cols(self) -> int: ...
    @property
    def start(self) -> _Cell | None: ...
    @property
    def target(self) -> _Cell | None: ...
    @property
    def walls(self) -> list[list[bool]]: ...
    def is_open(self, cell: Sequence[int]) -> bool: ...
    def svg(self) -> str: ...
    def __eq__(self, other: object, /) -> bool: ...
    def __hash__(self) -> int: ...

@final
class Case:
    def __new__(
        cls, board: _BoardLike, *, name: str | None = None, tags: dict[str, Any] | None = None, **options: Unpack[_RuleOptions]
    ) -> Self: ...
    @property
    def board(self) -> Board: ...
    @property
    def strides(self) -> tuple[int, ...]: ...
    @property
    def length(self) -> int | Literal["all"] | None: ...
    @property
    def revisit_start(self) -> bool: ...
    @property
    def loop(self) -> bool: ...
    @property
    def fences(self) -> list[tuple[int, int, str]]: ...
    @property
    def one_way(self) -> list[tuple[int, int, str]]: ...
    @property
    def via(self) -> list[_Cell]: ...
    @property
    def in_order(self) -> bool: ...
    @property
    def at(self) -> list[tuple[int, int, int]]: ...
    @property
    def name(self) -> str | None: ...
    @property
    def tags(self) -> Mapping[str, _Tag]: ...
    @property
    def id(self) -> str: ...
    def svg(self) -> str: ...
    def __eq__(self, other: object, /) -> bool: ...
    def __hash__(self) -> int: ...

@disjoint_base
class Answer:
    @property
    def verdict(self) -> _Verdict: ...
    @property
    def reason(self) -> str: ...
    @property
    def stats(self) -> dict[str, Any]: ...
    @property
    def case(self) -> Case: ...
    def svg(self) -> str: ...
    def __bool__(self) -> bool: ...
    def __eq__(self, other: object, /) -> bool: ...
    def __hash__(self) -> int: ...

@final
class Outcome(Answer):
    @property
    def moves(self) -> str | None: ...
    @property
    def cells(self) -> list[_Cell] | None: ...
    @property
    def length(self) -> int | None: ...

@final
class Longest(Answer):
    @property
    def length(self) -> int | None: ...
    @property
    def bound(self) -> int | None: ...
    @property
    def moves(self) -> str | None: ...
    @property
    def cells(self) -> list[_Cell] | None: ...

@final
class Lengths(Answer):
    @property
    def lengths(self) -> list[int] | None: ...

@final
class Count(Answer):
    @property
    def count(self) -> int | None: ...
    @property
    def by_length(self) -> dict[int, int] | None: ...
    @property
    def at_least(self) -> int | None: ...
    @property
    def estimate_log10(self) -> float | None: ...
    @property
    def relative_error(self) -> float | None: ...

@final
class Explanation:
    @property
    def verdict(self) -> _Verdict: ...
    @property
    def sentences(self) -> list[str]: ...
    def svg(self) -> str: ...
    def __eq__(self, other: object, /) -> bool: ...

@final
class Node:
    @property
    def position(self) -> _Cell: ...
    @property
    def phase(self) -> int: ...
    @property
    def depth(self) -> int: ...
    @property
    def length_left(self) -> int | None: ...
    @property
    def board(self) -> Board: ...
    @property
    def target(self) -> _Cell: ...
    @property
    def strides(self) -> tuple[int, ...]: ...
    @property
    def free_cells(self) -> frozenset[_Cell]: ...
    def is_free(self, cell: Sequence[int]) -> bool: ...

@final
class Paths:
    def __iter__(self) -> Self: ...
    def __next__(self) -> str: ...

class LimitError(RuntimeError): ...

def solve(board: _BoardLike, **options: Unpack[_SolveOptions]) -> Outcome: ...
def longest(board: _BoardLike, **options: Unpack[_SolveOptions]) -> Longest: ...
def lengths(board: _BoardLike, **options: Unpack[_SolveOptions]) -> Lengths: ...
def count(board: _BoardLike, **options: Unpack[_CountOptions]) -> Count: ...
def paths(board: _BoardLike, **options: Unpack[_PathsOptions]) -> Paths: ...
def explain(board: _BoardLike, **options: Unpack[_ExplainOptions]) -> Explanation: ...
def read(source: str | PathLike[str] | IO[str] | IO[bytes], **options: Unpack[_RuleOptions]) -> list[Case]: ...
def write(cases: Iterable[_BoardLike], destination: str | PathLike[str] | IO[str], **options: Unpack[_WriteOptions]) -> None: ...
def generate(**options: Unpack[_GenerateOptions]) -> list[Case]: ...
def solve_many(cases: Iterable[_BoardLike], **options: Unpack[_ManyOptions]) -> list[dict[str, Any]]: ...
def compare(
    cases: Iterable[_BoardLike],
    configs: str | Iterable[str] | None = None,
    prunes: dict[str, Callable[[Node], object]] | None = None,
    **options: Unpack[_CompareOptions],
) -> list[dict[str, Any]]: ...
def _panic() -> Never: ...
