"""Kubernetes manifests as a deployment or an architecture diagram.

A Service is no box of its own: lines go straight to the workloads that it selects.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from diagram.core.notice import Notice
from diagram.types.architecture.model import ServiceKind
from pipeline.code.files import SourceFile
from pipeline.code.schemas.data import Data, documents_in
from pipeline.code.schemas.services import System, hosts_in
from pipeline.code.whole import Whole, left_out

_WORKLOADS = ("Deployment", "StatefulSet", "DaemonSet", "ReplicaSet", "Job", "CronJob", "Pod")
_ENTRANCES = ("Ingress", "HTTPRoute")
_CLAIM = "PersistentVolumeClaim"
_READ = (*_WORKLOADS, *_ENTRANCES, _CLAIM, "Service", "ConfigMap", "Namespace", "List", "")


def kubernetes_diagram(files: Sequence[SourceFile], *, as_deployment: bool) -> Whole:
    documents, notices, unread = documents_in(files)
    objects = [each for root in documents for each in root["items"].items or [root]]
    whole = _Cluster(objects, System(as_deployment=as_deployment)).read()
    others = sorted({each["kind"].text for each in objects} - {*_READ})
    whole.notices = notices + left_out(Notice("Kinds of object that are not drawn"), others)
    whole.unread = unread
    return whole


def _space(data: Data) -> str:
    return data["metadata"]["namespace"].text or "default"


def _key(data: Data, kind: str = "", name: str = "") -> str:
    """Of itself, or of another object in its namespace."""
    return f"{_space(data)}/{kind or data['kind'].text}/{name or data['metadata']['name'].text}"


def _pod(workload: Data) -> Data:
    spec = workload["spec"]["jobTemplate"]["spec"] or workload["spec"]
    return spec["template"] or workload


class _Cluster:
    def __init__(self, objects: list[Data], system: System) -> None:
        self._system = system
        self._by_kind: dict[str, list[Data]] = defaultdict(list)
        for each in objects:
            self._by_kind[each["kind"].text].append(each)
        self._workloads = [each for kind in _WORKLOADS for each in self._by_kind[kind]]
        self._settings = {_key(each): each["data"] for each in self._by_kind["ConfigMap"]}
        self._has_spaces = system.as_deployment or len({*map(_space, self._workloads)}) > 1
        # By a Service's key, the keys of what stands behind it.
        self._behind: dict[str, list[str]] = defaultdict(list)

    def read(self) -> Whole:
        labelled: dict[tuple[str, ...], set[str]] = defaultdict(set)
        for workload in self._workloads:
            self._workload(workload)
            for name, value in _pod(workload)["metadata"]["labels"].entries.items():
                labelled[_space(workload), name, value.text].add(_key(workload))
        for service in self._by_kind["Service"]:
            wanted = service["spec"]["selector"].entries.items()
            fitting = [labelled[_space(service), name, value.text] for name, value in wanted]
            self._service(service, sorted(set.intersection(*fitting)) if fitting else [])
        for entrance in (each for kind in _ENTRANCES for each in self._by_kind[kind]):
            self._entrance(entrance)
        for workload in self._workloads:
            self._uses(workload)
        return self._system.finish()

    def _add(self, data: Data, kind: ServiceKind, sort: str = "", name: str = "") -> str:
        key, system = _key(data, sort, name), self._system
        box = system.add(key, name or data["metadata"]["name"].text, data["kind"], kind)
        box.stereotype = sort or data["kind"].text
        if self._has_spaces and kind != "external":
            box.group = system.group(_space(data), "namespace", data["kind"])
        return key

    def _workload(self, data: Data) -> None:
        box = self._system.services[self._add(data, "service")]
        images = [each["image"].text for each in _pod(data)["spec"]["containers"].items]
        self._system.run_from(box, next(filter(None, images), box.technology))
        if data["kind"].text.endswith("Job"):
            # It only uses the tools in a database's image.
            box.kind = "component" if self._system.as_deployment else "service"
        replicas = data["spec"]["replicas"].text
        count = f"× {replicas}" if replicas not in ("", "1") else ""
        box.description = count or data["spec"]["schedule"].text or box.description

    def _service(self, data: Data, selected: list[str]) -> None:
        spec, behind = data["spec"], self._behind[_key(data)]
        behind += selected
        if outside := spec["externalName"].text:
            behind.append(self._add(data, "external"))
            self._system.services[behind[-1]].description = outside
        elif spec["type"].text in ("LoadBalancer", "NodePort"):
            entrance = self._add(data, "gateway", spec["type"].text)
            ports = ", ".join(port["port"].text for port in spec["ports"].items)
            for key in selected:
                self._system.join(entrance, key, "call", spec["selector"], ports)

    def _entrance(self, data: Data) -> None:
        key, spec = self._add(data, "gateway"), data["spec"]
        rules = spec["rules"].items
        hosts = [*spec["hostnames"].texts, *(rule["host"].text for rule in rules)]
        self._system.services[key].description = ", ".join(dict.fromkeys(filter(None, hosts)))
        routes = [(p["backend"], p["path"].text) for r in rules for p in r["http"]["paths"].items]
        routes += [(ref, "") for rule in rules for ref in rule["backendRefs"].items]
        for backend, path in (*routes, (spec["defaultBackend"], "")):
            name = (backend["service"]["name"] or backend["serviceName"] or backend["name"]).text
            for target in self._behind[_key(data, "Service", name)] if name else ():
                self._system.join(key, target, "call", backend, path)

    def _uses(self, data: Data) -> None:
        spec, key = _pod(data)["spec"], _key(data)
        for container in (*spec["containers"].items, *spec["initContainers"].items):
            for host in hosts_in(self._environment(data, container)):
                # A pod of a StatefulSet has its own name before the Service's.
                steps = [*host.split(".")[:3], _space(data)]
                known = (self._behind[f"{space}/Service/{name}"] for name, space in pairwise(steps))
                for target in (
                    next(filter(None, known), ()) if "svc" in steps or len(steps) < 4 else ()
                ):
                    self._system.join(key, target, "call", container["env"] or container)
        claims = [(v, v["persistentVolumeClaim"]["claimName"].text) for v in spec["volumes"].items]
        claims += [
            (t, f"{t['metadata']['name'].text}-{data['metadata']['name'].text}")
            for t in data["spec"]["volumeClaimTemplates"].items
        ]
        for where, name in (claim for claim in claims if claim[1]):
            self._system.join(key, self._add(data, "storage", "volume", name), "link", where)

    def _environment(self, data: Data, container: Data) -> Iterator[tuple[str, str]]:
        for source in (each["configMapRef"]["name"].text for each in container["envFrom"].items):
            if values := self._settings.get(_key(data, "ConfigMap", source)):
                yield from ((name, value.text) for name, value in values.entries.items())
        for entry in container["env"].items:
            ref = entry["valueFrom"]["configMapKeyRef"]
            values = self._settings.get(_key(data, "ConfigMap", ref["name"].text)) if ref else None
            yield entry["name"].text, (values[ref["key"].text] if values else entry["value"]).text
        yield from (("", word) for key in ("args", "command") for word in container[key].texts)
