"""Hitachi at MRP 2019: its experiment, tables, ablations and audit."""
