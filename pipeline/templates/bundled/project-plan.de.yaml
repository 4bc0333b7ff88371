description: Gantt-Diagramm eines kleinen Projekts in drei Phasen
diagram:
  type: gantt
  title: Projektplan
  working_days: true
  sections:
    - Vorbereitung
    - Umsetzung
    - Einführung
  tasks:
    - {name: Ziele vereinbaren, section: Vorbereitung, duration: 5}
    - {name: Entwerfen, section: Vorbereitung, duration: 10}
    - {name: Bauen, section: Umsetzung, duration: 20}
    - {name: Testen, section: Umsetzung, duration: 10}
    - {name: Anwender schulen, section: Einführung, duration: 5}
    - {name: Start, section: Einführung, milestone: true}
  dependencies:
    - {source: Ziele vereinbaren, target: Entwerfen}
    - {source: Entwerfen, target: Bauen}
    - {source: Bauen, target: Testen}
    - {source: Bauen, target: Anwender schulen}
    - {source: Testen, target: Start}
    - {source: Anwender schulen, target: Start}
