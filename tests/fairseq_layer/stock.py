"""Folders as a researcher makes them: text cut up elsewhere, the stock fairseq-preprocess, and NumPy."""

import numpy as np

from tests.fairseq_layer.commands import run_module_here

CUTTERS = {
    "none": lambda word: [word],
    "subword_nmt": lambda word: [f"{word[:3]}@@", word[3:]] if len(word) > 3 else [word],
    "sentencepiece": lambda word: f"▁{word[:3]} {word[3:]}".split(),
    "wordpiece": lambda word: f"_{word[:3]} {word[3:]}".split(),
}
"""Toy BPEs, by fairseq's names for their marks."""


def cut(text, marks):
    return " ".join(piece for word in text.split() for piece in CUTTERS[marks](word))


def preprocess(folder, splits, *flags, suffixes=("src", "tgt")):
    """`splits` holds each split's source lines and target lines."""
    (folder / "text").mkdir(parents=True, exist_ok=True)
    for split, sides in splits.items():
        for suffix, lines in zip(suffixes, sides, strict=False):
            (folder / "text" / f"{split}.{suffix}").write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
        flags += (f"--{split}pref", folder / "text" / split)
    flags += ("--source-lang", suffixes[0], "--target-lang", suffixes[1], "--destdir", folder)
    run_module_here(["python", "-m", "fairseq_cli.preprocess", *flags], folder)
    return folder


def save_flat(folder, split, articles, dtype=np.float16):
    np.save(folder / f"{split}.vectors.npy", np.concatenate(articles).astype(dtype))
    np.save(folder / f"{split}.offsets.npy", np.cumsum([0, *map(len, articles)]))


def save_padded(folder, split, articles, dtype=np.float32):
    longest = max(map(len, articles)) + 1
    padded = [np.pad(rows, [(0, longest - len(rows)), (0, 0)]) for rows in articles]
    np.save(folder / f"{split}.vectors.npy", np.array(padded, dtype=dtype))
