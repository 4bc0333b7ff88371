"""Which of a project's files or folders an import means, where imports name paths."""

import json
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress

from pipeline.code.definitions import Unit
from pipeline.code.files import SourceFile
from pipeline.code.whole import Path, shared_start

_SCRIPT_ENDING = re.compile(r"(?:/index)?\.[mc]?[jt]sx?$|/index$")


class Modules:
    def __init__(self, units: Sequence[Unit], files: Sequence[SourceFile]) -> None:
        self.files: dict[Path, list[Unit]] = defaultdict(list)
        # With all that lie above them.
        self.namespaces: set[Path] = set()
        self._by_ending: dict[Path, list[Path]] = defaultdict(list)
        # By family: the folder of each package of the project, by the name that imports it.
        self._own: dict[str, dict[str, str]] = defaultdict(dict)
        self._libraries: set[str] = set()
        self._found: dict[tuple[Path, str], list[Path]] = {}
        for unit in units:
            for namespace in dict.fromkeys((unit.namespace, *unit.namespaces)):
                self.files[namespace].append(unit)
                self._enter(namespace)
        for file in files:
            self._read_manifest(file)

    def named(self, unit: Unit, written: str) -> list[Path]:
        """Several if it is ambiguous, and none for a library."""
        key = (unit.language.family, *unit.path[:-1]), written
        if key not in self._found:
            self._found[key] = nearest(self._candidates(unit, written), key[0])
        return self._found[key]

    def _enter(self, namespace: Path) -> None:
        while namespace and namespace not in self.namespaces:
            self.namespaces.add(namespace)
            for start in range(1, len(namespace)):
                self._by_ending[namespace[0], *namespace[start:]].append(namespace)
            namespace = namespace[:-1]

    def _read_manifest(self, file: SourceFile) -> None:
        folder, _, name = file.path.rpartition("/")
        if name == "go.mod" and (found := re.search(r"(?m)^module (\S+)", file.text)):
            self._own["go"][found[1]] = folder
        elif name == "package.json":
            with suppress(ValueError, AttributeError, TypeError, RecursionError):
                said = json.loads(file.text)
                self._own["script"][said.get("name", "")] = folder
                self._libraries.update(
                    n for k in said if k.endswith("ependencies") for n in said[k]
                )

    def _candidates(self, unit: Unit, written: str) -> list[Path]:
        language, family = unit.language, unit.language.family
        if language.separator == ".":
            dots = len(written) - len(written.lstrip("."))
            written = "./" * min(dots, 1) + "../" * (dots - 1) + written[dots:].replace(".", "/")
        elif language.index:
            written = _SCRIPT_ENDING.sub("", written)
        steps = written.split("/")
        if written.startswith("."):
            return self._first_of(family, ["/".join((*unit.path[:-1], written))])
        if language.separator == ".":
            # `import json` does not mean a `json.py` inside a package.
            found = self._by_ending.get((family, *steps), ())
            return [each for each in found if each[: -len(steps)] not in self.files]
        for length in range(len(steps), 0, -1):
            name, rest = "/".join(steps[:length]), "/".join(steps[length:])
            if (home := self._own[family].get(name)) is not None:
                return self._first_of(
                    family, [f"{home}/src/{rest}"] * bool(language.index) + [f"{home}/{rest}"]
                )
            if name in self._libraries:
                return []
        return self._by_last_steps(unit, steps)

    def _first_of(self, family: str, paths: Iterable[str]) -> list[Path]:
        steps = ([s for s in posixpath.normpath(p).split("/") if s not in ("", ".")] for p in paths)
        return [found for path in steps if (found := (family, *path)) in self.namespaces][:1]

    def _by_last_steps(self, unit: Unit, steps: list[str]) -> list[Path]:
        """For an alias, such as `@/models/user`, or where no manifest says where the root is."""
        family = unit.language.family
        if not unit.language.index:
            endings = [] if self._own[family] else [steps[start:] for start in range(1, len(steps))]
        elif steps[0][:1] in "@~#":
            # With no list of libraries, one step could as well be a library's name.
            is_sure = len(steps[0]) == 1 or self._libraries or steps[2:]
            endings = [[steps[0][1:], *steps[1:]], steps[1:] if is_sure else []]
        else:
            endings = [steps] if steps[1:] else []
        return next(filter(None, (self._by_ending.get((family, *each)) for each in endings)), [])


def nearest(paths: Sequence[Path], to: Path) -> list[Path]:
    shared = [len(shared_start([path, to])) for path in paths]
    most = max(shared, default=0)
    return [path for path, count in zip(paths, shared, strict=True) if count == most]
