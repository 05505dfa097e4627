"""The languages of which only the numbers, and the abbreviations that sentencex lacks, are known."""

from headgen_plugin.desk.text.amounts import Numerals
from headgen_plugin.desk.text.languages.base import Language

GERMAN = Language(
    "de",
    Numerals(
        decimal_mark=",",
        minus="minus",
        scales={
            3: "Tausend Tsd",
            6: "Million Millionen Mio Mill",
            9: "Milliarde Milliarden Mrd",
            12: "Billion Billionen",
        },
        # "ein" is also the article, and "acht" a noun.
        words={2: "zwei", 3: "drei", 4: "vier", 5: "fünf", 6: "sechs", 7: "sieben", 9: "neun", 10: "zehn", 12: "zwölf"},
        ambiguous_words={1: "ein eine einen einem einer", 8: "acht", 11: "elf"},
    ),
    # An ordinal is written with a stop: "im 19. Jahrhundert", "ihr 75. Geburtstag".
    before_more=r"(?i:d(?:e[mnrs]|ie|as)|[aiu]m|[bv]\w+m|zu[mr]|ins|(?:sein|ihr|ein|jed)(?:e[mnrs]?)?) \d{1,3}"
    "|Tsd|Mill",
)
RUSSIAN = Language(
    "ru",
    Numerals(
        decimal_mark=",",
        minus="минус",
        scales={
            3: "тысяча тысячи тысяч тысячу тысячам тысячами тысячах тыс",
            6: "миллион миллиона миллионов миллиону миллионам миллионами миллионах млн",
            9: "миллиард миллиарда миллиардов миллиарду миллиардам миллиардами миллиардах млрд",
            12: "триллион триллиона триллионов триллиону триллионам триллионами триллионах трлн",
        },
    ),
    before_more="им|ул|пос|проф|ген",
)
HINDI = Language(
    "hi", Numerals(".", "माइनस", {3: "हज़ार हजार", 5: "लाख", 7: "करोड़ करोड", 9: "अरब"}), before_more="डॉ|प्रो"
)
CHINESE = Language(
    "zh", Numerals(".", "零下", {3: "千", 4: "万 萬", 6: "百万 百萬", 7: "千万 千萬", 8: "亿 億", 12: "万亿 萬億"})
)
