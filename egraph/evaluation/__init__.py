"""Scores, the alignment of predicted to gold events, kinds of error, and significance."""

from egraph.evaluation.calibration import calibration_error
from egraph.evaluation.counts import Accuracy, Counts, Recall, Scores
from egraph.evaluation.scoring import evaluate
from egraph.evaluation.structures import structure_recall

__all__ = ["Accuracy", "Counts", "Recall", "Scores", "calibration_error", "evaluate", "structure_recall"]
