"""The project file: one SQLite database of records that never change, and of pointers to the current ones.

Every call opens its own connection, so any thread may read, and no lock is held between calls.
docs/project-file.md describes the format.
"""

import json
import shutil
import sqlite3
import struct
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import TypeVar

import msgspec
import numpy as np

from pavedesk.runtime.errors import Action, Refusal, Remedy
from pavedesk.runtime.files import long_path, replacing, retried, sqlite_uri
from pavedesk.storage.backups import Backup, Reason, backups_of, new_backup
from pavedesk.storage.records import Blob, Record, decode, digest_of
from pavedesk.storage.upgrades import current_format

T = TypeVar("T")

APPLICATION_ID = int.from_bytes(b"PAVE")
UNDO_STEPS = 30

# SQLite refuses a value past 1 GB, and copies each in memory, which is quickest if it fits the processor's cache.
_PIECE_BYTES = 1 << 18

# On POSIX, closing a file drops every lock that the process has on it, so a header is never read during a write.
_WRITING = threading.RLock()

# How long a lock that another program holds is waited for. SQLite's own wait cannot be ended, so it waits in steps.
_LOCK_SECONDS, _LOCK_STEP_SECONDS = 30, 0.1
_NO_WAITING = threading.Event()

_SCHEMA = f"""
PRAGMA page_size = 16384;
PRAGMA auto_vacuum = FULL;
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = 1;
CREATE TABLE blobs (digest TEXT NOT NULL, piece INTEGER NOT NULL, content BLOB NOT NULL, PRIMARY KEY (digest, piece));
CREATE TABLE records (digest TEXT PRIMARY KEY, made_from TEXT NOT NULL, blobs TEXT NOT NULL, document TEXT NOT NULL);
CREATE TABLE current (key TEXT PRIMARY KEY, record TEXT NOT NULL);
CREATE TABLE steps (id INTEGER PRIMARY KEY, label TEXT NOT NULL, undone INTEGER NOT NULL, moves TEXT NOT NULL);
"""

_COLLECT_RECORDS = """
DELETE FROM records WHERE digest NOT IN (
    SELECT record FROM current UNION SELECT atom FROM steps, json_tree(steps.moves) WHERE atom IS NOT NULL
)"""
_COLLECT_BLOBS = """
DELETE FROM blobs WHERE rowid IN (
    SELECT rowid FROM blobs WHERE digest NOT IN (SELECT value FROM records, json_each(records.blobs))
)"""


@dataclass(frozen=True)
class Pointer:
    digest: str
    made_from: dict[str, str]
    record: Record | None = field(default=None, compare=False)  # at hand if it holds no table, as settings do not


@dataclass(frozen=True)
class State:
    pointers: dict[str, Pointer] = field(default_factory=dict)
    undo: str = ""  # the label of the step that undo would take back
    redo: str = ""


@dataclass(frozen=True)
class Write:
    record: Record | None  # None removes the key
    undoable: bool


def _drop_journal(path: Path) -> None:
    """SQLite would play one that an earlier project of this name left behind into the new file."""
    retried(lambda: Path(f"{path}-journal").unlink(missing_ok=True))


def _copy(db: sqlite3.Connection, scratch: Path) -> None:
    """Page for page. A failure is an OSError, as for any other file that is being written."""
    try:
        with closing(sqlite3.connect(sqlite_uri(scratch, "rw"), uri=True)) as copy:
            copy.execute("PRAGMA journal_mode = OFF")
            db.backup(copy)
    except sqlite3.OperationalError as error:
        raise OSError(str(error)) from error


def project_to_restore(refusal: Refusal) -> Path | None:
    """The project that was refused as damaged or missing, if it has backups."""
    remedy = refusal.remedy
    return Path(remedy.subject) if isinstance(remedy, Remedy) and remedy.action is Action.RESTORE else None


@contextmanager
def without_waiting() -> Iterator[None]:
    """Meanwhile, every thread that waits for another program's lock gives up."""
    _NO_WAITING.set()
    try:
        yield
    finally:
        _NO_WAITING.clear()


def _when_unlocked(db: sqlite3.Connection, statement: str) -> None:
    deadline = time.monotonic() + _LOCK_SECONDS
    while True:
        try:
            db.execute(statement).fetchall()
        except sqlite3.OperationalError as error:
            busy = error.sqlite_errorcode & 0xFF == sqlite3.SQLITE_BUSY
            if not busy or _NO_WAITING.is_set() or time.monotonic() > deadline:
                raise
        else:
            return


