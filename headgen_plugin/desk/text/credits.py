"""The wording of bylines, dates, photo credits and captions in English news."""

import re

_MAX_BYLINE_CHARS = 200

_MONTH = (
    r"(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:t|tember)?|Oct(?:ober)?|"
    r"(?:Nov|Dec)(?:ember)?)\.?"
)
_WEEKDAY = r"(?:(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day|(?:Mon|Tues?|Wed|Thu(?:rs?)?|Fri|Sat|Sun)\.?)"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_DATE = (
    rf"(?:{_WEEKDAY},? )?(?:(?:{_MONTH} {_DAY}|{_DAY} (?:of )?{_MONTH})(?:,? \d{{4}})?|{_MONTH} \d{{4}}|"
    r"\d{4}[-/.]\d\d?[-/.]\d\d?(?:T[\d:.]+(?:Z|[+-][\d:]+)?)?|\d\d?[-/.]\d\d?[-/.]\d\d(?:\d\d)?)"
)
_TIME = r"\d\d?(?:(?:[:.]\d\d){0,2} ?[ap]\.?m\.?|(?::\d\d){1,2}|\.\d\d(?= [a-z]{2}T))(?: (?-i:[A-Z]{1,3}T|UTC))?"
_WHEN = re.compile(rf"\b(?:{_DATE}|{_TIME}|(?:\d+|an?) (?:min(?:ute)?|h(?:ou)?r|day|week)s? ago)(?!\w)", re.IGNORECASE)
_STAMP = "\0"  # Stands for a date or a time. Cleaned text has none.
_DATED = r"(?i:(?:(?:first|last|originally) )?(?:published|posted|updated|modified|filed|dated?|released?)(?: on)? ?:?)"
_STAMPS = rf"(?:{_DATED} ?)?(?:(?:on|at) )?{_STAMP}(?: (?:{_DATED} ?|on |at |@ )?{_STAMP})*"

# Words that make a sentence of a line in capitals or in title case.
_NOT_NAME = (
    r"(?i:(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day|noon|midnight|dusk|night\w*|morning|evening|now|then|today|"
    r"tomorrow|christmas|is|are|was|were|has|had|have|been|said|says|it|they|we|that|this|all|any|far|to)(?![\w'’-])"
)
_CAPITAL = r"[^\W\d_a-z]"
_WORD = rf"(?!{_NOT_NAME})(?:(?:[a-z]{{1,2}}[-'’])?{_CAPITAL}[\w.'’&-]*|[\w.-]*@[\w.-]+)"
_LINK = r"(?:and|&|with|for|in|at|of|on|the|via|van|von|der?|den|del|da|di|du|la|le|bin|al)"
_NAMES = rf"(?:the )?{_WORD}(?: (?:{_LINK} ){{0,2}}{_WORD}){{0,8}}"
_TRADE = r"(?:writer|reporter|editor|columnist|photographer|contributor|correspondent)s?"
_JOB = rf"(?i:(?:\w+ ){{0,3}}{_TRADE}|staff|admin|agencies)"
# A job that is a byline on its own, unlike the title "Mayor sues reporter".
_ROLE = (
    r"(?i:(?:(?:our|own|a|staff|senior|chief|special|contributing|guest|associate|managing|political|business|science|"
    r"health|sports|news|city|local|foreign|economics|education|environment|technology|associated press|ap) )+"
    rf"{_TRADE})"
)
_AGENCY = r"(?:(?:The )?Associated Press|AP|AFP|Reuters|REUTERS|EPA|Getty(?: Images)?|Shutterstock|Wikimedia Commons)"
_BY = (
    r"(?i:(?:(?:written|posted|published|story|words|text|report(?:ed|ing)|edited|analysis|submitted) )?by[: ]|"
    r"(?:authors?|byline|reporter|writer|words|source|(?:media |press )?contacts?) ?:)"
)
_PICTURE = r"(?:(?:file|staff|AP|AFP|featured?|cover) )?(?:photo(?:graphs?|graphy|s)?|images?|pictures?|illustration)"
_CREDIT = (
    rf"(?i:{_PICTURE}(?: source)? ?:|{_PICTURE} (?:credits?|by|via|courtesy(?: of)?)[: ]|credits? ?:|"
    r"courtesy(?: of |:)|(?:copyright )?©(?: ?\d{4})?)"
)
_NOTICE = (
    rf"(?i:for immediate release(?::? {_STAMP}|:)?|(?:press|news|media) release|advertisement|"
    r"\d+[ -]min(?:ute)?s? read|(?:\d+|no) comments|share this(?: article| story)?:?|(?:AP|AFP|file|staff) photo)"
)

