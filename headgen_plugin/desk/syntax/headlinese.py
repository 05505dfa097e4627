"""A main clause as a headline has it: without articles, in the present tense, and with its credit last."""

import re
from collections.abc import Mapping, Sequence

from headgen_plugin.desk.syntax.pruning import Clause
from headgen_plugin.desk.syntax.tree import SAYING, SUBJECTS, Tree, first_of, members
from headgen_plugin.desk.text.english import ARTICLES, word_set
from headgen_plugin.desk.text.lemmas import present_tense

# "A few" isn't "few", nor "a number" "number".
_NEED_AN_ARTICLE = word_set("few little lot dozen hundred thousand million billion third quarter same")
_PLURALS = ("they", "we", "you", "i", "police", "some", "many", "several", "both", "people")
_RECEIVED = ("awarded", "given", "granted", "named", "elected", "appointed", "fined")
_LONG_AGO = re.compile(r"\b(?:[Ii]n (?:[A-Z]\w+ )?(?:1\d|20)\d\d|ago|last year)\b")


class Headlinese:
    """Spells any pruning of one clause. `names` has other spellings for some of its words."""

    def __init__(self, clause: Clause, names: Mapping[int, str] | None = None) -> None:
        self.clause, self.tree = clause, clause.tree
        self.texts = ["" if _is_spare(self.tree, word) else text for word, text in enumerate(self.tree.texts)]
        """Each word as the headline has it, which may be as nothing."""
        for word, name in (names or {}).items():
            self.texts[word] = name
        self.ending = ""
        if not self._is_dated(clause.verb):
            for verb in clause.verb, *filter(self.tree.states, self.tree.children(clause.verb, "conj")):
                self._retense(verb)
        if clause.credit == self.tree.root:
            self._retense(clause.credit)
            self.texts[clause.credit] = self.texts[clause.credit].replace("tell", "say")
            for listener in self.tree.children(clause.credit, "dobj", "dative"):
                for word in members(self.tree.phrases[listener]):
                    self.texts[word] = ""
        elif clause.credit is not None:
            self._as_saying(clause.credit)

    def written(self, kept: int) -> str:
        claim, credit = (
            self.tree.written(kept & part, self.texts) for part in (self.clause.claim_words, self.clause.credit_words)
        )
        return f"{claim}, {credit}{self.ending}" if credit else claim

    def _is_dated(self, verb: int) -> bool:
        tree = self.tree
        times = (tree.written(tree.phrases[child]) for child in tree.children(verb, "prep", "advmod", "npadvmod"))
        return any(map(_LONG_AGO.match, times)) or any(tree.keys[at] == "ago" for at in tree.children(verb))

    def _retense(self, verb: int) -> None:
        """ "Has won" and "won" become "wins", "was hurt" becomes "hurt", and "will open" becomes "to open"."""
        tree = self.tree
        helpers = tree.children(verb, "aux", "auxpass")
        keys, tag = [tree.keys[at] for at in helpers], tree.tags[verb]
        if (
            tree.quoted >> verb & 1
            or tree.children(verb, "neg", "expl")
            or tree.keys[verb] in ("was", "were", "been", "had")
        ):
            return
        joined = [at for at in tree.children(verb, "conj") if not tree.children(at, *SUBJECTS, "aux", "auxpass")]
        if keys == ["will"] and not tree.children(verb, "ccomp") and tree.keys[verb] != "be":
            self.texts[helpers[0]] = "to"
        elif keys in (["was"], ["were"], ["has", "been"], ["have", "been"]) and tag == "VBN":
            # "Man denied bail" would have the man denying.
            for at in helpers if tree.keys[verb] in _RECEIVED or not tree.children(verb, "dobj", "ccomp") else ():
                self.texts[at] = ""
        elif keys in (["is"], ["are"]) and (tag == "VBG" or tree.keys[verb] in ("scheduled", "expected", "set")):
            self.texts[helpers[0]] = ""
        elif tree.keys[verb] in ("is", "are") and tree.keys[verb + 1 :][:1] in (["to"], ["dead"], ["injured"]):
            self.texts[verb] = ""
        elif (keys, tag) in (([], "VBD"), (["has"], "VBN"), (["have"], "VBN")) and tree.states(verb):
            plural = keys == ["have"] if keys else _is_plural(tree, verb)
            forms = {
                at: present_tense(tree.keys[at], plural) for at in (verb, *joined) if tree.tags[at] in ("VBD", "VBN")
            }
            if all(forms.values()):
                for at, form in (forms | dict.fromkeys(helpers, "")).items():
                    self.texts[at] = form

    def _as_saying(self, according: int) -> None:
        """ "According to the police" becomes "police say"."""
        tree = self.tree
        for link in tree.children(according, "prep"):
            for source in tree.children(link, "pobj"):
                self.texts[according] = self.texts[link] = ""
                self.ending = " say" if _is_plural_noun(tree, source) else " says"


def short_names(tree: Tree, article: str, headlines: Sequence[str]) -> dict[int, str]:
    """Spellings that make "United States" "US", if the article has that. Longer initials must be in a headline."""
    found: dict[int, str] = {}
    shorts = {
        *re.findall(r"\b(?:U\.?[SKN]|EU)\b(?:(?<=\..)\.)?", article),
        *re.findall(r"\b[A-Z]{3,5}\b", " ".join(headlines)),
    }
    for short in sorted(shorts):
        letters = short.replace(".", "")
        for start in members(tree.words & ~tree.quoted):
            name = range(start, start + len(letters))
            is_match = "".join(text[0] for text in tree.texts[start : name.stop] if text.istitle()) == letters
            if (
                is_match
                and (len(letters) > 2 or tree.keys[start] in ("united", "european"))
                and tree.keys[name.stop : name.stop + 2] != ["of", "america"]
            ):
                found |= dict.fromkeys(name, "") | {name[-1]: short}
    return found


def _is_spare(tree: Tree, word: int) -> bool:
    key, head = tree.keys[word], tree.heads[word]
    if tree.quoted >> word & 1 or head < 0:
        return False
    if key == "that":
        is_clear = tree.keys[tree.heads[head]] in ("say", "says", "said") or tree.tags[word + 1 :][:1] == ["PRP"]
        return tree.relations[word] == "mark" and tree.keys[tree.heads[head]] in SAYING and is_clear
    if key in ("its", "their"):
        return tree.relations[head] == "dobj" and tree.heads[head] == tree.root and "own" not in tree.keys
    if (
        key not in ARTICLES
        or tree.relations[word] != "det"
        or (tree.texts[word] != key and word != first_of(tree.words))
    ):
        return False
    following = next((tree.keys[at] for at in members(tree.words >> word + 1 << word + 1)), "")
    is_rate = tree.relations[head] == "npadvmod" or tree.tags[word - 1] == "CD" or not tree.tags[head].startswith("N")
    return not (is_rate or following in _NEED_AN_ARTICLE or (key, following) in (("a", "number"), ("the", "hague")))


def _is_plural(tree: Tree, verb: int) -> bool:
    return any(_is_plural_noun(tree, subject) for subject in tree.children(verb, *SUBJECTS))


def _is_plural_noun(tree: Tree, noun: int) -> bool:
    key, tag = tree.keys[noun], tree.tags[noun]
    if key in ("states", "nations", "airlines", "motors", "news"):
        return False
    is_several = tag in ("NNS", "NNPS") or key in _PLURALS or (tag == "CD" and key not in ("one", "1"))
    return is_several or bool(tree.children(noun, "conj"))
