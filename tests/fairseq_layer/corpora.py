"""The records of the test data directories."""

from itertools import product

from tests.fairseq_layer.commands import examples

EMPTY = 4
"""The place of the empty article in `news_test_set`."""
FOREIGN = {
    "article": "Škoda will build a factory in Łódź next year. The plant will employ 900 people.",
    "headline": "Škoda to build factory in Łódź",
}
TOPICS = {
    "floods": "Heavy rain burst the river banks and drowned the fields.",
    "football": "A late goal won the cup final for the home team.",
    "taxes": "Ministers raised the levy on fuel in their budget.",
}
TOWNS = ("Arden", "Belmar", "Corvo", "Dunwich", "Elmsted", "Farrow", "Galen", "Hexley")


def news_test_set():
    """13 articles, each on one line, as fairseq-interactive needs them."""
    records = [*examples("test"), *examples("valid")[:3], FOREIGN]
    records.insert(EMPTY, {"article": "", "headline": "Nothing happened"})
    return [{"article": " ".join(record["article"].split()), "headline": record["headline"]} for record in records]


def topic_set(days):
    """Only the third sentence tells the headline's last word: each first sentence comes with every topic."""
    return [
        {
            "article": f"People met in {town} on {day}. They talked for hours. {sentence}",
            "headline": f"People met over {topic}",
        }
        for day, town, (topic, sentence) in product(days, TOWNS, TOPICS.items())
    ]
