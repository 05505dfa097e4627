"""T5 under headgen's engine: python benchmarks/t5.py speed|precision MODEL CORPUS [CT2_FOLDER].

`speed` races CTranslate2's int8 with the same input, beam and batch, on one thread; CT2_FOLDER is what
`ct2-transformers-converter --quantization int8` made of MODEL. `precision` scores int8 beside float32.
MODEL is run as it was published, after a prompt, with every guarantee on.
"""

import resource
import sys
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from statistics import fmean

from timing import cpu_seconds, race, timed

from headgen_plugin.desk.bundle.folder import Bundle
from headgen_plugin.desk.corpus.article import Article
from headgen_plugin.desk.corpus.readers import read_articles
from headgen_plugin.desk.engine.session import Runtime
from headgen_plugin.desk.engine.t5 import T5Engine
from headgen_plugin.desk.engine.t5_cache import T5Source
from headgen_plugin.desk.engine.t5_runner import T5Runner
from headgen_plugin.desk.stages.options import Options
from headgen_plugin.desk.stages.read import read
from headgen_plugin.desk.stages.select import select
from headgen_plugin.desk.stages.writer import Stages

CONFIG = {"prompt": "Write a headline for this news article:", "sentence_limit": 0, "length_input": False}
BATCH, ROUNDS, OPENING_TOKENS = 16, 3, 72


def stages_for(model: str, int8: bool = True) -> Stages:
    pipeline = Bundle("best").pipeline
    pipeline.rules = replace(pipeline.rules, opening_tokens=OPENING_TOKENS)
    return Stages(
        T5Engine(T5Runner.load(T5Source(model), Runtime(threads=1), int8), CONFIG, {}, pipeline), pipeline, None
    )


def write(stages: Stages, articles: Sequence[Article]) -> list[str]:
    batches = (articles[start : start + BATCH] for start in range(0, len(articles), BATCH))
    return [result.headline for batch in batches for result in stages.write(batch, Options())]


def speed(model: str, corpus: Path, converted: str) -> None:
    articles, stages = list(islice(read_articles([corpus]), BATCH * (ROUNDS + 1))), stages_for(model)
    batches = [articles[start : start + BATCH] for start in range(0, len(articles), BATCH)]
    written = {"headgen": write(stages, batches[0]), "CTranslate2": []}
    print(f"Peak memory of loading and one batch: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MiB")

    import ctranslate2

    translator, subwords = (
        ctranslate2.Translator(converted, compute_type="int8", intra_threads=1),
        stages.pipeline.subwords,
    )
    passages = [[select(read(each), stages.pipeline, Options()) for each in batch] for batch in batches]
    tokens = [
        [[*stages.generator.engine.prompt, *item.tokens] for item in stages.generator.inputs(each)] for each in passages
    ]
    theirs, ours = (
        iter([[[subwords.pieces[token] for token in row] for row in batch] for batch in tokens]),
        iter(batches),
    )
    written["headgen"].clear()

    def rival() -> None:
        found = translator.translate_batch(next(theirs), beam_size=Options.beam, max_decoding_length=Options.max_tokens)
        written["CTranslate2"] += ["".join(each.hypotheses[0]).replace("▁", " ") for each in found]

    runs = {"CTranslate2": rival, "headgen": lambda: written["headgen"].extend(write(stages, next(ours)))}
    race(model, {name: timed(run, cpu_seconds) for name, run in runs.items()}, BATCH, "Articles", ROUNDS)
    print(f"\nSubwords read: {fmean(len(row) for batch in tokens for row in batch):.0f}")
    print("Words a headline:", {name: round(fmean(len(each.split()) for each in written[name]), 1) for name in runs})


def precision(model: str, corpus: Path) -> None:
    from headgen_plugin.lab.evaluation.rouge import Rouge

    articles, rouge = list(read_articles([corpus])), Rouge()
    written = {name: write(stages_for(model, name == "int8"), articles) for name in ("int8", "float32")}
    for name, headlines in written.items():
        scores = [rouge.score(headline, each.headlines) for headline, each in zip(headlines, articles, strict=True)]
        print(name, *(f"{kind} {fmean(score[kind].f1 for score in scores):.2f}" for kind in scores[0]))
    print(sum(map(str.__eq__, *written.values())), "of", len(articles), "headlines are the same")


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["speed", model, corpus, converted]:
            speed(model, Path(corpus), converted)
        case ["precision", model, corpus]:
            precision(model, Path(corpus))
        case _:
            sys.exit(__doc__)
