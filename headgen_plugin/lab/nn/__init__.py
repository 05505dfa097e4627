"""The models, in plain torch. Shapes: B articles, S source positions, N sentences, T steps, V subwords."""
