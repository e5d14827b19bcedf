"""A mapping that is worked out when it is first read, for what counting arrivals does not need."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, TypeVar

T = TypeVar("T")


class Later(Mapping[str, T]):
    """The dict that `make` gives. A copy or a pickle of it is that plain dict."""

    def __init__(self, make: Callable[[], dict[str, T]]) -> None:
        self._content: Callable[[], dict[str, T]] | dict[str, T] = make

    def _made(self) -> dict[str, T]:
        content = self._content
        if callable(content):
            content = self._content = content()
        return content

    def __getitem__(self, key: str) -> T:
        return self._made()[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._made())

    def __len__(self) -> int:
        return len(self._made())

    def __repr__(self) -> str:
        return repr(self._made())

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (self._made(),)
