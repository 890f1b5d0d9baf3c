"""A frozen view of a project, and the changes that are prepared from one.

A use case is a function from a snapshot to a change, so it can run on any thread:

    def set_limits(snapshot, limits):
        return snapshot.put(LIMITS, limits).change("Change limits")
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Generic, TypeVar, cast

from pavedesk.runtime.parallel import run_parallel
from pavedesk.runtime.progress import SILENT, Progress
from pavedesk.storage.project_file import Pointer, ProjectFile, Write
from pavedesk.storage.records import Record, encode
from pavedesk.workspace.state.section_filter import Filter

T = TypeVar("T")


@dataclass(frozen=True)
class Slot(Generic[T]):
    """A named place in the project. The fields of `kind` are part of the file format."""

    key: str
    kind: type[T]
    default: Callable[[], T] | None = None
    undoable: bool = True  # False for bulky results that can be made again


@dataclass(frozen=True)
class Change:
    label: str  # completes "Undo …"
    writes: Mapping[str, Write]
    expected: Mapping[str, str]
    values: Mapping[str, object]  # by digest, so that what was just made is not read back


@dataclass(frozen=True, eq=False)
class Snapshot:
    _file: ProjectFile
    _saved: Mapping[str, Pointer]
    _cache: dict[str, object]
    _writes: Mapping[str, Write] = field(default_factory=dict)
    _values: Mapping[str, object] = field(default_factory=dict)
    filter: Filter = field(default_factory=Filter)  # see `workspace.filter`; it is never saved

    @property
    def name(self) -> str:
        return self._file.path.stem

    def filtered(self, shown: Filter) -> "Snapshot":
        """The same project, of which views and exports show only these sections. Its drafts keep the filter."""
        return self if shown == self.filter else replace(self, filter=shown)

    def find(self, slot: Slot[T]) -> T | None:
        """The slot's value, or None. The first look at a saved value that holds a table reads the file."""
        digest = self.version(slot)
        if not digest:
            return None
        if digest in self._values:
            return cast(T, self._values[digest])
        if digest not in self._cache:
            self._cache[digest] = self._file.read(slot.key, self._saved[slot.key], slot.kind)
        return cast(T, self._cache[digest])

    def get(self, slot: Slot[T]) -> T:
        """The slot's value, or its default."""
        if (value := self.find(slot)) is not None:
            return value
        if slot.default is None:
            raise KeyError(slot.key)
        return slot.default()

    def get_all(self, slots: Sequence[Slot[T]]) -> list[T]:
        """As `get` for each, but sooner where several large values have yet to be read."""
        unread = [slot for slot in slots if self.version(slot) not in {*self._values, *self._cache.copy()}]
        if len(unread) > 1:
            run_parallel([partial(lambda slot, _: self.find(slot), slot) for slot in unread], SILENT)
        return [self.get(slot) for slot in slots]

    def keys(self, prefix: str = "") -> list[str]:
        """The keys in use that start with `prefix`, sorted."""
        return sorted(key for key in {*self._saved, *self._writes} if key.startswith(prefix) and self._pointer(key))

    def version(self, slot: Slot[Any] | str) -> str:
        """A digest that changes whenever the value does; empty while there is none."""
        pointer = self._pointer(_key(slot))
        return pointer.digest if pointer else ""

    def is_out_of_date(self, slot: Slot[Any] | str) -> bool:
        """Whether anything that made this result has changed since, or is itself out of date."""
        return bool(self.changed_sources(slot))

    def changed_sources(self, slot: Slot[Any] | str) -> list[str]:
        """The keys whose change has put this result out of date, directly or by way of another result."""
        pointer, keys = self._pointer(_key(slot)), []
        for key, digest in (pointer.made_from if pointer else {}).items():
            keys += [key] if self.version(key) != digest else self.changed_sources(key)
        return keys

    def put(self, slot: Slot[T], value: T, made_from: Iterable[Slot[Any] | str] = ()) -> "Snapshot":
        """A draft in which the slot holds `value`. A result names the slots that it was `made_from`."""
        return self._with(slot, value, encode(value, {_key(source): self.version(source) for source in made_from}))

    def put_all(self, values: Sequence[tuple[Slot[T], T]], progress: Progress) -> "Snapshot":
        """As `put` for each, but sooner where they hold large tables, which are packed side by side."""
        records = run_parallel([partial(lambda value, _: encode(value, {}), value) for _, value in values], progress)
        draft = self
        for (slot, value), record in zip(values, records, strict=True):
            draft = draft._with(slot, value, record)
        return draft

    def _with(self, slot: Slot[T], value: T, record: Record) -> "Snapshot":
        writes = {**self._writes, slot.key: Write(record, slot.undoable)}
        return replace(self, _writes=writes, _values={**self._values, record.digest: value})

    def drop(self, slot: Slot[Any]) -> "Snapshot":
        """A draft in which the slot is empty."""
        return replace(self, _writes={**self._writes, slot.key: Write(None, slot.undoable)})

    def change(self, label: str) -> Change:
        """What this draft changes, for `Workspace.apply`."""
        guarded = set(self._writes)
        for write in self._writes.values():
            # A result may land out of date, but data that undo restores must agree with its sources.
            if write.record and write.undoable:
                guarded.update(write.record.made_from)
        expected = {key: self._saved[key].digest if key in self._saved else "" for key in guarded}
        return Change(label, self._writes, expected, self._values)

    def _pointer(self, key: str) -> Pointer | None:
        if key not in self._writes:
            return self._saved.get(key)
        record = self._writes[key].record
        return Pointer(record.digest, record.made_from) if record else None


def _key(slot: Slot[Any] | str) -> str:
    return slot if isinstance(slot, str) else slot.key
