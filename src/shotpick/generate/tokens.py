"""Between text and a local model's tokens."""

import re
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from tokenizers import Regex, models, pre_tokenizers
from transformers import AutoTokenizer

from shotpick.corpus.languages import base_language
from shotpick.errors import ShotpickError
from shotpick.generate.backend import Model


class Tokenizer:
    def __init__(self, folder: Path, model: Model, source: str, target: str) -> None:
        self._tokenizer = AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
        self._name = model.name
        self._prefix = model.filled_prefix(source, target)
        self._is_lost: dict[str, bool] = {}
        _let_special_strings_be_text(self._tokenizer)

        has_template = bool(self._tokenizer.chat_template)
        if model.chat and not has_template:
            raise ShotpickError(f"The model {model.name} has no chat template. Leave `chat` unset.")
        self.chat = has_template if model.chat is None else model.chat

        if hasattr(self._tokenizer, "lang_code_to_id"):
            # Target text is encoded without a language token, but the tokenizer insists on knowing one.
            self._tokenizer.src_lang = self._tokenizer.tgt_lang = self._own_code(source)

    @property
    def end_token(self) -> int | None:
        return self._tokenizer.eos_token_id

    def language_token(self, code: str) -> int:
        own_code = self._own_code(code)
        return self._tokenizer.lang_code_to_id[own_code]

    def encode_prompts(self, texts: Sequence[str], special_tokens: bool = False) -> list[list[int]]:
        """All that the model reads for each text: the source prefix, chat template and end marks too."""
        prompts = [self._prefix + text for text in texts]
        if not prompts:
            return []
        if self.chat:
            chats = [[{"role": "user", "content": prompt}] for prompt in prompts]
            return self._tokenizer.apply_chat_template(
                chats, add_generation_prompt=True, sanitize_control_tokens=True, enable_thinking=False
            )["input_ids"]
        return self._tokenizer(prompts, split_special_tokens=not special_tokens, verbose=False)["input_ids"]

    def encode_target(self, text: str) -> list[int]:
        """The tokens with which an encoder-decoder model would write `text`, without start or end marks."""
        return self._target_tokenizer(
            text_target=text, add_special_tokens=False, split_special_tokens=True, verbose=False
        )["input_ids"]

    def decode(self, tokens: Sequence[int], special_tokens: bool = False) -> str:
        return self._tokenizer.decode(
            list(tokens), skip_special_tokens=not special_tokens, clean_up_tokenization_spaces=False
        )

    def unencodable(self, text: str) -> set[str]:
        characters = {character for character in text if not character.isspace()}
        for character in characters - self._is_lost.keys():
            tokens = self._tokenizer.encode(character, add_special_tokens=False)
            self._is_lost[character] = not tokens or self._tokenizer.unk_token_id in tokens
        return {character for character in characters if self._is_lost[character]}

    def _own_code(self, code: str) -> str:
        """A multilingual model's spelling of a language code."""
        known = getattr(self._tokenizer, "lang_code_to_id", {})
        for own_code in (code, base_language(code)):
            if own_code in known:
                return own_code
        cure = f"It knows {', '.join(known)}." if known else "Turn `target_language_token` off."
        raise ShotpickError(f"The model {self._name} has no token for the language {code}. {cure}")

    @cached_property
    def _target_tokenizer(self) -> Any:
        forward = self._tokenizer
        if not hasattr(forward, "tgt_vocab_file"):
            return forward
        # FSMT's tokenizer reads even `text_target` with the source's rules and vocabulary: turn it round.
        return type(forward)(
            langs=[forward.tgt_lang, forward.src_lang],
            src_vocab_file=forward.tgt_vocab_file,
            tgt_vocab_file=forward.src_vocab_file,
            merges_file=forward.merges_file,
        )


def _let_special_strings_be_text(tokenizer: Any) -> None:
    """Make `split_special_tokens` work for Unigram vocabularies, such as T5's and XGLM's.

    They list `</s>` among their ordinary pieces and find it there, unless it is first cut in two.
    """
    backend = getattr(tokenizer, "backend_tokenizer", None)
    if backend is None or not isinstance(backend.model, models.Unigram):
        return
    rests: dict[str, list[str]] = {}
    for token in tokenizer.all_special_tokens:
        rests.setdefault(re.escape(token[0]), []).append(re.escape(token[1:]))
    first_character = "|".join(f"{first}(?={'|'.join(rest)})" for first, rest in rests.items())
    cut = pre_tokenizers.Split(Regex(first_character), "merged_with_previous")
    backend.pre_tokenizer = pre_tokenizers.Sequence(list(filter(None, [backend.pre_tokenizer, cut])))
