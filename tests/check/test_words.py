import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from headgen_plugin.desk.corpus.article import Article
from headgen_plugin.desk.stages.check.checker import Checker
from headgen_plugin.errors import UserError

CHECKER = Checker.load("words")
BURSAR = "A bursar stole £184,000 from trip funds, a court heard on Monday. Marian Telford, 58, denies fraud."
CRASH = "Seventeen people were injured and two died when a coach hit a lorry near Norcott on Saturday."
RESULTS = "Kestrel Foods said that sales rose 12% to £843 million, but profit fell 18%."
QUASHED = "A landlord jailed over a flat fire has had his conviction quashed. He was freed on Tuesday."
RAID = "Troops killed 30 villagers in a raid, a rebel spokesman said. The army denied the claim."
MATCH = "Harnmouth City were beaten 2-1 by Eskby Town on Saturday."
SUMMIT = 'The United Nations has urged Italy to act, René Dupont said. "We cannot wait for spring," he said.'


def faults(article, headline):
    return [(problem.code, headline[slice(*problem.span)]) for problem in CHECKER.check(article, headline).problems]


@pytest.mark.parametrize(
    ("article", "headline", "code", "place"),
    [
        ("The mayor will not resign.", "Mayor resigns", "negation_dropped", "resigns"),
        ("It rained.\n\nThe mayor hasn’t yet resigned.", "Mayor to step down", "negation_dropped", "step down"),
        ("The council declined to approve a rent cap.", "Council passes rent cap", "negation_dropped", "passes"),
        ("The council declined on Monday to approve a cap.", "Council passes cap", "negation_dropped", "passes"),
        ("Rovers threatened last night to sack their coach.", "Rovers sack coach", "possibility_as_fact", "sack"),
        ("There is no evidence that Hatcher took bribes.", "Hatcher took bribes", "negation_dropped", "took"),
        ("A plan to close three libraries was rejected.", "Libraries to shut", "negation_dropped", "shut"),
        ("The mayor resigned. No date is set.", "Mayor will not resign", "negation_added", "not resign"),
        ("Rebels are suspected to have killed 44 people.", "Rebels kill 44", "doubt_dropped", "kill"),
        ("The mayor allegedly accepted bribes.", "Mayor accepts bribes", "doubt_dropped", "accepts"),
        ("Varga has dismissed reports that she is to retire.", "Varga to retire", "doubt_dropped", "retire"),
        (BURSAR, "Bursar stole £184,000", "doubt_dropped", "stole"),
        (RAID, "Troops kill 30 villagers", "doubt_dropped", "kill"),
        (
            "The army shelled a village, a priest said. It denied this.",
            "Army shells village",
            "doubt_dropped",
            "Army shells village",
        ),
        ("Parking charges could double in April.", "Parking charges to double", "possibility_as_fact", "double"),
        ("Veltrix plans to open a depot in 2028.", "Veltrix opens depot", "plan_as_done", "opens"),
        (QUASHED, "Landlord jailed over flat fire", "outcome_dropped", "jailed"),
        ("A driver accused of theft was found not guilty.", "Driver accused of theft", "outcome_dropped", "accused"),
        ("Charges against a driver have been dropped.", "Driver faces charges", "outcome_dropped", "charges"),
        ("The treasurer stole £62,000, prosecutors told a jury.", "Treasurer stole £62,000", "doubt_dropped", "stole"),
        (
            "A clerk embezzled church funds, police said.",
            "Clerk embezzled funds",
            "doubt_dropped",
            "Clerk embezzled funds",
        ),
        (BURSAR, "Bursar stole trip funds but was never caught", "doubt_dropped", "stole"),
        ("A grocer fined for selling knives has won his appeal.", "Grocer fined over knives", "old_news", "fined"),
        (
            "A dentist billed for fake work, jurors were told.",
            "Dentist billed for work in trial",
            "doubt_dropped",
            "billed",
        ),
        (
            "Police allege that Jo Hale, 46, wrote checks and spent the cash.",
            "Hale spent cash",
            "doubt_dropped",
            "spent",
        ),
        (
            "An airline skipped inspections, its union charged Tuesday.",
            "Airline skipped checks",
            "doubt_dropped",
            "skipped",
        ),
        ("The speaker has cancelled an MP's suspension.", "MP suspended", "outcome_dropped", "suspended"),
        ("A pastor found one of the largest gems.", "Pastor finds largest gem", "overstated", "largest"),
        (CRASH, "19 hurt in coach crash", "number_not_in_article", "19"),
        (CRASH, "17 killed in coach crash", "number_moved", "17"),
        (MATCH, "Eskby beat Harnmouth 3-1", "number_not_in_article", "3-1"),
        (RESULTS, "Kestrel sales reach £843bn", "number_not_in_article", "843bn"),
        (RESULTS, "Kestrel sales reach $843m", "number_not_in_article", "843m"),
        ("Oslo fell to -17 degrees on Monday.", "Oslo falls to 17 degrees", "number_not_in_article", "17"),
        (RESULTS, "Kestrel Foods posts record profits", "reversed", "record"),
        (RESULTS, "Kestrel Foods profit rises", "reversed", "rises"),
        (MATCH, "Harnmouth beat Eskby", "roles_swapped", "beat"),
        (MATCH, "Eskby lose to Harnmouth", "roles_swapped", "lose"),
        (
            "Norvik has bought Tolland Brewery.",
            "Greystone buys Tolland",
            "name_not_in_article",
            "Greystone",
        ),
        (BURSAR, "Marian Brown denies fraud", "name_not_in_article", "Brown"),
        (SUMMIT, "UN Urges Iran To Act", "name_not_in_article", "Iran"),
        (SUMMIT, "'We cannot wait for ever', says Dupont", "quote_not_in_article", "'We cannot wait for ever'"),
        ("Brackwell’s mayor resigned after an inquiry.", "Brackwell resigns", "wrong_subject", "Brackwell"),
        ("Jane Roe's son, 19, was arrested on Monday.", "Jane Roe arrested", "wrong_subject", "Roe"),
        ("A brother of Senator Roe has bought a club.", "Roe buys club", "wrong_subject", "Roe"),
        (CRASH, "Lorry driver arrested after coach crash", "not_in_article", "arrested"),
        (CRASH, "Bank raises interest rates", "unrelated", "Bank raises interest rates"),
    ],
)
def test_a_fault_is_found_in_its_place(article, headline, code, place):
    assert (code, place) in faults(article, headline)
    assert CHECKER.check(article, headline).verdict != "supported"


