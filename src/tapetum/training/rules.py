"""What a recipe must keep to. It imports no PyTorch, so a mistake is named at once."""

from tapetum.errors import InputError

_MOST_BATCH = 4096


def check_rules(own: dict[str, bool], *, batch: int, learning_rate: float, seed: int) -> None:
    """Name every broken rule. `own` says whether each of this recipe's is kept; the rest hold for all."""
    rules = {
        **own,
        f"--batch is from 1 to {_MOST_BATCH}": 1 <= batch <= _MOST_BATCH,
        "--learning-rate is above 0 and below 1": 0 < learning_rate < 1,
        "--seed is 0 or more, and fits in 64 bits": 0 <= seed < 2**64,
    }
    if broken := [rule for rule, kept in rules.items() if not kept]:
        raise InputError("; ".join(broken))
