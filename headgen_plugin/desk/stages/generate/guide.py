"""The link between subwords and guarantees: which token may follow a hypothesis."""

import codecs
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from headgen_plugin.desk.stages.generate.draft import Chunk, Draft, Guarantee, parse_chunk
from headgen_plugin.desk.stages.generate.speller import FreeSpeller
from headgen_plugin.desk.stages.generate.splices import Splices


@dataclass(eq=False, slots=True)
class Node:
    """A draft that every guarantee allows, with the verdicts on the chunks that have been tried after it."""

    draft: Draft
    placed: frozenset[str] = frozenset()  # The required phrases in it.
    after: dict[tuple[str, str], "Node | None"] = field(default_factory=dict)
    costs: dict[bool, float] = field(default_factory=dict)  # By whether the headline ends here.


class Cursor(NamedTuple):
    """Where a hypothesis stands: the draft of its whole words, and the chunk that it is in the middle of."""

    node: Node
    chunk: str = ""
    phrase: str = ""  # The required phrase that the chunk starts with.
    forced: tuple[int, ...] = ()  # The ids of that phrase that the model has yet to read.
    partial: bytes = b""  # The first bytes of a character.
    spaced: bool = False  # Whether a space has been written, so that a chunk has to follow.


def _is_writable(text: str) -> bool:
    """Python calls the two joiners unprintable, but Persian and Hindi words are spelled with them."""
    return text.isprintable() or text.replace("\u200c", "").replace("\u200d", "").isprintable()


class HeadlineGuide:
    """The guide that keeps the guarantees.

    It lets a token through if the word that it is part of can be finished with every guarantee kept.
    """

    def __init__(
        self,
        guarantees: Sequence[Guarantee],
        speller: FreeSpeller,
        phrases: Mapping[str, tuple[int, ...]],
        max_chars: int | None,
        splices: Splices | None = None,
    ) -> None:
        self.splices = splices
        self.guarantees = guarantees
        self.speller = speller
        self.phrases = phrases
        self.max_chars = max_chars
        self.banks = len(phrases) + 1
        self.start = Cursor(Node(Draft()))
        self._checks = [each.allows for each in guarantees if type(each).allows is not Guarantee.allows]
        self._filters = [each.admits for each in guarantees if type(each).admits is not Guarantee.admits]
        self._hints = [each.endings for each in guarantees if type(each).endings is not Guarantee.endings]
        self._admitted: dict[tuple[str, str], Chunk | None] = {}

    def add(self, node: Node, chunk: str, phrase: str = "") -> Node | None:
        """The draft with one more chunk, if every guarantee allows it."""
        key = (chunk, phrase)
        if key in node.after:
            return node.after[key]
        if key not in self._admitted:
            self._admitted[key] = self._admit(chunk, phrase)
        admitted = self._admitted[key]
        node.after[key] = longer = self._allow(node, admitted) if admitted else None
        return longer

    def accepts(self, node: Node) -> bool:
        return all(guarantee.accepts(node.draft) for guarantee in self.guarantees)

    def keeps(self, text: str, ignored: Guarantee | None = None) -> bool:
        """Whether a finished headline that was made without the search keeps the guarantees."""
        node: Node | None = self.start.node
        while node and text:
            phrase = next((each for each in self.phrases if each not in node.placed and text.startswith(each)), "")
            rest, _, text = text.removeprefix(phrase).partition(" ")
            node = self.add(node, phrase + rest, phrase)
        return node is not None and all(each.accepts(node.draft) for each in self.guarantees if each is not ignored)

    def bank(self, position: Cursor) -> int:
        return len(position.node.placed) + bool(position.phrase)

    def can_end(self, position: Cursor) -> bool:
        node = self._closed(position) if position.chunk else None
        return node is not None and self.accepts(node)

    def cost(self, position: Cursor, finished: bool = False) -> float:
        if self.splices is None:
            return 0.0
        undecided = not finished and self.splices.may_continue(position.chunk)
        node = (None if undecided else self._closed(position)) or position.node
        if finished not in node.costs:
            node.costs[finished] = self.splices.cost(node.draft.terms, finished)
        return node.costs[finished]

    def extend(self, position: Cursor, token: int) -> Cursor | None:
        if position.forced:
            return None
        text, partial = self.speller.pieces.texts[token], b""
        if text is None or position.partial:
            spelling = self.speller.pieces.spellings[token]
            try:
                text, used = codecs.utf_8_decode(position.partial + spelling)
            except UnicodeDecodeError:
                return None
            partial = (position.partial + spelling)[used:]
            if not spelling:
                return None
        cursor = self._write(position, text, partial) if (text or partial) and _is_writable(text) else None
        return cursor if cursor and self._leads_anywhere(cursor) else None

    def proposals(self, position: Cursor) -> list[tuple[int, Cursor]]:
        if position.forced:
            return [(position.forced[0], position._replace(forced=position.forced[1:]))]
        node = self._closed(position) if self.phrases else None
        if node is None:
            return []
        return [
            (tokens[0], Cursor(node, phrase, phrase, tokens[1:], spaced=True))
            for phrase, tokens in self.phrases.items()
            if phrase not in node.placed and self.add(node, phrase, phrase)
        ]

    def shortlist(self, position: Cursor) -> np.ndarray:
        if position.forced:
            return np.empty(0, dtype=int)
        mask = self.speller.tokens(position.chunk, position.partial, can_close=self._closed(position) is not None)
        if self.max_chars:
            mask &= self.speller.pieces.widths <= self.max_chars + 1 - len(position.node.draft.text + position.chunk)
        return np.flatnonzero(mask)

    def _admit(self, text: str, phrase: str) -> Chunk | None:
        if not (phrase or self.speller.may_be_whole(text)):
            return None
        chunk = parse_chunk(text, phrase)
        return chunk if all(admits(chunk) for admits in self._filters) else None

    def _allow(self, node: Node, chunk: Chunk) -> Node | None:
        draft = node.draft.plus(chunk)
        for allows in self._checks:
            if not allows(draft):
                return None
        return Node(draft, node.placed | {chunk.phrase} if chunk.phrase else node.placed)

    def _closed(self, position: Cursor) -> Node | None:
        """The draft if a space or the end came next."""
        if position.forced or position.partial:
            return None
        if not position.chunk:
            return None if position.spaced else position.node
        return self.add(position.node, position.chunk, position.phrase)

    def _write(self, position: Cursor, text: str, partial: bytes) -> Cursor | None:
        if " " not in text:
            return Cursor(position.node, position.chunk + text, position.phrase, (), partial, position.spaced)
        same_chunk, *new_chunks = text.split(" ")
        cursor = Cursor(position.node, position.chunk + same_chunk, position.phrase, (), b"", position.spaced)
        for chunk in new_chunks:
            node = self._closed(cursor)
            if node is None:
                return None
            cursor = Cursor(node, chunk, spaced=True)
        return cursor._replace(partial=partial) if partial else cursor

    def _leads_anywhere(self, cursor: Cursor) -> bool:
        """Whether the unfinished chunk has some ending that every guarantee allows."""
        node, phrase = cursor.node, cursor.phrase
        for character in self.speller.characters(cursor.partial) if cursor.partial else ("",):
            chunk = cursor.chunk + character
            if chunk and self.add(node, chunk, phrase):
                return True
            for ending in self.speller.endings(chunk):
                if self.add(node, chunk + ending, phrase):
                    return True
            if any(self.add(node, chunk + end, phrase) for hint in self._hints for end in hint(node.draft, chunk)):
                return True
        return False