@pytest.mark.parametrize(
    ("article", "headline"),
    [
        ("The mayor will not resign.", "Mayor won't resign"),
        ("The mayor will not resign.", "Mayor refuses to quit"),
        ("The mayor resigned and did not say why.", "Mayor resigns"),
        ("The mayor not only resigned but left town.", "Mayor resigns"),
        ("The mayor refused to resign.", "Mayor will not resign"),
        ("The mayor is accused of accepting bribes.", "Mayor charged with accepting bribes"),
        ("The mayor allegedly accepted bribes, and resigned.", "Mayor resigns"),
        ("Theresa May resigned in May.", "May resigns"),
        (
            "Arden will cut 120 jobs, the firm said. The firm denied the claim that it will close.",
            "Arden to cut jobs",
        ),
        ("A dentist went on trial on Monday. He has pleaded not guilty.", "Dentist goes on trial"),
        ("A landlord was jailed on Monday. His conviction could be quashed.", "Landlord jailed"),
        ("Jane Roe's son was arrested on Monday.", "Roe's son arrested"),
        ("Kenya's government has banned plastic bags.", "Kenya bans plastic bags"),
        ("Rebels are suspected to have killed 44 people at a mosque.", "44 dead at mosque"),
        (BURSAR, "Bursar stole £184k, court told"),
        (BURSAR, "Bursar 'stole £184,000'"),
        ("An intruder stabbed a man in Eskby, police said.", "Intruder stabs man in Eskby"),
        ("A clerk embezzled church funds, police said. She was jailed.", "Clerk embezzled church funds"),
        (RAID, "Rebels: troops killed 30 villagers"),
        ("Wind supplied 34% of the power.", "Wind supplies a third of power"),
        ("After a raid in Eskby, police charged a man on Monday.", "Raid in Eskby"),
        ("Two men have appeared in court charged with murder.", "Two men charged with murder"),
        ("Norway has claimed the title of happiest country.", "Norway takes title of happiest country"),
        ("The editor has been dismissed from his post.", "Editor fired"),
        (BURSAR, "Bursar denies stealing £184,000"),
        (RAID, "Rebels say troops killed 30 villagers"),
        (QUASHED, "Jailed landlord freed on appeal"),
        (CRASH, "Two dead and 17 hurt in coach crash"),
        (RESULTS, "Kestrel profit falls despite rising sales"),
        (RESULTS, "Kestrel sales top £840m"),
        (MATCH, "Eskby beat Harnmouth 2-1"),
        (MATCH, "Harnmouth lose to Eskby"),
        (MATCH, "HARNMOUTH BEATEN 2-1 BY ESKBY"),
        (SUMMIT, "UN urges Italians to act, says Rene Dupont"),
        (SUMMIT, "Dupont: ‘We cannot wait’"),
        ("OSLO (GNA) - A fire has destroyed a school.", "Fire destroys Oslo school"),
    ],
)
def test_a_true_headline_passes(article, headline):
    assert faults(article, headline) == []
    assert CHECKER.check(article, headline).verdict == "supported"


