"""Whole jobs, from a corpus to a bundle or a report, as runs of headgen's and fairseq's own commands."""
