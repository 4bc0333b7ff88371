"""SQL, OpenAPI, JSON Schema, Compose and Kubernetes."""

import json

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from diagram.types.er import column_text
from pipeline.code.files import unpacked
from pipeline.code.schemas.statements import statements, without_rows
from tests.pipeline.code.helpers import code, element, joints, members, names, read, said
from tests.strategies import examples


def columns(diagram, table):
    return [column_text(column) for column in element(diagram, table).attributes]


DIALECTS = {
    "pg_dump": """
        \\restrict abc
        CREATE TABLE public.ship (id integer NOT NULL);
        ALTER TABLE public.ship OWNER TO admin;
        CREATE TABLE public.trip (id integer NOT NULL, ship_id integer NOT NULL);
        COPY public.ship (id) FROM stdin;
        1\tit's; CREATE TABLE row (a int);
        \\.
        ALTER TABLE ONLY public.ship ADD CONSTRAINT ship_pkey PRIMARY KEY (id);
        ALTER TABLE ONLY public.trip ADD CONSTRAINT trip_pkey PRIMARY KEY (id);
        ALTER TABLE ONLY public.trip
          ADD CONSTRAINT f FOREIGN KEY (ship_id) REFERENCES public.ship(id);
        """,
    "mysqldump": """
        /*!40101 SET NAMES utf8 */;
        DROP TABLE IF EXISTS `trip`;
        CREATE TABLE `trip` (`id` int NOT NULL AUTO_INCREMENT, `ship_id` int NOT NULL,
          PRIMARY KEY (`id`), KEY `k` (`ship_id`),
          CONSTRAINT `f` FOREIGN KEY (`ship_id`) REFERENCES `ship` (`id`)) ENGINE=InnoDB;
        INSERT INTO `trip` VALUES (1,'it\\'s; CREATE TABLE row (a int);');
        CREATE TABLE `ship` (`id` int NOT NULL, PRIMARY KEY (`id`));
        """,
    "SQL Server": """
        CREATE TABLE [dbo].[ship]([id] [int] IDENTITY(1,1) NOT NULL,
          CONSTRAINT [a] PRIMARY KEY CLUSTERED ([id] ASC)
          WITH (PAD_INDEX = OFF) ON [PRIMARY]) ON [PRIMARY]
        GO
        CREATE TABLE [dbo].[trip]([id] [int] PRIMARY KEY, [ship_id] [int] NOT NULL)
        GO
        ALTER TABLE [dbo].[trip] WITH CHECK ADD CONSTRAINT [f] FOREIGN KEY([ship_id])
          REFERENCES [dbo].[ship] ([id])
        GO
        ALTER TABLE [dbo].[trip] CHECK CONSTRAINT [f]
        GO
        """,
    "SQLite": """
        CREATE TABLE ship (id INTEGER PRIMARY KEY AUTOINCREMENT);
        CREATE TABLE trip (id INTEGER PRIMARY KEY, ship_id INTEGER NOT NULL REFERENCES Ship)
        """,
}


@pytest.mark.parametrize("dialect", DIALECTS)
def test_dialects_and_dumps(dialect):
    found = read({"a.sql": DIALECTS[dialect]})
    assert (joints(found.diagram), found.notices) == ({"ship 1 trip 0..*"}, ())
    keys = [[c.primary_key, c.foreign_key] for e in found.diagram.entities for c in e.attributes]
    assert sorted(keys) == [[False, True], [True, False], [True, False]]
    assert "it's" not in unpacked(code({"a.sql": DIALECTS[dialect]}))[0].text.replace("\\", "")


def test_migrations_apply_in_order():
    found = read(
        {
            "V1__start.sql": """
                create table users (id int primary key, mail text, old int);
                create table post (id int primary key, author int references users, editor int);
                create table scratch (a int);
                -- migrate:down
                drop table users;
                """,
            "V2__change.sql": """
                alter table post rename to posts;
                alter table users drop column old, add column age int not null;
                alter table users rename column mail to email;
                alter table posts add foreign key (editor) references users (id);
                drop table scratch;
                """,
            "V2__change.down.sql": "drop table posts;",
            "V10__last.sql": """
                alter table posts drop constraint posts_editor_fkey;
                alter table posts alter column author set not null;
                create unique index one_each on posts (author);
                alter table absent add column a int;
                """,
        }
    )
    assert columns(found.diagram, "users") == ["id: int PK", "email: text", "age: int NOT NULL"]
    assert joints(found.diagram) == {"users 1 posts 0..1"}
    assert said(found).endswith("(1): V10__last.sql:4")


@examples(200)
@given(st.text("ab ;'\n-/*$\\`", max_size=20), st.booleans())
def test_no_text_in_a_row_makes_or_hides_a_table(value, is_mysql):
    quoted = (value.replace("\\", "\\\\") if is_mysql else value.replace("`", "")).replace(
        "'", "''"
    )
    name = "`a`" if is_mysql else "a"
    text = (
        f"create table {name} (x int);\ninsert into a values ('{quoted}');\ncreate table b (x int);"
    )
    assert [line for line, _ in statements(without_rows(text))] == [1, 3 + value.count("\n")]


def ref(name):
    return {"$ref": f"#/components/schemas/{name}"}


