from collections.abc import Sequence
from typing import Any

VERSION: str
SIMD_WIDTH: int

def set_checks(is_on: bool, finds_nan: bool, /) -> None: ...
def finding_kinds() -> list[str]: ...

class Library:
    def __init__(self, contents: bytes, name: bytes, flags: Sequence[str], /) -> None: ...
    def warnings(self) -> str: ...
    def names(self) -> list[str]: ...

class Kernel:
    def __init__(
        self,
        library: Library,
        name: str,
        library_constants: dict[str, Any],
        own_constants: dict[str, Any],
        checks_bounds: bool,
        /,
    ) -> None: ...
    def __call__(
        self,
        /,
        *arguments: Any,
        threads: int | Sequence[int] | None = None,
        groups: int | Sequence[int] | None = None,
        group_size: int | Sequence[int] | None = None,
        stream: Any = None,
        **named: Any,
    ) -> None: ...
    def _time(
        self, runs: int, arguments: tuple[Any, ...], named: dict[str, Any], /
    ) -> list[float]: ...
    def _parameters(self) -> list[tuple[str, str, str, int]]: ...
    def _set_python_names(self, names: Sequence[str], /) -> None: ...
    def _constant_types(self) -> dict[str, str]: ...
    def _limits(self) -> tuple[int, int]: ...
