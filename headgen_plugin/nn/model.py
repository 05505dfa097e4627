"""An encoder and a decoder, put together as a configuration says."""

import torch
from torch import Tensor, nn

from headgen_plugin.nn.batch import Sources
from headgen_plugin.nn.config import InputSizes, ModelConfig
from headgen_plugin.nn.decoder import Decoded, Decoder, State
from headgen_plugin.nn.encoders import ENCODERS, WordEncoder
from headgen_plugin.nn.length import NO_LIMIT


class HeadlineModel(nn.Module):
    def __init__(self, config: ModelConfig, sizes: InputSizes) -> None:
        super().__init__()
        self.config = config
        self.encoder = ENCODERS[config.encoder](config, sizes)
        self.decoder = Decoder(config, sizes, self.encoder.source_count)
        if config.tie_embeddings:
            self.decoder.output.weight = self.decoder.embedding.weight
            if isinstance(self.encoder, WordEncoder):
                self.encoder.embedding.weight = self.decoder.embedding.weight

    def initialize(self) -> None:
        """Give the weights their values for the start of training. A model about to be loaded can skip it."""
        if self.config.init != "nematus":
            return
        for name, parameter in self.named_parameters():
            if "bias" in name:
                nn.init.zeros_(parameter)
            elif "weight_hh" in name:
                for gate in parameter.detach().chunk(3):
                    nn.init.orthogonal_(gate)
            else:
                nn.init.normal_(parameter, std=0.01)

    def start(self, sources: Sources, limits: Tensor | None = None) -> State:
        """Encode the articles. `limits` [B] are the characters that each headline may take."""
        if limits is None:
            limits = torch.full_like(sources.tokens[:, 0], NO_LIMIT)
        return self.decoder.start(self.encoder(sources), limits)

    def forward(self, sources: Sources, previous: Tensor) -> Decoded:
        """Score whole headlines. `previous` [B, T] is </s> and then each headline without its own </s>."""
        limits = self.decoder.length.draw_limits(previous) if self.training and self.decoder.length else None
        return self.decoder(previous, self.start(sources, limits))
