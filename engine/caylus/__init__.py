"""Caylus Magna Carta, by William Attia: an unofficial implementation."""

from engine.caylus.game import GAME_TYPE

__all__ = ["GAME_TYPE"]
