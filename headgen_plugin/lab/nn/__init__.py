"""The models, in plain torch. Shapes: B articles, S source positions, N sentences, T steps, V subwords.

"The thesis" is Douma (2018), whose section and equation numbers these files give. "The report" is Alifimoff (2016). The
dual-attention model, from its input on:

encoders.py   `DualEncoder`        the annotations H_x of the words, and H_y of the sentences (section 4.2.4)
decoder.py    `Decoder`            s_0, then the conditional GRU (cGRU): GRU1, attention, GRU2 (section 2.3.3.3)
attention.py  `AdditiveAttention`  one source's energies e, weights α and context c
frame.py      `Frame.unroll`       an attention for each source, all asked the same query (section 4.2.5.2)
combine.py    `Combine`            c = COMBINE(c^x, c^y) (equation 4.1)

The thesis calls the target y and the step i in section 2.3.3, but z and t in chapter 4, where y is the second source.
In a decoder y_i is a target token, and a superscript x or y names a source.
"""
