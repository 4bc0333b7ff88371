description: "Flussdiagramm eines Tickets, von der Meldung bis zum Abschluss"
keywords: [IT Support, Supportprozess, Support Prozess, Störungsmeldung, Störungsbearbeitung, Ticketbearbeitung, Anwenderbetreuung, Helpdesk]
diagram:
  type: flowchart
  title: IT-Support
  lanes:
    - Anwender
    - Servicedesk
    - Fachteam
  nodes:
    - {name: Störung tritt auf, kind: initial, lane: Anwender}
    - {name: Störung melden, lane: Anwender}
    - {name: Ticket erfassen, lane: Servicedesk}
    - {name: "Lösung bekannt?", kind: decision, lane: Servicedesk}
    - {name: Ursache suchen, lane: Fachteam}
    - {name: Lösung umsetzen, lane: Servicedesk}
    - {name: "Behoben?", kind: decision, lane: Anwender}
    - {name: Ticket schließen, lane: Servicedesk}
    - {name: Ticket geschlossen, kind: final, lane: Servicedesk}
  flows:
    - {source: Störung tritt auf, target: Störung melden}
    - {source: Störung melden, target: Ticket erfassen}
    - {source: Ticket erfassen, target: "Lösung bekannt?"}
    - {source: "Lösung bekannt?", target: Lösung umsetzen, guard: ja}
    - {source: "Lösung bekannt?", target: Ursache suchen, guard: nein}
    - {source: Ursache suchen, target: Lösung umsetzen}
    - {source: Lösung umsetzen, target: "Behoben?"}
    - {source: "Behoben?", target: Ticket schließen, guard: ja}
    - {source: "Behoben?", target: Ticket erfassen, guard: nein}
    - {source: Ticket schließen, target: Ticket geschlossen}
