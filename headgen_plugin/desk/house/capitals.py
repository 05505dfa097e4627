"""Letter case by the book: sentence case, the Associated Press's titles, and Chicago's (17th edition)."""

from collections.abc import Iterator

from headgen_plugin.desk.house.clauses import CONJUNCTIONS, PREPOSITIONS
from headgen_plugin.desk.house.names import Names
from headgen_plugin.desk.house.style import Case
from headgen_plugin.desk.stages.check.missing import is_common
from headgen_plugin.desk.text.casing import ScannedWord, is_title_case, scan
from headgen_plugin.desk.text.english import ARTICLES, FUNCTION_WORDS, PARTICLES

_SMALL = {
    "title": ARTICLES | CONJUNCTIONS | {word for word in PREPOSITIONS if len(word) < 4},
    "chicago": ARTICLES | CONJUNCTIONS | PREPOSITIONS,
}
# Their case depends on their part of speech ("Signs On", "Tax on Fuel"), so an editor's choice stands.
_EITHER = {"after", "around", "before", "in", "off", "on", "out", "over", "since", "through", "to", "until", "up"}
NAMES = {"sentence": "sentence case", "title": "AP title case", "chicago": "Chicago title case"}


def in_case(text: str, case: Case, names: Names, typed: bool = False) -> str:
    """English text in a case, with the same length. If it was `typed`, what could be right is left alone."""
    if case == "model":
        return text
    if typed and text.isupper() and len(text.split()) > 2 and len(text.lower()) == len(text):
        text = _respelled(text, _unshouted(list(scan(text)), names))
    words = list(scan(text))
    keys = ["", *(word.text.lower() for word in words), ""]
    all_capitalised = is_title_case(text)
    spellings = []
    for at, word in enumerate(words):
        named = (keys[at], keys[at + 1]) in names.joined or (keys[at + 1], keys[at + 2]) in names.joined
        if not at or (word.opens and case != "sentence"):
            spellings.append(_capitalised(word.text))
        elif case == "sentence":
            spellings.append(word.text if named else _in_sentence(word, names, all_capitalised))
        elif typed and keys[at + 1] in _EITHER:
            spellings.append(word.text)
        else:
            spellings.append(_in_title(word, _SMALL[case] if keys[at + 2] else frozenset(), named, names))
    return _respelled(text, zip(words, spellings, strict=True))


def _in_sentence(word: ScannedWord, names: Names, all_capitalised: bool) -> str:
    key = word.text.lower()
    if word.opens or word.text != key.capitalize() or len(key) < 2 or not key.isalpha() or names.is_name(key):
        return key if key == "a" and all_capitalised and not word.opens else word.text
    is_ordinary = names.lower[key] > 0 and not names.capitalised[key]
    return key if is_ordinary or (all_capitalised and (key in FUNCTION_WORDS or is_common(key))) else word.text


def _in_title(word: ScannedWord, small: frozenset[str], named: bool, names: Names) -> str:
    key = word.text.lower()
    if word.text in PARTICLES and (named or names.lower[key]):
        return word.text
    if key not in small:
        return _capitalised(word.text)
    # The Hague, and vitamin A.
    return word.text if names.capitalised[key] or word.text != key.capitalize() else key


def _unshouted(words: list[ScannedWord], names: Names) -> Iterator[tuple[ScannedWord, str]]:
    keys = ["", *(word.text.lower() for word in words), ""]
    for word, before, key, after in zip(words, keys, keys[1:], keys[2:], strict=False):
        if names.in_name(before, key, after):
            yield word, names.spellings.get(key, key)
        else:
            yield word, key if names.lower[key] or key in FUNCTION_WORDS or is_common(key) else key.capitalize()


def _capitalised(word: str) -> str:
    return word[0].upper() + word[1:] if word.islower() else word


def _respelled(text: str, spellings: Iterator[tuple[ScannedWord, str]]) -> str:
    characters = list(text)
    for word, spelling in spellings:
        if len(spelling) == len(word.text):
            characters[word.start : word.start + len(spelling)] = spelling
    return "".join(characters)
