"""Driving an engine as a beam search would."""

import numpy as np

from headgen_plugin.desk.text.subwords import END

# Rows are repeated, permuted within their articles, left uneven, dropped, and moved between articles.
SELECTIONS = [0, 0, 1, 1, 2, 2], [1, 0, 3, 3, 5, 4], [0, 1, 1, 2, 4, 5], [1, 1, 4, 5], [1, 0, 3, 2], [2, 0]


def log_probs(engine, items, limit=30):
    """Each step's log-probabilities, along hypotheses that mostly copy their article."""
    state, articles, tokens, steps = engine.encode(items, limit), np.arange(len(items)), [END] * len(items), []
    for rows in map(np.array, SELECTIONS):
        found, state = engine.step(state, np.array(tokens))
        steps.append(found)
        state, articles = engine.reorder(state, rows), articles[rows]
        tokens = [items[article].tokens[(row // 2 + len(steps)) % 5] for row, article in enumerate(articles)]
    return np.concatenate(steps)
