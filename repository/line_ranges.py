"""Lines of a file as ranges, the way `git blame` takes them."""

from collections.abc import Iterable

_MOST_RANGES = 200  # keeps a command line short enough for every system


def range_options(numbers: Iterable[int]) -> list[str]:
    """Too many ranges become one that holds them all.

    >>> range_options([7, 2, 3, 4])
    ['-L2,4', '-L7,7']
    """
    lines = set(numbers)
    starts = sorted(line for line in lines if line - 1 not in lines)
    ends = sorted(line for line in lines if line + 1 not in lines)
    spans = zip(starts, ends, strict=True) if len(starts) <= _MOST_RANGES else [(starts[0], ends[-1])]
    return [f"-L{first},{last}" for first, last in spans]
