"""Loading a checkpoint's weights."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
import transformers

from shotpick.generate.checkpoint import Checkpoint
from shotpick.generate.fast_layers import use_fast_layers
from shotpick.generate.hardware import has_gpu, use_cpu

logger = logging.getLogger(__name__)


def load_network(checkpoint: Checkpoint, precision: str, threads: int | None) -> Any:
    use_cpu(threads)
    kind = transformers.AutoModelForSeq2SeqLM if checkpoint.has_encoder else transformers.AutoModelForCausalLM
    with checkpoint.reading(), _quietly():
        network, report = kind.from_pretrained(
            checkpoint.folder,
            dtype=getattr(torch, precision),
            device_map="auto" if has_gpu() else None,
            trust_remote_code=False,
            output_loading_info=True,
        )
    if missing := sorted(report["missing_keys"]):
        logger.warning("%s lacks weights for %s, which are now random.", checkpoint.name, ", ".join(missing))
    use_fast_layers(network.requires_grad_(False))
    return network


@contextmanager
def _quietly() -> Iterator[None]:
    """Loading prints a progress bar, even into log files, and harmless remarks about tied weights."""
    chatter = transformers.logging
    verbosity, had_bars = chatter.get_verbosity(), chatter.is_progress_bar_enabled()
    chatter.set_verbosity_error()
    chatter.disable_progress_bar()
    try:
        yield
    finally:
        chatter.set_verbosity(verbosity)
        if had_bars:
            chatter.enable_progress_bar()
