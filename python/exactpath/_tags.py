"""The tags of a case."""

from typing import Any, NoReturn


class Tags(dict[str, Any]):
    """A dict that refuses changes, which would not reach its case. A copy is a plain dict."""

    def _refuse(self, *args: object, **keywords: object) -> NoReturn:
        raise TypeError("a Case never changes: make another with Case(case, tags={**case.tags, name: value})")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse

    def __reduce__(self) -> tuple[type, tuple[dict[str, Any]]]:
        return dict, (dict(self),)
