type.flowchart: Flussdiagramm
type.mindmap: Mindmap oder Organigramm
type.gantt: Gantt-Diagramm
type.er: ER-Diagramm
type.architecture: Architekturdiagramm

menu.flowchart: Flussdiagramm
menu.mindmap: Mindmap oder Organigramm
menu.gantt: Gantt-Diagramm
menu.er: ER-Diagramm
menu.architecture: Architekturdiagramm

wish.flowchart: ein Flussdiagramm
wish.mindmap: eine Mindmap oder ein Organigramm
wish.gantt: ein Gantt-Diagramm
wish.er: ein ER-Diagramm
wish.architecture: ein Architekturdiagramm

relations.flowchart: Abläufe
relations.mindmap: Hierarchie
relations.gantt: Abhängigkeiten
relations.er: Beziehungen
relations.architecture: Verbindungen

button.flowchart: Als Flussdiagramm
button.mindmap: Als Mindmap
button.gantt: Als Gantt-Diagramm
button.er: Als ER-Diagramm
button.architecture: Als Architektur

type_unsure: "Ich bin nicht sicher, welcher Typ gemeint ist, und habe {what} versucht. {why} Die Schaltflächen unten zeichnen es als anderen Typ."

menu.templates: Vorlagen
templates.list: "**Vorlagen**\n{templates}\nEine davon startet etwa mit `/uml templates it-support`. Worte nach dem Namen passen sie an."
templates.line: "`{name}` {description}"
templates.unknown: "Es gibt keine Vorlage „{name}“."
