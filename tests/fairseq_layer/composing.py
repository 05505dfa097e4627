"""Hydra's `compose`, made quick for a process that runs many fairseq commands.

Composing takes three quarters of a tiny model's command. So each kind of command line is composed by Hydra once, and
later ones change only the values that differ, which Hydra still parses and OmegaConf still checks.
"""

from fairseq.dataclass.utils import compose as compose_afresh
from hydra.core.override_parser.overrides_parser import OverridesParser
from omegaconf import OmegaConf

_composed = {}


def compose(name, overrides, **settings):
    # An override without a dot in its key chooses a group, such as optimizer=adam. The others set a value.
    kind = tuple(key if "." in (key := override.partition("=")[0]) else override for override in overrides)
    if kind in _composed:
        config, previous = _composed.pop(kind)
        changed = [override for override, old in zip(overrides, previous, strict=True) if override != old]
        for override in OverridesParser.create().parse_overrides(changed):
            OmegaConf.update(config, override.key_or_group, override.value(), merge=False)
    else:
        config = compose_afresh(name, overrides=overrides, **settings)
    _composed[kind] = config, list(overrides)
    return config
