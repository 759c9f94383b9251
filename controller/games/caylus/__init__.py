"""Caylus Magna Carta at the table: its lights, pages and printables."""
