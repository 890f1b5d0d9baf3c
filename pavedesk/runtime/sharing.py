"""When the parts of a job on tables are worth sharing between two cores."""

from collections.abc import Iterable

from pavedesk.runtime.parallel import Runner, run_in_turn, run_parallel

_MANY_ROWS = 10_000


def runner_for(rows: Iterable[int]) -> Runner:
    """For parts of so many rows each. Small ones are all Python, over which two threads would only quarrel."""
    return run_parallel if sum(count >= _MANY_ROWS for count in rows) > 1 else run_in_turn
