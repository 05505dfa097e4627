"""The closed classes of English words that casing and the search's guarantees rely on."""


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


ARTICLES = word_set("a an the")
NEGATIONS = word_set("not no never cannot neither nor none nobody nothing without")
AUXILIARIES = word_set("are be been being had has have is was were")
MODALS = word_set("can could may might must should will would")
TIME_WORDS = word_set(
    "monday tuesday wednesday thursday friday saturday sunday today yesterday tomorrow tonight earlier last"
)

# Past forms that are common in news, each with its present.
IRREGULAR_VERBS = dict(
    pair.split(":")
    for pair in word_set(
        "beat:beat became:become began:begin bought:buy broke:break brought:bring came:come caught:catch chose:choose "
        "cut:cut died:die fell:fall fled:flee found:find gave:give got:get grew:grow held:hold hit:hit led:lead "
        "left:leave lost:lose made:make met:meet paid:pay quit:quit rose:rise said:say sank:sink sent:send set:set "
        "shot:shoot shut:shut sold:sell spoke:speak stole:steal struck:strike sued:sue taken:take told:tell took:take "
        "went:go withdrew:withdraw won:win"
    )
)

# Title Case leaves these in lower case.
MINOR_WORDS = ARTICLES | word_set("and as at but by for from in into nor of on onto or per to v via vs with")

# Parts of a name that stay in lower case: van der Berg, al-Zarqawi.
PARTICLES = word_set("al bin da das de del della den der des di dos du el ibn la le ter van von zu")

# A headline can't end on these. Particles that finish a verb ("steps down", "is over") are left out.
DANGLING = MINOR_WORDS | word_set(
    "about across after against although amid amidst among are be because been before being between could despite "
    "during every had has have her his if including is its may might must my near not our shall should since than "
    "that their these this those though through toward towards under unless until upon versus was were what when "
    "where whether which while who whom whose will within without would your"
)

FUNCTION_WORDS = (
    DANGLING
    | NEGATIONS
    | word_set(
        "again all also am any around back both can did do does down each he here him how i it just me more most now "
        "off only other out over she so some still such them then there they too up us very we why yet you "
        "aren't can't couldn't didn't doesn't don't hasn't haven't isn't shouldn't wasn't weren't won't wouldn't"
    )
)

# A full stop after these doesn't end a sentence.
ABBREVIATIONS = word_set(
    "adm capt co col corp dr ft gen gov inc jr lt ltd maj mr mrs ms mt no prof rep rev sen sgt sr st v vs "
    "jan feb aug sep sept oct nov dec"
)

# The first half of a name, which is no place to stop.
NAME_OPENERS = PARTICLES | word_set("abu buenos costa dr hong kuala las los mr mrs ms puerto san sri tel")

# Words that carry a negation's sense, so that "denies" can stand for "did not".
NEGATIVE_SENSE = word_set(
    "acquit acquits acquitted ban banned bans bar barred bars block blocked blocks cancel canceled cancelled cancels "
    "clear cleared clears decline declined declines denial denied denies deny dismiss dismissed dismisses fail failed "
    "fails failure halt halted halts lack lacks miss missed misses non oppose opposed opposes refusal refuse refused "
    "refuses reject rejected rejects unable unharmed unhurt unlikely"
)

# After these, a sentence reports something that it doesn't vouch for.
DOUBTS = word_set(
    "accused allegations alleged allegedly apparently feared might possibly purportedly reportedly rumored rumoured "
    "supposedly suspected unconfirmed"
)

# A headline with one of these leaves its claim open, or says whose it is.
HEDGES = DOUBTS | word_set(
    "accuse accuses allege alleges arrested charged claim claimed claims convicted could denies fear fears guilty may "
    "possible report reported reports said say says sentenced suspect suspects trial"
)

# Each family's words accuse or insult. A headline may use one only if the article has a word that starts like any.
BLAME = tuple(
    tuple(family.split(","))
    for family in sorted(
        word_set(
            "crime,criminal,offen,felon murder,homicid,manslaught,assassin,slay,slain killer,murder,kill "
            "rape,rapist,raping terror fraud,scam,swindl,defraud corrupt,brib,graft theft,thie,steal,stole,robb,burgl "
            "guilt,convict,sentenc abus,molest,assault,paedophil,pedophil liar,lying,lied racis,nazi,fascis "
            "stupid,idiot,moron arson traitor,treason,spy,spies,espionage drunk,drink,alcohol,intoxicat"
        )
    )
)
BLAMING_WORDS = word_set(
    "crime criminal felon murder murdered murderer homicide manslaughter killer rape raped rapist terrorist terrorism "
    "fraud scam corrupt corruption bribe bribery theft thief thieves steal stole stolen robbery guilty convict "
    "convicted abuse abused abuser molested paedophile pedophile liar lied racist racism fascist stupid idiot arson "
    "traitor treason spy drunk drunken"
)

# Names in capitals that spell a common word.
ACRONYMS = word_set("AIDS ICE IT NICE SWAT US WHO")
# Common words that are more often names in news.
NAME_LIKE_WORDS = word_set("bush china trump turkey")

CURRENCY_CODES = {"usd": "$", "aud": "$", "cad": "$", "nzd": "$", "gbp": "£", "eur": "€", "jpy": "¥", "cny": "¥"} | {
    "rmb": "¥",
    "inr": "₹",
    "rs": "₹",
    **{code: code for code in ("chf", "ksh", "rm", "rp", "tk")},
}
"""Each with its sign, if it has one."""
CURRENCY_NAMES = {"dollar": "$", "pound": "£", "euro": "€", "yen": "¥", "yuan": "¥", "rupee": "₹"}
MEASURES = word_set(
    "acres cents degrees dollars euros hectares kg kilograms kilometers kilometres km kph meters metres miles mph "
    "percent pounds rupees tonnes tons yen yuan"
)

_NUMBER_VALUES = [*range(20), *range(20, 100, 10)]
_CARDINALS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety"
)
_ORDINALS = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth "
    "fifteenth sixteenth seventeenth eighteenth nineteenth twentieth thirtieth fortieth fiftieth sixtieth seventieth "
    "eightieth ninetieth"
)
CARDINALS = dict(zip(_NUMBER_VALUES, _CARDINALS.split(), strict=True))
ORDINALS = dict(zip(_NUMBER_VALUES[1:], _ORDINALS.split(), strict=True))
# Amounts that only the same word can ground.
VAGUE_NUMBERS = word_set(
    "dozen dozens tens hundreds thousands millions billions trillions half twice thirds hundredth thousandth millionth"
)
