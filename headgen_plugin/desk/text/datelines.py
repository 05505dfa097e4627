"""The place, date and agency that open a wire story or a press release.

Losing a real first word is worse than keeping a dateline. So the less an opening looks like a dateline, the more the
rest has to look like the start of a sentence.
"""

import re
from collections.abc import Sequence

_MAX_LENGTH = 100
_MAX_WORDS = 12
_MAX_PARAGRAPHS = 5
# Capitals of up to this length may be an acronym, like UNESCO, and so the subject of the sentence.
_MAX_ACRONYM = 6

_AGENCY = (
    r"(?:\((?i:AP|AFP|Reuters|UPI|Xinhua|CNA|CNN|NYT|Bloomberg|Dow Jones|dpa|EFE|ANSA|TASS|PTI|IANS|ANI|AAP|Kyodo|"
    r"Yonhap|Business Wire|Globe Newswire)\)|/PRNewswire[\w-]*/)"
)
_ENDS_IN_AGENCY = re.compile(rf"{_AGENCY}$")
# The sender's name between dashes or slashes: `ROME--(BUSINESS WIRE)--`, `MOSCOW, May 7. /TASS/.`
_SIGNED = re.compile(
    r"(?:[^\W\d_a-z][\w.,'’&/ -]{0,90}?)?(?:"
    r" ?(?:--|[–—]) ?\([A-Z][\w .]{2,24}(?: - [\w ,.]{6,20})?\) ?(?>--|[–—-]) ?+(?![a-z]+ )|"
    r"(?<=[\d.]) /[A-Z][\w .-]{1,24}/(?:\.? ?[–—-]+|\.) ?)"
)
_DASH = re.compile(r" ?(?:[–—―]+-*|-{2,}) ?| [_−-] ?|(?<=[.)\]])- ?|(?<=[A-Z])- |(?<=, DC)-|(?<=\)): ")
# A colon after capitals marks a speaker in a transcript.
_CAPITALS = re.compile(r"(?![^:]{0,30}[A-Z]:)[^\W\d_a-z]{3}")
_WORD = re.compile(r"[^\s,()\[\]/]+")
_NAME = re.compile(r"[^\W_][\w.'’-]*")
_LOWER_CASE_IN_NAMES = re.compile(r"of|on|upon|the|de|del|do|da|la|el|es|am|al-\w+|d'\w+|\d+(?:st|nd|rd|th)")
_PERSON = re.compile(
    r", the |\b(?:Chair\w*|Chief|CEO|Congress\w+|Director|General|Minister|Officer|President|Rep|Secretary|Sen|"
    r"Senator)\b"
)
_STATE = (
    r"(?:D\. ?C\.?|N\.[CDHJMY]\.|[RS]\.[CDI]\.|A[KLRZ]|C[AOT]|D[CE]|FL|GA|HI|I[ADLN]|K[SY]|LA|M[ADEINOST]|N[CDEHJMVY]|"
    r"O[HKR]|PA|RI|S[CD]|T[NX]|UT|V[AT]|W[AIVY]|(?i:Ala|Ariz|Ark|Calif|Colo|Conn|Del|Fla|Ga|Ill|Ind|Kan|Ky|La|Md|Mass|"
    r"Mich|Minn|Miss|Mo|Mont|Neb|Nev|Okla|Ore|Pa|Tenn|Va|Vt|Wash|W\.Va|Wis|Wyo)\.)\.?"
)
_ENDS_IN_STATE_OR_DATE = re.compile(rf"(?:, ?{_STATE}| D\.?C\.?|\d\w*, \d{{4}})[)\]]?$")
_SENTENCE_START = re.compile(r"""["“‘'`(\[$£€]*(?:(?P<letter>[^\W\d_])|\d)""")
# Words that begin a sentence, and that don't follow a name in one.
_OPENER = (
    r"(?:(?:The|An?|This|Today|Tomorrow|Yesterday|Tonight|Last|Earlier|On|In|At|As|After|Following|During|With|Two|"
    r"Three|Four|Five)[ ,]|Congress(?:wo)?m[ae]n |U\.S\. (?:Sen|Rep))"
)
_OPENER_OR_TITLE = re.compile(rf"{_OPENER}|(?:U\.S\.|Reps?\.|Sens?\.|Senators?|Representatives?|President) ")
_DASHLESS = re.compile(
    rf"(?:[A-Z]{{3}}[\w .,]{{0,50}}? )?{_AGENCY} ?(?=[\"“]?[A-Z][a-z ]|$)"
    rf"|[(\[][A-Z][\w .]{{2,30}}, ?{_STATE}[)\]] (?=[A-Z])"
    rf"|(?!{_OPENER}|\w+day,)(?:[A-Z][A-Za-z.]+ ){{0,2}}[A-Z][A-Za-z]+(?:, {_STATE}| D\.C\.):? (?={_OPENER})"
    rf"|[A-Z]{{{_MAX_ACRONYM + 1},20}}:? (?={_OPENER})"
)
# The far end of an aside: the next dash, with the sentence's verb after it and not a further description.
_ASIDE_END = re.compile(
    r"(?:(?![a-z]{3}[.?!] )[^–—―]){1,200}?(?:[–—―]|--| - | _ ) ?"
    r"(?!(?:an?|the|and|but|or|including|which|who|one|its|his|her|their|with|in|to|for)\b)[a-z]"
)


