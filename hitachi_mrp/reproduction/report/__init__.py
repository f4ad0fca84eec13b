"""report.html, and the parts that such a page is made of."""
