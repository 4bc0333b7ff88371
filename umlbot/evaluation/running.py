"""Runs the pipeline and the baseline over cases, and reports their figures."""

import hashlib
import json
import logging
import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from statistics import fmean

from bot.config.settings import Settings
from diagram.core.notice import UserError
from diagram.io.files import dump_diagram
from pipeline.drafting.brief import Brief
from pipeline.drawer import Drawer
from pipeline.graph import advance
from pipeline.intake.text import read_text
from pipeline.llm.asking import Asker
from pipeline.state import ALL_REVIEWS, State, Tools
from umlbot.evaluation.baseline import baseline
from umlbot.evaluation.cases import REQUIREMENTS, Case, Model, model_of
from umlbot.output import make_folder, report
from umlbot.result import UmlbotError
from umlbot.workshop import Workshop, open_workshop

log = logging.getLogger(__name__)

_COSTS = ("calls", "input_tokens", "output_tokens", "seconds")


@dataclass(frozen=True)
class System:
    name: str
    # From requirements to what is scored, and the JSON to keep.
    answer: Callable[[Asker, Case, str], Awaitable[tuple[Model, str]]]
    # Where a case's answer goes, below the folder of results.
    path: str


@dataclass(frozen=True)
class Outcome:
    case: str
    figures: dict[str, float]
    failure: str


class DiskCache:
    """Keeps each answer's time too, so that a resumed run has the figures of a whole one."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._asked_at: dict[str, float] = {}
        self.seconds_spared = 0.0

    async def get(self, key: str) -> str | None:
        try:
            answer, seconds = json.loads((self._folder / f"{key}.json").read_bytes())
        except (FileNotFoundError, ValueError):
            # A run that was killed may have left half a file.
            self._asked_at[key] = time.monotonic()
            return None
        self.seconds_spared += seconds
        return str(answer)

    async def put(self, key: str, answer: str) -> None:
        seconds = time.monotonic() - self._asked_at.pop(key)
        _write(self._folder / f"{key}.json", json.dumps([answer, seconds]))


async def evaluate(
    settings: Settings, cases: Sequence[Case], out: Path, *, with_baseline: bool
) -> None:
    """A case that fails scores 0, and does not stop the others."""
    make_folder(out)
    async with open_workshop(settings) as workshop:
        await workshop.announce_models(report)
        drawer = workshop.drawer
        await drawer.warm_up()
        systems = [System("pipeline", partial(_pipeline, settings, drawer), "{}/diagram.json")]
        if with_baseline:
            systems.append(System("baseline", _baseline, "baseline/{}.json"))
        outcomes: dict[str, list[Outcome]] = {system.name: [] for system in systems}
        for number, case in enumerate(cases, 1):
            for system in systems:
                outcome = await _run(workshop, system, case, out)
                outcomes[system.name].append(outcome)
                progress = outcome.failure or _in_words(outcome.figures)
                report(f"{number}/{len(cases)} {case.name}, {system.name}: {progress}")
        model = workshop.models.for_roles()["diagram"].name
    _publish(model, outcomes, out)


async def _run(workshop: Workshop, system: System, case: Case, out: Path) -> Outcome:
    settings = workshop.settings
    # The same request with another temperature or limit has another answer.
    parameters = hashlib.sha256(repr(sorted(settings.roles.items())).encode()).hexdigest()[:8]
    cache = DiskCache(out / "cache" / parameters)
    asker = workshop.asker(cache)
    file = out / system.path.format(case.name)
    file.unlink(missing_ok=True)
    answer, failure, started = None, "", time.monotonic()
    try:
        requirements = read_text(case.folder / REQUIREMENTS, settings.reading_limits).text
        answer, written = await system.answer(asker, case, requirements)
    except (UserError, UmlbotError) as error:
        failure = str(error)
    except Exception as error:
        log.debug("Case %s failed", case.name, exc_info=True)
        failure = f"{type(error).__name__}; UMLBOT_LOG_LEVEL=debug shows where."
    else:
        _write(file, written)
    seconds = time.monotonic() - started + cache.seconds_spared
    costs = asker.total.model_dump(exclude={"models"}) | {"seconds": seconds}
    return Outcome(case.name, case.scores(answer) | costs, failure)


async def _pipeline(
    settings: Settings, drawer: Drawer, asker: Asker, case: Case, requirements: str
) -> tuple[Model, str]:
    brief = Brief(requirements, technical=settings.defaults.preset == "technical")
    state = State(brief, type=case.type, skipped_reviews=ALL_REVIEWS)
    state = await advance(state, Tools(asker, drawer, ("uxf",)))
    if state.diagram is None or state.diagram.type != case.type:
        raise UmlbotError("Nothing was found to draw.")
    return model_of(state.diagram), dump_diagram(state.diagram)


async def _baseline(asker: Asker, case: Case, requirements: str) -> tuple[Model, str]:
    answer = await baseline(asker, case, requirements)
    return answer, answer.model_dump_json(indent=2)


def _publish(model: str, outcomes: dict[str, list[Outcome]], out: Path) -> None:
    means = {name: _means(own) for name, own in outcomes.items()}
    details = {
        name: {"mean": means[name], "cases": [asdict(outcome) for outcome in own]}
        for name, own in outcomes.items()
    }
    _write(out / "report.json", json.dumps({"model": model, **details}, indent=2))
    print(f"{model}, means over {len(outcomes['pipeline'])} cases")
    kinds = [kind for kind in means["pipeline"] if kind not in _COSTS]
    print(f"{'':<9}", *(f"{column:>14}" for column in (*kinds, *_COSTS)))
    for name, mean in means.items():
        scores = (f"{mean[kind]:.3f}" for kind in kinds)
        costs = (f"{mean[cost]:.1f}" for cost in _COSTS)
        print(f"{name:<9}", *(f"{cell:>14}" for cell in (*scores, *costs)))
    failed = [f"{o.case} ({name})" for name, own in outcomes.items() for o in own if o.failure]
    if failed:
        raise UmlbotError(
            f"These failed and score 0: {', '.join(failed)}. The same command goes on from the "
            "answers that were given."
        )


def _means(outcomes: Sequence[Outcome]) -> dict[str, float]:
    names = dict.fromkeys(name for outcome in outcomes for name in outcome.figures)
    return {name: fmean(o.figures[name] for o in outcomes if name in o.figures) for name in names}


def _in_words(figures: dict[str, float]) -> str:
    scores = [f"{kind} {score:.2f}" for kind, score in figures.items() if kind not in _COSTS]
    return ", ".join([*scores, f"{figures['seconds']:.0f} s"])


def _write(file: Path, text: str) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text, encoding="utf-8")
