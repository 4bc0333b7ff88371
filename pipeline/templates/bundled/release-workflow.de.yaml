description: "Flussdiagramm eines Workflows, von der Änderung bis zum Release"
keywords: [Release-Workflow, Release-Prozess]
diagram:
  type: flowchart
  title: Release-Workflow
  lanes: [Entwicklung, Pipeline, Review]
  nodes:
    - {name: Änderung gepusht, kind: initial, lane: Entwicklung}
    - {name: Bauen und testen, lane: Pipeline}
    - {name: "Tests grün?", kind: decision, lane: Pipeline}
    - {name: Änderung nachbessern, lane: Entwicklung}
    - {name: Änderung prüfen, lane: Review}
    - {name: "Freigegeben?", kind: decision, lane: Review}
    - {name: Ausrollen, lane: Pipeline}
    - {name: Veröffentlicht, kind: final, lane: Pipeline}
  flows:
    - {source: Änderung gepusht, target: Bauen und testen}
    - {source: Bauen und testen, target: "Tests grün?"}
    - {source: "Tests grün?", target: Änderung prüfen, guard: ja}
    - {source: "Tests grün?", target: Änderung nachbessern, guard: nein}
    - {source: Änderung nachbessern, target: Bauen und testen}
    - {source: Änderung prüfen, target: "Freigegeben?"}
    - {source: "Freigegeben?", target: Ausrollen, guard: ja}
    - {source: "Freigegeben?", target: Änderung nachbessern, guard: nein}
    - {source: Ausrollen, target: Veröffentlicht}
