"""The risk in leaving a phrase out of its sentence: that what remains is unfinished, or claims something else."""

import math
import re

from headgen_plugin.desk.syntax.tree import SAYING, SUBJECTS, Tree, before, first_of, members
from headgen_plugin.desk.text.english import DOUBTS, NEGATIONS, word_set

NEEDED, RASH, BOLD, SOME, SLIGHT = math.inf, 0.7, 0.3, 0.15, 0.05
# These limit or reverse the rest of their sentence, from wherever they stand.
QUALIFYING = word_set("if unless according denied denies deny false falsely hoax wrongly mistakenly mock drill")
# These may bear only on their own clause.
_DOUBTING = DOUBTS | word_set("but although though however")
# A former mayor is no mayor, and nearly ten aren't ten.
CHANGING = DOUBTS | word_set(
    "former late fake false possible potential proposed planned attempted failed would-be so-called future vice deputy "
    "acting assistant shadow no only first last other nearly almost up less fewer few"
)
# "Nobody was hurt in Leeds" and "the biggest in Europe" aren't true everywhere, and a ship is "named after" someone.
_NEEDS_ITS_END = re.compile(
    rf"{'|'.join(sorted(NEGATIONS))}|\w+n't|all|every|any|can|could|first|second|third|only|record|between|(?:re)?named|"
    r"ban(?:s|ned)?|bar(?:s|red)|stop(?:s|ped)?|den(?:y|ies|ied)|refus\w+|fail(?:s|ed)|too|enough"
)
_DAY = re.compile(r"(?:mon|tues|wednes|thurs|fri|satur|sun)day|(?:to|yester)day|to(?:morrow|night)|[ap]\.?m\.?|utc|gmt")
_YEAR = re.compile(r"(?:1\d|20)\d\d")
_SPAN = word_set("morning afternoon evening night week weekend month hours")
_MONTHS = word_set("january february march april may june july august september october november december")
SETTING = word_set("in at on near outside across throughout off aboard inside around via")
_REASONS = word_set(
    "after following amid amidst during because due ahead despite while since when as before citing including"
)
_LOOSE = word_set("with for from over by through under about")
_EMPTY_ADVERBS = word_set("also now officially formally recently just already currently successfully finally meanwhile")
# These verbs say nothing without their preposition: "put on trial", "took place in Leeds".
_LIGHT = re.compile(
    r"is|are|was|were|be|been|put|puts|placed?|set|gone?|went|c[ao]mes?|remain\w*|result\w*|based|located|involved|"
    r"call\w*|t[ao]\w*k\w*|held|occurred|happened|appear\w*|left|used|kept|le[a]?ds?|turn\w*|focus\w*|brought|made|found|seen"
)
_RELATIONAL = word_set(
    "number part series role place lot one way time case talks deal agreement increase rise fall years days"
)


def risk_of(tree: Tree, word: int) -> float:
    """Of leaving out the word, with all that depends on it. NEEDED means that it has to stay."""
    phrase = tree.phrases[word]
    if phrase & tree.having(QUALIFYING) or _splits_a_quotation(tree, phrase) or _is_credit(tree, word):
        return NEEDED
    if _hides_the_main_verb(tree, word):
        return NEEDED
    risk = 0.0 if is_aside(tree, word) else _by_relation(tree, word)
    if risk and "," not in tree.gap_before(first_of(phrase)) and _is_in_scope(tree, word):
        return NEEDED if tree.relations[word] == "advcl" else risk + RASH
    return max(risk, BOLD) if phrase & tree.having(_DOUBTING) else risk


def is_aside(tree: Tree, word: int) -> bool:
    """Whether it is in brackets, or describes a noun from between commas or dashes."""
    phrase = tree.phrases[word]
    if (opening := tree.gap_before(first_of(phrase))) == " ":
        return False
    closing = tree.gap_after(phrase.bit_length() - 1)
    if re.search(r"[(\[]", opening) and re.search(r"[)\]]", closing):
        return True
    describes = (
        tree.relations[word] in ("appos", "relcl", "acl", "amod", "npadvmod", "prep") and word > tree.heads[word]
    )
    set_off = re.search("[,—–]|-[- ]", opening) and re.search("[,—–.;]|-[- ]", closing)
    return bool(describes and set_off and not tree.tags[tree.heads[word]].startswith("V"))


