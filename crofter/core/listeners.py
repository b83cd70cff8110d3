"""A list of listeners, each of which is called with every event."""

import contextlib
import logging
from collections.abc import Callable, Iterator

from crofter.core.values import Event

Listener = Callable[[Event], None]


class Listeners:
    def __init__(self) -> None:
        self._listeners: list[Listener] = []
        self._is_reporting = False

    def add(self, listener: Listener) -> None:
        self._listeners.append(listener)

    @contextlib.contextmanager
    def during(self, listener: Listener) -> Iterator[None]:
        self.add(listener)
        try:
            yield
        finally:
            self._listeners.remove(listener)

    @contextlib.contextmanager
    def until_closed(self, stack: contextlib.ExitStack) -> Iterator[None]:
        """Those that are added within this listen until the stack is closed."""
        before = len(self._listeners)
        yield
        for listener in self._listeners[before:]:
            stack.callback(self._listeners.remove, listener)

    def tell(self, event: Event) -> None:
        for listener in tuple(self._listeners):
            try:
                listener(event)
            except Exception:
                # One broken listener must not keep the event from the rest.
                self._report(event)

    def _report(self, event: Event) -> None:
        """The log may be told to these same listeners, so a failure at that is not reported in turn."""
        if self._is_reporting:
            return
        self._is_reporting = True
        try:
            logging.getLogger(__name__).exception("A listener failed on a %s event", event.kind)
        finally:
            self._is_reporting = False
