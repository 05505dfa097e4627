"""Stage 3: a beam search for headlines that keep the guarantees. It knows nothing of truth.

A guarantee is a promise about every headline, such as that it fits or that its numbers are the article's. From the
outside in: generator.py prepares the model's inputs, search.py runs rounds of the beam search in beam.py, and at each
token that asks the guide in guide.py, which asks the guarantees that rules.py chose.
"""
