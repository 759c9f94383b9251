"""Simulated pieces, sensors, LEDs and hands, to stand in below the real drivers."""
