from unittest import mock

from controller import requests as ops
from engine.quartier.analysis.coach import RaceCoach
from tests.support.tables import race


def test_the_chart_is_worked_out_once_for_all_screens():
    bench = race(dice=(6,), pawns={"red": "H7", "blue": "P16"}, found=["red"])
    assert bench.ask("r" * 20, ops.Join(seat="red")).ok
    while not bench.public.winners:
        actions = bench.match.state.actions()
        action = "move H8" if "move H8" in actions else "roll"
        assert bench.ask("r" * 20, ops.Act(seq=bench.table.record.seq, action=action)).ok
        bench.wait(4000)
    with mock.patch.object(RaceCoach, "review", autospec=True, side_effect=RaceCoach.review) as review:
        answers = [bench.ask(client * 20, ops.Review(match=bench.table.record.match)) for client in "abc"]
    assert review.call_count == 1
    assert answers[0].result["rounds"] and answers[0].result == answers[2].result
