"""Judged from the frames alone, with every square under a piece blacked out."""

from functools import cache
from itertools import combinations
from typing import get_args

import pytest

from controller.payloads import PromptCode
from tests.lighting.reader import Film
from tests.lighting.waits import BOTH, WAITS

_NOTICEABLE = 6
"""How many channels must differ for a glance to tell two frames apart."""


@cache
def filmed(wait, kind):
    bench = wait.reach(kind)
    assert bench.wait(8000, lambda: bench.table.prompt.code == wait.code), bench.table.prompt
    return Film(bench, wait.ms)


def test_every_prompt_is_among_the_waits():
    assert {wait.code for wait in WAITS} == set(get_args(PromptCode))


@pytest.mark.parametrize(
    ("wait", "kind"),
    [pytest.param(wait, kind, id=f"{wait.name}-{kind}") for wait in WAITS for kind in wait.kinds],
)
def test_a_wait_shows_what_it_waits_for(wait, kind):
    film = filmed(wait, kind)
    assert wait.signs or wait.marks
    assert [sign for sign in wait.signs if not film.shows(sign)] == []
    assert [square for square in wait.marks if not film.marks(square)] == []


def stands_out(looks, others):
    """For a fifth of the time at least, it looks like nothing that the other ever shows."""
    own = [look for look in looks if all((look ^ other).bit_count() >= _NOTICEABLE for other in set(others))]
    return 5 * len(own) >= len(looks)


@pytest.mark.parametrize("kind", BOTH)
def test_waits_that_need_different_actions_look_different(kind):
    looks = {wait: filmed(wait, kind).looks() for wait in WAITS if kind in wait.kinds}
    alike = [
        (one.name, other.name)
        for one, other in combinations(looks, 2)
        if one.needs != other.needs
        and not (stands_out(looks[one], looks[other]) or stands_out(looks[other], looks[one]))
    ]
    assert alike == []
