"""Our additions to the paper's system, as subclasses of its settings, codecs and heads.

`settings` declares the switches, which are off by default. The registry puts these classes in the place of
the paper's, and `frameworks` never imports them.
"""
