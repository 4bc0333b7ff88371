description: "Flowchart of a workflow, from a pushed change to its release"
keywords: [release workflow, release process]
diagram:
  type: flowchart
  title: Release workflow
  lanes: [Developer, Pipeline, Reviewer]
  nodes:
    - {name: Change pushed, kind: initial, lane: Developer}
    - {name: Build and test, lane: Pipeline}
    - {name: "Tests pass?", kind: decision, lane: Pipeline}
    - {name: Mend the change, lane: Developer}
    - {name: Review the change, lane: Reviewer}
    - {name: "Approved?", kind: decision, lane: Reviewer}
    - {name: Deploy, lane: Pipeline}
    - {name: Released, kind: final, lane: Pipeline}
  flows:
    - {source: Change pushed, target: Build and test}
    - {source: Build and test, target: "Tests pass?"}
    - {source: "Tests pass?", target: Review the change, guard: yes}
    - {source: "Tests pass?", target: Mend the change, guard: no}
    - {source: Mend the change, target: Build and test}
    - {source: Review the change, target: "Approved?"}
    - {source: "Approved?", target: Deploy, guard: yes}
    - {source: "Approved?", target: Mend the change, guard: no}
    - {source: Deploy, target: Released}
