"""One small system in each language, and what each has of its own."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline.code.type_names import held_by
from tests.pipeline.code.helpers import SHOP, element, joints, members, names, read, said
from tests.strategies import examples

FLEETS = {
    "python": {
        "p/__init__.py": "",
        "p/parts.py": """
            import enum, typing
            class Moving(typing.Protocol):
                def go(self): ...
            class Wheel: ...
            class Size(enum.Enum):
                S = 1
                L = 2
            class Vehicle: ...
            """,
        "p/cars.py": """
            from . import parts
            from .parts import Wheel as W, Moving
            class Car(parts.Vehicle, Moving):
                def __init__(self, spare: "W | None"):
                    self.wheels: list[W] = []
                    self.spare = spare
                    self.__seats: int = 4
                def go(self): self.spare.turn()
            """,
    },
    "java": {
        "parts/Moving.java": "package p.parts; public interface Moving { void go(); }",
        "parts/Rest.java": "package p.parts; class Wheel {} enum Size { S, L } class Vehicle {}",
        "cars/Car.java": """
            package p.cars;
            import p.parts.*;
            public class Car extends Vehicle implements Moving {
                List<? extends Wheel> wheels = new ArrayList<>();
                @Nullable p.parts.Wheel spare;
                private int seats;
                public void go() { new Runnable() { int inner; public void run() {} }; }
            }
            """,
    },
    "kotlin": {
        "Parts.kt": """
            package p.parts
            interface Moving { fun go() }
            class Wheel
            enum class Size { S, L }
            open class Vehicle
            """,
        "Car.kt": """
            package p.cars
            import p.parts.Wheel as W
            import p.parts.*
            class Car(val wheels: List<W>, other: Moving) : Vehicle(), Moving by other {
                var spare: W? = null
                private val seats: Int = 4
                override fun go() { val local = 1 }
            }
            """,
    },
    "typescript": {
        "src/parts/index.ts": "export * from './all';",
        "src/parts/all.ts": """
            export interface Moving { go(): void }
            export class Wheel {}
            export enum Size { S, L = 2 }
            export class Vehicle {}
            """,
        "src/car.ts": """
            import { Wheel as W, Moving } from './parts';
            import * as parts from '@/parts/all';
            export default class Car extends parts.Vehicle implements Moving {
                spare?: W;
                #seats: number = 4;
                constructor(public wheels: W[]) { super(); }
                go() { const options = { run() {} }; }
            }
            """,
    },
    "csharp": {
        "Parts.cs": """
            namespace P.Parts;
            interface Moving { void go(); }
            class Wheel {} enum Size { S, L } class Vehicle {}
            """,
        "Car.cs": """
            using P.Parts;
            namespace P.Cars { public partial class Car : Vehicle, Moving {
                public IReadOnlyList<Wheel> wheels { get; } = new List<Wheel>();
                public Wheel First => wheels[0];
                int seats;
            } }
            """,
        "More/Car.cs": """
            namespace P.Cars;
            partial class Car { Parts.Wheel? spare; public void go() {} }
            """,
    },
    "go": {
        "go.mod": "module example.org/fleet",
        "parts/parts.go": """
            package parts
            type Moving interface{ go_() }
            type Wheel struct{}
            type Vehicle struct{}
            type Size int
            type Count int
            const (
                S Size = iota
                L
            )
            """,
        "cars/car.go": """
            package cars
            import "example.org/fleet/parts"
            type Car struct {
                parts.Vehicle
                wheels []parts.Wheel
                spare  *parts.Wheel
                seats  int
            }
            """,
        "cars/drive.go": "package cars\nfunc (c *Car) go_() {}\n",
    },
}


@pytest.mark.parametrize("language", FLEETS)
def test_the_same_system_gives_the_same_diagram(language):
    found = read(FLEETS[language])
    diagram = found.diagram
    assert names(diagram) == ["Car", "Moving", "Size", "Vehicle", "Wheel"] and not found.notices
    assert joints(diagram) == {
        "Car inheritance Vehicle",
        "Car realization Moving",
        "Car association Wheel wheels *",
        "Car association Wheel spare 0..1",
    }
    assert (element(diagram, "Moving").kind, members(diagram, "Size")) == ("interface", ["S", "L"])
    car = element(diagram, "Car")
    (seats,) = (each for each in car.attributes if not each.derived)
    assert seats.name.strip("_") == "seats"
    assert seats.visibility == ("package" if language == "go" else "private")
    assert {m.name.strip("_") for m in car.methods} - {"init", "constructor"} == {"go"}
    for item in diagram.items():
        path, _, line = item.evidence[0].source.rpartition(":")
        written = FLEETS[language][path].lstrip("\n").split("\n")[int(line) - 1]
        assert item.evidence[0].quote == " ".join(written.split())


@pytest.mark.parametrize("language", FLEETS)
@pytest.mark.parametrize("type_", ["package", "component"])
def test_packages_depend_as_their_files_do(language, type_):
    (line,) = joints(read(FLEETS[language], type_).diagram)
    user, kind, used = line.lower().split()
    assert (user[:3], kind, used[:5]) == ("car", "dependency", "parts")


def test_javascript_with_require_and_jsx():
    diagram = read(
        {
            "base.js": "class Base {}\nmodule.exports = Base;",
            "view.jsx": """
                const Parent = require('./base');
                const Engine = class {};
                export class View extends Parent {
                    constructor() { this.engine = new Engine(); }
                    render = () => <div>{this.engine}</div>;
                }
                """,
        }
    ).diagram
    assert joints(diagram) == {"View inheritance Base", "View association Engine engine 1"}
    assert members(diagram, "View") == ["+constructor()", "+render()"]


def test_pythons_members():
    text = """
        class A(abc.ABC):
            count: ClassVar[int] = 0
            owner = models.ForeignKey("B", on_delete=CASCADE)
            def __init__(self): self._made = self._make(); self.size = 1
            def _make(self) -> "B": ...
            @property
            def size(self) -> int: ...
            @size.setter
            def size(self, value): ...
            @overload
            def run(self, a: int): ...
            @abc.abstractmethod
            def run(self, a, *rest): ...
            @staticmethod
            def of(text: str) -> "A": ...
        class B: ...
        """
    diagram = read({"a.py": text}).diagram
    assert members(diagram, "A") == [
        *("+count: int", "+/size: int", "+__init__()", "#_make(): B", "+run(a, *rest)"),
        "+of(text: str): A",
    ]
    assert joints(diagram) == {"A association B owner 1", "A association B _made 1"}
    assert element(diagram, "A").kind == "abstract"


def test_a_librarys_namesake_is_not_ours():
    files = {
        "p/__init__.py": "",
        "p/json.py": "class Decoder: ...",
        "p/a.py": "import json\nfrom lib import Base\nclass Base(Base): ...",
        "p/b.py": "import json\nclass B(json.Decoder): ...",
    }
    assert joints(read(files).diagram) == set()


def test_what_is_ambiguous_is_left_out_and_counted():
    found = read(
        {
            "a/Date.java": "package a; public class Date {}",
            "b/Date.java": "package b; public class Date {}",
            "c/Use.java": "package c; import a.*; import b.*; class Use { Date day; }",
            "c/Sure.java": "package c; import a.*; import b.Date; class Sure { Date day; }",
        }
    )
    assert joints(found.diagram) == {"Sure association Date day 1"}
    assert "several classes, and so have no line (1): Date" in said(found)


def test_a_file_with_a_syntax_error_gives_what_it_can():
    found = read({"a.py": "class A: ...\ndef broken(:\n    pass\nclass B(A): ..."})
    assert joints(found.diagram) == {"B inheritance A"} and "missing (1): a.py" in said(found)


def test_tests_and_generated_files_count_only_when_asked_for():
    files = SHOP | {
        "tests/test_order.py": "class TestOrder: ...",
        "shop/wire.py": "# Generated by the protocol compiler.\nclass Wire: ...",
        "node_modules/x/a.js": "class Vendored {}",
        "shop/build/__init__.py": "class Builder: ...",
    }
    own, everything = ({*names(read(files, with_tests=wanted).diagram)} for wanted in (False, True))
    assert everything - own == {"TestOrder", "Wire"} and "Builder" in own
    assert "Vendored" not in everything and "left out (2)" in said(read(files))


def test_masking_takes_secrets_and_leaves_the_code_whole():
    text = 'class A { List<Token> tokens; string password = "hunter2-x9"; Token token = (Next()); }'
    found = read({"A.cs": text + " class Token {}"})
    assert joints(found.diagram) == {"A association Token tokens *", "A association Token token 1"}
    assert "hunter2" not in found.diagram.model_dump_json() and not found.notices


def test_a_sequence_gets_only_the_bodies_that_its_function_leads_to():
    texts = read(SHOP, "sequence", start="Order.pay").texts
    assert {text.partition(",")[0] for _, text in texts} == {
        "Order.pay",
        "Card.charge",
        "Order.total",
    }
    assert "never read" not in str(texts)


@pytest.mark.parametrize(
    ("files", "start", "reached"),
    [
        (
            {"A.java": "class A { I i; void a() { b(); i.f(); } void b() {} void c() {} }"
             " interface I { void f(); } class B implements I { public void f() {} }"},
            "A.a",
            {"A.b", "I.f", "B.f"},
        ),
        (
            {"a.go": "package a\ntype S struct{}\nfunc New() *S { return nil }\n"
             "func (s *S) Run() { s.step() }\nfunc (s *S) step() {}\n"
             "func main() {\ns := New()\ns.Run()\n}\n"},
            "main",
            {"New", "S.Run", "S.step"},
        ),
    ],
)  # fmt: skip
def test_calls_are_followed_through_types(files, start, reached):
    texts = read(files, "sequence", start=start).texts
    assert {text.partition(",")[0] for _, text in texts} == {start, *reached}


@pytest.mark.parametrize(
    ("written", "held"),
    [
        ("dict[str, list[A]]", "A *"),
        ("Optional[A]", "A 0..1"),
        ("A | B", "A 0..1, B 0..1"),
        ("tuple[A, ...]", "A *"),
        ("map[string][]*p.A", "p.A *"),
        ("Map<K, Set<A>>?", "A *"),
        ("(A | B)[]", "A *, B *"),
        ("Callable[[A], B]", "Callable 1"),
        ("(a: A) => B", ""),
    ],
)
def test_what_a_type_holds(written, held):
    assert ", ".join(f"{each.name} {each.multiplicity}" for each in held_by(written)) == held


@examples(200)
@given(st.sampled_from(sorted(FLEETS)), st.data())
def test_damaged_code_never_fails(language, data):
    files = dict(FLEETS[language])
    path = data.draw(st.sampled_from(sorted(files)))
    start, end = sorted(data.draw(st.integers(0, len(files[path]))) for _ in range(2))
    noise = data.draw(st.text('{}()<>[]"`:.,;*@ \nAä', max_size=5))
    files[path] = files[path][:start] + noise + files[path][end:] + "\n"
    found = read(files, data.draw(st.sampled_from(["class", "package", "component"])))
    if found.diagram:
        ids = [item.id for item in found.diagram.items()]
        assert len(ids) == len({*ids}) and all(item.evidence for item in found.diagram.items())
        joints(found.diagram)
    else:
        assert found.texts
