"""Whether a copying model's headline reads as its key sentence does, or is a splice of it.

Its words are found in the sentence's tree. In a sound one they are the main clause, and hang together as they did
there. That rejects many good rewordings too, so plain.py lets a model that is sure of itself depart a little.
"""

from collections.abc import Iterator
from difflib import SequenceMatcher

from headgen_plugin.desk.syntax.headlinese import Headlinese
from headgen_plugin.desk.syntax.pruning import Clause, vouches
from headgen_plugin.desk.syntax.risks import CHANGING, NEEDED, QUALIFYING, SETTING
from headgen_plugin.desk.syntax.tokens import is_word, tokens_of
from headgen_plugin.desk.syntax.tree import SUBJECTS, Tree, first_of, members
from headgen_plugin.desk.text.english import ARTICLES, AUXILIARIES, word_set
from headgen_plugin.desk.text.terms import fold, root

_FREE = ARTICLES | AUXILIARIES | {"'s", "that", "its", "their", "his", "her", "will"}
_COMPLEMENTS = word_set("dobj pobj pcomp xcomp ccomp attr acomp oprd prt neg aux mark").union(SUBJECTS)
# "Is scheduled to open" may become "to open".
_FUTURE = {"is", "are", "going", "set", "scheduled", "due", "plan", "plans", "decided", "agreed", "voted"}
# "The government of Norway" is Norway, and "a total of 19" is 19.
_TRANSPARENT = ("government", "total", "series", "republic", "country", "city", "town", "state")


def is_sound(clause: Clause, headline: str) -> bool:
    """Whether it has the main verb and its subject, adds no word, and neither strands a word nor lacks a needed one."""
    return not any(departures(clause, headline))


def departures(clause: Clause, headline: str) -> Iterator[bool]:
    """The outcome of each test of the headline against its clause. True is a departure from the clause."""
    tree = clause.tree
    spelled, new_words = _aligned(tree, headline)
    kept = sum(1 << word for word in spelled)
    verb = next((each for each in _main_verbs(tree, tree.root) if each in spelled), None)
    yield verb is None or headline.count(":") > tree.sentence.count(":")
    if verb is None:  # The highest verb that it does have stands in.
        verbs = [word for word in spelled if tree.tags[word].startswith("V")]
        verb = min(verbs or spelled or [tree.root], key=lambda word: len(list(tree.lineage(word))))
    subject = _subject(tree, verb)
    future = tree.relations[verb] == "xcomp" or "will" in (tree.keys[at] for at in tree.children(verb))
    children = {child for word in spelled for child in tree.children(word)}.difference(tree.children(verb, *SUBJECTS))
    yield subject is None or not kept & tree.phrases[subject]
    yield from (not (future if word == "to" else _is_moved_name(tree, word, kept)) for word in new_words)
    yield from (tree.keys[word] != text for word, text in spelled.items() if word not in (verb, clause.credit))
    yield from (_is_loose(tree, word, kept, verb) for word in spelled if word not in (verb, subject))
    yield from (_is_missed(clause, child, kept) for child in children)
    yield verb in spelled and not _has_its_form(tree, verb, spelled[verb], future, fold(headline).split())


def splits_a_share(tree: Tree, headline: str) -> bool:
    """Whether, of "45 of its 310 stores", it has the part without the stores, or the stores without the part."""
    spelled = _aligned(tree, headline)[0]
    for link in members(tree.having({"of"})):
        part = tree.heads[tree.heads[link]] if tree.keys[tree.heads[link]] == "out" else tree.heads[link]
        wholes = [at for at in tree.children(link, "pobj") if tree.tags[at] == "NNS"]
        if tree.tags[part] == "CD" and any((part in spelled) != (whole in spelled) for whole in wholes):
            return True
    return False


def _has_its_form(tree: Tree, verb: int, spelled: str, future: bool, words: list[str]) -> bool:
    """Whether the verb has a headline's tense, agrees with its subject, and keeps the "to" or "has" that it needs."""
    wanted = Headlinese(Clause(tree, verb)).texts
    lacks_has = any(
        wanted[at] in ("has", "have", "had") and wanted[at] not in words for at in tree.children(verb, "aux")
    )
    marks = {"will"} if tree.children(verb, "neg") else {"to", "will"}
    return spelled == fold(wanted[verb]) and not lacks_has and not (future and marks.isdisjoint(words))


