"""`headgen plugin-dir`."""

from pathlib import Path


def plugin_dir() -> None:
    """Print the folder to give fairseq as --user-dir."""
    print(Path(__file__).parent.parent)
