"""The diary: each day told in Markdown, from journal records alone."""

import datetime
from pathlib import Path

from crofter.core.prompts import Prompts
from crofter.core.values import Event, Position
from crofter.store import lines
from crofter.store.markdown import inert


class Diary:
    def __init__(self, folder: Path, prompts: Prompts) -> None:
        self._folder = folder
        self._prompts = prompts
        self._met_today: set[str] = set()
        self._today = ""

    def read(self, day: datetime.date) -> str:
        path = self._folder / f"{day}.md"
        return path.read_text(encoding="utf-8", errors="replace") if path.exists() else ""

    def follow(self, event: Event) -> None:
        """Listens to the journal, and writes down what is worth telling."""
        stamp = event.data["ts"]
        if stamp[:10] != self._today:
            self._today = stamp[:10]
            self._met_today.clear()
        phrase = self._phrase_for(event)
        if phrase not in self._prompts.phrases:
            return
        values = {key: inert(_spoken(key, value)) for key, value in event.data.items()}
        path = self._folder / f"{self._today}.md"
        heading = "" if path.exists() else f"# {self._today}\n\n"
        lines.append_text(path, f"{heading}- {stamp[11:16]} {self._prompts.phrase(phrase, **values)}", sync=False)

    def _phrase_for(self, event: Event) -> str | None:
        data = event.data
        if event.kind == "heard":
            first_today = data["speaker"] not in self._met_today
            self._met_today.add(data["speaker"])
            return "diary.met" if first_today else None
        if event.kind == "outcome":
            general, own = f"diary.{data['status']}", f"diary.{data['status']}.{data['action']}"
            return (own if own in self._prompts.phrases else general) if data.get("notable") else None
        return "diary.died.told" if event.kind == "died" and data.get("message") else f"diary.{event.kind}"


def _spoken(key: str, value: object) -> str:
    return str(Position(*value) if key == "position" and isinstance(value, list | tuple) else value)
