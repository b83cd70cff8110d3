"""A small JSON file that is replaced whole, for what must outlast a restart but needs no history."""

import logging
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel

M = TypeVar("M", bound=BaseModel)


def read(path: Path, model: type[M]) -> M:
    """A missing or damaged file reads as the defaults."""
    try:
        return model.model_validate_json(path.read_bytes())
    except (OSError, ValueError):
        return model()


def write(path: Path, value: BaseModel) -> None:
    """A full disk does not stop the bot."""
    staged = path.with_suffix(".new")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        staged.write_text(value.model_dump_json() + "\n", encoding="utf-8")
        staged.replace(path)
    except OSError as error:
        logging.getLogger(__name__).warning("Cannot write %s (%s), so a restart will forget it.", path, error.strerror)
