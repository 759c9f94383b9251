"""The commands that only Quartier Central has."""

from controller.games.quartier.commands import map, moves, scenario

COMMANDS = {"moves": moves.command, "map": map.command, "scenario": scenario.command}
