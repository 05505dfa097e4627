"""The way of an article: read, select, generate, check, rank. `writer.py` calls them in that order.

read.py    an `Article`       -> a `Reading`: its clean sentences
select/    a `Reading`        -> a `Passage`: the sentences that hold the news
generate/  a `Passage`        -> a `Pool` of proposed headlines
check/     a proposal         -> a `Check`, with its verdict
rank.py    a pool and checks  -> the `Result`
"""
