"""How many matches of each game each player has played and won."""

from collections import Counter, defaultdict
from collections.abc import Mapping

from controller.model.names import name_key
from controller.payloads import MatchSummary, Standing
from controller.storage.archive import Archive


class Standings:
    """Adds up the finished matches by name. It reads each of them once, however often it is asked."""

    def __init__(self) -> None:
        self._ended: set[int] = set()
        self._played: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self._won: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self._spellings: dict[str, str] = {}

    def by_game(self, archive: Archive) -> dict[str, list[Standing]]:
        """Returns each game's players: the most wins first, and of equals whoever needed fewer matches."""
        for summary in reversed(archive.all_but(self._ended)):
            if summary.status in ("finished", "abandoned"):
                self._ended.add(summary.match)
            if summary.status == "finished":
                self._count(summary)
        return {game: self._ranked(played, self._won[game]) for game, played in sorted(self._played.items())}

    def _count(self, summary: MatchSummary) -> None:
        """Counts a match for all who played in it, and a win for whoever made the seat's last decision."""
        names = {
            seat: [holder.name for holder in summary.holders.get(seat, ())] or [name]
            for seat, name in summary.names.items()
        }
        players = {name_key(name): name for seat in names for name in names[seat] if name_key(name)}
        winners = {name_key(names[seat][-1]) for seat in summary.winners if seat in names}
        self._spellings |= players
        for key in players:
            self._played[summary.game][key] += 1
            self._won[summary.game][key] += key in winners

    def _ranked(self, played: Mapping[str, int], won: Mapping[str, int]) -> list[Standing]:
        order = sorted(played, key=lambda key: (-won[key], played[key] if won[key] else -played[key], key))
        return [Standing(self._spellings[key], played[key], won[key]) for key in order]
