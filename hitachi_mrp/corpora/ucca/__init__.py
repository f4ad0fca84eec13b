"""The UCCA corpora: their archives, and the conversion of Wiki to the guidelines that the task follows."""
