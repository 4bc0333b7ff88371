description: Architektur einer Webanwendung mit Worker und Datenbank
diagram:
  type: architecture
  title: Webdienst
  groups:
    - Cloud
    - {name: Privates Netz, parent: Cloud}
  services:
    - {name: Browser, kind: client}
    - {name: Lastverteiler, kind: gateway, group: Cloud}
    - {name: Webanwendung, group: Privates Netz}
    - {name: Warteschlange, kind: queue, group: Privates Netz}
    - {name: Worker, group: Privates Netz}
    - {name: Datenbank, kind: database, group: Privates Netz}
  connections:
    - {source: Browser, target: Lastverteiler, label: HTTPS}
    - {source: Lastverteiler, target: Webanwendung}
    - {source: Webanwendung, target: Warteschlange, asynchronous: true}
    - {source: Warteschlange, target: Worker, asynchronous: true}
    - {source: Webanwendung, target: Datenbank, label: SQL}
    - {source: Worker, target: Datenbank, label: SQL}
