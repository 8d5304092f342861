"""Everything that decides what a run learns. It imports no PyTorch, so `--help` can show it."""

from dataclasses import dataclass

from tapetum.training.rules import check_rules


@dataclass(frozen=True)
class Recipe:
    """The defaults suit fine-tuning."""

    steps: int = 1000
    batch: int = 48
    learning_rate: float = 3e-4
    seed: int = 0

    def __post_init__(self) -> None:
        rules = {"--steps is from 1 to ten million": 1 <= self.steps <= 1e7}
        check_rules(rules, batch=self.batch, learning_rate=self.learning_rate, seed=self.seed)
