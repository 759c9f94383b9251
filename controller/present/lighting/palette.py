"""The colours, as the eye should see them: gamma comes later."""

Colour = tuple[int, int, int]

BLACK: Colour = (0, 0, 0)
WHITE: Colour = (255, 255, 255)
GREY: Colour = (110, 110, 120)
GOLD: Colour = (255, 205, 70)
ORANGE: Colour = (255, 135, 0)
MAGENTA: Colour = (255, 70, 225)
CYAN: Colour = (0, 235, 255)
VIOLET: Colour = (165, 95, 255)
PINK: Colour = (255, 150, 200)
ALARM: Colour = (255, 30, 0)
GO: Colour = (60, 255, 120)

SEAT_COLOURS: dict[str, Colour] = {
    "red": (255, 55, 60),
    "green": (40, 225, 95),
    "blue": (60, 130, 255),
    "yellow": (255, 225, 30),
}


def colour_of(label: str | None) -> Colour:
    """A seat's colour. What belongs to no seat is white."""
    return SEAT_COLOURS.get(label or "", WHITE)


def dim(colour: Colour, level: float) -> Colour:
    return int(colour[0] * level), int(colour[1] * level), int(colour[2] * level)


def mix(start: Colour, end: Colour, share: float) -> Colour:
    return (
        int(start[0] + (end[0] - start[0]) * share),
        int(start[1] + (end[1] - start[1]) * share),
        int(start[2] + (end[2] - start[2]) * share),
    )
