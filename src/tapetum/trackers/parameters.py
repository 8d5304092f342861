"""The degradation model's settings."""

from dataclasses import dataclass, fields
from numbers import Real

from tapetum.errors import InputError


@dataclass(frozen=True)
class SdmParameters:
    """A merge factor is a cue's share of the score; a rate is how much of a model one frame replaces."""

    flow_merge: float = 0.15
    """The paper's. 0 leaves the flow cue out."""
    flow_rate: float = 0.20
    """The paper's: motion changes much faster than looks do."""
    flow_steering: bool = True
    """Whether a weak match is tried again where the picture's motion has carried the target."""
    colour_merge: float = 0.3
    """Staple's, like the three rates below. The gradient cue has what the other two cues leave."""
    colour_rate: float = 0.04
    gradient_rate: float = 0.01
    scale_rate: float = 0.025
    lost_below: float = 0.33
    """The confidence under which the target is lost, and nothing is learnt."""

    def __post_init__(self) -> None:
        for field in fields(self):
            value = getattr(self, field.name)
            if field.type is bool:
                if value not in (True, False):
                    raise InputError(f"{field.name} must be true or false, not {value!r}")
            elif not (isinstance(value, Real) and 0 <= float(value) <= 1):
                raise InputError(f"{field.name} must be from 0 to 1, not {value!r}")
        if self.flow_merge + self.colour_merge >= 1:
            raise InputError("flow_merge and colour_merge must add up to less than 1")
