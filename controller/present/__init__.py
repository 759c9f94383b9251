"""Everything that people see and hear: messages, lights, speech and printed sheets."""
