from functools import partial

from tests.support.play import wait_for

until = partial(wait_for, seconds=30)
