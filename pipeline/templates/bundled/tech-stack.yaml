description: "Technology stack of a product, with logos"
diagram:
  type: architecture
  title: Technology stack
  groups: [Front end, Back end, Data]
  services:
    - {name: Web app, kind: client, technology: React, group: Front end}
    - {name: Mobile app, kind: client, technology: Flutter, group: Front end}
    - {name: API, technology: Django, group: Back end}
    - {name: Background jobs, technology: Celery, group: Back end}
    - {name: Database, kind: database, technology: PostgreSQL, group: Data}
    - {name: Search, kind: database, technology: Elasticsearch, group: Data}
  connections:
    - {source: Web app, target: API}
    - {source: Mobile app, target: API}
    - {source: API, target: Background jobs, asynchronous: true}
    - {source: API, target: Database}
    - {source: Background jobs, target: Search}
