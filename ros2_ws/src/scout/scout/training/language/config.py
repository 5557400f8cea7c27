"""What `config/language.yaml` holds."""

from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt

from scout.training.config import LoopConfig, Section


class HeadConfig(Section):
    min_count: PositiveInt
    epochs: PositiveInt
    learning_rate: PositiveFloat
    dropout: float = Field(ge=0, lt=1)
    prune_below: NonNegativeFloat


class EncoderConfig(LoopConfig):
    pretrained: str  # a BERT's name on Hugging Face, or its folder
    layers: PositiveInt
    dropout: float = Field(ge=0, lt=1)


class LanguageConfig(Section):
    seed: int = Field(ge=0)
    min_word_count: PositiveInt
    phrased_sentences: PositiveInt
    held_out_every: int = Field(ge=2)
    text_head: HeadConfig
    literal_head: HeadConfig
    steps_head: HeadConfig
    source_head: HeadConfig | None = None
    encoder: EncoderConfig | None = None
