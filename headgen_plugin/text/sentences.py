"""From an article's raw text to its sentences."""

import re

import sentencex

from headgen_plugin.text.cleaning import clean_line
from headgen_plugin.text.datelines import strip_dateline


def split_sentences(text: str) -> list[str]:
    """The article's cleaned sentences, without its dateline."""
    paragraphs = [clean_line(paragraph) for paragraph in re.split(r"\n\s*\n", text.strip())]
    paragraphs[0] = strip_dateline(paragraphs[0])
    sentences = (sentence.strip() for paragraph in paragraphs for sentence in sentencex.segment("en", paragraph))
    return [sentence for sentence in sentences if any(map(str.isalnum, sentence))]
