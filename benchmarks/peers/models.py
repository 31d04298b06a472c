"""The tensors of real language and vision models, drawn at random."""

# mypy: disable-error-code="import-not-found, import-untyped"

import math
import random
from dataclasses import dataclass
from typing import Any

import torch


@dataclass(frozen=True)
class Transformer:
    hidden: int
    heads: int
    inner: int  # Of its feed-forward layers.
    vocabulary: int  # Or its classes.
    lengths: tuple[int, ...]


TEXT = (77, 128, 333, 512, 1024, 2048)
TRANSFORMERS = (
    Transformer(384, 12, 1536, 30522, (64, 128, 256)),  # MiniLM
    Transformer(1024, 16, 4096, 30522, (128, 384, 512)),  # BERT large
    Transformer(768, 12, 3072, 50257, TEXT[:5]),  # GPT-2
    Transformer(896, 14, 4864, 151936, TEXT),  # Qwen2.5 0.5B
    Transformer(2304, 8, 9216, 256000, TEXT),  # Gemma 2 2B
    Transformer(4096, 32, 14336, 128256, TEXT),  # Llama 3 8B
    Transformer(512, 8, 2048, 51865, (1500,)),  # Whisper base
    Transformer(768, 12, 3072, 1000, (197, 577)),  # ViT-B/16
    Transformer(1024, 16, 4096, 1000, (257, 1370)),  # DINOv2 large
)

# Channels, and the side of the map.
FEATURE_MAPS = (
    *((64, 112), (256, 56), (512, 28), (1024, 14), (2048, 7)),  # ResNet-50
    *((96, 112), (144, 56), (240, 28), (672, 14), (1152, 7)),  # EfficientNet-B0
    *((288, 35), (768, 17)),  # Inception v3
    *((320, 64), (640, 32), (1280, 16)),  # Stable Diffusion's U-Net
)
IMAGE_SIDES = (224, 299, 384, 512, 640)
BATCHES = (1, 2, 4, 8, 16, 32, 64)

# In elements. Below the least, a call measures only its own fixed cost.
LEAST = 1 << 15
MOST = {"cpu": 1 << 25, "cuda": 1 << 27}


class UnsuitableError(Exception):
    """A drawn tensor is too large for the device."""


class Draw:
    """One model at one batch size and dtype, and tensors for it."""

    def __init__(self, chance: random.Random, device: str) -> None:
        self.device = device
        self.model = chance.choice(TRANSFORMERS)
        self.batch = chance.choice(BATCHES)
        self.length = chance.choice(self.model.lengths)
        self.channels, self.side = chance.choice(FEATURE_MAPS)
        self.image_side = chance.choice(IMAGE_SIDES)
        self.channels_last = chance.random() < 1 / 3
        self.half = chance.choice([torch.bfloat16, torch.float16])
        self.dtype = chance.choice([torch.float32, self.half])
        self.pick = chance.choice
        self.largest = 0

    def claim(self, *sizes: int) -> tuple[int, ...]:
        self.largest = max(self.largest, math.prod(sizes))
        if self.largest > MOST[self.device]:
            raise UnsuitableError
        return sizes

    def floats(self, *sizes: int, dtype: Any = None, low: float = -2, high: float = 2) -> Any:
        empty = torch.empty(self.claim(*sizes), dtype=dtype or self.dtype, device=self.device)
        return empty.uniform_(low, high)

    def positive(self, *sizes: int, dtype: Any = None) -> Any:
        return self.floats(*sizes, dtype=dtype, low=0.25, high=1)

    def integers(self, end: int, *sizes: int, dtype: Any = torch.int64) -> Any:
        return torch.randint(end, self.claim(*sizes), dtype=dtype, device=self.device)

    def mask(self, *sizes: int) -> Any:
        return self.integers(8, *sizes, dtype=torch.uint8) > 0

    @property
    def tokens(self) -> tuple[int, int]:
        return self.batch, self.length

    @property
    def head(self) -> int:
        return self.model.hidden // self.model.heads

    def hidden(self, dtype: Any = None) -> Any:
        return self.floats(*self.tokens, self.model.hidden, dtype=dtype)

    def inner(self) -> Any:
        return self.floats(*self.tokens, self.model.inner)

    def by_head(self) -> Any:
        """As attention sees a projection: with the heads before the tokens, and not copied."""
        return self.floats(*self.tokens, self.model.heads, self.head).transpose(1, 2)

    def scores(self) -> Any:
        return self.floats(self.batch, self.model.heads, self.length, self.length)

    def logits(self) -> Any:
        """Of each sequence's last token."""
        return self.floats(self.batch, self.model.vocabulary)

    def weights(self, dtype: Any = None) -> Any:
        return self.floats(self.model.inner, self.model.hidden, dtype=dtype)

    def features(self) -> Any:
        if self.channels_last:
            return self.floats(self.batch, self.side, self.side, self.channels).permute(0, 3, 1, 2)
        return self.floats(self.batch, self.channels, self.side, self.side)

    def pixels(self) -> Any:
        """Bytes, with the colours last."""
        sizes = (self.batch, self.image_side, self.image_side, 3)
        return self.integers(256, *sizes, dtype=torch.uint8)
