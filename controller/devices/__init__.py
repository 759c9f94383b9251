"""The drivers of the sensors, the buttons and the LED strip."""
