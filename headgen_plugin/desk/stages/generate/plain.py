"""Plain headlines: the key sentence's main clause, for when none of a model's own is sound.

They are cut only between whole phrases. The model's proposals show which words matter, even when it joined them badly.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, reduce
from itertools import islice
from operator import or_

import numpy as np

from headgen_plugin.desk.stages.generate.soundness import departures, is_sound, splits_a_share
from headgen_plugin.desk.stages.options import Options
from headgen_plugin.desk.stages.pool import Pool, Proposal
from headgen_plugin.desk.syntax.headlinese import Headlinese, short_names
from headgen_plugin.desk.syntax.pruning import TITLE, Clause, main_clause
from headgen_plugin.desk.syntax.risks import CHANGING, QUALIFYING
from headgen_plugin.desk.syntax.tree import SAYING, Tree, members, trees_of
from headgen_plugin.desk.text.english import DOUBTS
from headgen_plugin.desk.text.terms import TERM, fold, is_content, root

_LONGEST = 180
"""Characters, unless `min_chars` asks for more. That is a sentence and no headline, but better than a splice."""
_SHORT, _LONG = 45, 80
# What a pruning gains for each content word, and more for a name, or if the model chose it.
_WORD, _NAME, _CHOSEN = 0.45, 0.15, 1.0
# What it pays for each character, ever more for each one outside _SHORT to _LONG, and for its risk.
_CHARACTER, _ODD_CHARACTER, _RISK = 0.05, 0.1, 6.0
_LEAST_CONFIDENCE = -1.05
"""Below this, a proposal that hangs together has usually lost its point."""
_SURE, _DEPARTURE = -0.5, 0.1
"""The model's first choice may depart from its clause while its confidence, less this for each, is above `_SURE`."""
_CREDITING = SAYING | QUALIFYING | DOUBTS
_FEWEST_WORDS = 3
_SENTENCES = 3
"""How many are tried, if the first gives no headline."""
_SHARED = 2
"""Words that show a later sentence to be about the same thing as the model's headlines."""
_MOST_TRIES = 60
_OFFERED = 2


def with_plain(pool: Pool, article: str, tree: Tree | None, options: Options, keeps: Callable[[str], bool]) -> Pool:
    """The pool with its proposals marked as sound or not, and with plain headlines at its end.

    `article` has a sentence a line, and `tree` is of the first, the key sentence. `keeps` says whether a text keeps
    the guarantees.
    """
    if not pool.proposals:
        return pool
    sentences = article.split("\n", _SENTENCES)[:_SENTENCES]
    key, plain = main_clause(tree) if tree else None, []
    judged = [
        each._replace(sound=each.confidence > _LEAST_CONFIDENCE and bool(key and is_sound(key, each.text)))
        for each in pool.proposals
    ]
    fixed = judged[: pool.fixed]
    if key and not fixed[0].sound and _may_depart(key, fixed[0]):
        fixed[0] = fixed[0]._replace(sound=True, reworded=True)
    # A sound headline may still fail its check, by leaving out who said it.
    needed = not any(each.sound and not each.reworded for each in fixed) or (key and key.tree.having(_CREDITING))
    for clause, shared in _clauses(key, sentences) if needed else ():
        found = _headlines(clause, shared, [each.text for each in fixed], options, article)
        kept = islice((each for each in found if keeps(each[0])), _OFFERED)
        if plain := [Proposal(text, -risk, 0.0, plain=True) for text, risk in kept]:
            break
    agreed = {each.text.lower() for each in plain}
    fixed = [each._replace(sound=True, reworded=False) if each.text.lower() in agreed else each for each in fixed]
    return replace(pool, proposals=[*fixed, *judged[pool.fixed :], *plain])


def _may_depart(key: Clause, proposal: Proposal) -> bool:
    is_sure = proposal.confidence - _DEPARTURE * sum(departures(key, proposal.text)) > _SURE
    return is_sure and not splits_a_share(key.tree, proposal.text)


def _clauses(key: Clause | None, sentences: Sequence[str]) -> Iterator[tuple[Clause, int]]:
    """In the order of preference, each with how many words a headline from it must share with the model's."""
    if key and key.stands_alone:
        yield key, 0
    for clause in map(main_clause, filter(None, trees_of(sentences[1:]))):
        if clause.stands_alone and clause.tree.states(clause.verb):
            yield clause, _SHARED
    if key and not key.stands_alone:
        yield key, 0