def is_time(tree: Tree, word: int) -> bool:
    """Whether it only dates the news: "on Monday", "earlier today". "By Monday" and "in 1995" say more."""
    phrase, relation, head = tree.phrases[word], tree.relations[word], tree.heads[word]
    # As in "effective Monday", and in "Monday will show", where the parser may have missed the subject.
    is_needed = tree.tags[head] == "JJ" or (word < head == tree.root and not tree.states(head))
    if relation == "prep" and tree.keys[word] in ("on", "at", "in"):
        word = next(iter(tree.children(word, "pobj")), word)
    elif relation not in ("npadvmod", "advmod") or is_needed:
        return False
    key, keys = tree.keys[word], {tree.keys[each] for each in members(phrase)}
    recent = key in _SPAN and (keys & {"this", "last", "early"} or any(map(_DAY.fullmatch, keys)))
    dated = key in _MONTHS and "on" in keys
    return bool(_DAY.fullmatch(key) or recent or dated or keys >= {"local", "time"}) and not keys & {"every", "each"}


def _by_relation(tree: Tree, word: int) -> float:
    relation, key, head = tree.relations[word], tree.keys[word], tree.heads[word]
    after_comma = "," in tree.gap_before(first_of(tree.phrases[word]))
    opens = any(tree.tags[at][0] == "W" for at in tree.children(word, "pobj"))  # The "in" of "in which".
    if tree.tags[word].startswith("W") or opens or _completes_a_lesser_verb(tree, word):
        return NEEDED
    if is_time(tree, word) or (relation == "advmod" and key in _EMPTY_ADVERBS):
        return 0.0
    if word < head and relation in ("prep", "advcl", "npadvmod", "advmod"):
        return _of_lead_in(tree, word)
    if relation in ("prep", "agent"):
        return 0.0 if after_comma else _of_preposition(tree, word)
    if relation in ("cc", "conj"):
        return _of_conjunct(tree, word)
    if relation == "advcl":
        marks = {tree.keys[child] for child in tree.children(word, "mark", "advmod")}
        if marks & {"until", "provided", "once"}:
            return NEEDED
        return 0.0 if after_comma else SLIGHT if marks & _REASONS else BOLD if _is_complete(tree, word) else NEEDED
    if relation in ("relcl", "acl"):
        return 0.0 if after_comma else _of_description(tree, word)
    if relation == "advmod" and tree.children(word, "prep", "advcl") and key in ("ahead", "prior", "just", "shortly"):
        return SOME
    return SLIGHT if relation == "appos" and after_comma else NEEDED


def _hides_the_main_verb(tree: Tree, word: int) -> bool:
    """Whether it may be the "can return" of "People evacuated from homes can return", taken for a second verb."""
    head, first = tree.heads[word], first_of(tree.phrases[word])
    is_tensed = tree.tags[first] in ("MD", "VBZ", "VBP", "VBD") and first > head
    is_joined = not {"and", "but"}.isdisjoint(tree.keys[max(0, first - 2) : first])
    is_listed = "," in tree.gap_before(first) and tree.tags[first] == tree.tags[head]
    return is_tensed and not (is_joined or is_listed)


def _completes_a_lesser_verb(tree: Tree, word: int) -> bool:
    """Whether it is all that follows the verb in the likes of "a fight that started after dark"."""
    head = tree.heads[word]
    is_lesser = tree.relations[head] in ("acl", "relcl", "advcl", "pcomp") and not tree.children(head, "auxpass")
    return is_lesser and first_of(tree.phrases[word]) == head + 1


def _of_lead_in(tree: Tree, word: int) -> float:
    """What comes before the subject sets the scene."""
    subjects = tree.children(tree.heads[word], *SUBJECTS)
    is_condition = tree.keys[first_of(tree.phrases[word])] in ("should", "had", "without", "until", "once")
    if not subjects or not word < subjects[0] < tree.heads[word] or is_condition or tree.relations[word] == "npadvmod":
        return NEEDED
    dated = any(tree.keys[at] == "ago" or _YEAR.fullmatch(tree.keys[at]) for at in members(tree.phrases[word]))
    limited = any(_NEEDS_ITS_END.fullmatch(tree.keys[at]) for at in (subjects[0], *tree.children(tree.heads[word])))
    return BOLD if dated or limited else 0.0


def _of_preposition(tree: Tree, word: int) -> float:
    key, head = tree.keys[word], tree.heads[word]
    objects = tree.children(word, "pobj")
    if any(_YEAR.fullmatch(tree.keys[at]) for at in objects):
        return BOLD  # Without its year, old news reads as new.
    if key in _REASONS - {"as"}:
        return SLIGHT if tree.keys[head] not in ("come", "comes", "came", "is", "was") else NEEDED
    if key == "with" and tree.keys[head].startswith(("provid", "suppl", "replac")):
        return NEEDED
    if key not in SETTING | _LOOSE or not _is_complete(tree, word):
        return NEEDED
    is_place = any(tree.tags[at].startswith("NNP") for at in objects)
    if is_place and tree.tags[head].startswith("NNP") and key in ("for", "on"):
        return NEEDED  # The Commissioner for Refugees.
    return BOLD if key in _LOOSE or (key == "on" and not is_place) else SLIGHT if is_place else SOME


