"""What Compose and Kubernetes files have in common: programs from images that name each other."""

import re
from collections.abc import Iterable

from diagram.types.architecture.model import (
    ArchitectureDiagram,
    Connection,
    ConnectionKind,
    DeploymentDiagram,
    Group,
    Service,
    ServiceKind,
    StructureDiagram,
)
from pipeline.code.schemas.data import Data
from pipeline.code.whole import Whole, id_of

_IMAGES: dict[ServiceKind, str] = {
    "database": "postgres(?:ql)?|postgis|mysql|mariadb|mongo(?:db)?|redis|valkey|memcached"
    "|elasticsearch|opensearch|influxdb|clickhouse(?:-server)?|neo4j|couchdb|cockroach|etcd"
    "|timescaledb|cassandra|mssql",
    "queue": "rabbitmq|(?:cp-)?kafka|nats|activemq|pulsar|redpanda|(?:eclipse-)?mosquitto",
    "gateway": "nginx|traefik|haproxy|caddy|envoy|kong",
    "storage": "minio|seaweedfs|azurite",
}
# A host in an address, before a port, or as the whole value of a setting for hosts.
_HOST = re.compile(
    r"(?:://(?:[^/@\s]*+@)?|\b(?:Server|Host|Source)=|(?<![\w./:-])(?=[\w.-]++:\d))([\w.-]++)"
)
_NAMES_A_HOST = re.compile(r"host|server|addr|ur[li]|endpoint|service$|broker|seeds|upstream", re.I)


class System:
    def __init__(self, *, as_deployment: bool) -> None:
        self.as_deployment = as_deployment
        # Keys of one scope do not meet those of another.
        self.scope = ""
        self.services: dict[str, Service] = {}
        self.groups: dict[str, Group] = {}
        self._lines: dict[tuple[str, str], Connection] = {}

    def group(self, name: str, stereotype: str, where: Data, parent: str | None = None) -> str:
        id_ = id_of(stereotype, name)
        made = Group(
            id=id_, name=name, stereotype=stereotype, parent=parent, evidence=where.evidence
        )
        made.kind = "node" if self.as_deployment else "group"
        return self.groups.setdefault(id_, made).id

    def add(self, key: str, name: str, where: Data, kind: ServiceKind = "service") -> Service:
        key = self.scope + key
        made = Service(id=id_of(key), name=name or "…", kind=kind, evidence=where.evidence)
        return self.services.setdefault(key, made)

    def run_from(self, service: Service, image: str) -> None:
        # Without its registry and its tag, so that a new release is no change.
        *above, name = with_defaults(image).partition("@")[0].split("/")
        name = above[-1] if above and name.startswith("server") else name.partition(":")[0]
        known = (kind for kind, names in _IMAGES.items() if re.fullmatch(names, name))
        service.technology = name or service.technology
        service.kind = next(known, "component" if self.as_deployment else "service")

    def join(
        self, source: str, target: str, kind: ConnectionKind, where: Data, label: str = ""
    ) -> None:
        """By their keys. Two are joined only once."""
        source, target = self.scope + source, self.scope + target
        if source != target and {source, target} <= self.services.keys():
            ends = self.services[source].id, self.services[target].id
            line = Connection(
                id=id_of(*ends), source=ends[0], target=ends[1], kind=kind, label=label
            )
            line.evidence = where.evidence
            if (
                first := self._lines.setdefault(ends, line)
            ).label and label not in first.label.split(", "):
                first.label = ", ".join(filter(None, (first.label, label)))

    def finish(self) -> Whole:
        diagram: StructureDiagram = (
            DeploymentDiagram() if self.as_deployment else ArchitectureDiagram()
        )
        diagram.groups, diagram.services = [*self.groups.values()], [*self.services.values()]
        diagram.connections = [*self._lines.values()]
        paths = {s.id: (self.groups[s.group].name,) if s.group else () for s in diagram.services}
        return Whole(diagram, dict(paths))


def with_defaults(text: str) -> str:
    """`${NAME:-value}` gives its value, and any other variable nothing."""
    return re.sub(r"\$\{\w*+(?::?-([^}]*+))?[^}]*+\}", lambda found: found[1] or "", text)


def hosts_in(settings: Iterable[tuple[str, str]]) -> list[str]:
    found = []
    for name, written in settings:
        value = with_defaults(written)
        found += [*_HOST.findall(value), *([value] if _NAMES_A_HOST.search(name) else [])]
    return found
