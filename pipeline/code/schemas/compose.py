"""Compose files as an architecture or a deployment diagram."""

import re
from collections import defaultdict
from collections.abc import Sequence

from pipeline.code.files import SourceFile
from pipeline.code.schemas.data import Data, documents_in
from pipeline.code.schemas.services import System, hosts_in
from pipeline.code.whole import Whole


def compose_diagram(files: Sequence[SourceFile], *, as_deployment: bool) -> Whole:
    """The files of one folder are one system, as with an override file."""
    documents, notices, unread = documents_in(sorted(files, key=lambda file: len(file.path)))
    folders: dict[str, list[tuple[str, Data]]] = defaultdict(list)
    for root in documents:
        folders[root.file.path.rpartition("/")[0]] += root["services"].entries.items()
    system = System(as_deployment=as_deployment)
    for folder, entries in folders.items():
        system.scope = folder.rpartition("/")[2] if len(folders) > 1 else ""
        _connect(system, entries, _declare(system, entries))
    whole = system.finish()
    whole.diagram.title = next((root["name"].text for root in documents if root["name"]), "")
    whole.notices, whole.unread = notices, unread
    return whole


def _declare(system: System, entries: list[tuple[str, Data]]) -> dict[str, str]:
    """Gives the service behind each host name."""
    hosts = {name: name for name, _ in entries}
    for name, data in entries:
        service = system.add(name, name, data)
        system.run_from(service, data["image"].text or service.technology)
        hosts |= {data[key].text: name for key in ("container_name", "hostname") if data[key]}
        networks, replicas = data["networks"].texts, data["deploy"]["replicas"].text
        details = [
            *map(_port, data["ports"].items),
            f"× {replicas}" if replicas not in ("", "1") else "",
        ]
        details += networks if networks[1:] else ()
        service.description = ", ".join(filter(None, details)) or service.description
        if system.as_deployment:
            service.group = system.group(system.scope or "Docker", "executionEnvironment", data)
        elif system.scope:
            service.group = system.group(system.scope, "project", data)
        # A box cannot stand in two networks, so it then names them.
        elif len(networks) == 1:
            service.group = system.group(networks[0], "network", data["networks"])
    return hosts


def _connect(system: System, entries: list[tuple[str, Data]], hosts: dict[str, str]) -> None:
    for name, data in entries:
        for key in ("depends_on", "links"):
            for other in data[key].texts:
                system.join(name, other.partition(":")[0], "call", data[key])
        settings = data["environment"]
        pairs = [(key, value.text) for key, value in settings.entries.items()]
        pairs += [item.text.partition("=")[::2] for item in settings.items]
        for host in hosts_in(pairs):
            system.join(name, hosts.get(host, ""), "call", settings)
        for mount in data["volumes"].items:
            source = mount["source"].text or mount.text.partition(":")[0] * (":" in mount.text)
            # Any other is a path on the host.
            if re.fullmatch(r"\w[\w.-]+", source):
                volume = system.add(f"volume/{source}", source, mount, "storage")
                volume.stereotype = "volume"
                is_placed = system.as_deployment or system.scope
                volume.group = system.add(name, name, data).group if is_placed else None
                system.join(name, f"volume/{source}", "link", mount)


def _port(entry: Data) -> str:
    return entry.text or ":".join(filter(None, (entry["published"].text, entry["target"].text)))
