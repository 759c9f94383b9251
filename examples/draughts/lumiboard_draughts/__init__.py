"""English draughts for Lumiboard, with the default page and lights."""
