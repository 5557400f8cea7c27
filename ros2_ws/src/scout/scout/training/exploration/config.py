"""What `config/reasoner.yaml` holds."""

from pydantic import NonNegativeInt, PositiveInt

from scout.training.config import LoopConfig, Section, Share


class ReasonerConfig(Section):
    seed: NonNegativeInt
    held_out_rooms: tuple[int, ...]
    visits: PositiveInt  # to each train room
    kitchen_visits: PositiveInt
    steps_a_visit: PositiveInt
    random_share: Share  # of the choices; the rest are the best
    pictures_a_visit: NonNegativeInt
    training: LoopConfig
