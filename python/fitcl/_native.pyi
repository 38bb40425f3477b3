from typing import Any, final

from numpy.typing import NDArray

version: str

def devices() -> list[dict[str, Any]]: ...

@final
class Evaluator:
    """Trusts the sizes of data sets, and must be used by one thread at a time."""

    def __new__(
        cls,
        files: tuple[tuple[bytes | None, bytes], ...],  # source, path
        options: bytes,
        entry: str | None,
        genes: int,
        data: tuple[tuple[str, str, bytes, int, int], ...],  # name, type, values, rows, columns
        defines: tuple[tuple[str, str], ...],
        devices: str | None,
        seed: int,
        /,
    ) -> Evaluator: ...
    def evaluate(self, population: NDArray[Any], generation: int, /) -> Any | None:
        """Returns the scores, or None if the library cannot read the array as it is."""

    def set_data(self, name: str, values: bytes, /) -> None: ...
    def data_type(self, name: str, /) -> str: ...
    def statistics(self) -> dict[str, Any]: ...
