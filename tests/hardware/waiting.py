from functools import partial

from benchmarks.harness.play import wait_for

until = partial(wait_for, seconds=30)
