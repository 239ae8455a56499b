"""The packer, against the MPU's own rules."""

import itertools
import random

import pytest

from patina_rtos.compose.mpu.packing import Block, Packer


def is_one_region(span):
    """A power of two of at least 256 bytes, aligned to its size, with some of its eighths."""
    return any(
        span.start // size == (span.stop - 1) // size
        and span.start % (size // 8) == span.stop % (size // 8) == 0
        for size in (1 << bits for bits in range(8, 32))
    )


@pytest.mark.parametrize("seed", range(20))
def test_blocks_are_regions_that_keep_apart_and_waste_little(seed):
    chance = random.Random(seed)
    sizes = [int(2 ** chance.uniform(3, 13)) for _ in range(60)]
    blocks = [
        Block(
            size, chance.random() < 0.8, writers=(chance.choice("abcdef"),), guard=chance.choice([0, 0, 200])
        )
        for size in sizes
    ]
    packer = Packer(range(0x2000_0000, 0x2010_0000))
    packer.add_all(blocks)

    for size, block in zip(sizes, blocks, strict=True):
        assert size <= block.size <= size * 1.25 + 32
        assert is_one_region(block.span) or not block.is_region
    for below, above in itertools.combinations(sorted(blocks, key=lambda block: block.start), 2):
        assert below.span.stop + above.guard * (below.writers == above.writers) <= above.start
    assert packer.used <= 1.1 * sum(block.size for block in blocks)
