"""The record: every action is in SQLite before anything shows it.

| Module | Job |
|---|---|
| `store` | The one writer |
| `archive`, `standings` | Reading stored matches, and adding them up |
| `schema` | One database: opening it, its checksummed rows, and checking it |
| `folder` | The files of a data folder, and its lock |
| `spares` | The two files that repeat the database, so that no one file matters |
| `recovery` | Examining a folder before play, and mending, upgrading or replacing its record |
| `migrate` | Reading format 1 |
| `backups`, `exports` | The files that people carry away |
"""

from controller.storage.schema import StorageError
from controller.storage.store import Store

__all__ = ["StorageError", "Store"]
