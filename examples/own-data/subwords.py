"""Learn BPE with sentencepiece, and write SPLIT.bpe.opening and SPLIT.bpe.headline. Usage: subwords.py WORK_DIR"""

import sys
from itertools import product
from pathlib import Path

from sentencepiece import SentencePieceProcessor, SentencePieceTrainer

SIDES = ("opening", "headline")

work = Path(sys.argv[1])
SentencePieceTrainer.train(
    input=[str(work / f"train.{side}") for side in SIDES],
    model_prefix=work / "subwords",
    model_type="bpe",
    vocab_size=4000,
    hard_vocab_limit=False,
    character_coverage=1.0,
    minloglevel=2,
)
model = SentencePieceProcessor(model_file=str(work / "subwords.model"))
for split, side in product(("train", "valid", "test"), SIDES):
    with (work / f"{split}.{side}").open(encoding="utf-8") as lines:
        encoded = [" ".join(model.encode(line, out_type=str)) + "\n" for line in lines]
    (work / f"{split}.bpe.{side}").write_text("".join(encoded), encoding="utf-8")
