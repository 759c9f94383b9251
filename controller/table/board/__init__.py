"""What players do at the board itself: its three buttons, their menus, peeks, taps and sleep."""