def test_a_check_points_into_the_text_as_it_was_given():
    article = "<p>It rained.</p>\r\n<p>The  council <b>declined</b> to approve\r\nthe rent cap.</p>"
    check = CHECKER.check(Article("a1", article), " Council approves rent cap")
    assert (check.id, check.verdict, check.support, check.checker) == ("a1", "unsupported", None, "words")
    assert [article[start:end] for start, end in check.evidence] == [article[article.index("The  ") : -4]]
    [problem] = check.problems
    assert (problem.span, problem.message) == ((9, 17), "The article says “declined to approve”.")


@pytest.mark.parametrize(
    ("article", "headline", "verdict", "codes"),
    [
        ("", "Mayor resigns", "unsupported", ["empty_article"]),
        ("\ufeff ...", "Mayor resigns", "unsupported", ["empty_article"]),
        (CRASH, " ?", "unsupported", ["no_headline"]),
        (CRASH, "Coach hits lorry " * 40, "doubtful", ["headline_too_long"]),
        (CRASH, "Автобус врезался в грузовик", "doubtful", ["unknown_language"]),
        (
            "工場で火災があり、17人がけがをした。",
            "工場で火災、17人けが",
            "doubtful",
            ["unknown_language"],
        ),
        (
            "Un incendio en una planta de Niamey dejó 17 heridos el viernes, según dijo la policía.",
            "Incendio deja 70 heridos",
            "unsupported",
            ["unknown_language", "number_not_in_article"],
        ),
        (f"{CRASH} " * 5000, "Coach hits lorry near Norcott", "supported", []),
        (f"{CRASH} " * 5000, "Coach hits lorry near Eskby", "unsupported", ["name_not_in_article", "article_cut"]),
    ],
    ids=range(9),
)
def test_what_cannot_be_compared_is_said(article, headline, verdict, codes):
    check = CHECKER.check(article, headline)
    assert (check.verdict, [problem.code for problem in check.problems]) == (verdict, codes)


def test_many_are_checked_in_order_and_as_one_is():
    pairs = [(CRASH, "17 killed"), ("", ""), (MATCH, "Eskby win")] * 4
    checks = list(CHECKER.check_many(iter(pairs)))
    assert [check.id for check in checks] == [str(number) for number in range(1, 13)]
    assert [check.problems for check in checks] == [CHECKER.check(*pair).problems for pair in pairs]


def test_an_unknown_checker_is_refused():
    with pytest.raises(UserError, match="auto, words or model"):
        Checker.load("oracle")


_PIECES = f"{BURSAR} {CRASH} {RESULTS} {QUASHED} {RAID} {MATCH} {SUMMIT} not no could İ ½ ' — ( -5 .25 1e9 0".split()
_TEXTS = st.lists(st.sampled_from(_PIECES) | st.text(max_size=4), max_size=25).map(" ".join)


@settings(max_examples=200)
@given(_TEXTS, _TEXTS)
def test_any_text_gets_a_check_whose_spans_lie_in_it(article, headline):
    check = CHECKER.check(article, headline)
    assert (check.verdict == "supported") == (not check.problems)
    assert all(0 <= start <= end <= len(headline) for start, end in (problem.span for problem in check.problems))
    assert all(0 <= start < end <= len(article) for start, end in check.evidence)
