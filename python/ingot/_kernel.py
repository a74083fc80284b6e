"""Kernels as Python functions."""

import inspect
import keyword
import sys
import warnings
from typing import TYPE_CHECKING, Any

from . import _checking, _core
from ._errors import Finding, KernelError, KernelWarning

if TYPE_CHECKING:
    from ._library import Library

OPTIONS = ("threads", "groups", "group_size", "stream")
# A call also takes `arg_casts`, as PyTorch's does, and ignores it.
RESERVED = {*OPTIONS, "arg_casts", *keyword.kwlist}


def python_names(declared: list[str]) -> list[str]:
    """Gives each argument a name of its own that a call can pass it by."""
    names: list[str] = []
    for position, own in enumerate(declared):
        name = own if own.isidentifier() else f"argument_{position}"
        while name in RESERVED or name in names or (name != own and name in declared):
            name += "_"
        names.append(name)
    return names


def signature_of(names: list[str], kinds: list[str]) -> inspect.Signature:
    Parameter = inspect.Parameter
    entries = [
        Parameter(name, Parameter.POSITIONAL_OR_KEYWORD, annotation=kind)
        for name, kind in zip(names, kinds, strict=True)
    ]
    entries += [Parameter(name, Parameter.KEYWORD_ONLY, default=None) for name in OPTIONS]
    return inspect.Signature(entries, return_annotation=None)


class Kernel(_core.Kernel):
    """A kernel, which is called with its arguments and the size of its grid."""

    __module__ = "ingot"

    def __init__(self, library: "Library", name: str, constants: dict[str, Any]) -> None:
        recipe = library._recipe
        super().__init__(library._core, name, recipe.constants, constants, recipe.bounds_checks)
        self._library = library
        self._constants = constants
        self.__name__ = name
        parameters = self._parameters()
        names = python_names([declared for declared, _, _, _ in parameters])
        self._set_python_names(names)
        self.__signature__ = signature_of(names, [kind for _, kind, _, _ in parameters])
        self.__doc__ = self._describe(names)

    def with_constants(self, /, **constants: Any) -> "Kernel":
        """Returns the same kernel with these values for function constants. Keep it to reuse it."""
        return Kernel(self._library, self.__name__, self._constants | constants)

    @property
    def max_threads_per_threadgroup(self) -> int:
        return self._limits()[0]

    @property
    def static_thread_group_memory_length(self) -> int:
        return self._limits()[1]

    @property
    def thread_execution_width(self) -> int:
        return _core.SIMD_WIDTH

    def __repr__(self) -> str:
        arguments = ", ".join(f"{kind} {name}" for name, kind, _, _ in self._parameters())
        return f"<ingot.Kernel {self.__name__}({arguments})>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Kernel, (self._library, self.__name__, self._constants)

    def _describe(self, names: list[str]) -> str:
        lines = [f"The kernel {self.__name__} of {self._library._recipe.name}.", "", "Args:"]
        for name, (_, kind, attribute, index) in zip(names, self._parameters(), strict=True):
            lines.append(f"    {name}: {kind} [[{attribute}({index})]]")
        if constants := self._constant_types():
            lines += ["", "Function constants:"]
            lines += [f"    {name}: {kind}" for name, kind in constants.items()]
        return "\n".join(lines)

    def _explain(self, message: str) -> str:
        return self._library._quote(message)

    def _report(self, found: list[tuple[Any, ...]], was_observed: bool) -> None:
        """The core calls this after a call that was checked, or that left its bounds."""
        frame = sys._getframe(1)
        caller = f"{frame.f_code.co_filename}:{frame.f_lineno}"
        findings = {}
        errors = []
        for kind, message, file, line, count, is_warning, is_harmless, identity in found:
            finding = Finding(
                kind, self._explain(message), self.__name__, file, line, caller, count, is_warning
            )
            findings[kind, self.__name__, identity] = finding
            if not is_harmless:
                errors.append(f"{kind}: {finding.message}")
        if _checking.record(findings, was_observed):
            return
        if errors:
            raise KernelError("\n".join(errors))
        for finding in findings.values():
            warnings.warn(f"{finding.kind}: {finding.message}", KernelWarning, stacklevel=2)
