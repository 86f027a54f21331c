"""The report: one page with the tables, the figures and the example browser."""
