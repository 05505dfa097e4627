"""An encoder and a decoder, put together as a configuration says."""

from torch import Tensor, nn

from headgen_plugin.lab.nn.batch import Sources, masked_mean
from headgen_plugin.lab.nn.config import InputSizes, ModelConfig
from headgen_plugin.lab.nn.decoder import DECODERS
from headgen_plugin.lab.nn.encoders import ENCODERS, SubwordEncoder
from headgen_plugin.lab.nn.frame import State
from headgen_plugin.lab.nn.length import LengthInput
from headgen_plugin.lab.nn.network import Decoded, Network


class HeadlineModel(Network):
    """The network of every architecture but T5."""

    config: ModelConfig

    def __init__(self, config: ModelConfig, sizes: InputSizes) -> None:
        super().__init__()
        self.config = config
        self.encoder = ENCODERS[config.encoder](config, sizes)
        self.decoder = DECODERS[config.decoder](config, sizes, self.encoder.source_count)
        self.extras, self.reads_vectors = self.encoder.extras, self.encoder.reads_vectors
        if config.tie_embeddings:
            self.decoder.output.weight = self.decoder.embedding.weight
            if isinstance(self.encoder, SubwordEncoder):
                self.encoder.embedding.weight = self.decoder.embedding.weight

    def initialize(self) -> None:
        if self.config.init != "nematus":
            return
        for name, parameter in self.named_parameters():
            if "bias" in name:
                nn.init.zeros_(parameter)
            elif "weight_hh" in name:
                for gate in parameter.detach().chunk(3):
                    nn.init.orthogonal_(gate)
            elif name.endswith(".key.weight") and parameter.size(0) == parameter.size(1):
                nn.init.orthogonal_(parameter)  # Nematus starts the attention's W_a so, because it is square.
            else:
                nn.init.normal_(parameter, std=0.01)

    @property
    def length_input(self) -> LengthInput | None:
        return self.decoder.length

    def encode(self, sources: Sources, limits: Tensor) -> State:
        return self.decoder.start(self.encoder(sources), limits)

    def summarise(self, sources: Sources) -> Tensor:
        first = self.encoder(sources)[0]
        return masked_mean(first.annotations, first.mask)

    def decode(self, previous: Tensor, state: State) -> Decoded:
        return self.decoder(previous, state)
