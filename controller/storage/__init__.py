"""The record: every action is in SQLite before anything shows it."""

from controller.storage.database import StorageError
from controller.storage.store import Store

__all__ = ["StorageError", "Store"]
