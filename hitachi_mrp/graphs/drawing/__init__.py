"""Pictures of graphs, as SVG, PNG or DOT, through the Graphviz that pygraphviz bundles."""

from hitachi_mrp.graphs.drawing.pictures import compose, draw, notebook_svg, render

__all__ = ["compose", "draw", "notebook_svg", "render"]