API = {
    "openapi": "3.1.0",
    "info": {"title": "Port"},
    "components": {
        "schemas": {
            "Id": {"type": "string", "format": "uuid"},
            "Fleet": {"type": "array", "items": ref("Ship"), "minItems": 1},
            "Flag": {"type": "string", "enum": ["on", "no"]},
            "Ship": {"required": ["id"], "properties": {"id": ref("Id"), "flag": ref("Flag")}},
            "Ferry": {"allOf": [ref("Ship"), {"properties": {"seats": {"type": "integer"}}}]},
            "Guest": {"oneOf": [ref("Ferry"), ref("Dock")]},
            "Dock": {
                "required": ["ships", "next"],
                "properties": {
                    "ships": ref("Fleet"),
                    "next": {"anyOf": [ref("Dock"), {"type": "null"}]},
                    "crane": {"properties": {"tons": {"type": "number"}}},
                    "owner": {"$ref": "https://example.invalid/owner.json"},
                },
            },
        }
    },
}


@pytest.mark.parametrize(
    "files", [{"a.json": json.dumps(API, indent="\t")}, {"a.yml": yaml.dump(API, sort_keys=False)}]
)
def test_openapi(files):
    found = read(files)
    assert joints(found.diagram) == {
        *("Ferry inheritance Ship", "Ferry inheritance Guest", "Dock inheritance Guest"),
        *("Ship association Flag flag 0..1", "Dock association Ship ships 1..*"),
        *("Dock association Dock next 0..1", "Dock composition DockCrane crane 0..1"),
    }
    assert members(found.diagram, "Ship") == ["id: uuid"]
    assert members(found.diagram, "Flag") == ["on", "no"]
    assert "none of the files (1): https://example.invalid/owner.json" in said(found)


def test_json_schemas_refer_to_each_other():
    order = {"title": "Order", "type": "object", "properties": {"to": {"$ref": "parts/place.json"}}}
    place = {"type": "object", "properties": {"city": {"type": "string"}}}
    files = {"order.json": json.dumps(order), "parts/place.json": json.dumps(place)}
    assert joints(read(files).diagram) == {"Order association place to 0..1"}


COMPOSE = """
    x-common: &common
      depends_on: [db]
    services:
      web:
        <<: *common
        build: .
        ports: ["80:8000"]
        environment:
          - QUEUE=amqp://guest:hunter2x9@broker:5672
          - MODE=proxy
      proxy: {image: "nginx:1.27", depends_on: {web: {condition: service_started}}}
      broker: {image: docker.io/library/rabbitmq}
      db:
        image: postgres:17
        volumes: ["data:/var/lib/postgresql", "./init:/init"]
    """


@pytest.mark.parametrize("type_", ["architecture", "deployment"])
def test_compose(type_):
    diagram = read({"compose.yaml": COMPOSE}, type_).diagram
    assert joints(diagram) == {"web call db", "web call broker", "proxy call web", "db link data"}
    kinds = [element(diagram, name).kind for name in ("proxy", "broker", "db", "data")]
    assert (diagram.type, kinds) == (type_, ["gateway", "queue", "database", "storage"])
    assert "hunter2" not in diagram.model_dump_json()


def manifest(kind, name, **rest):
    return {"apiVersion": "v1", "kind": kind, "metadata": {"name": name}} | rest


def workload(kind, name, image, **container):
    pod = {
        "metadata": {"labels": {"app": name}},
        "spec": {"containers": [{"image": image} | container]},
    }
    return manifest(kind, name, spec={"replicas": 2, "template": pod})


def test_kubernetes():
    store = workload("StatefulSet", "db", "postgres:17")
    store["spec"]["volumeClaimTemplates"] = [{"metadata": {"name": "data"}}]
    route = {"path": "/", "backend": {"service": {"name": "front"}}}
    objects = [
        workload("Deployment", "web", "shop/web:1", envFrom=[{"configMapRef": {"name": "env"}}]),
        store,
        manifest("ConfigMap", "env", data={"DB_HOST": "sql.default.svc"}),
        manifest("Service", "front", spec={"selector": {"app": "web"}}),
        manifest("Service", "sql", spec={"selector": {"app": "db"}}),
        manifest("Ingress", "door", spec={"rules": [{"http": {"paths": [route]}}]}),
        manifest("Role", "reader"),
    ]
    chart = "apiVersion: v1\nkind: Pod\n{{- if .x }}\na: b\n{{- end }}"
    found = read({"all.yaml": yaml.dump_all(objects), "chart.yaml": chart})
    assert found.diagram.type == "deployment" and names(found.diagram) == [
        "data-db",
        "db",
        "door",
        "web",
    ]
    assert joints(found.diagram) == {"door call web", "web call db", "db link data-db"}
    assert "not drawn (1): Role" in said(found) and "no valid YAML or JSON (1): chart.yaml" in said(
        found
    )


KEYS = [
    "properties",
    "items",
    "allOf",
    "oneOf",
    "$ref",
    "type",
    "enum",
    "required",
    "additionalProperties",
    "title",
]
VALUES = st.sampled_from(["object", "array", "null", "#", "#/$defs/a", "#/$defs/b", "", "x"])
ODD = st.recursive(
    VALUES,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(KEYS), inner),
    max_leaves=8,
)


@examples(200)
@given(ODD, ODD)
def test_odd_and_circular_schemas_never_fail(a, b):
    root = {
        "type": "object",
        "properties": {"p": a, "q": {"$ref": "#/$defs/b"}},
        "$defs": {"a": a, "b": b},
    }
    diagram = read({"root.json": json.dumps(root)}).diagram
    assert "root" in names(diagram) and all(" " in line for line in joints(diagram))
