"""Scores, the alignment of predicted to gold events, kinds of error, and significance."""

from egraph.evaluation.calibration import calibration_error
from egraph.evaluation.counts import Accuracy, Counts, Recall, Scores
from egraph.evaluation.differences import Difference
from egraph.evaluation.gains import error_kinds
from egraph.evaluation.kinds import Kind
from egraph.evaluation.labels import breakdown
from egraph.evaluation.scoring import evaluate
from egraph.evaluation.significance import bootstrap, mean_and_deviation, paired_test
from egraph.evaluation.structures import structure_recall

__all__ = [
    "Accuracy",
    "Counts",
    "Difference",
    "Kind",
    "Recall",
    "Scores",
    "bootstrap",
    "breakdown",
    "calibration_error",
    "error_kinds",
    "evaluate",
    "mean_and_deviation",
    "paired_test",
    "structure_recall",
]
