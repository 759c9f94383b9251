"""The record: every action is in SQLite before anything shows it.

| Module | Job |
|---|---|
| `store`, `changes`, `archive` | The one writer, the rows that it writes, and the readers |
| `database`, `rows`, `records` | The SQLite file, its checksummed rows, and the values in them |
| `folder`, `last_good`, `last_move` | The files of a data folder, and the two spares that mend damage |
| `checks`, `salvage`, `losses`, `recovery` | Find damage, gather what is left, word the loss, replace files |
| `format_1`, `loose_pages` | Read the first format, and a file whose structure is broken |
| `exports`, `backups` | The files that people carry away |
"""

from controller.storage.database import StorageError
from controller.storage.store import Store

__all__ = ["StorageError", "Store"]
