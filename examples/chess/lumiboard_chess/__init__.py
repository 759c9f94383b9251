"""Chess for Lumiboard. Red plays White, and a move is written as in UCI, such as `e2e4` or `a7a8q`."""
