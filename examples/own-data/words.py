"""Print one field of a JSON Lines file as Moses tokenises it, a line for each record. Usage: words.py FIELD FILE"""

import json
import sys

import smart_open
from sacremoses import MosesTokenizer

field, path = sys.argv[1:]
tokenizer = MosesTokenizer("en")
with smart_open.open(path, encoding="utf-8-sig") as lines:
    for line in filter(str.strip, lines):
        print(*tokenizer.tokenize(json.loads(line)[field], escape=False))
