description: "Flussdiagramm einer Einstellung, von der Bewerbung bis zum ersten Tag"
keywords: [Personalwesen, Personalprozess, Einstellungsprozess, Bewerbungsprozess, Bewerbung, Personalgewinnung]
diagram:
  type: flowchart
  title: Einstellung
  lanes:
    - Bewerber
    - Personalabteilung
    - Führungskraft
  nodes:
    - {name: Stelle ist ausgeschrieben, kind: initial, lane: Personalabteilung}
    - {name: Bewerbung senden, lane: Bewerber}
    - {name: Bewerbung sichten, lane: Personalabteilung}
    - {name: Gespräch führen, lane: Führungskraft}
    - {name: "Geeignet?", kind: decision, lane: Führungskraft}
    - {name: Angebot machen, lane: Personalabteilung}
    - {name: Vertrag unterschreiben, lane: Bewerber}
    - {name: Ersten Tag vorbereiten, lane: Personalabteilung}
    - {name: Eingestellt, kind: final, lane: Personalabteilung}
    - {name: Absage senden, lane: Führungskraft}
    - {name: Nicht eingestellt, kind: final, lane: Führungskraft}
  flows:
    - {source: Stelle ist ausgeschrieben, target: Bewerbung senden}
    - {source: Bewerbung senden, target: Bewerbung sichten}
    - {source: Bewerbung sichten, target: Gespräch führen}
    - {source: Gespräch führen, target: "Geeignet?"}
    - {source: "Geeignet?", target: Angebot machen, guard: ja}
    - {source: Angebot machen, target: Vertrag unterschreiben}
    - {source: Vertrag unterschreiben, target: Ersten Tag vorbereiten}
    - {source: Ersten Tag vorbereiten, target: Eingestellt}
    - {source: "Geeignet?", target: Absage senden, guard: nein}
    - {source: Absage senden, target: Nicht eingestellt}
