"""The short form of a draft's entries, as models really write it."""

from diagram.types.classes.edits import AddClass, AddRelation


def test_seldom_fields_come_out_of_their_list():
    more = ["kind: enum", "`literals: [A, B]`", "stereotype:", "constraint: a: b", "constraint: c"]
    edit = AddClass.model_validate({"name": "E", "more": more})
    assert edit == AddClass(name="E", kind="enum", literals=["A", "B"], constraint="a: b, c")


def test_a_member_is_one_line():
    lines = ["number: String {id,assumed}", "+static count: Integer {at most 1,000}"]
    number, count = (each.built() for each in AddClass(name="E", attributes=lines).attributes)
    assert (number.type, number.constraint, number.assumed) == ("String", "id", True)
    assert (count.name, count.static, count.constraint) == ("count", True, "at most 1,000")


def test_an_end_has_its_multiplicity_with_it():
    line = AddRelation(source="Room 1 [1]", target="List[Bed] [0..*]")
    assert (line.source, line.source_multiplicity) == ("Room 1", "1")
    assert (line.target, line.target_multiplicity) == ("List[Bed]", "0..*")
    assert AddRelation(source="A", target="List[Bed]").target == "List[Bed]"


def test_only_the_mark_leaves_a_constraint():
    for written in ("assumed, in 1, 2,3", "in 1, 2,3, assumed", "in 1, assumed, 2,3"):
        (attribute,) = AddClass(name="E", attributes=[f"x {{{written}}}"]).attributes
        assert attribute.built().constraint == "in 1, 2,3"
