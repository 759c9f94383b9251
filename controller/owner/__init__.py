"""The owner's page, on which a board is set up and looked after from a phone.

| Module | Job |
|---|---|
| `entrance` | All that exists until the page is first opened |
| `password`, `logins` | Who gets in |
| `routes`, `answers` | The page's requests |
| `board` | Changes to the running board |
| `settings`, `game_files`, `backups` | What the page may change, and how each is checked |
| `checks` | `calibrate` and `doctor`, with the page in place of the terminal |
| `log` | The file of what has gone wrong |
"""
