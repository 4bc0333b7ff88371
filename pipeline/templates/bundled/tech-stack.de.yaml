description: "Technologie-Stack eines Produkts, mit Logos"
diagram:
  type: architecture
  title: Technologie-Stack
  groups: [Frontend, Backend, Daten]
  services:
    - {name: Web-App, kind: client, technology: React, group: Frontend}
    - {name: Mobile App, kind: client, technology: Flutter, group: Frontend}
    - {name: API, technology: Django, group: Backend}
    - {name: Hintergrundjobs, technology: Celery, group: Backend}
    - {name: Datenbank, kind: database, technology: PostgreSQL, group: Daten}
    - {name: Suche, kind: database, technology: Elasticsearch, group: Daten}
  connections:
    - {source: Web-App, target: API}
    - {source: Mobile App, target: API}
    - {source: API, target: Hintergrundjobs, asynchronous: true}
    - {source: API, target: Datenbank}
    - {source: Hintergrundjobs, target: Suche}
