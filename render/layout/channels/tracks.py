"""Runs that share a line of the lattice are sorted and moved apart, with room for their labels."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import combinations, groupby, pairwise, product

from render.layout.graph import POINTED, Edge, Node, Text, round_up, sign_of
from render.layout.lattice import Lattice
from render.picture.connectors import end_box_size
from render.scene import FEET, GRID, Head, LabelRole

_PITCH = 20
_WIDE_PITCH = 40
_TREE_PITCH = 30
# From a label to the next line: clearly more than to its own.
_LABEL_MARGIN = 10
_FOOT = 7


@dataclass(eq=False)
class Run:
    """A straight part of a path, from its point `first` to its point `last`."""

    edge: Edge
    path: list[int]
    first: int
    last: int
    heading: int
    track: "Track" = field(init=False, repr=False)

    def ends(self) -> Iterator[int]:
        """Which of the edge's ends it holds."""
        return (
            end for end, at in enumerate((self.first, len(self.path) - 1 - self.last)) if not at
        )


@dataclass(eq=False)
class Track:
    """Runs that lie as one along `axis` on a line, from line `low` to line `high`."""

    axis: int
    line: int
    low: int
    high: int
    runs: list[Run]
    rank: int = 0
    offset: int = 0
    # The room that labels take on its lower and higher side.
    room: list[float] = field(default_factory=lambda: [0.0, 0.0])
    # Half the breadth of a qualifier or a crow's foot at its end.
    flange: float = 0
    before: list["Track"] = field(default_factory=list, repr=False)
    after: list["Track"] = field(default_factory=list, repr=False)


@dataclass
class Slot:
    """Where a label goes: beside a run, on the side `sign`, `gap` away from it."""

    run: Run
    role: LabelRole
    text: Text
    # The end of the edge that it belongs to, or None for the middle.
    end: int | None
    sign: int
    gap: float

    @property
    def breadth(self) -> float:
        return self.gap + self.text.size(1 - self.run.track.axis)


