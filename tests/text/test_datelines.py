import pytest

from headgen_plugin.desk.text.datelines import strip_dateline, without_dateline


@pytest.mark.parametrize(
    ("dateline", "story"),
    [
        ("PHNOM PENH, Cambodia (AP) _ ", "Rice prices fell."),
        ("LONDON (Reuters) - ", "eBay opened a shop."),
        ("LONDON/PARIS, May 3 (Reuters) - ", "Rail fares – already high – rose."),
        ("BEIJING, May 1 (Xinhua) -- ", "17 miners were freed."),
        ("AUSTIN, Texas, June 2, 2021 /PRNewswire/ -- ", "Acme opened a plant."),
        ("BRACKWELL, Ohio--(BUSINESS WIRE)--", "Marden Foods bought a mill."),
        ("NEW YORK & ST. LOUIS, Mo. -- (BUSINESS WIRE) -- ", "eBay opened a shop."),
        ("Toronto, Ontario--(Newsfile Corp. - March 4, 2024) - ", "Acme opened a plant."),
        ("MOSCOW, February 7. /TASS/. ", "Snow fell."),
        ("TAIPEI, Feb. 7, 2017 /PRNewswire/.-", "Acme opened a plant."),
        ("Minsk, 7 May. /BelTA/. ", "Snow fell."),
        ("TORONTO, Feb. 7, 2024 /CNW/ - ", "Acme opened a plant."),
        ("(CNN) -- ", "Snow fell."),
        ("(CNN)", "Snow fell."),
        ("PARIS, May 3 (AFP) ", "Snow fell."),
        ("New Delhi (PTI): ", "Rain fell."),
        ("WASHINGTON, D.C. – ", "Jane Roe spoke."),
        ("Washington, D.C.- ", "Jane Roe spoke."),
        ("WASHINGTON--", "Jane Roe spoke."),
        ("WASHINGTON–", "“We won,” she said."),
        ("WASHINGTON — ", "Jane Roe — a baker — spoke."),
        ("(Corvin, OH) - ", "Jane Roe spoke."),
        ("(Corvin, OH) ", "Jane Roe spoke."),
        ("Corvin (March 3rd, 2020) — ", "Jane Roe spoke."),
        ("Corvin, Calif. ", "Today, Jane Roe spoke."),
        ("SÃO PAULO — ", "Buses stopped."),
        ("Rio de Janeiro, Brazil —", "Buses stopped."),
        ("ROME - ", "Buses stopped."),
        ("Madrid - ", "The buses stopped."),
        ("CHICAGO ", "A baker won."),
        ("LONDON (Reuters) -", ""),
    ],
)
def test_a_dateline_is_removed(dateline, story):
    assert strip_dateline(dateline + story) == story


@pytest.mark.parametrize(
    "opening",
    [
        "NASA - the US space agency - said it would wait.",
        "NASA — America's space agency — said it would wait.",
        "UNESCO – Paris-based since 1946 – listed the site.",
        "BP, Shell and Total - Europe's oil giants - fell.",
        "BP, Shell, Total - Europe's oil giants - fell.",
        "Jane Roe -- (D-Ohio) -- spoke on Monday.",
        "US–China talks resumed.",
        "COVID-19 cases fell.",
        "MH370 - Malaysia's lost jet may never be found.",
        "Manchester United - Chelsea ended in a draw.",
        "The Corvin Regional – Ohio's robot contest opens today.",
        "Jane Roe, Chief Executive of Acme - Europe, resigned.",
        "Today, Jane Roe (D – Corvin) spoke.",
        "Today, U.S. Congressman Al Roe spoke.",
        "Monday, NJ Congressman Al Roe spoke.",
        "Washington, D.C. Mayor Al Roe spoke.",
        "MICROSOFT President Al Roe spoke.",
        "The Associated Press (AP) reported a fire.",
        "Agence France-Presse (AFP) - the French agency - reported a fire.",
        "Three climbers - Ann, Bo and Cy - were found.",
        "",
    ],
)
def test_a_real_opening_stays(opening):
    assert strip_dateline(opening) == opening


@pytest.mark.parametrize(
    ("given", "kept"),
    [
        ("A note.|PORT KESSA, Maravia (GNA) — Ten died.|ROME - More.", "A note.|Ten died.|ROME - More."),
        ("Sign up.|BRACKWELL — The library shut.", "Sign up.|The library shut."),
        ("Paris, France — Fares rose.|ROME - Buses stopped.", "Fares rose.|ROME - Buses stopped."),
        ("Two won.|Corvin, Ohio - The mill.", None),
        ("He spoke.|MODERATOR: The floor is yours.", None),
    ],
)
def test_the_one_dateline_may_stand_below_a_note_or_a_caption(given, kept):
    assert without_dateline(given.split("|")) == (kept or given).split("|")
