"""Run by COMET's own Python: build a tiny checkpoint with random weights, and score rows with COMET itself.

Arguments: a folder, a file of text, and a JSON file of rows. Writes `encoder`, `model`, `old` (the same
as Lightning 1.3 saved it), `headless`
(the model without its scoring head), `quality` (one that needs no reference) and `expected.json` there.
"""

import json
import sys
from pathlib import Path

import pytorch_lightning
import sentencepiece
import torch
import yaml
from comet.models import ReferencelessRegression, RegressionMetric
from transformers import XLMRobertaConfig, XLMRobertaTokenizerFast

folder, text, rows = map(Path, sys.argv[1:])
encoder = folder / "encoder"
encoder.mkdir()
sentencepiece.SentencePieceTrainer.train(
    input=text, model_prefix=folder / "pieces", vocab_size=200, hard_vocab_limit=False, minloglevel=2
)
tokenizer = XLMRobertaTokenizerFast(vocab_file=str(folder / "pieces.model"))
tokenizer.save_pretrained(encoder)
sizes = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 64}
XLMRobertaConfig(vocab_size=len(tokenizer), max_position_embeddings=514, **sizes).save_pretrained(encoder)


def save(name, model, without=None, is_old=False):
    (folder / name / "checkpoints").mkdir(parents=True)
    (folder / name / "hparams.yaml").write_text(yaml.safe_dump(dict(model.hparams)))
    checkpoint = {
        "state_dict": {
            key: value for key, value in model.state_dict().items() if key.split(".")[0] != without
        },
        "hyper_parameters": dict(model.hparams),
        "pytorch-lightning_version": pytorch_lightning.__version__,
    }
    if is_old:
        callbacks = {pytorch_lightning.callbacks.ModelCheckpoint: {}}
        checkpoint |= {
            "pytorch-lightning_version": "1.3.5",
            "callbacks": callbacks,
            "epoch": 1,
            "global_step": 1,
        }
    torch.save(
        checkpoint, folder / name / "checkpoints" / "model.ckpt", _use_new_zipfile_serialization=not is_old
    )


torch.manual_seed(0)
settings = {"pretrained_model": str(encoder), "load_pretrained_weights": False, "hidden_sizes": [16]}
model = RegressionMetric(**settings)
model.estimator.ff[-1].bias.data -= 1  # The older published models give negative scores too.
save("model", model)
save("old", model, is_old=True)
save("headless", model, without="estimator")
save("quality", ReferencelessRegression(**settings))
scores = model.predict(json.loads(rows.read_text()), gpus=0, progress_bar=False, num_workers=0).scores
(folder / "expected.json").write_text(json.dumps(scores))