def _headlines(
    clause: Clause, shared: int, proposals: Sequence[str], options: Options, article: str
) -> Iterator[tuple[str, float]]:
    """The clause's prunings as headlines, each with its risk, the best first."""
    tree, style = clause.tree, Headlinese(clause, short_names(clause.tree, article, proposals))
    chosen = [_chosen_words(tree, text) for text in proposals]
    prunings = clause.prunings(_unchosen_modifiers(tree, chosen), _chosen_words(tree, " ".join(options.require)))
    size = len(tree.texts) // 8 + 1
    packed = np.frombuffer(b"".join(kept.to_bytes(size, "little") for kept in prunings), np.uint8).reshape(-1, size)
    has = np.unpackbits(packed, axis=1, count=len(tree.texts), bitorder="little")  # [prunings, tokens]
    lengths = has @ np.array([len(text) + bool(text) for text in style.texts]) + len(style.ending)
    odd = np.abs(lengths - lengths.clip(_SHORT, _LONG))
    costs = _CHARACTER * lengths + _ODD_CHARACTER * odd * (1 + odd / _LONG)
    values = has @ _worth(clause, chosen, style.texts) - costs - _RISK * np.array([*prunings.values()])
    # The lengths are rough, since marks and house spellings change them. The guarantees measure exactly.
    least = options.min_chars or 0
    longest = max(_LONGEST, least * 3 // 2)
    usable = (lengths >= least - 10) & (lengths <= min(options.max_chars or longest, longest) + 10)
    kept, order, topic = list(prunings), np.argsort(-values, kind="stable"), reduce(or_, chosen, 0)
    for at in order[usable[order]][:_MOST_TRIES]:
        text = style.written(kept[at])
        if len(text) <= longest and len(text.split()) >= _FEWEST_WORDS and (kept[at] & topic).bit_count() >= shared:
            yield text, prunings[kept[at]]


def _chosen_words(tree: Tree, proposal: str) -> int:
    roots = _roots(proposal)
    return sum(1 << at for at, found in enumerate(map(_roots, tree.texts)) if not roots.isdisjoint(found))


@lru_cache(maxsize=10_000)
def _roots(text: str) -> frozenset[str]:
    return frozenset(root(fold(term)) for term in TERM.findall(text) if is_content(term) and term != "s")


def _worth(clause: Clause, chosen: Sequence[int], texts: Sequence[str]) -> np.ndarray:
    """What each word adds to a headline."""
    worth = np.zeros(len(texts))
    for at in members(clause.tree.words):
        if clause.padding >> at & 1:
            worth[at] = -_WORD
        elif clause.credit_words >> at & 1:
            # A reader knows "spokesman", and not the spokesman's name.
            worth[at] = _WORD * (texts[at].islower() or bool(TITLE.fullmatch(clause.tree.keys[at])))
        elif _roots(texts[at]):
            share = sum(words >> at & 1 for words in chosen) / max(1, len(chosen))
            base = _WORD + _NAME * (clause.tree.tags[at] == "NNP")
            worth[at] = base * (not clause.asides >> at & 1) + _CHOSEN * share
    return worth


def _unchosen_modifiers(tree: Tree, chosen: Sequence[int]) -> Iterator[int]:
    """The words that open a noun's phrase, where the model takes the noun without them: "[senior] minister"."""
    for noun in members(tree.words & ~tree.quoted):
        having = [words for words in chosen if words >> noun & 1]
        opening = 0
        for child in tree.children(noun, "amod", "compound", "nmod") if having and tree.tags[noun][0] == "N" else ():
            phrase = tree.phrases[child]
            wanted = 2 * sum(bool(words & phrase) for words in having) > len(having)
            matters = phrase & (tree.having(CHANGING) | tree.quoted) or tree.tags[child] in ("JJS", "JJR")
            if child > noun or wanted or matters:
                break
            opening |= phrase
        if opening and not _splits_a_name(tree, noun, opening):
            yield opening


def _splits_a_name(tree: Tree, noun: int, opening: int) -> bool:
    """The Republican Army isn't the Irish one. But a title shows a person's name, and the surname may stand alone."""
    end = opening.bit_length()
    is_surname = end == noun and any(TITLE.fullmatch(tree.keys[at]) for at in members(opening))
    return all(text[0].isupper() for text in tree.texts[end - 1 : end + 1]) and not is_surname
