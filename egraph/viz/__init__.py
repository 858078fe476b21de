"""Pictures of event graphs, and the error report."""

from egraph.viz.drawing import Comparison, Drawing, compare, draw
from egraph.viz.folder import SvgFolder
from egraph.viz.report import error_report

__all__ = ["Comparison", "Drawing", "SvgFolder", "compare", "draw", "error_report"]
