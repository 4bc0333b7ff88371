"""A table of people and their managers as an organisation chart."""

from diagram.core.notice import Notice, UserError
from diagram.types.mindmap import MindmapDiagram, Topic
from pipeline.intake.tables.columns import Table
from pipeline.intake.tables.references import Directory, cycle_in, is_nothing, item_id


def organisation_chart(table: Table) -> tuple[MindmapDiagram, list[Notice]]:
    names = {record.row: record["name"] for record in table.records}
    directory = Directory(table.records, names)
    # Lists often leave out the person at the top.
    unlisted: dict[str, Topic] = {}
    topics, notices = [], []
    managers: dict[int, list[int]] = {}
    for record in table.records:
        topic = Topic(id=directory.id_of(record.row), name=record["name"], role=record["position"])
        manager = record["manager"]
        if directory.knows(manager):
            row = directory.find(manager, record.row)
            # And some name that person as their own manager.
            if row is not None and row != record.row:
                managers[record.row], topic.parent = [row], directory.id_of(row)
        elif not is_nothing(manager):
            if manager.casefold() not in unlisted:
                unlisted[manager.casefold()] = Topic(id=item_id("top", manager), name=manager)
                notices.append(
                    Notice(
                        "“{name}” in row {row} has no row of their own, so they stand at the top.",
                        name=manager,
                        row=record.row,
                    )
                )
            topic.parent = unlisted[manager.casefold()].id
        topics.append(topic)
    if faults := [*directory.faults, *cycle_in(managers, names)]:
        raise UserError(*faults)
    return MindmapDiagram(form="organisation", topics=[*unlisted.values(), *topics]), notices
