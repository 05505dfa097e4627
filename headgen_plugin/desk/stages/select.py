"""Stage 2: which of an article's sentences hold the news."""

from headgen_plugin.desk.inputs.pipeline import TextPipeline
from headgen_plugin.desk.stages.options import Options
from headgen_plugin.desk.stages.pool import Passage
from headgen_plugin.desk.stages.read import Reading
from headgen_plugin.errors import UserError


def select(reading: Reading, pipeline: TextPipeline, options: Options) -> Passage:
    """The sentences that the user chose, or else the opening, as far as the model has room for them."""
    numbers = _chosen(reading, options) if options.passage and reading.sentences else range(len(reading.sentences))
    count = pipeline._opening([reading.sentences[number] for number in numbers])[1]
    return Passage(reading, list(numbers[:count]))


def _chosen(reading: Reading, options: Options) -> list[int]:
    numbers = [
        number
        for number, sentence in enumerate(reading.spans)
        if any(start < sentence.end and sentence.start < end for start, end in options.passage)
    ]
    if not numbers:
        raise UserError(f"passage covers no sentence of article {reading.article.id}; give spans within its text")
    return numbers
