"""What the checker knows of English: words of one sense, and the words that qualify a statement.

A word stands for all its inflections, unless it is marked with "=". An underscore joins a phrase.
"""

from enum import Enum


def _set(text: str) -> frozenset[str]:
    return frozenset(word.replace("_", " ") for word in text.split())


class Stance(Enum):
    """How a sentence holds something that it doesn't simply state."""

    UNDONE = "undone"
    NEGATED = "negated"
    DENIED = "denied"
    ALLEGED = "alleged"
    POSSIBLE = "possible"
    PLANNED = "planned"


# Words that may stand for each other in a headline.
SENSES = {
    "die": _set("die dying death dead deadly fatal fatally kill fatality perish slain drown pass_away toll"),
    "injure": _set("injure injury hurt wound"),
    "rise": _set(
        "rise increase grow growth climb jump soar surge gain hike raise boost double triple higher rally expand widen "
        "rocket spike leap lift strengthen go_up put_up =up_by =record"
    ),
    "fall": _set(
        "fall drop decline decrease cut slump plunge tumble slide shrink dip lower reduce reduction narrow halve slash "
        "plummet slip sink weaken go_down come_down =down_by"
    ),
    "win": _set("win beat defeat victory triumph thrash"),
    "lose": _set("lose"),
    "loss": _set("=loss =losses deficit"),
    "profit": _set("profit surplus"),
    "approve": _set("approve approval pass adopt endorse =backs =backed ratify uphold grant accept sign_off"),
    "reject": _set("reject rejection refuse refusal decline_to veto turn_down vote_down throw_out"),
    "open": _set("open reopen"),
    "close": _set("close closure shut shutdown shut_down"),
    "buy": _set("buy purchase acquire acquisition takeover take_over"),
    "sell": _set("sell"),
    "hire": _set("hire appoint recruit"),
    "sack": _set("sack =fired =dismissed_from oust lay_off layoff"),
    "resign": _set("resign resignation quit step_down stand_down"),
    "admit": _set("admit confess admission confession"),
    "deny": _set("deny denial"),
    "arrest": _set("arrest detain detention custody"),
    "charge": _set("charge indict indictment"),
    "convict": _set("convict conviction guilty"),
    "acquit": _set("acquit acquittal =cleared =clears =cleared_of not_guilty exonerate"),
    "jail": _set("jail sentence imprison imprisonment prison"),
    "sue": _set("sue lawsuit suit"),
    "suspend": _set("suspend suspension"),
    "steal": _set("steal theft"),
    "more": _set("=more"),
    "less": _set("=less =fewer"),
    "high": _set("=high =highest"),
    "low": _set("=low =lowest"),
    "better": _set("=better =best improve improvement"),
    "worse": _set("=worse =worst worsen deteriorate"),
}
OPPOSITES = [
    ("rise", "fall"),
    ("profit", "loss"),
    ("approve", "reject"),
    ("open", "close"),
    ("hire", "sack"),
    ("admit", "deny"),
    ("convict", "acquit"),
    ("more", "less"),
    ("high", "low"),
    ("better", "worse"),
]
# The same event from the other side: if A beats B, B loses to A.
CONVERSES = [("win", "lose"), ("buy", "sell")]
# It makes no difference who does these to whom.
MUTUAL = _set("meet marry merge collide clash play face join draw agree talk fight battle hold visit hit say tell")

RELATIVES = _set(
    "son daughter wife husband brother sister father mother child nephew niece cousin uncle aunt partner widow friend "
    "aide adviser lawyer driver bodyguard"
)

# What is grave to say of anyone, each with the other words that would bear it out.
GRAVE = {
    "die": _set(
        "murder body bodies funeral massacre assassinate assassination execute execution obituary lives suicide"
    ),
    "injure": _set("hospital casualty"),
    "arrest": _set("hold capture charge jail seize catch apprehend"),
    "charge": _set("prosecute accuse count trial fee cost price pay bill convict"),
    "convict": _set("jail plead"),
    "jail": _set("bars inmate custody"),
    "sack": _set("dismiss remove fire redundancy job terminate"),
    "resign": _set("leave retire depart withdraw"),
    "murder": _set("homicide murderer assassinate"),
    "rape": _set("rapist"),
    "fraud": _set("defraud fraudulent scam"),
}

