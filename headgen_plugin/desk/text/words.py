"""English word tokens, for the filters and the sentence vectors. They are those of the Moses tokeniser.

Importing sacremoses takes longer than writing a headline, so its rules are restated here for the scripts in which its
classes of characters are Python's. A test holds the two equal.
"""

import re
from collections.abc import Callable
from functools import cache, partial
from string import ascii_uppercase

# What Moses is shown in place of a character that it would mishandle. It deletes controls, splits "Roe’s" unlike
# "Roe's", and splits each masked digit from the next.
_STAND_INS = str.maketrans({**dict.fromkeys(map(chr, range(32)), " "), "’": "'", "#": "0"})
_OTHER_SCRIPT = re.compile(
    "[^\0-\u0344\u0400-\u052f\u1e00-\u215f\u2190-\u245f\u25a0-\u25cb\u25cd-\u2775\U0001f300-\U0001faff]"
)
_BEYOND_ASCII = re.compile(r"[^\0-\x7f\s]")

# These see "ä", "Ä", "½" and "!" in place of any other lower-case letter, letter, numeral and mark.
_LETTER, _NUMERAL = "a-zA-ZäÄ", "0-9½"
_MARK = re.compile(rf"[^{_LETTER}0-9\s.'`,-]|\.\.+")
_COMMAS = [(re.compile(rf"([^{_NUMERAL}]),()"), " , "), (re.compile(rf"(),([^{_NUMERAL}]|$)"), " , ")]
_APOSTROPHES = [
    (re.compile(rf"([{before}])'([{after}])"), spaced)
    for before, after, spaced in [
        (f"^{_LETTER}", f"^{_LETTER}", " ' "),
        (f"^{_LETTER}{_NUMERAL}", _LETTER, " ' "),
        (_LETTER, f"^{_LETTER}", " ' "),
        (_LETTER, _LETTER, " '"),
        (_NUMERAL, "s", " '"),
    ]
]
_ABBREVIATIONS = """
    Adj Adm Adv Asst Bart Bldg Brig Bros Capt Cmdr Col Comdr Con Corp Cpl DR Dr Drs Ens Gen Gov Hon Hosp Hr Insp Lt MM
    MR MRS MS Maj Messrs Mlle Mme Mr Mrs Ms Msgr Nos Nr Op Ord Pfc Ph Prof Pvt Rep Reps Res Rev Rs Rt Sen Sens Sfc Sgt
    Sr St Supt Surg rev v vs Jan Feb Mar Apr Jun Jul Aug Sep Oct Nov Dec
"""
_KEEP_THEIR_STOP = frozenset({*_ABBREVIATIONS.split(), *ascii_uppercase})
_BEFORE_A_NUMBER = ("No", "Art", "pp")


def word_tokens(sentence: str) -> list[str]:
    """Moses tokens, unescaped and in their own case. Each is a substring of the sentence, in order."""
    shown = sentence.translate(_STAND_INS)
    if _OTHER_SCRIPT.search(shown):
        # Moses marks an ellipsis with this word, and would turn a real one into dots.
        shown = shown.replace("DOTMULTI", "DOTMULTi")
        found = _moses()(shown)
    else:
        shown = _BEYOND_ASCII.sub(_stand_in, shown)
        found = _split(shown)
    if shown == sentence and shown.isascii():
        return found
    tokens = []
    end = 0
    for token in found:
        start = shown.find(token, end)
        if start >= 0:
            end = start + len(token)
            tokens.append(sentence[start:end])
    return tokens


def _stand_in(character: re.Match[str]) -> str:
    if character[0].isalpha():
        return "ä" if character[0].islower() else "Ä"
    return "½" if character[0].isnumeric() else "!"


def _split(text: str) -> list[str]:
    text = _MARK.sub(r" \g<0> ", " ".join(text.split()))
    for pattern, spaced in (_COMMAS if "," in text else []) + (_APOSTROPHES if "'" in text else []):
        text = pattern.sub(rf"\1{spaced}\2", text)
    words = text.split()
    tokens: list[str] = []
    for word, following in zip(words, [*words[1:], " "], strict=False):
        if word[-1] == "." and word.strip(".") and not _keeps_stop(word[:-1], following[0]):
            tokens += word[:-1], "."
        else:
            tokens.append(word)
    if tokens and tokens[-1].endswith(".'"):
        tokens[-1:] = [*tokens[-1][:-2].split(), ".", "'"]
    return tokens


def _keeps_stop(word: str, next_character: str) -> bool:
    if word in _KEEP_THEIR_STOP or next_character.islower():
        return True
    return ("." in word and any(map(str.isalpha, word))) or (word in _BEFORE_A_NUMBER and "0" <= next_character <= "9")


@cache
def _moses() -> Callable[[str], list[str]]:
    from sacremoses import MosesTokenizer

    class Tokenizer(MosesTokenizer):
        """Builds two character sets once, which the library builds again for every abbreviation."""

        lower = frozenset(MosesTokenizer.IsLower)
        letters = frozenset(MosesTokenizer.IsAlpha)

        def islower(self, text: str) -> bool:
            return self.lower.issuperset(text)

        def isanyalpha(self, text: str) -> bool:
            return not self.letters.isdisjoint(text)

    return partial(Tokenizer(lang="en").tokenize, escape=False)
