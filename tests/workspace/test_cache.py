import weakref

from pavedesk.domain.limits import Limits
from pavedesk.domain.network import Network
from pavedesk.workspace.cache import cached_by
from pavedesk.workspace.state.project import Workspace
from pavedesk.workspace.state.section_filter import Filter
from pavedesk.workspace.state.slots import LIMITS, NETWORK, PREFERENCES, Preferences


class Result:
    def __init__(self, snapshot, *_):
        self.filter = snapshot.filter


def test_a_result_lasts_until_what_it_reads_has_changed(tmp_path):
    derived, of_all = cached_by(LIMITS)(Result), cached_by("")(Result)
    snapshot = Workspace.new(tmp_path / "roads.pavedesk").snapshot.put(NETWORK, Network())
    first = derived(snapshot.filtered(Filter({"district": ("North",)})), 1)
    in_us_units = snapshot.put(PREFERENCES, Preferences(units="us"))
    assert not first.filter
    assert derived(in_us_units, 1) is first
    assert of_all(in_us_units) is not of_all(snapshot)
    assert derived(snapshot, 2) is not first
    assert derived(snapshot.put(NETWORK, Network()), 1) is not first
    assert derived(snapshot.put(LIMITS, Limits()), 1) is not first


def test_a_result_goes_with_its_network(tmp_path):
    derived = cached_by()(Result)
    snapshot = Workspace.new(tmp_path / "roads.pavedesk").snapshot.put(NETWORK, Network())
    result = weakref.ref(derived(snapshot))
    assert result()
    del snapshot
    assert result() is None
