"""Training: presets, targets, matching, losses and the loop."""

from egraph.training.run import train
from egraph.training.settings import PRESETS, Settings

__all__ = ["PRESETS", "Settings", "train"]
