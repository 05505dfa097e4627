"""Finding banned words and phrases in a text, however they are inflected, cased or accented."""

from collections.abc import Iterable, Sequence

from headgen_plugin.desk.text.languages import ENGLISH, Language


class Bans:
    """A list of banned words and phrases.

    In a language other than English, a ban covers only the form that was given, in any case.
    """

    def __init__(self, phrases: Iterable[str], language: Language = ENGLISH) -> None:
        self.language = language
        self._forms = {phrase: language.forms(phrase) for phrase in phrases}
        self._last_words = {key for words in self._forms.values() for word in words[-1:] for key in word}

    def may_end_in(self, text: str) -> bool:
        """Whether a banned phrase could end within this part of a text. It is much quicker than `found_in`."""
        return not self._last_words.isdisjoint(self.language.plain_keys(text))

    def found_in(self, text: str) -> list[str]:
        """The banned phrases that the text has."""
        keys = self.language.plain_keys(text)
        return [phrase for phrase, words in self._forms.items() if words and _occurs(words, keys)]


def _occurs(words: Sequence[frozenset[str]], keys: Sequence[str]) -> bool:
    starts = range(len(keys) - len(words) + 1)
    return any(all(keys[at] in forms for at, forms in enumerate(words, start)) for start in starts)
