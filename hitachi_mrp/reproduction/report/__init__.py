"""Tables, pages, plots and the error browser, for any experiment. Nothing here knows a paper."""
