"""Stage 2: which of an article's sentences hold the news."""

from headgen_plugin.desk.stages.select.passage import select
from headgen_plugin.desk.stages.select.selector import Selector

__all__ = ["Selector", "select"]
