"""The spoken prompts of Caylus offer only what can be done."""

from dataclasses import replace
from pathlib import Path

import msgspec
import pytest

from controller.games.caylus import speech
from controller.model.light_pieces import RealPieces
from controller.model.position import Position
from controller.present.scene import public_scene_of
from controller.simulator.bench import Bench
from controller.words import load_words
from tests.engine.caylus.test_rules import resolving, table
from tests.support.listener import join_all


def spoken(match, language="en", light=()):
    bench = Bench("hall", match.game)
    join_all(bench)
    scene = public_scene_of(bench.table.scene(), bench.table.record)
    position = Position(match)
    by_hand = RealPieces(msgspec.structs.replace(bench.table.record, light_pieces=light), position).offers
    scene = replace(scene, public=position.public, offers=position.offers, hand_offers=by_hand)
    words = load_words(language, Path(speech.__file__).with_name("words"))
    return " ".join(line.text for line in speech.PHRASING(scene, words).decision(match.state.actor))


@pytest.mark.parametrize(("deniers", "is_offered"), [(1, True), (0, False)])
def test_a_worker_is_offered_only_to_a_player_who_can_pay_for_one(deniers, is_offered):
    assert ("Move a worker" in spoken(table("park", red=("FW", deniers), hand=["small_farm"]))) == is_offered


def test_a_building_is_offered_to_its_worker_or_its_owner_at_the_prices_that_they_can_pay():
    match = resolving("bank blue red", red=("", 2), blue=("", 2))
    assert "your worker may use the Bank. Buy 1 gold for 1 denier." in spoken(match)
    assert "as its owner, you may use the Bank. Buy 1 gold for 2" in spoken(match.play("skip"))
    assert "en tant que propriétaire" in spoken(match.play("skip"), "fr")
    assert "for 1 denier or 2 for 3 deniers" in spoken(resolving("bank blue red", red=("", 3)))
