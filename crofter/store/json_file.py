"""A small JSON file that is replaced whole, for what must outlast a restart but needs no history."""

import contextlib
import json
import logging
from itertools import count
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel

from crofter.store import disk

M = TypeVar("M", bound=BaseModel)


def read(path: Path, model: type[M]) -> M:
    """A missing file reads as the defaults."""
    return recall(path, model) or model()


def recall(path: Path, model: type[M]) -> M | None:
    """None for a missing file, and for a damaged one, which is set aside."""
    try:
        return _load(path, model)
    except OSError as error:
        logging.getLogger(__name__).warning("Cannot read %s (%s), so the bot does without it.", path, error.strerror)
        return None


def write(path: Path, value: BaseModel) -> None:
    """A full disk does not stop the bot."""
    try:
        commit(path, value)
    except disk.CannotWrite as error:
        logging.getLogger(__name__).warning("%s Until then, a restart will forget it.", error)


def commit(path: Path, value: BaseModel) -> None:
    """On disk when it returns; else raises `CannotWrite`."""
    try:
        # What is newer, damaged or unreadable is not written over.
        _load(path, type(value))
        disk.replace(path, json.dumps({**value.model_dump(mode="json"), "v": disk.FORMAT}).encode() + b"\n")
    except OSError as error:
        raise disk.cannot_write(path, error) from None


def _load(path: Path, model: type[M]) -> M | None:
    try:
        content = path.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return None
    with contextlib.suppress(ValueError, RecursionError):
        if isinstance(record := json.loads(content), dict):
            disk.check_version(path, record)
            return model.model_validate(record)
    names = (path.with_name(f"{path.name}.damaged-{number}") for number in count(1))
    aside = path.rename(next(name for name in names if not name.exists()))
    logging.getLogger(__name__).warning("%s is damaged, so a new one is started; the old one is %s.", path, aside.name)
    return None
