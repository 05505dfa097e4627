"""Every inflection of an English word, from lemminflect's table of lemmas."""

import gzip
import re
from collections import defaultdict
from functools import cache
from importlib.metadata import distribution
from pathlib import Path


def word_forms(word: str) -> set[str]:
    """A lower-case word, and all that share a lemma with it: "stole" brings "steal", "stolen" and "stoles"."""
    lemmas_of, forms_of = _table()
    if word in lemmas_of:
        return {word}.union(*(forms_of[lemma] for lemma in lemmas_of[word]))
    # A word that is newer than the table is regular, but its spelling doesn't show where its stem ends.
    bare = re.sub(r"(?<=\w{3})(?:ed|ing|es|e|s)$", "", word)
    if len(bare) < 3 or not bare.isalpha():
        return {word}
    stems = {bare, bare + bare[-1], re.sub(r"(\w)\1$", r"\1", bare), re.sub("y$", "i", bare)}
    inflected = {stem + ending for stem in stems for ending in ("ed", "ing", "es")}
    return {word, *inflected, *(stems if word.endswith(("ed", "ing")) else ())}


def present_tense(past: str, plural: bool) -> str:
    """Of a past tense or participle: "stole" gives "steals" or "steal". It is empty if the table lacks the verb."""
    forms = _present_tenses().get(past)
    return forms[not plural] if forms else ""


@cache
def _present_tenses() -> dict[str, tuple[str, str]]:
    verbs = re.findall(r"^(\w+),verb,([\w/]*),([\w/]*),[^,]*,(\w+)", _read("infl_lu"), re.MULTILINE)
    # Of two verbs with one past, as "bus" and "buss" have, the shorter is the commoner.
    verbs.sort(key=lambda verb: -len(verb[0]))
    return {past: (verb, third) for verb, *pasts, third in verbs for past in "/".join(pasts).split("/") if past}


@cache
def _table() -> tuple[dict[str, list[str]], dict[str, list[str]]]:
    lemmas_of, forms_of = defaultdict(list), defaultdict(list)
    for line in _read("lemma_lu").splitlines():
        form, _, lemmas = line.split(",")
        for lemma in lemmas.split("/"):
            lemmas_of[form].append(lemma)
            forms_of[lemma].append(form)
    return lemmas_of, forms_of


def _read(table: str) -> str:
    # The file is read directly, because importing lemminflect imports spaCy, and so torch, wherever they are installed.
    path = distribution("lemminflect").locate_file(f"lemminflect/resources/{table}.csv.gz")
    return gzip.decompress(Path(str(path)).read_bytes()).decode().lower()
