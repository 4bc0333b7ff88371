"""Compose files as an architecture or a deployment diagram."""

import re
from collections.abc import Sequence

from pipeline.code.files import SourceFile
from pipeline.code.schemas.data import Data, documents_in
from pipeline.code.schemas.services import System, hosts_in
from pipeline.code.whole import Whole


def compose_diagram(files: Sequence[SourceFile], *, as_deployment: bool) -> Whole:
    """Services of one name in several files are one, as with an override file."""
    documents, notices = documents_in(sorted(files, key=lambda file: len(file.path)))
    system = System(as_deployment=as_deployment)
    entries = [entry for root in documents for entry in root["services"].entries.items()]
    hosts = {name: name for name, _ in entries}
    for name, data in entries:
        service = system.add(name, name, data)
        system.run_from(service, data["image"].text or service.technology)
        hosts |= {data[key].text: name for key in ("container_name", "hostname") if data[key]}
        if ports := [*filter(None, map(_port, data["ports"].items))]:
            service.description = ", ".join(ports)
        networks = data["networks"].texts
        if as_deployment:
            service.group = system.group("Docker", "executionEnvironment", data)
        # A box cannot stand in two networks, so it then stands between them.
        elif len(networks) == 1:
            service.group = system.group(networks[0], "network", data["networks"])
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
                volume.group = system.services[name].group if as_deployment else None
                system.join(name, f"volume/{source}", "link", mount)
    whole = system.finish()
    whole.diagram.title = next((root["name"].text for root in documents if root["name"]), "")
    whole.notices = notices
    return whole


def _port(entry: Data) -> str:
    return entry.text or ":".join(filter(None, (entry["published"].text, entry["target"].text)))
