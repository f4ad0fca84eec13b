"""Shows how far a workflow has come, and the time left: a live bar on a terminal, and lines in a log."""

import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from datetime import timedelta

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn


def time_left(costs: Mapping[str, float], shares: Mapping[str, float], elapsed: float) -> str:
    """Extrapolated from the work done so far."""
    done = sum(costs[name] * share for name, share in shares.items()) / sum(costs.values())
    if done < 0.05:
        return "time left not yet known"
    return f"about {timedelta(seconds=round(elapsed * (1 - done) / done))} left"


@contextmanager
def watching(costs: Mapping[str, float], console: Console) -> Iterator[Callable[[dict[str, float]], None]]:
    """Yields a function to call with the share done of each job that has started."""
    started = time.monotonic()
    finished: set[str] = set()
    columns = BarColumn(20), TimeElapsedColumn(), TextColumn("{task.description}", markup=False)
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("starting", total=sum(costs.values()))

        def watch(shares: dict[str, float]) -> None:
            left = time_left(costs, shares, time.monotonic() - started)
            for name, share in shares.items():
                if share == 1 and name not in finished:
                    finished.add(name)
                    if not console.is_terminal:  # a terminal has the bar instead
                        console.print(f"[{len(finished)}/{len(costs)}] {name} done; {left}")
            running = ", ".join(f"{name} {share:.0%}" for name, share in shares.items() if share < 1)
            completed = sum(costs[name] * share for name, share in shares.items())
            bar.update(task, completed=completed, description=f"{left}  {running}")

        yield watch