# Each of these qualifies what follows it, as far as the end of its clause.
CUES = {
    Stance.NEGATED: _set(
        "=not =no =never =cannot =neither =nor =none =nobody =nothing =without =unable =unlikely fail_to refuse_to "
        "decline_to =yet_to =instead_of =rather_than"
    ),
    Stance.DENIED: _set("deny =pleaded_not =pleads_not =disputed_that =disputes refute"),
    Stance.ALLEGED: _set(
        "accuse accusation allege allegation allegedly claim =suspected suspicion =charged_with =trial_for purportedly "
        "supposedly rumour rumor unconfirmed =reports_that =reports_of"
    ),
    Stance.POSSIBLE: _set(
        "=could =may =might =if =whether possible possibly perhaps potential potentially consider =feared =fears "
        "=should propose proposal hope_to want_to seek_to aim_to threaten_to urge call_for call_on explore mull weigh "
        "recommend apply_to apply_for =bid_to =talks_to =looking_at =close_to"
    ),
    Stance.PLANNED: _set(
        "=will =would plan_to intend =expected_to =due_to =set_to =scheduled_to =about_to promise "
        "pledge_to vow prepare_to =poised_to"
    ),
}
# These qualify their object, which comes first in "the plan was rejected" and "the plan failed".
VERB_CUES = {
    Stance.NEGATED: _set("reject refuse rule_out turn_down vote_down veto =fails =failed avert avoid"),
    Stance.DENIED: _set("=dismissed =dismisses"),
    Stance.UNDONE: _set(
        "quash overturn acquit =cleared_of =not_guilty exonerate throw_out strike_out strike_down set_aside call_off "
        "cancel scrap abandon shelve revoke rescind repeal annul nullify postpone wipe_out overrule pardon back_down "
        "back_away back_off retract discontinue ditch"
    ),
}
# These undo a decision, and mean something else of other things: a charge is dropped, and so is a price.
UNDOING = _set(
    "drop dismiss reverse vacate lift withdraw clear void toss commute waive =ended =stayed suspend halt collapse"
)
DECISIONS = _set(
    "arrest charge convict jail accuse sue case prosecution fine ban verdict trial ruling order decision suspension "
    "penalty award curfew closure restriction sanction deduction expulsion injunction warrant permission approval "
    "strike licence license"
)
RESTORING = _set("reinstate restore reopen resume reprieve =saved")
# The steps of a prosecution. A headline that gives one is out of date once the prosecution has failed.
PROSECUTION = _set("arrest charge convict jail accuse prosecution trial")
# A cue reaches through these to what they are about: "no evidence that he lied".
TRANSPARENT = _set(
    "evidence plan report claim sign intention proposal suggestion rumour rumor allegation longer able trace"
)

SAYING = _set("say tell hear according argue testify contend insist =reported")
# Who speaks for one side, so that what they say is an allegation.
ACCUSERS = _set(
    "prosecutor prosecution lawsuit complaint indictment plaintiff claimant accuser jury juror affidavit critic "
    "whistleblower prosecuting opposition rebel rival campaigner activist =filing =filings"
)
HEARINGS = _set("court tribunal inquest inquiry hearing panel magistrate trial")
# Whoever says one of these of another makes an allegation, unless it is a court's finding.
WRONGS = _set(
    "steal rob embezzle defraud fraud bribe bribery kickback cheat swindle scam forge fake falsify fabricate rig lie "
    "mislead conceal launder smuggle traffic misuse misspend divert pocket siphon underpay overcharge extort blackmail "
    "murder rape assault abuse harass molest grope bully torture poison stab strangle punch kick slap choke kidnap "
    "dump spy hack sabotage plagiarise plagiarize discriminate neglect tamper drunk illegal illegally unlawfully "
    "secretly deliberately knowingly corrupt"
)
FINDINGS = _set("convict jail admit plead judge")
# These name nobody.
CULPRITS = _set("intruder gunman gunmen thief thieves burglar robber attacker raider vandal gang kidnapper")
# What these announce is mostly their own doing.
AUTHORITIES = _set("official authorities")
# "He denied the claims": these stand for what someone else has just said.
CLAIMS = _set("=claim =claims allegation accusation assertion")
BACK_REFERENCES = CLAIMS | _set(
    "charge account involvement wrongdoing responsibility report doing =it =this =them =he =she =they =any anything"
)
PROOF = _set("verify confirm corroborate substantiate proof evidence")
UNTRUE = _set("untrue baseless unfounded groundless fabricated unverified unsubstantiated defamatory =lie =lies")

