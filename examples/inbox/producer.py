import json
import sqlite3
import sys

db = sqlite3.connect(sys.argv[1])
with db:  # One transaction: your own writes can go here too.
    db.execute(
        "insert into strandwork_inbox (name, payload, options) values (?, ?, ?)",
        ("resize", json.dumps({"file": "café.png"}), json.dumps({"priority": -1})),
    )
db.close()
