description: Organisation chart of a small company
diagram:
  type: mindmap
  title: Organisation
  form: organisation
  topics:
    - {name: Management}
    - {name: Product, parent: Management}
    - {name: Development, parent: Product}
    - {name: Design, parent: Product}
    - {name: Market, parent: Management}
    - {name: Sales, parent: Market}
    - {name: Support, parent: Market}
    - {name: Administration, parent: Management}
    - {name: Finance, parent: Administration}
    - {name: People, parent: Administration}