# With one of these, a headline takes the stance itself.
_NEGATIVE = (
    "ban bar block halt stop lack miss oppose decline dismiss fail failure deadlock stall unharmed unhurt escape spare "
    "survive against =out =off drop axe ditch lose defeat snub little few non safe stay keep remain hold freeze "
    "unchanged delay end save false wrong skip boycott collapse lift suspend free clear"
)
_SAID = "say tell hear report according warn suggest hint argue insist believe think"
_ACCUSED = (
    "arrest charge convict jail trial court sue probe investigate investigation inquiry suspect admit plead =held face "
    "blame question hunt seek case fine police jury slam criticise criticize complaint tribunal row scandal"
)
_OPEN = (
    "=can plan eye seek want hope aim bid push call ask demand threat threaten risk warning fear talk likely loom face "
    "offer bill expect forecast predict =must study debate vote look"
)
HEDGES = {
    Stance.UNDONE: _set(
        f"{_NEGATIVE} release win appeal reverse wrongful wrongly innocent retrial pardon back turn "
        "reinstate restore reprieve"
    ),
    Stance.NEGATED: _set(_NEGATIVE),
    Stance.DENIED: _set(f"{_NEGATIVE} {_SAID} {_ACCUSED}"),
    Stance.ALLEGED: _set(f"{_SAID} {_ACCUSED}"),
    Stance.POSSIBLE: _set(f"{_SAID} {_OPEN}"),
    Stance.PLANNED: _set(
        f"{_SAID} {_OPEN} =set =due ahead next announce unveil agree approve order near soon await pledge"
    ),
}

# A new statement starts at each of these. After the weak ones, it may still be about the same thing.
STRONG_BREAKS = _set("but although though while whereas after because when despite however since amid before until")
WEAK_BREAKS = _set("and who which where as whose")
PREPOSITIONS = _set("about against at by for from in into near of on over to under with")
PRONOUNS = _set("he she it they his her its their this")
DETERMINERS = _set("a an the his her its their all any that this these those")
BE = _set("is are was were be been being get gets got")
BEFORE_VERB = BE | _set("to has have had will would could may might should must can not never did does do")
NOT_NEGATIONS = _set("not_only not_just no_fewer no_less no_more no_later or_not no_doubt not_least")

# After these, a number is a round one.
BOUNDS = _set("over than least above top tops exceeds passes about around nearly almost some near nears under below to")
# These put a statement in the past, behind the news.
PAST = _set("ago last_year previously originally formerly initially")
AUXILIARIES = _set("has have is are was were will")
NO_SUPERLATIVES = _set("arrest protest test west rest forest interest contest request guest unrest harvest inquest")
# These are more often grammar than a count.
LOOSE_NUMBERS = _set("one first second half twice")
# After a number, these make it another one, which may well have been worked out from the article.
MULTIPLES = _set("times dozen decades centuries fold")
# These say how a number is measured, and not what it is of.
MEASURES = _set("percent cent least more nearly almost crore lakh rs total just age aged")
VAGUE_AMOUNTS = {"dozens": 24, "scores": 40, "hundreds": 200, "thousands": 2e3, "millions": 2e6, "billions": 2e9}

# Capitals that name nobody.
SHORT_FORMS = _set("ceo cfo mp pm tv ok ai gdp ipo suv vip gp hq id mr dr st usd hc sc cm mla")
WORD_ENDINGS = tuple(
    _set("ing ings ed ly ggy ppy tty tion tions ness ment ments ous ive ful less ise ize ises izes ers")
)
# Names of one place or people that don't look alike.
ALIASES = [
    _set("us usa america american united_states washington u.s"),
    _set("uk britain british briton united_kingdom england english scotland wales london u.k"),
    _set("eu europe european brussels"),
    _set("netherlands dutch holland"),
    _set("france french"),
    _set("spain spanish spaniard"),
    _set("denmark danish dane"),
    _set("wales welsh"),
    _set("ireland irish"),
    _set("poland polish"),
    _set("finland finnish"),
    _set("greece greek"),
    _set("switzerland swiss"),
    _set("philippines filipino"),
    _set("gop republican"),
    _set("tory tories conservative"),
]

PLURALS = {"men": "man", "women": "woman", "children": "child"}
IRREGULAR = dict(
    pair.split(":")
    for pair in _set(
        "beaten:beat begun:begin broken:break built:build dealt:deal drawn:draw drew:draw driven:drive drove:drive "
        "dying:die dies:die fallen:fall flew:fly flown:fly fought:fight froze:freeze frozen:freeze given:give gone:go "
        "goes:go grown:grow heard:hear hid:hide hidden:hide kept:keep laid:lay leapt:leap lied:lie lying:lie ran:run "
        "risen:rise shrank:shrink shrunk:shrink slid:slide sought:seek spent:spend stolen:steal stood:stand suing:sue "
        "sunk:sink threw:throw thrown:throw upheld:uphold withdrawn:withdraw withheld:withhold wrote:write "
        "written:write "
        "axed:axe used:use using:use eyed:eye"
    )
)
