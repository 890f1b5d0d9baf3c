import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from pavedesk.runtime.caching import cached_property


@dataclass(frozen=True)
class Meeting:
    barrier: threading.Barrier

    @cached_property
    def arrival(self):
        return [self.barrier.wait()]


def test_two_objects_work_a_value_out_at_the_same_time_and_each_keeps_its_own():
    barrier = threading.Barrier(2, timeout=20)
    pair = [Meeting(barrier), Meeting(barrier)]
    with ThreadPoolExecutor(2) as pool:
        found = list(pool.map(lambda each: each.arrival, pair))
    assert sorted(found) == [[0], [1]]
    assert all(each.arrival is value for each, value in zip(pair, found, strict=True))
