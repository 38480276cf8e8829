"""Lists of variables."""

from __future__ import annotations

from typing import Any, NoReturn, SupportsIndex, TypeVar

T = TypeVar("T")


def no_comparison(other: object) -> NoReturn:
    raise TypeError(
        f"a list or a grid of variables is compared with {other!r:.60}. Compare each of its cells, as in "
        "model.require(cell != 0 for cell in row)"
    )


class VariableList(list[T]):
    """A list that refuses `row != 0`, which for a plain list is `True` and would be required in place of the rule."""

    def __eq__(self, other: object) -> bool:
        # Lists of one length compare their items, and those raise an error themselves unless they are the same.
        if not isinstance(other, list) or len(other) not in (0, len(self)):
            no_comparison(other)
        return super().__eq__(other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __getitem__(self, key: Any) -> Any:
        found = list.__getitem__(self, key)
        return VariableList(found) if isinstance(key, slice) else found

    def __add__(self, other: list[Any]) -> list[Any]:
        # Anything else, such as a NumPy array, gets its own turn.
        return VariableList([*self, *other]) if isinstance(other, list) else NotImplemented

    def __mul__(self, times: SupportsIndex) -> list[T]:
        return VariableList(list(self) * times) if isinstance(times, int) else NotImplemented

    __rmul__ = __mul__

    def copy(self) -> list[T]:
        return VariableList(self)
