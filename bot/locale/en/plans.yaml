type.flowchart: Flowchart
type.mindmap: Mind map or organisation chart
type.gantt: Gantt chart
type.er: ER diagram
type.architecture: Architecture diagram

menu.flowchart: Flowchart
menu.mindmap: Mind map or organisation chart
menu.gantt: Gantt chart
menu.er: ER diagram
menu.architecture: Architecture diagram

wish.flowchart: a flowchart
wish.mindmap: a mind map or an organisation chart
wish.gantt: a Gantt chart
wish.er: an ER diagram
wish.architecture: an architecture diagram

relations.flowchart: flows
relations.mindmap: hierarchy
relations.gantt: dependencies
relations.er: relationships
relations.architecture: connections

button.flowchart: As flowchart
button.mindmap: As mind map
button.gantt: As Gantt chart
button.er: As ER diagram
button.architecture: As architecture

type_unsure: "I am not sure which type you want, and tried {what}. {why} The buttons below draw it as another."

menu.templates: Starting points
templates.list: "**Templates**\n{templates}\nStart from one as in `/uml templates it-support`. Words after its name adapt it."
templates.line: "`{name}` {description}"
templates.unknown: "There is no template “{name}”."
