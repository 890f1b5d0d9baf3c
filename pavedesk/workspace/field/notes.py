"""Notes and photos of the roads. No result is made from them, so they put none out of date."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Annotated

import numpy as np
import pandas as pd

from pavedesk.domain.schema import DATE, INTEGER, TEXT, Schema, conform
from pavedesk.referencing.locator import Locator
from pavedesk.referencing.place import Place
from pavedesk.reports.columns import Column, filled
from pavedesk.reports.places import place_texts
from pavedesk.reports.workbook import Sheet
from pavedesk.runtime.errors import Refusal
from pavedesk.runtime.files import replacing
from pavedesk.storage.records import digest_of
from pavedesk.workspace.cache import cached_by
from pavedesk.workspace.data.adjustments import ADJUSTMENTS
from pavedesk.workspace.field.places import present_sections
from pavedesk.workspace.field.values import past_day
from pavedesk.workspace.state.slots import NETWORK, PREFERENCES
from pavedesk.workspace.state.snapshot import Slot, Snapshot

MAX_PHOTO_MB = 10
_SIGNATURES = (b"\xff\xd8\xff", b"\x89PNG\r\n\x1a\n")
NOTE_LIST = Schema(number=INTEGER, where=TEXT, date=DATE, inspector=TEXT, text=TEXT, photos=TEXT)


@dataclass(frozen=True, eq=False)
class PhotoFile:
    content: np.ndarray  # its bytes


@dataclass(frozen=True)
class Photo:
    name: str  # of the file that it came from
    digest: str

    @property
    def slot(self) -> Slot[PhotoFile]:
        return Slot(f"photo/{self.digest}", PhotoFile)


@dataclass(frozen=True)
class Note:
    places: tuple[Place, ...]  # by chainage, wherever that tells its sections from all others
    day: date
    text: str
    inspector: str = ""
    photos: tuple[Photo, ...] = ()


NOTES: Slot[tuple[Note, ...]] = Slot("notes", tuple[Note, ...], tuple)


def add_note(
    draft: Snapshot, place: Place, when: date | int | None, text: str, inspector: str = "", photos: Sequence[Path] = ()
) -> Snapshot:
    """A draft with a note on the sections at a place, dated today unless `when` is given. Photos are copied in."""
    if not (text.strip() or photos):
        raise Refusal("There is nothing to record.", "Give a reading, a note or a photo.")
    day = past_day(date.today() if when is None else when, "Give the day on which it was seen.")
    locator, kept = Locator(draft.get(NETWORK).sections), []
    positions = locator.require(place)
    places = [place] if place.from_m is not None and place.from_m != place.to_m else locator.places_of(positions)
    for path in photos:
        content = _picture(path)
        kept.append(photo := Photo(path.name, digest_of(content)[:24]))
        if not draft.version(photo.slot):
            draft = draft.put(photo.slot, PhotoFile(np.frombuffer(content, "uint8")))
    note = Note(tuple(places), day, text.strip(), inspector.strip(), tuple(dict.fromkeys(kept)))
    return draft.put(NOTES, (*draft.get(NOTES), note))


def remove_notes(draft: Snapshot, numbers: Collection[int]) -> Snapshot:
    """A draft without the notes of these numbers, which count from 1, or the photos that only they had."""
    notes = draft.get(NOTES)
    if any(number not in range(1, len(notes) + 1) for number in numbers):
        raise Refusal(f"There is no such note: the project has {len(notes):,}.", "Look at their list for its number.")
    kept = tuple(note for number, note in enumerate(notes, 1) if number not in numbers)
    used = {photo.digest for note in kept for photo in note.photos}
    for photo in (photo for note in notes for photo in note.photos if photo.digest not in used):
        draft = draft.drop(photo.slot)
    return draft.put(NOTES, kept)


@cached_by(NOTES, ADJUSTMENTS)
def notes_by_section(snapshot: Snapshot) -> dict[int, dict[int, Note]]:
    """For the position of each section that has any: its notes by their numbers, newest first."""
    locator, found = Locator(snapshot.get(NETWORK).sections), dict[int, dict[int, Note]]()
    for number, note in sorted(enumerate(snapshot.get(NOTES), 1), key=lambda pair: (pair[1].day, pair[0]))[::-1]:
        for place in note.places:
            for section in present_sections(snapshot, locator, place).tolist():
                found.setdefault(section, {})[number] = note
    return found


def photo_bytes(snapshot: Snapshot, photo: Photo) -> bytes:
    """The JPEG or PNG file, as it was added."""
    return snapshot.get(photo.slot).content.tobytes()


def notes_at(snapshot: Snapshot, place: Place | None) -> dict[int, Note]:
    """The notes on the sections at a place, or all, by their numbers."""
    notes = dict(enumerate(snapshot.get(NOTES), 1))
    if place is None:
        return notes
    by_section, sections = notes_by_section(snapshot), Locator(snapshot.get(NETWORK).sections).require(place)
    wanted = {number for section in by_section.keys() & sections.tolist() for number in by_section[section]}
    return {number: note for number, note in notes.items() if number in wanted}


def note_list(snapshot: Snapshot, place: Place | None = None) -> Annotated[pd.DataFrame, NOTE_LIST]:
    """`notes_at` as a table."""
    notes, units = notes_at(snapshot, place), snapshot.get(PREFERENCES).units
    places = [each for note in notes.values() for each in note.places]
    texts = dict(zip(places, place_texts(places, snapshot.get(NETWORK).sections, units), strict=True))
    rows = [
        (number, "; ".join(texts[each] for each in note.places), note.day, note.inspector, note.text, names)
        for number, note in notes.items()
        for names in [", ".join(photo.name for photo in note.photos)]
    ]
    return conform(pd.DataFrame(rows, columns=list(NOTE_LIST)), NOTE_LIST)


def notes_sheet(snapshot: Snapshot, place: Place | None = None) -> Sheet:
    table = note_list(snapshot, place)
    headings = ("No.", "Where", "Date", "Inspector", "Note", "Photos")
    return Sheet("Notes", table, filled(table, [Column(*pair) for pair in zip(NOTE_LIST, headings, strict=True)]))


def save_photos(snapshot: Snapshot, place: Place | None, folder: Path) -> None:
    """Write the photos of `notes_at` into a folder, each named for its note's number."""
    if not folder.is_dir():
        raise Refusal(f"The folder {folder} does not exist.", "Create it, or choose another.")
    for number, note in notes_at(snapshot, place).items():
        for count, photo in enumerate(note.photos, 1):
            content = photo_bytes(snapshot, photo)
            suffix = "jpg" if content.startswith(_SIGNATURES[0]) else "png"
            with replacing(folder / f"note-{number}-{count}.{suffix}") as path:
                path.write_bytes(content)


def _picture(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_PHOTO_MB * 10**6 + 1)
    except OSError as error:
        raise Refusal(f"The photo {path} cannot be read: {error.strerror}.") from None
    if not content.startswith(_SIGNATURES):
        raise Refusal(f"{path.name} is not a JPEG or PNG picture.", "Save it as one of those.")
    if len(content) > MAX_PHOTO_MB * 10**6:
        raise Refusal(f"{path.name} is past the limit of {MAX_PHOTO_MB} MB for a photo.", "Save it at a smaller size.")
    return content
