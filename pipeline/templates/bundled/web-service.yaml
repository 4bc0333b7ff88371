description: Architecture of a web application with a worker and a database
diagram:
  type: architecture
  title: Web service
  groups:
    - Cloud
    - {name: Private network, parent: Cloud}
  services:
    - {name: Browser, kind: client}
    - {name: Load balancer, kind: gateway, group: Cloud}
    - {name: Web application, group: Private network}
    - {name: Job queue, kind: queue, group: Private network}
    - {name: Worker, group: Private network}
    - {name: Database, kind: database, group: Private network}
  connections:
    - {source: Browser, target: Load balancer, label: HTTPS}
    - {source: Load balancer, target: Web application}
    - {source: Web application, target: Job queue, asynchronous: true}
    - {source: Job queue, target: Worker, asynchronous: true}
    - {source: Web application, target: Database, label: SQL}
    - {source: Worker, target: Database, label: SQL}
