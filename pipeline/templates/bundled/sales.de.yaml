description: "Flussdiagramm eines Verkaufs, von der Anfrage bis zur Rechnung"
keywords: [Vertrieb, Vertriebsprozess, Verkaufsprozess, Angebotsprozess]
diagram:
  type: flowchart
  title: Vertrieb
  lanes:
    - Kunde
    - Vertrieb
    - Buchhaltung
  nodes:
    - {name: Bedarf entsteht, kind: initial, lane: Kunde}
    - {name: Anfrage senden, lane: Kunde}
    - {name: Anfrage bewerten, lane: Vertrieb}
    - {name: Angebot senden, lane: Vertrieb}
    - {name: "Angenommen?", kind: decision, lane: Kunde}
    - {name: Auftrag bestätigen, lane: Vertrieb}
    - {name: Rechnung stellen, lane: Buchhaltung}
    - {name: Auftrag gewonnen, kind: final, lane: Buchhaltung}
    - {name: Auftrag verloren, kind: final, lane: Kunde}
  flows:
    - {source: Bedarf entsteht, target: Anfrage senden}
    - {source: Anfrage senden, target: Anfrage bewerten}
    - {source: Anfrage bewerten, target: Angebot senden}
    - {source: Angebot senden, target: "Angenommen?"}
    - {source: "Angenommen?", target: Auftrag bestätigen, guard: ja}
    - {source: Auftrag bestätigen, target: Rechnung stellen}
    - {source: Rechnung stellen, target: Auftrag gewonnen}
    - {source: "Angenommen?", target: Auftrag verloren, guard: nein}
