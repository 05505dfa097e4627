"""The model that a server was asked for."""

import gc
from dataclasses import dataclass
from typing import TYPE_CHECKING

from headgen_plugin.desk.serving import limits

if TYPE_CHECKING:
    from headgen_plugin.desk.bundle.headliner import Headliner


@dataclass(frozen=True)
class Loader:
    """The settings that a model is loaded with. They can be sent to a worker's process, as a loaded model can't."""

    model: str
    bf16: bool
    int8: bool
    checker: str
    device: str

    def load(self, threads: int | None = None) -> "Headliner":
        """The model, warmed up so that the first request takes no longer than the others."""
        # A worker imports this module before it has set NumPy's threads.
        from headgen_plugin.desk.bundle.headliner import Headliner

        headliner = Headliner.load(
            self.model,
            bf16=self.bf16,
            search_bytes=limits.SEARCH_BYTES,
            int8=self.int8,
            checker=self.checker,
            device=self.device,
            threads=threads,
        )
        headliner.write("The first article builds the indexes that every later one uses.")
        gc.freeze()  # Otherwise every full collection walks all of the model's tables, and each request pays for it.
        return headliner
