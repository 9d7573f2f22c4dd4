"""Vega-Lite charts for the pages and for export."""
