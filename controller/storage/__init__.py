"""The record: every action is in SQLite before anything shows it.

| Module | Job |
|---|---|
| `store`, `changes`, `archive` | The one writer, the rows that it writes, and the readers |
| `database`, `rows`, `records` | The SQLite file, its checksummed rows, and the values in them |
| `folder`, `last_good`, `last_move` | The files of a data folder, and the two spares that mend damage |
| `checks`, `recovery` | Finding damage, and replacing damaged files |
| `salvage`, `loose_pages`, `salvaged`, `losses` | Gathering what is left, and wording what is not |
| `format_1`, `upgrade` | Reading the first format |
| `exports`, `backups` | The files that people carry away |
"""

from controller.storage.database import StorageError
from controller.storage.store import Store

__all__ = ["StorageError", "Store"]