class Tracks:
    def __init__(self, lattice: Lattice, paths: Mapping[Edge, list[int]]) -> None:
        self.lattice = lattice
        self.runs = {edge: list(self._split(edge, path)) for edge, path in paths.items()}
        self._numbers = {edge: number for number, edge in enumerate(paths)}
        lines = self._lay_tracks()
        self.all = [track for tracks in lines for track in tracks]
        pairs = [pair for tracks in lines for pair in self._sort(tracks)]
        for a, b in pairs:
            if not self._turn_away(a, b):
                a, b = (a, b) if a.rank < b.rank else (b, a)
                a.after.append(b)
                b.before.append(a)
        self.slots = [slot for runs in self.runs.values() for slot in _slots(runs)]
        for slot in self.slots:
            room = slot.run.track.room
            room[slot.sign > 0] = max(room[slot.sign > 0], slot.breadth)
        for (edge, runs), end in product(self.runs.items(), (0, 1)):
            track = runs[-end].track
            half = end_box_size(edge.end_boxes[end])[1 - track.axis] / 2
            track.flange = max(track.flange, half, _FOOT * (edge.heads[end] in FEET))
            track.room = [max(room, track.flange) for room in track.room]
        for tracks in lines:
            if len(tracks) > 1:
                self._spread(tracks)

    def _split(self, edge: Edge, path: list[int]) -> Iterator[Run]:
        first = 0
        for heading, steps in groupby(self.lattice.heading(a, b) for a, b in pairwise(path)):
            last = first + len(list(steps))
            yield Run(edge, path, first, last, heading)
            first = last

    def _extent(self, run: Run) -> tuple[int, int]:
        a, b = (self.lattice.line(run.path[i], run.heading % 2) for i in (run.first, run.last))
        return (a, b) if a < b else (b, a)

    def _lay_tracks(self) -> list[list[Track]]:
        lines: dict[tuple[int, int], list[Track]] = defaultdict(list)
        for run in sorted((run for runs in self.runs.values() for run in runs), key=self._extent):
            axis, trunk = run.heading % 2, run.edge.trunk
            line = self.lattice.line(run.path[run.first], 1 - axis)
            run.track = Track(axis, line, *self._extent(run), [run])
            for other in lines[axis, line] if trunk or any(run.edge.ports) else ():
                is_trunk = trunk and other.runs[0].edge.trunk == trunk
                if _meet_in_port(other, run.track) or (is_trunk and self._touch(other, run.track)):
                    other.high = max(other.high, run.track.high)
                    other.runs.append(run)
                    run.track = other
                    break
            else:
                lines[axis, line].append(run.track)
        return list(lines.values())

    def _touch(self, a: Track, b: Track) -> bool:
        low, high = max(a.low, b.low), min(a.high, b.high)
        if low != high:
            return low < high
        point = self.lattice.point(*((a.line, low) if a.axis else (low, a.line)))
        return point not in self.lattice.solid

    def _sort(self, tracks: list[Track]) -> list[tuple[Track, Track]]:
        """Orders one line's tracks so that they cross least. The pairs that touch."""
        pairs = [(a, b) for a, b in combinations(tracks, 2) if self._touch(a, b)]
        if not pairs:
            return pairs
        waiting = dict.fromkeys(tracks, 0)
        followers: dict[Track, list[Track]] = defaultdict(list)
        for a, b in pairs:
            if lean := sum(self._lean(r, s) for r, s in product(a.runs, b.runs)):
                lower, higher = (b, a) if lean > 0 else (a, b)
                waiting[higher] += 1
                followers[lower].append(higher)
        for rank in range(len(tracks)):
            track = min(waiting, key=waiting.__getitem__)
            track.rank = rank
            del waiting[track]
            for follower in followers[track]:
                if follower in waiting:
                    waiting[follower] -= 1
        tracks.sort(key=lambda track: track.rank)
        return pairs

    def _lean(self, a: Run, b: Run) -> int:
        """1 if `a` should lie on the higher side of `b`, -1 for the lower, 0 if either will do."""
        if self._numbers[a.edge] > self._numbers[b.edge]:
            return -self._lean(b, a)
        (a_low, a_high), (b_low, b_high) = self._extent(a), self._extent(b)
        low, high = max(a_low, b_low), min(a_high, b_high)
        if low > high:
            return 0
        i, j = self._index(a, low), self._index(b, low)
        if low == high:
            return _sign(self._corner(a, i) - self._corner(b, j))
        # Decided where the two part, and so the same all along the way that they share.
        step = 1 if a.heading == b.heading else -1
        on_right = (
            self._parting(a.path, i, 1, b.path, j, step)
            or -self._parting(a.path, i, -1, b.path, j, -step)
            or 1
        )
        return on_right * sign_of((a.heading + 1) % 4)

    def _index(self, run: Run, line: int) -> int:
        return run.first + abs(line - self.lattice.line(run.path[run.first], run.heading % 2))

    def _corner(self, run: Run, index: int) -> int:
        """To which side the path goes on from this end of the run."""
        beyond = index + (1 if index == run.last else -1)
        if not 0 <= beyond < len(run.path):
            return 0
        return sign_of(self.lattice.heading(run.path[index], run.path[beyond]))

    def _parting(self, a: list[int], i: int, di: int, b: list[int], j: int, dj: int) -> int:
        """Walking both paths: 1 if `a` parts to the right of `b`, 0 if they never part."""
        heading = self.lattice.heading
        while 0 <= i + di < len(a) and 0 <= j + dj < len(b):
            if a[i + di] != b[j + dj]:
                behind = heading(a[i], a[i - di])
                turns = (heading(a[i], a[i + di]), heading(b[j], b[j + dj]))
                return _sign((turns[0] - behind) % 4 - (turns[1] - behind) % 4)
            i, j = i + di, j + dj
        return 0

    def _turn_away(self, a: Track, b: Track) -> bool:
        """Whether two tracks end at one point and turn off before they would meet."""
        a, b = (a, b) if a.low < b.low else (b, a)
        if a.high != b.low or len(a.runs) > 1 or len(b.runs) > 1:
            return False
        turns = []
        for run in (a.runs[0], b.runs[0]):
            runs = self.runs[run.edge]
            beyond = runs.index(run) + (1 if self._index(run, a.high) == run.last else -1)
            if not 0 <= beyond < len(runs):
                return False
            turns.append(runs[beyond].track)
        first, second = turns
        overlap = min(first.high, second.high) > max(first.low, second.low)
        return overlap and first.rank < second.rank

    def _spread(self, tracks: list[Track]) -> None:
        gaps = {(a, b): _separation(a, b) for a in tracks for b in a.after}
        if not gaps:
            return

        def push(least: dict[Track, float], most: dict[Track, float]) -> None:
            for a in tracks:
                for b in a.after:
                    least[b] = max(least[b], least[a] + gaps[a, b])
            for b in reversed(tracks):
                for a in b.before:
                    most[a] = min(most[a], most[b] - gaps[a, b])

        packed = dict.fromkeys(tracks, 0.0), dict.fromkeys(tracks, 0.0)
        push(*packed)
        least, most = dict.fromkeys(tracks, -1e9), dict.fromkeys(tracks, 1e9)
        claims = {track: _claim(track) for track in tracks if track.before or track.after}
        for track in sorted(claims, key=lambda track: -claims[track]):
            if claims[track] and least[track] <= 0 <= most[track]:
                least[track] = most[track] = 0
                push(least, most)
        for track in tracks:
            balanced = (packed[0][track] + packed[1][track]) // (2 * GRID) * GRID
            floor = max((a.offset + gaps[a, track] for a in track.before), default=-1e9)
            track.offset = int(min(max(balanced, floor, least[track]), most[track]))