_SEPARATOR = re.compile(r"[|•·,;/()\[\]–—]| -+ ")
_SURE_PART = re.compile(
    rf"(?:{_STAMPS} )?(?:{_BY}|{_CREDIT}) ?(?:{_NAMES}(?: {_JOB})?|{_JOB})(?: {_STAMPS})?|"
    rf"{_STAMPS}|{_ROLE}|{_AGENCY}|{_NOTICE}"
)
_LABEL = re.compile(rf"{_BY}|{_CREDIT}|{_DATED}|{_ROLE}")
_JOB_TITLE = re.compile(rf"(?i:(?:\w+ ){{0,2}}{_TRADE})")
_NAME = re.compile(_NAMES)
_OTHER_PART = re.compile(rf"(?:and |via )?{_NAMES}|{_JOB}|{_DATED}|[\d .+-]+")
_CAPTION_LABEL = re.compile(
    rf"[(\[]?(?:{_PICTURE}(?: caption| credit)?|caption|cutline|pictured(?: above)?) ?:|"
    rf"\[{_PICTURE}\b|(?:image|photo) caption\b",
    re.IGNORECASE,
)
_CLOSING_CREDIT = re.compile(
    rf"(?:(?<=[.!?|\"”]) |[(\[])(?:{_CREDIT}|(?:AP|AFP|File) Photo(?: ?/)?|(?:REUTERS|AFP|AP|EPA)/) ?"
    rf"{_NAMES}(?:(?: ?/ ?|, ){_NAMES}){{0,3}}[)\]]?\.?$"
)
_PERSON = (
    rf"(?:(?!{_NOT_NAME}){_CAPITAL}(?:[\w'’-]+|\.) ){{1,3}}(?!(?:Gov|Sen|Rep|Gen|Col|Mrs|Prof|Rev|Inc|Corp|Ltd)\.)"
    rf"{_CAPITAL}[\w'’-]{{2,}}"
)
_RUN_IN_BYLINE = re.compile(rf"(?:By|BY) {_PERSON}(?: and {_PERSON})?(?:, {_ROLE})?(?:\. | \| )(?=[\"“]?[A-Z])")


def is_byline(line: str, *, may_be_wrapped: bool = False) -> bool:
    """Whether every part of a cleaned line is a name, a job or a date, and some part says so.

    The first line of a wrapped story may be just a place, a date and a name, so there a label has to come first.
    """
    if len(line) > _MAX_BYLINE_CHARS:
        return False
    stamped = _WHEN.sub(_STAMP, line.strip("*_ "))
    # Where every word has a capital, names can't be told from other words.
    if stamped.endswith(".") and len(stamped.split()) > 5 and not any(map(str.islower, stamped.split())):
        return False
    parts = list(filter(None, map(str.strip, _SEPARATOR.split(stamped.removesuffix(".")))))
    if len(parts) == 2 and is_name(parts[0]) and _JOB_TITLE.fullmatch(parts[1]):
        return True
    others = [part for part in parts if not _SURE_PART.fullmatch(part)]
    if may_be_wrapped and others and not _LABEL.match(parts[0]):
        return False
    return len(others) < len(parts) and all(map(_OTHER_PART.fullmatch, others))


def is_name(line: str) -> bool:
    """Whether a line could be just the name of a writer or a paper."""
    return len(line.split()) <= 4 and bool(_NAME.fullmatch(line))


def starts_as_caption(line: str) -> bool:
    return bool(_CAPTION_LABEL.match(line))


def ends_in_credit(text: str) -> bool:
    return bool(_CLOSING_CREDIT.search(text))


def strip_run_in_byline(paragraph: str) -> str:
    """Scraped text has often lost its line breaks: `By Ann Roe | The dam held.`"""
    byline = _RUN_IN_BYLINE.match(paragraph)
    return paragraph[byline.end() :] if byline else paragraph
