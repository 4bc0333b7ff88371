"""How people really write, where a plain reading of the syntax would go wrong."""

import pytest

from tests.pipeline.code.helpers import joints, members, names, read

GO = "package a\ntype Ev struct{}\ntype Handler interface{ Handle(Ev) any }\n"


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"A.java": "class A {\n@GeneratedValue\nB one, many[]; } class B {}", "Z.java": "class Z {}"},
         {"A association B one 1", "A association B many *"}),
        ({"A.java": "class A<B> { B x; Task<B> t; } class B {} class Task<T> {}"},
         {"A association Task t 1"}),
        ({"A.kt": '@Rest\n@Path(\n "/a")\nclass A(vararg val z: Z) {\n val y = listOf<Z>()\n'
                  " val x by lazy { Z() }\n}\n\ndata class Z(val n: Int)\n"},
         {"A association Z z *", "A association Z y *", "A association Z x 1"}),
        ({"A.cs": "interface I { B Of { get; } } class A : I { public B Of { get; set; } } class B {}"},
         {"I association B Of 1", "A realization I", "A association B Of 1"}),
        ({"a.go": GO + "type Q[T any] struct{}\nfunc (*Q[T]) Handle(e Ev) interface{} {}\n"
                  "type No struct{}\nfunc (No) Handle(int) any {}\n"},
         {"Q realization Handler"}),
        ({"go.mod": "module x.org/m", "go-db/a.go": "package db\ntype Row struct{}\n",
          "b.go": 'package m\nimport "x.org/m/go-db"\ntype B struct{ r db.Row }\n'},
         {"B association Row r 1"}),
        ({"a.ts": "class B {}\nclass A extends C<{ b: B }> { d = inject(B); m = new Map<string, B>();\n"
                  "constructor(private o?: B) {} }\ntype S = A & { n: 1 };"},
         {"A association B d 1", "A association B m *", "A association B o 0..1", "S inheritance A"}),
        ({"package.json": '{"dependencies": {"@ui/kit": "1"}}', "src/kit/Knob.ts": "export class Knob {}",
          "core/package.json": '{"name": "@us/core"}', "core/src/index.ts": "export class Core {}",
          "src/a.ts": "import { Knob } from '@ui/kit/Knob'; import { Core } from '@us/core';\n"
                      "class A { k: Knob; c: Core }"},
         {"A association Core c 1"}),
        ({"a.py": "class A:\n  up = m.ForeignKey('self', null=True)\n  b = m.ForeignKey(to='B')\nclass B: ..."},
         {"A association A up 0..1", "A association B b 1"}),
        ({"a.py": "class A:\n  def f(self, u: str):\n    u = B(u)\n    self.u = u\n    self.v = B()\n"
                  "    self.v = A()\nclass B: ..."},
         {"A association B u 1", "A association B v 0..1", "A association A v 0..1"}),
        ({"V1__a.sql": "create table a (id int); create table b (a int)",
          "V1.1__add_drop_down.sql": "DO $$ BEGIN alter table b add foreign key (a) references a;\nEND $$;",
          "R__last.sql": "alter table b alter column a set not null"},
         {"a 1 b 0..*"}),
        ({"a.sql": "IF NOT EXISTS (SELECT 1)\nBEGIN\nCREATE TABLE a (id int) FILESTREAM_ON x\nEND\nGO\n"
                   "INSERT a VALUES (1)\nCREATE TABLE b (a int REFERENCES a)\nGO\n"
                   "CREATE PROC p AS\nDROP TABLE b;\nGO\nEXEC sp_rename 'dbo.b', 'c'\n"},
         {"a 0..1 c 0..*"}),
        ({"a.sql": "create table a (id number(5)); create table b (a number(5));\n"
                   "alter table b add constraint f foreign key (a) references a (id) enable;\n"
                   "create unique index i on b (a); drop index i;"},
         {"a 0..1 b 0..*"}),
        ({"a.sql": "create table `a` (id int); create table b (a int, foreign key (a) references a (id));"
                   "alter table b drop foreign key b_ibfk_1;"},
         set()),
        ({"a/compose.yml": "services:\n  app: {image: a}\n  db:\n    image: postgres",
          "b/compose.yml": "services:\n  web:\n    environment: {A_HOST: '${A:-q}', B_HOST: db}\n  q: {}"},
         {"web call q"}),
    ],
)  # fmt: skip
def test_lines(files, expected):
    assert joints(read(files).diagram) == expected


def test_pythons_kinds_go_by_what_a_name_means():
    text = """
        class Flag: ...
        class Feature(Flag):
            on: bool
            @router.get("/")
            def show(self): ...
        class Base(str, enum.Enum): ...
        class Colour(Base):
            RED = "r"
        """
    diagram = read({"a.py": text}).diagram
    assert (members(diagram, "Feature"), members(diagram, "Colour")) == (
        ["+on: bool", "+show()"],
        ["RED"],
    )


def test_only_tests_are_taken_for_tests():
    own = ["src/main/fixtures/BloodTest", "SpeedTest/Runner", "app/docs/Page"]
    aside = ["src/test/java/One", "UnitTests/Two", "examples/Three"]
    files = {f"repo/{path}.java": f"class {path.rpartition('/')[2]} {{}}" for path in own + aside}
    assert names(read(files).diagram) == ["BloodTest", "Page", "Runner"]


def test_every_import_is_a_dependency_except_a_demos():
    demo = "import b, c\ndef f(): ...\nif __name__ == '__main__':\n    import d"
    files = {
        "a.py": demo,
        "b.py": "import c\ndef f(): ...",
        "c.py": "def f(): ...",
        "d.py": "def f(): ...",
    }
    assert joints(read(files, "package").diagram) == {
        f"{a} dependency {b}" for a, b in ("ab", "ac", "bc")
    }
