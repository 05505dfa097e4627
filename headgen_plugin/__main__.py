"""`python -m headgen_plugin` is the `headgen` command."""

from headgen_plugin.cli import main

main()
