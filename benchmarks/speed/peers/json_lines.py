"""A track's CSV as JSON Lines, with no checks.

python json_lines.py TRACK OUTPUT
"""

import csv
import json
import sys
from pathlib import Path

if __name__ == "__main__":
    with Path(sys.argv[1]).open(newline="") as track, Path(sys.argv[2]).open("w") as output:
        for row in csv.DictReader(track):
            values = {name: text if name == "state" else float(text) for name, text in row.items()}
            output.write(json.dumps(values) + "\n")
