"""Joins the simulated hardware to the controller."""