def _is_complete(tree: Tree, word: int) -> bool:
    """Whether the word's head has what it needs before the word."""
    head = tree.heads[word]
    if not tree.tags[head].startswith("V"):
        is_idiom = tree.tags[head] == "NN" and tree.heads[head] == head - 1 and word == head + 1  # In connection with.
        return tree.tags[head].startswith("N") and tree.keys[head] not in _RELATIONAL and not is_idiom
    earlier = (child for child in tree.children(head) if head < child < word and not is_time(tree, child))
    if any(tree.relations[child] not in ("advmod", "neg") for child in earlier):
        return True
    is_main = tree.children(head, *SUBJECTS) and tree.tags[head] != "VBG"
    return bool(is_main) and not _LIGHT.fullmatch(tree.keys[head]) and tree.keys[word] in SETTING | {"by"}


def _of_conjunct(tree: Tree, word: int) -> float:
    head = tree.heads[word]
    joints = {tree.keys[at] for at in tree.children(head, "cc", "preconj")}
    if (
        joints - {"and", "but"}
        or tree.relations[head] in (*SUBJECTS, "conj")
        or tree.keys[tree.heads[head]] == "between"
    ):
        return NEEDED
    if "but" in joints:
        return RASH
    # "Norway and Sweden" may have done it together, and "Food and Drug Administration" is one name.
    return SLIGHT if tree.tags[head].startswith("V") else BOLD if tree.tags[head] in ("NN", "NNS") else NEEDED


def _of_description(tree: Tree, word: int) -> float:
    """Without its clause, "people who smoke" is everyone, and "a plan to build" is nothing."""
    head = tree.heads[word]
    counted = tree.children(head, "nummod") or tree.tags[head] in ("NN", "NNP")
    opener = tree.keys[first_of(tree.phrases[word])]
    if (
        opener == "to"
        or tree.children(word, "mark")
        or tree.keys[head] in _RELATIONAL
        or not tree.tags[head].startswith("N")
    ):
        return NEEDED
    if tree.relations[head] == "dobj" and tree.keys[tree.heads[head]] in ("had", "has", "have", "saw", "seen", "left"):
        return NEEDED  # He has had his conviction quashed.
    if tree.relations[head] in SUBJECTS:
        return RASH if counted else NEEDED
    if tree.keys[tree.heads[head]] == "as":
        return NEEDED  # In "as its report called on", the parser often takes the verb for a participle.
    return SOME if tree.children(head, "amod", "compound", "nummod") or tree.tags[head] == "NNP" else RASH


def _is_in_scope(tree: Tree, word: int) -> bool:
    """Whether it narrows a negation, a superlative or the like that comes earlier in its clause."""
    if word < tree.heads[word]:
        return False
    clause = next((above for above in tree.lineage(tree.heads[word]) if tree.children(above, *SUBJECTS)), tree.root)
    earlier = tree.phrases[clause] & before(first_of(tree.phrases[word]))
    for child in tree.children(clause):
        if child < clause and tree.relations[child] in ("ccomp", "advcl", "prep"):
            earlier &= ~tree.phrases[child]
    return any(
        _NEEDS_ITS_END.fullmatch(tree.keys[at])
        or (tree.tags[at] in ("JJS", "RBS") and tree.keys[at] not in ("least", "latest"))
        for at in members(earlier)
    )


def _is_credit(tree: Tree, word: int) -> bool:
    """Whether it holds a ", police said" that the parser has attached to the wrong word."""
    return any(
        tree.tags[at].startswith("V")
        and not tree.children(at, "ccomp", "dobj", "xcomp", "auxpass", "mark")
        and any(tree.tags[subject][0] != "W" for subject in tree.children(at, "nsubj"))
        for at in members(tree.phrases[word] & tree.having(SAYING))
    )


def _splits_a_quotation(tree: Tree, phrase: int) -> bool:
    """Whether it is only a part of what someone is quoted as saying."""
    if not phrase & tree.quoted:
        return False
    first, last = first_of(phrase), phrase.bit_length() - 1
    opens_inside = tree.quoted >> first & 1 and not re.search("[\"'“‘]", tree.gap_before(first))
    return bool(opens_inside or (tree.quoted >> last & 1 and not re.search("[\"'”’]", tree.gap_after(last))))
