"""A kernel's machine code, reduced to what the checks need, and its hot loop."""

import heapq
from dataclasses import dataclass, field


@dataclass
class Block:
    """Instructions that run one after another. The counts are for one work-item."""

    label: str = ""
    arithmetic: float = 0
    memory: float = 0
    jumps_to: str = ""
    falls_through: bool = True


@dataclass
class Kernel:
    private_bytes: int = 0
    blocks: list[Block] = field(default_factory=lambda: [Block()])

    def start_block(self, label: str = "") -> None:
        self.blocks.append(Block(label))

    def end_block(self, jumps_to: str, falls_through: bool) -> None:
        self.blocks[-1].jumps_to = jumps_to
        self.blocks[-1].falls_through = falls_through
        self.start_block()


def shortest_turn(blocks: list[Block], start: int) -> list[Block]:
    """The way from a block back to itself with the least arithmetic. Empty if the block is in no loop."""
    places = {block.label: place for place, block in enumerate(blocks)}
    seen = set()
    ways = [(0.0, [start])]
    while ways:
        cost, way = heapq.heappop(ways)
        here = way[-1]
        if here == start and len(way) > 1:
            return [blocks[place] for place in way[1:]]
        if here in seen:
            continue
        seen.add(here)
        successors = [here + 1] if blocks[here].falls_through and here + 1 < len(blocks) else []
        if blocks[here].jumps_to:
            successors.append(places[blocks[here].jumps_to])
        for place in successors:
            heapq.heappush(ways, (cost + blocks[place].arithmetic, [*way, place]))
    return []


def hot_loop(kernel: Kernel) -> tuple[int, int]:
    """The arithmetic and memory instructions in a turn of the hot loop.

    That is the shortest turn through a large block: one of at least 60% of the largest that is in a loop.
    """
    turns = [
        (block, turn) for place, block in enumerate(kernel.blocks) if (turn := shortest_turn(kernel.blocks, place))
    ]
    largest = max((block.arithmetic + block.memory for block, _ in turns), default=0)
    counts = [
        (round(sum(step.arithmetic for step in turn)), round(sum(step.memory for step in turn)))
        for block, turn in turns
        if block.arithmetic + block.memory >= 0.6 * largest
    ]
    return min(counts, default=(0, 0))
