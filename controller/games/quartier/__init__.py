"""Quartier Central at the table: its lights, pages, printables and commands."""
