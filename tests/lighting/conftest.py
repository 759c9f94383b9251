from tests.games.conftest import examples, install

__all__ = ["examples", "install"]
