"""What an `OutputTemplate` says: which lines of a log to look at, and which word in them.

A template is not a pattern. It gives one string that finds the line, and a word's position.
"""

import re
from collections.abc import Iterator
from itertools import chain, islice

from pts_py.harness.catalog.results_definition import ResultsParser
from pts_py.harness.measure.pts_log.numbers import number_in

# Stands in for the key, which may hold characters that words are split at. XML cannot hold it.
_MARK = "#\0#"
_BLANK = " \t\r\n\v"
_LONE_PUNCTUATION = (":", ",", "-", "=")


class Template:
    """One block's template, read for one key such as `#_RESULT_#`."""

    def __init__(self, parser: ResultsParser, key: str) -> None:
        self._parser = parser
        text = parser.template
        start, end = _line_around(text, max(text.rfind(key), 0))
        # The newline before the line belongs to it, so its start is first sought at a log line's.
        self._line = text[max(start - 1, 0) : end]
        self._heading = text[:start].rstrip().rpartition("\n")[2].strip()
        marked = self._line.replace(key, _MARK)
        self._prefix = marked.partition(_MARK)[0] if _MARK in marked else ""

        separators = "()\t" + "," * (parser.file_format == "CSV")
        separators += "/" * (f"/{_MARK}" in marked or f"{_MARK}/" in marked)
        self._spacing = str.maketrans({"=": " = "} | dict.fromkeys(separators, " "))
        self._words = self._split(marked.replace(":#", " #"))
        self._position = next((i for i, word in enumerate(self._words) if _MARK in word), 0)
        if _MARK in self._words:
            self._position = self._words.index(_MARK)

        # The words whose colon a log may or may not follow with a space.
        glued = self._split(marked.replace(f": {_MARK}", f":{_MARK}"))
        labels = [re.escape(word.partition(":#")[0]) for word in glued if word.find(":#") > 0]
        self._label = re.compile(rf"(?<![^ ])(?:{'|'.join(labels)}):") if labels else None
        # What the template prints after the value, which may be its unit.
        self.following = next(iter(marked.partition(_MARK)[2].split()), "")

    def candidates(self, log: str) -> tuple[str, Iterator[str]]:
        """What is looked for, in words, and the lines that may hold the value, last first."""
        parser = self._parser
        most = None if parser.multi_match else 1
        if hint := parser.line_before_hint:
            return f"the line after {hint!r}", islice(_lines_after(log, hint), most)
        if hint := parser.line_after_hint:
            before = islice(_lines_before(log, hint), most)
            # PTS reads on to the log's end instead, and pts/lzbench has come to rely on that.
            last = [log.rstrip().rpartition("\n")[2]] if most and hint in log else []
            return f"the line before {hint!r}", chain(before, last)
        search = self._search_string(log)
        if search.isspace() and "\n" in search:
            return self._unlabelled_lines(log)
        if search.strip() or (search and search in log):
            lines = (log[start:end] for start, end in _lines_with(log, search))
            return f"a line with {search!r}", lines
        return "a log that starts with the value", iter([log] if self._position == 0 else [])

    def pick(self, line: str) -> list[str]:
        """The word of a line that should be the value, and then the words after it."""
        parser = self._parser
        if parser.turn_to_space:
            line = line.replace(parser.turn_to_space, " ")
        if anchor := parser.before_string:
            words = self._split(line)
            return [words[words.index(anchor) - 1]] if anchor in words[1:] else []
        if anchor := parser.after_string:
            words = self._split(line)
            after = words[words.index(anchor) + 1 :] if anchor in words else []
            start = next((i for i, w in enumerate(after) if w not in _LONE_PUNCTUATION), len(after))
            return after[start:]
        words = self._split(line)
        if self._label:
            words = self._split(self._label.sub(r"\g<0> ", " ".join(words)))
        if len(words) <= self._position:
            words = self._split(line.replace(":", ": "))
        return words[self._position :]

    def _split(self, line: str) -> list[str]:
        return [word for word in line.translate(self._spacing).strip(_BLANK).split(" ") if word]

    def _search_string(self, log: str) -> str:
        hint = self._parser.line_hint
        if hint and hint in self._line:
            search = hint
        elif self._prefix and self._prefix in log:
            search = self._prefix
        else:
            search = next((w for w in self._words if ":" in w and len(w) > 1), self._prefix)
        return search.strip(_BLANK) or search

    def _unlabelled_lines(self, log: str) -> tuple[str, Iterator[str]]:
        """For a value that starts a later line of the template, where no text leads to it."""
        if self._heading and self._heading in log:
            return f"the line after {self._heading!r}", _lines_after(log, self._heading)
        wording = _wording(self._words)
        lines = (
            line for line in reversed(log.split("\n")) if _wording(self._split(line)) == wording
        )
        return f"a line like {self._line.strip()!r}", lines


def _wording(words: list[str]) -> list[str]:
    return [word for word in words[1:] if "#" not in word and number_in(word) is None]


def _line_around(text: str, at: int) -> tuple[int, int]:
    end = text.find("\n", at)
    return text.rfind("\n", 0, at) + 1, len(text) if end < 0 else end


def _lines_with(log: str, needle: str) -> Iterator[tuple[int, int]]:
    """The start and end of each line that holds the needle, last first."""
    start = len(log)
    while (at := log.rfind(needle, 0, start)) >= 0:
        start, end = _line_around(log, at)
        yield start, end


def _lines_after(log: str, hint: str) -> Iterator[str]:
    for _, end in _lines_with(log, hint):
        yield log[slice(*_line_around(log, end + 1))] if end < len(log) else ""


def _lines_before(log: str, hint: str) -> Iterator[str]:
    for start, _ in _lines_with(log, hint):
        yield log[slice(*_line_around(log, start - 1))] if start else ""
