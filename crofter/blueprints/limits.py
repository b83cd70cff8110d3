"""How large a building may be. A large house has some thousands of blocks, and a castle some tens of thousands."""

from crofter.core.errors import UsageError

MOST_BLOCKS = 500_000
"""In a plan or a schematic, air apart."""
MOST_CELLS = 8_000_000
"""In the box around it."""
MOST_SURVEYED = 2_000_000
"""Cells of one site, with the land around it."""
LONGEST_SIDE = 512
MOST_UNPACKED_BYTES = 64 * 2**20


class Unbuildable(UsageError):
    """A shape or a file that cannot become a plan. The message is a clause that names the cause."""

    def as_sentence(self) -> UsageError:
        return UsageError(f"{str(self)[0].upper()}{str(self)[1:]}.")


def check_blocks(count: int) -> None:
    if count > MOST_BLOCKS:
        raise Unbuildable(f"that is {count:,} blocks or more, and a plan may have {MOST_BLOCKS:,}")


def check_size(width: int, height: int, depth: int) -> None:
    if max(width, height, depth) > LONGEST_SIDE or width * height * depth > MOST_CELLS:
        limit = f"{LONGEST_SIDE} blocks a side and {MOST_CELLS:,} in volume"
        raise Unbuildable(f"that measures {width}x{height}x{depth}, and the limit is {limit}")
