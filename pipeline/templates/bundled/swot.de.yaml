description: "Mindmap der Stärken, Schwächen, Chancen und Risiken"
diagram:
  type: mindmap
  title: SWOT
  topics:
    - {name: Unsere Lage}
    - {name: Stärken, parent: Unsere Lage}
    - {name: Schwächen, parent: Unsere Lage}
    - {name: Chancen, parent: Unsere Lage}
    - {name: Risiken, parent: Unsere Lage}