def _main_verbs(tree: Tree, verb: int) -> Iterator[int]:
    """The verb, and those under it that may carry the news alone."""
    yield verb
    relations = ["ccomp"] * vouches(tree, verb) + ["xcomp"] * (tree.keys[verb] in _FUTURE)
    for child in tree.children(verb, *relations) if relations and not tree.children(verb, "neg") else ():
        yield from _main_verbs(tree, child)


def _subject(tree: Tree, verb: int) -> int | None:
    """Of "close" in "The port said it plans to close", it is "port"."""
    subjects = (each for above in tree.lineage(verb) for each in tree.children(above, *SUBJECTS))
    return next((each for each in subjects if tree.tags[each] != "PRP"), None)


def _is_moved_name(tree: Tree, word: str, kept: int) -> bool:
    """Whether it is the "Norway" of "rate in Norway" or "bank of Norway", which may go before its noun."""
    for at in members(tree.having({word}) & ~kept):
        link = tree.heads[at]
        if tree.tags[at] == "NNP" and tree.relations[at] == "pobj" and tree.keys[link] in ("in", "of"):
            return bool(tree.tags[tree.heads[link]].startswith("N") and kept >> tree.heads[link] & 1)
    return False


def _aligned(tree: Tree, headline: str) -> tuple[dict[int, str], list[str]]:
    """How the headline spells those of the sentence's words that it has in the same order, and its other words."""
    places = [at for at in members(tree.words) if tree.keys[at] not in _FREE or tree.children(at, *SUBJECTS)]
    free = _FREE - {tree.keys[at] for at in places}
    words = [fold(token[0]) for token in tokens_of(headline) if is_word(token[0])]
    words = [word for word in words if word not in free]
    matcher = SequenceMatcher(None, [root(tree.keys[at]) for at in places], list(map(root, words)), autojunk=False)
    pairs = {other + n: places[start + n] for start, other, size in matcher.get_matching_blocks() for n in range(size)}
    return {place: words[at] for at, place in pairs.items()}, [word for at, word in enumerate(words) if at not in pairs]


def _is_loose(tree: Tree, word: int, kept: int, top: int) -> bool:
    """Whether the word has lost the word that it belongs to."""
    head, relation = tree.heads[word], tree.relations[word]
    if kept >> head & 1:
        return False
    if relation == "appos" or (
        relation == "pobj" and tree.keys[head] == "of" and tree.keys[tree.heads[head]] in _TRANSPARENT
    ):
        return False  # It stands for its head: "Ines Dorn" for "the mayor", or "Norway" for "the government of".
    is_place = tree.keys[word] in SETTING and any(tree.tags[at] == "NNP" for at in tree.children(word, "pobj"))
    return not (
        is_place
        and word > top
        and not kept & tree.phrases[head] & ~tree.phrases[word]
        and _only_nouns(tree, head, kept)
    )


def _only_nouns(tree: Tree, word: int, kept: int) -> bool:
    """Whether no verb is lost between the word and what is kept, so that its place is still the event's."""
    for above in tree.lineage(word):
        if kept >> above & 1:
            return True
        if tree.tags[above].startswith(("V", "CD")):
            return False
    return False


def _is_missed(clause: Clause, word: int, kept: int) -> bool:
    """Whether a phrase is gone that its head needs."""
    tree = clause.tree
    if kept & tree.phrases[word] or all(tree.keys[at] in _FREE for at in members(tree.phrases[word])):
        return False
    if tree.relations[word] in _COMPLEMENTS or tree.keys[word] in CHANGING:
        return True
    if tree.phrases[word] & tree.having(QUALIFYING - {"according"}):
        return True
    head = tree.heads[word]
    is_listed = tree.relations[word] == "conj" and tree.tags[head][0] == "N" and not tree.children(head, "cc")
    if is_listed or (tree.relations[word] == "nummod" and tree.tags[head] == "NNS"):
        return True
    is_bare = first_of(tree.phrases[word]) == head + 1 and tree.tags[head] != "NNP"
    is_named = tree.keys[word] == "of" and any(tree.tags[at] == "NNP" for at in tree.children(word))
    is_goal = tree.keys[word] in ("to", "into", "of", "than") and tree.tags[head].startswith("V")
    return clause.risks.get(word) == NEEDED and (is_goal or (is_bare and not is_named))
