"""The serial protocol of the hall board: its firmware and the Pi's end of the link."""
