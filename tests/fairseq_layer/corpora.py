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
    "taxes": "Ministers raised the levy on fuel in their budget.",
}
DAYS = ("Monday", "Friday", "Sunday")
TOWNS = ("Arden", "Belmar", "Corvo", "Dunwich", "Elmsted", "Farrow", "Galen", "Hexley")


def news_test_set():
    """13 articles, each on one line, as fairseq-interactive needs them."""
    records = [*examples("test"), *examples("valid")[:3], FOREIGN]
    records.insert(EMPTY, {"article": "", "headline": "Nothing happened"})
    return [{"article": " ".join(record["article"].split()), "headline": record["headline"]} for record in records]


def topic_set(split):
    """Only the later sentences tell the headline's last word: each first sentence comes with both topics.

    The training set has 32 articles. The test set has 16, whose first sentences pair a town with a new day.
    """
    return [
        {
            "article": f"{town} talks on {day}. {sentence} {sentence} {sentence}",
            "headline": f"Talks on {topic}",
        }
        for (number, town), day, (topic, sentence) in product(enumerate(TOWNS), DAYS, TOPICS.items())
        if (day == DAYS[number % len(DAYS)]) == (split == "test")
    ]
