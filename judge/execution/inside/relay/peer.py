"""One end of the line. Either end may ask, and while it waits for the reply it serves the other's requests."""

import _thread
from abc import ABC, abstractmethod
from collections import namedtuple
from collections.abc import Sequence
from typing import Any

from judge.execution.inside.relay.codec import Decoder, Encoder, Snapshot
from judge.execution.inside.relay.links import Links


class Peer(ABC):
    """The messages are ["request", operation, values, keywords], ["return", changes, value], and
    ["raise", changes, error, note]. The last of the values belong to the keywords. Each message has one more part at
    its end, which is the news of the linked containers.
    """

    def __init__(self, links: Links) -> None:
        self.links = links
        self.decoding_depth = 0
        self.lock = _thread.RLock()
        self.lent: dict[int, Any] = {}  # this end's objects that the other has handles to, by their numbers
        self.record_types: dict[int, type] = {}  # the other end's named tuples, by their numbers there
        self.record_numbers: dict[type, int] = {}

    @abstractmethod
    def send(self, message: list[Any]) -> None: ...

    @abstractmethod
    def receive(self) -> list[Any]: ...

    @abstractmethod
    def perform(self, operation: str, arguments: list[Any], keywords: dict[str, Any]) -> Any: ...

    @abstractmethod
    def export(self, value: Any) -> Any:
        """The encoded form of what is not plain data."""

    @abstractmethod
    def note_on(self, error: BaseException) -> Any:
        """What the other end is told of an exception, besides the exception itself."""

    def request(self, operation: str, /, *arguments: Any, **keywords: Any) -> Any:
        with self.lock:
            news = self._news()
            encoder = Encoder(self)
            self.send(["request", operation, encoder.items([*arguments, *keywords.values()]), list(keywords), news])
            while (message := self.receive())[0] == "request":
                self.serve(message)
            value = self.read_reply(message, encoder.containers)
        if message[0] == "raise":
            raise self.error_from(value, message[3])
        return value

    def read_reply(self, message: list[Any], containers: Sequence[Any]) -> Any:
        self.decoding_depth += 1
        try:
            self._read_news(message[-1])
            decoder = Decoder(self, containers)
            decoder.apply(message[1])
            return decoder.value(message[2])
        finally:
            self.decoding_depth -= 1

    def read_request(self, message: list[Any], decoder: Decoder) -> tuple[str, list[Any], dict[str, Any]]:
        _, operation, encoded, names, news = message
        self.decoding_depth += 1
        try:
            self._read_news(news)
            values = decoder.items(encoded)
        finally:
            self.decoding_depth -= 1
        positional_count = len(values) - len(names)
        return operation, values[:positional_count], dict(zip(names, values[positional_count:], strict=True))

    def _news(self) -> list[Any]:
        """The containers that this end has changed, and the keys of those that it has unlinked.

        There are none while a message is being read, since a container may then be half filled.
        """
        if self.decoding_depth or not self.links.by_key:
            return []
        encoded = [Encoder(self).value(container) for container in self.links.changed()]
        return [encoded, self.links.prune()]

    def _read_news(self, news: list[Any]) -> None:
        if news:
            encoded, dropped = news
            for container in encoded:
                Decoder(self).value(container)
            for key in dropped:
                self.links.drop(key)

    def error_from(self, error: Any, note: Any) -> BaseException:
        raised: BaseException = error
        return raised

    def serve(self, message: list[Any]) -> None:
        decoder = Decoder(self)
        operation, arguments, keywords = self.read_request(message, decoder)
        snapshot = Snapshot(decoder.containers)
        try:
            value = self.perform(operation, arguments, keywords)
            news = self._news()
            encoder = Encoder(self, decoder.containers)
            reply = ["return", snapshot.changes(encoder), encoder.value(value), news]
        except BaseException as error:
            note = self.note_on(error)
            news = self._news()
            encoder = Encoder(self, decoder.containers)
            reply = ["raise", snapshot.changes(encoder), encoder.value(error), note, news]
        self.send(reply)

    def lend(self, value: Any) -> int:
        self.lent[id(value)] = value
        return id(value)

    def export_record_type(self, record_type: Any) -> Any:
        if record_type in self.record_numbers:
            return ["yours", self.record_numbers[record_type]]
        return ["record type", self.lend(record_type), record_type.__name__, record_type._fields]

    def resolve(self, tag: str, fields: list[Any]) -> Any:
        if tag == "yours":
            return self.lent[fields[0]]
        if tag != "record type":
            raise ValueError("the tag is unknown")
        number, name, field_names = fields
        if number not in self.record_types:
            record_type = self.new_record_type(name, field_names)
            self.record_types[number] = record_type
            self.record_numbers[record_type] = number
        return self.record_types[number]

    def new_record_type(self, name: str, field_names: list[str]) -> type:
        return namedtuple(name, field_names, rename=True)
