"""From a wired board to a working one: `lumiboard doctor` and `lumiboard calibrate`."""
