"""Reports. A tool adds its own section with `@the_tool.reports`, made of the parts named here."""

from pathsieve.comparison.verdict import Answer
from pathsieve.reporting.content import Figure, Section, Table
from pathsieve.reporting.evidence import Evidence

__all__ = ["Answer", "Evidence", "Figure", "Section", "Table"]
