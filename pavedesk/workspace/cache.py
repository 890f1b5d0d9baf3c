"""Keeping what is derived from a project, for views that ask for it at every click."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast
from weakref import WeakKeyDictionary

from pavedesk.domain.network import Network
from pavedesk.workspace.state.section_filter import Filter
from pavedesk.workspace.state.slots import NETWORK
from pavedesk.workspace.state.snapshot import Slot, Snapshot

F = TypeVar("F", bound=Callable[..., Any])


def cached_by(*slots: Slot[Any] | str) -> Callable[[F], F]:
    """For a function of a snapshot that reads only the network and these slots. A text names all that begin so.

    The function sees no filter. Its result is shared, so nobody may change it. It is kept for as long as the network
    is in memory, so it must not refer to the network.
    """

    def decorate(function: F) -> F:
        kept: WeakKeyDictionary[Network, tuple[object, dict[object, object]]] = WeakKeyDictionary()

        @wraps(function)
        def cached(snapshot: Snapshot, *arguments: object) -> object:
            keys = (key for slot in slots for key in (snapshot.keys(slot) if isinstance(slot, str) else [slot.key]))
            network, versions = snapshot.get(NETWORK), {key: snapshot.version(key) for key in keys}
            made_from, results = kept.get(network, (None, {}))
            if made_from != versions:
                kept[network] = versions, (results := {})
            if arguments not in results:
                results[arguments] = function(snapshot.filtered(Filter()), *arguments)
            return results[arguments]

        return cast(F, cached)

    return decorate
