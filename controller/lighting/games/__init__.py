"""Each game's own lights, in a module that has its name: see `painter.GameLights`."""
