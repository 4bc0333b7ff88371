"""The schemas are derived, so a change to a model changes what a language model is asked.

After a change that is meant, write them anew: python -m tests.pipeline.drafting.test_shapes
"""

import json
import re
from pathlib import Path

from pipeline.drafting.shapes import SHAPES

SNAPSHOT = Path(__file__).with_name("schemas.txt")


def outline():
    lines = []
    for type_, shapes in SHAPES.items():
        for shape in (shapes.elements, shapes.relations, shapes.edits):
            schema = shape.schema_for(None)
            for name, part in {schema["title"]: schema, **schema["$defs"]}.items():
                about = re.sub(r"^Today is .*", "Today's date.", part.get("description", ""))
                lines.append(f"{type_} {name}: {about}".strip())
                lines += [
                    f"  {field}{'*' * (field in part.get('required', ()))} {json.dumps(value)}"
                    for field, value in part["properties"].items()
                ]
    return "\n".join(lines) + "\n"


def test_the_schemas_are_those_that_were_reviewed():
    assert outline() == SNAPSHOT.read_text("utf-8")


if __name__ == "__main__":
    SNAPSHOT.write_text(outline(), "utf-8")