class ProjectFile:
    def __init__(self, path: Path) -> None:
        try:
            self.path = long_path(path.resolve())
        except OSError as error:  # as from a share that has gone, or wants a password
            raise Refusal(f"{path} cannot be reached: {error.strerror}.", "Check the drive.") from error

    def check(self) -> None:
        """Refuse a file that is not a sound project of a known format. Foreign files never reach SQLite."""
        name = self.path.name
        try:
            with _WRITING, self.path.open("rb") as file:
                header = file.read(100)
        except OSError as error:
            advice = "Check the name and the folder."
            remedy = self._restore_or(advice) if isinstance(error, FileNotFoundError) else advice
            raise Refusal(f"{self.path} cannot be opened: {error.strerror}.", remedy) from error
        if len(header) < 100 or not header.startswith(b"SQLite format 3\0") or header[68:72] != b"PAVE":
            remedy = self._restore_or("Choose a .pavedesk file, or a new name.")
            raise Refusal(f"{name} is not a PaveDesk project.", remedy)
        (version,) = struct.unpack_from(">I", header, 60)
        self._check_format(version)
        with self._reading() as db:
            if version < 1 or db.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
                raise self._damaged()

    def verify(self) -> None:
        """`check`, and refuse a file in which any value differs from its digest. It reads them all."""
        self.check()
        with self._reading() as db:
            for (digest,) in db.execute("SELECT digest FROM records").fetchall():
                if self._record(db, digest).digest != digest:
                    raise self._damaged()
            self._state(db)

    def state(self) -> State:
        with self._reading() as db:
            return self._state(db)

    def read(self, key: str, pointer: Pointer, kind: type[T]) -> T:
        """The value. The file is opened only for a record that the pointer does not have at hand."""
        if (record := pointer.record) is None:
            with self._reading() as db:
                record = self._record(db, pointer.digest)
        if record.digest != pointer.digest:
            raise self._damaged()
        with self._explaining():
            return decode(record, key, kind)

    def commit(self, label: str, writes: Mapping[str, Write], expected: Mapping[str, str]) -> None:
        """Make all of `writes` or none, provided that each key of `expected` still has that digest ("" for none)."""
        blobs = (blob for write in writes.values() if write.record for blob in write.record.blobs.values())
        self._back_up_before_upgrade()
        self._back_up_daily(sum(len(piece) for blob in blobs for piece in blob))
        with self._transaction() as db:
            current = dict(db.execute("SELECT key, record FROM current"))
            if any(current.get(key, "") != digest for key, digest in expected.items()):
                raise Refusal(f"The project changed in the meantime, so '{label}' was not saved.", "Do it again.")
            self._raise_format(db)
            moves = {}
            for key, write in writes.items():
                before, after = current.get(key), write.record.digest if write.record else None
                if write.record:
                    self._insert(db, write.record)
                self._point(db, key, after)
                if write.undoable and before != after:
                    moves[key] = (before, after)
            if moves:
                db.execute("DELETE FROM steps WHERE undone")
                db.execute("INSERT INTO steps (label, undone, moves) VALUES (?, 0, ?)", (label, json.dumps(moves)))
                db.execute("DELETE FROM steps WHERE id <= last_insert_rowid() - ?", (UNDO_STEPS,))
            db.execute(_COLLECT_RECORDS)
            db.execute(_COLLECT_BLOBS)

    def step(self, *, back: bool, seen: State) -> None:
        """Undo or redo one change, provided that the file is still as the caller has `seen` it."""
        self._back_up_daily(0)
        with self._transaction() as db:
            if self._state(db) != seen:
                raise Refusal("The project was changed in another window.", "Look at it again before you undo.")
            if step := self._next_step(db, back=back):
                number, _, moves = step
                for key, (before, after) in json.loads(moves).items():
                    self._point(db, key, before if back else after)
                db.execute("UPDATE steps SET undone = ? WHERE id = ?", (back, number))

    def create(self, *, replace: bool = False) -> None:
        if self.path.exists() and not replace:
            raise Refusal(f"{self.path} already exists.", "Choose another name.")
        self._back_up_before_replacement()
        with closing(sqlite3.connect(":memory:")) as db, replacing(self.path) as scratch:
            db.executescript(_SCHEMA)
            scratch.write_bytes(db.serialize())
            _drop_journal(self.path)

    def copy_to(self, path: Path) -> None:
        target = ProjectFile(path)
        target._back_up_before_replacement()
        self._copy_over(target.path)

    def restore(self, backup: Backup) -> None:
        """Become the backup, once all of it has been checked and what is here now has been backed up."""
        source = ProjectFile(backup.path)
        source.verify()
        with _WRITING:
            try:
                self.check()
                self.state()
            except Refusal as refusal:
                if not project_to_restore(refusal):
                    raise
                if self.path.exists():
                    with new_backup(self.path, Reason.DAMAGED) as scratch:
                        shutil.copyfile(self.path, scratch)
                source._copy_over(self.path)
                return
            with source._reading() as earlier, self._connected() as db:
                # One lock for both copies, so that no other computer's change can fall between them.
                _when_unlocked(db, "BEGIN EXCLUSIVE")
                db.execute("PRAGMA locking_mode = EXCLUSIVE")
                db.execute("COMMIT")
                self._back_up(db, Reason.RESTORE)
                earlier.backup(db)

    def _copy_over(self, path: Path) -> None:
        with self._reading() as db, replacing(path) as scratch:
            _copy(db, scratch)
            _drop_journal(path)

    def _back_up(self, db: sqlite3.Connection, reason: Reason) -> None:
        with new_backup(self.path, reason) as scratch:
            _copy(db, scratch)

    def _back_up_daily(self, incoming_bytes: int) -> None:
        """If the file was last changed before today. It never stands in a change's way, nor takes its room."""
        with suppress(OSError, Refusal):
            found, today = self.path.stat(), date.today()
            if (
                date.fromtimestamp(found.st_mtime) < today
                and all(backup.made.date() != today for backup in backups_of(self.path))
                and shutil.disk_usage(self.path.parent).free > 2 * found.st_size + incoming_bytes
            ):
                with self._reading() as db:
                    self._back_up(db, Reason.DAILY)

    def _back_up_before_upgrade(self) -> None:
        with self._reading() as db:
            (version,) = db.execute("PRAGMA user_version").fetchone()
            if version < current_format() and db.execute("SELECT 1 FROM records").fetchone():
                try:
                    self._back_up(db, Reason.UPGRADE)
                except Refusal as refusal:
                    cause = f"{self.path.name} is of an earlier release, and is not changed without a backup."
                    raise Refusal(f"{cause} {refusal.cause}", refusal.remedy) from refusal

    def _back_up_before_replacement(self) -> None:
        """Of any project that is here. The user has agreed to lose it, so a failure stops nothing."""
        with suppress(Refusal):
            self.check()
            with self._reading() as db:
                self._back_up(db, Reason.REPLACEMENT)

    def _record(self, db: sqlite3.Connection, digest: str) -> Record:
        row = db.execute("SELECT * FROM records WHERE digest = ?", (digest,)).fetchone()
        if row is None:
            raise Refusal("The project was changed while this was being read.", "Try again.")
        _, made_from, blobs, document, *stored_format = row
        contents = {wanted: self._blob(db, wanted) for wanted in json.loads(blobs)}
        return Record(document, json.loads(made_from), contents, *(stored_format or [1]))

    def _blob(self, db: sqlite3.Connection, digest: str) -> Blob:
        (size,) = db.execute("SELECT total(length(content)) FROM blobs WHERE digest = ?", (digest,)).fetchone()
        content, filled = np.empty(int(size), "uint8").data, 0
        for (piece,) in db.execute("SELECT content FROM blobs WHERE digest = ? ORDER BY piece", (digest,)):
            if not isinstance(piece, bytes):
                raise self._damaged()
            content[filled : (filled := filled + len(piece))] = piece
        if digest_of(content) != digest:
            raise self._damaged()
        return (content,)

    def _raise_format(self, db: sqlite3.Connection) -> None:
        """From its first change on, the file is closed to releases that would misread the new records."""
        (version,) = db.execute("PRAGMA user_version").fetchone()
        self._check_format(version)
        if version == 1 < current_format():
            db.execute("ALTER TABLE records ADD COLUMN format INTEGER NOT NULL DEFAULT 1")
        db.execute(f"PRAGMA user_version = {current_format()}")

    def _check_format(self, version: int) -> None:
        if version > current_format():
            raise Refusal(
                f"{self.path.name} was saved by a newer PaveDesk (format {version}; this one reads up to "
                f"{current_format()}).",
                "Update PaveDesk to open it.",
            )

    def _state(self, db: sqlite3.Connection) -> State:
        query = "SELECT key, record, made_from, blobs = '[]' FROM current LEFT JOIN records ON digest = record"
        rows = db.execute(query).fetchall()
        if any(made_from is None for _, _, made_from, _ in rows):
            raise self._damaged()
        undo, redo = (self._next_step(db, back=back) for back in (True, False))
        pointers = {
            key: Pointer(digest, json.loads(made_from), self._record(db, digest) if is_small else None)
            for key, digest, made_from, is_small in sorted(rows)
        }
        return State(pointers, undo[1] if undo else "", redo[1] if redo else "")

    @staticmethod
    def _next_step(db: sqlite3.Connection, *, back: bool) -> tuple[int, str, str] | None:
        which = "NOT undone ORDER BY id DESC" if back else "undone ORDER BY id"
        step: tuple[int, str, str] | None = db.execute(f"SELECT id, label, moves FROM steps WHERE {which}").fetchone()
        return step

    @staticmethod
    def _insert(db: sqlite3.Connection, record: Record) -> None:
        for digest, content in record.blobs.items():
            if not db.execute("SELECT 1 FROM blobs WHERE digest = ?", (digest,)).fetchone():
                views = (memoryview(part) for part in content)
                pieces = (view[at : at + _PIECE_BYTES] for view in views for at in range(0, len(view), _PIECE_BYTES))
                db.executemany("INSERT INTO blobs VALUES (?, ?, ?)", ((digest, *each) for each in enumerate(pieces)))
        fields = [record.digest, json.dumps(record.made_from), json.dumps(list(record.blobs)), record.document]
        fields += [str(record.format)] * (record.format > 1)
        db.execute(f"INSERT OR IGNORE INTO records VALUES ({', '.join('?' * len(fields))})", fields)

    @staticmethod
    def _point(db: sqlite3.Connection, key: str, digest: str | None) -> None:
        db.execute("DELETE FROM current WHERE key = ?", (key,))
        if digest:
            db.execute("INSERT INTO current VALUES (?, ?)", (key, digest))

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        with _WRITING, self._connected() as db:
            _when_unlocked(db, "BEGIN IMMEDIATE")
            yield db
            _when_unlocked(db, "COMMIT")

    @contextmanager
    def _reading(self) -> Iterator[sqlite3.Connection]:
        with self._connected() as db:
            db.execute("BEGIN")
            _when_unlocked(db, "SELECT 1 FROM sqlite_master LIMIT 1")  # which takes the lock for all that follows
            yield db

    @contextmanager
    def _connected(self) -> Iterator[sqlite3.Connection]:
        """Closing rolls back what was not committed. The rollback journal, unlike WAL, is safe on a shared drive."""
        uri = sqlite_uri(self.path, "rw")
        with (
            self._explaining(),
            closing(sqlite3.connect(uri, _LOCK_STEP_SECONDS, uri=True, isolation_level=None)) as db,
        ):
            db.execute("PRAGMA trusted_schema = OFF")
            db.execute("PRAGMA secure_delete = OFF")
            yield db

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            raise self._explained(error) from error
        except (msgspec.ValidationError, json.JSONDecodeError) as error:
            raise self._damaged() from error

    def _explained(self, error: sqlite3.DatabaseError) -> Refusal:
        name = self.path.name
        # The low byte is the primary code; errors that the sqlite3 module raises itself have none.
        match getattr(error, "sqlite_errorcode", 0) & 0xFF:
            case sqlite3.SQLITE_BUSY | sqlite3.SQLITE_LOCKED:
                return Refusal(f"{name} is being saved by another window or computer.", "Try again in a moment.")
            case sqlite3.SQLITE_FULL:
                return Refusal(f"The disk is full, so the change to {name} was not saved.", "Free some space.")
            case sqlite3.SQLITE_READONLY | sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_PERM:
                return Refusal(
                    f"{name} or its folder is read-only or out of reach, so nothing was changed.",
                    "Work on a copy in a folder that you can write to.",
                )
            case sqlite3.SQLITE_IOERR:
                return Refusal(f"The disk or drive that holds {name} failed or is full. Nothing was changed.")
        return self._damaged()

    def _damaged(self) -> Refusal:
        remedy = self._restore_or("Use another copy of it, if you have one.")
        return Refusal(f"{self.path.name} is damaged, and was left as it is.", remedy)

    def _restore_or(self, advice: str) -> Remedy | str:
        return Remedy(Action.RESTORE, str(self.path)) if backups_of(self.path) else advice
