"""`umlbot prompts`: the folder of files that override the bundled prompts."""

from collections.abc import Sequence
from pathlib import Path

from pipeline.llm.prompting import bundled_names, bundled_prompt
from umlbot.output import numbered, report
from umlbot.result import UmlbotError


def export(folder: Path, names: Sequence[str]) -> None:
    for path in _paths(folder, names):
        if path.exists():
            report(f"{path} is there already, and was kept.")
        else:
            folder.mkdir(parents=True, exist_ok=True)
            path.write_bytes(bundled_prompt(path.stem).encode())
            print(path)


def reset(folder: Path, names: Sequence[str]) -> None:
    for path in filter(Path.exists, _paths(folder, names)):
        if path.read_bytes() == bundled_prompt(path.stem).encode():
            path.unlink()
            print(f"{path} is removed.")
        else:
            backups = (folder / f"{stem}.md.bak" for stem in numbered(path.stem))
            backup = path.rename(next(backup for backup in backups if not backup.exists()))
            print(f"{path} is now {backup}.")


def _paths(folder: Path, names: Sequence[str]) -> list[Path]:
    wanted = [name.removesuffix(".md") for name in names] or bundled_names()
    if unknown := [name for name in wanted if name not in bundled_names()]:
        raise UmlbotError(f"There is no prompt {unknown[0]}. Names: {', '.join(bundled_names())}.")
    return [folder / f"{name}.md" for name in wanted]
