"""Reports: one self-contained page, with its plots as PDF and its tables as CSV and LaTeX."""

from tapetum.errors import require_extra

require_extra("report", "jinja2", "matplotlib")
