"""A short run of `benchmarks.seats`, and proof that its referee notices each kind of fault."""

import pytest

from benchmarks.seats import FaultError, measure
from controller.model import resuming, seat_rights, seating
from controller.storage import store
from controller.table import changes, games, journal
from controller.table.board import controls
from controller.table.phones import claims

_ADVANCE, _READ_MATCH, _UPDATED = claims.advance, games.read_match, store._updated


def test_no_secret_goes_astray_and_every_match_can_be_resumed():
    tally = measure(3000, seed=1)
    covered = "views with secrets", "views of a shared phone", "checks of a peek", "grants", "matches resumed"
    assert min(tally[name] for name in covered) > 20


def grant_at_expiry(situation):
    claim = situation.open_claim
    is_due = claim and claim.match is None and situation.now >= claim.ends(situation)
    return [
        *([changes.sit(situation, claim.seat, claim.asker, also=False)] if is_due else []),
        *_ADVANCE(situation),
    ]


def peek_for_the_next_player(situation, _menus):
    seat = situation.playing and situation.playing.seat
    return seat if situation.plays_at_the_board(seat) else None


def lose_an_action(row, table, actions, status):
    return _UPDATED(row, table, actions[:-2] if status == "abandoned" else actions, status)


def open_seats(record, _client):
    return [seat for seat, held in record.seats.items() if seating.holder_of(held) == "open"]


FAULTS = {
    "a phone's past is forgotten": (journal, "with_former_phones", lambda record, _: record, "a phone that"),
    "OK leaves seats open": (seating, "closed", lambda record, _: record, "no grant"),
    "one more seat needs no grant": (seat_rights, "free_seats", open_seats, "no grant"),
    "OK grants unread": (controls, "_READING_MS", 0, "no grant"),
    "waiting wins": (claims, "advance", grant_at_expiry, "no grant"),
    "a phone changes hands": (resuming, "_has_changed_hands", lambda *_: False, "changed hands"),
    "a peek follows the turn": (controls, "peeking_seat", peek_for_the_next_player, "who was addressed"),
    "a peek never ends": (controls, "_STUCK_MS", 10**9, "after Next went down"),
    "abandoning is final": (games, "read_match", lambda s, n, *_: _READ_MATCH(s, n, "shelved"), "be resumed"),
    "abandoning loses moves": (store, "_updated", lose_an_action, "came back changed"),
}
# With these, each fault shows at the first table. Any seed finds it, but later.
QUICK_SEEDS = (5, 9, 5, 4, 1, 23, 28, 12, 1, 1)


@pytest.mark.parametrize(("fault", "seed"), list(zip(FAULTS, QUICK_SEEDS, strict=True)))
def test_the_referee_finds_a_planted_fault(monkeypatch, fault, seed):
    owner, name, replacement, words = FAULTS[fault]
    monkeypatch.setattr(owner, name, replacement)
    with pytest.raises(FaultError, match=words):
        measure(30_000, seed)
