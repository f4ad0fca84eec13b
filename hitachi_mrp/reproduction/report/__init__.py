"""report.html, and the parts that such a page is made of."""

from hitachi_mrp.reproduction.report.sections import write_report

__all__ = ["write_report"]
