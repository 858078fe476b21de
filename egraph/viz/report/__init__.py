"""The error report: one web page that needs no network."""

from egraph.viz.report.document import error_report

__all__ = ["error_report"]