def strip_dateline(text: str) -> str:
    """A cleaned opening paragraph without its dateline, such as `LONDON (Reuters) -` or `WASHINGTON, D.C. –`."""
    if signed := _SIGNED.match(text):
        return text[signed.end() :]
    dash = _DASH.search(text, 0, _MAX_LENGTH)
    if dash and _is_dateline(text[: dash.start()], dash[0], rest := text[dash.end() :].lstrip()):
        return rest
    dashless = _DASHLESS.match(text)
    return text[dashless.end() :] if dashless else text


def without_dateline(paragraphs: Sequence[str]) -> list[str]:
    """An article's cleaned paragraphs without its one dateline, which may stand below a note, a caption or a summary.

    There the place must be in capitals, since the items of a list look much the same.
    """
    for at, paragraph in enumerate(paragraphs[:_MAX_PARAGRAPHS]):
        if (not at or _CAPITALS.match(paragraph)) and (rest := strip_dateline(paragraph)) != paragraph:
            return [*paragraphs[:at], rest, *paragraphs[at + 1 :]]
    return list(paragraphs)


def _is_dateline(head: str, dash: str, rest: str) -> bool:
    if not _is_place_and_date(head):
        return False
    place = re.split(r"[,(]", head.lstrip("(["))[0].strip()
    in_capitals = place.isupper() and not any(map(str.isdigit, place))
    if _ENDS_IN_AGENCY.search(head):
        return in_capitals or _ENDS_IN_AGENCY.fullmatch(head) is not None or not _ASIDE_END.match(rest)
    if rest and not _starts_sentence(rest):
        return False
    if _ENDS_IN_STATE_OR_DATE.search(head) or (in_capitals and len(place) > _MAX_ACRONYM):
        return True
    if _ASIDE_END.match(rest) or _PERSON.search(head):
        return False
    # A closed-up en dash joins two names, as in US–China.
    could_be_place = (in_capitals or "," in head) and dash != "–"
    return could_be_place or bool(_OPENER_OR_TITLE.match(rest) and not head.startswith("The "))


def _is_place_and_date(head: str) -> bool:
    words = _WORD.findall(_ENDS_IN_AGENCY.sub("Agency", head))
    return (
        0 < len(words) <= _MAX_WORDS
        and words[0][0].isupper()
        and head.count("(") == head.count(")")
        and all(
            _LOWER_CASE_IN_NAMES.fullmatch(word) or (_NAME.fullmatch(word) and not word.islower()) for word in words
        )
    )


def _starts_sentence(text: str) -> bool:
    start = _SENTENCE_START.match(text)
    return start is not None and not (start["letter"] or "").islower()