def _sign(value: int) -> int:
    return (value > 0) - (value < 0)


def _tips(track: Track) -> set[Node]:
    ends = (run.edge.ends[end] for run in track.runs for end in run.ends())
    return {node for node in ends if node.kind in POINTED}


def _ports(track: Track) -> dict[tuple[Node, str], Head]:
    """With the head that a line has there."""
    ends = ((run.edge, end) for run in track.runs for end in run.ends())
    return {(e.ends[end], e.ports[end]): e.heads[end] for e, end in ends if e.ports[end]}


def _meet_in_port(earlier: Track, track: Track) -> bool:
    """From the two sides of a container's border, or from one as plain lines that fork later."""
    theirs, own = _ports(earlier), _ports(track)
    if earlier.high < track.low or not (shared := theirs.keys() & own.keys()):
        return False
    if earlier.high == track.low:
        return all(node.children for node, _ in shared)
    edges = [run.edge for run in (*earlier.runs, *track.runs)]
    is_plain = len({e.dashed for e in edges}) == 1 and not any("middle" in e.texts for e in edges)
    return is_plain and all(theirs[port] == own[port] or port[0].children for port in shared)


def _claim(track: Track) -> int:
    """How much a track wants the very middle of its line."""
    ends = [list(run.ends()) for run in track.runs]
    straight = [0, 1] in ends
    if _tips(track):
        # Arrows get it first, since those that meet there share a stem.
        headed = any(run.edge.heads[end] != "none" for run in track.runs for end in run.ends())
        return 3 + straight + 2 * headed
    if (track.runs[0].edge.trunk and any(ends)) or _ports(track):
        return 2
    twins = (other for other in track.before + track.after if len(list(other.runs[0].ends())) == 2)
    return int(straight and not any(twins))


def _separation(a: Track, b: Track) -> int:
    at_boxes = all(any(list(run.ends()) for run in track.runs) for track in (a, b))
    pitch = _WIDE_PITCH if at_boxes and (a.axis or _tips(a) & _tips(b)) else _PITCH
    if a.runs[0].edge.pull == b.runs[0].edge.pull == "parent":
        pitch = max(pitch, _TREE_PITCH)
    needed = max(pitch, a.room[1] + b.room[0] + _LABEL_MARGIN)
    return round_up(needed)


def _slots(runs: list[Run]) -> Iterator[Slot]:
    edge = runs[0].edge
    host = None
    if "middle" in edge.texts:
        text = edge.texts["middle"]
        host = (
            max(runs, key=lambda run: _fitness(run, text))
            if edge.text_end is None
            else runs[-edge.text_end]
        )
        yield Slot(host, "middle", text, None, _outward(host), 5 if host.heading % 2 else 3)
    for end, run in enumerate((runs[0], runs[-1])):
        texts = list(edge.end_texts(end))
        gap = (9 if edge.heads[end] != "none" else 5) - (0 if run.heading % 2 else 2)
        for role, text in texts:
            # The multiplicity is short, so it leaves the roomier side to the words.
            yields = role.endswith("multiplicity") and (len(texts) == 2 or run is host)
            yield Slot(run, role, text, end, _outward(run) * (-1 if yields else 1), gap)


def _fitness(run: Run, text: Text) -> float:
    """How well a run would hold the middle label."""
    middle = (len(run.path) - 1) / 2
    away = max(run.first - middle, middle - run.last, 0)
    neighbours = bool(run.track.before) and bool(run.track.after)
    widening = text.size(1 - run.track.axis) / 80 * (1 + neighbours)
    return min(run.last - run.first, 3) - 1.5 * away - widening


def _outward(run: Run) -> int:
    """The side with more room: above a level line and right of an upright one, if both have."""
    track = run.track
    if any(run.edge.ends[end].caption for end in run.ends()):
        return 1  # The caption stands at the top left.
    if bool(track.before) != bool(track.after):
        return 1 if track.before else -1
    return 1 if track.axis else -1
