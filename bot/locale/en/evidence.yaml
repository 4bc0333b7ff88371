questions.title: "The text leaves this open. `ok` accepts the defaults; to answer, reply as in `1: no`."
questions.line: "{number}. {question} Default: **{default}**"
questions.which: "Which question do you mean? Reply as in `1: yes, 2: no`, or `ok` to accept the defaults."
questions.stale: "That answered an earlier review, so I changed nothing. Look at the questions of v{version}, or say in your own words what should change."
questions.unchanged: "That changed nothing. To go on with the defaults, reply `ok`."

why.title: "**{what}**"
why.quote: "“{quote}” ({origin})"
why.bare_quote: "“{quote}”"
why.assumption: This is an assumption. I found no passage for it in the text.
why.imported: It came with the imported diagram, so there is no passage for it.
why.notation: This is notation that the diagram needs. It rests on no passage.

coverage.title: "**Sentences that the diagram reflects: {covered} of {count}**"
coverage.gaps: "No element reflects these:"
coverage.assumptions: "Assumptions, with no passage in the text:"
coverage.no_assumptions: The diagram has no assumptions.
coverage.table: "`export protocol` has the whole table."
coverage.nothing_to_compare: "Coverage needs requirements and a diagram whose elements I can read. For an imported diagram, reply `check against` and the requirements."

protocol.questions: "Questions:"
protocol.table: Requirements and elements
protocol.columns: "| Requirement | From | Reflected by |"
protocol.assumptions: Assumptions

check.title: "**Check** · {title}"
check.hints_title: "**Hints** · {title}"
check.needs_diagram: "Send `check` with a UMLet, PlantUML or Mermaid diagram, pasted or attached, or reply `check` under a diagram. Add the requirements to have it checked against them. `check hints` keeps the solution to itself."
check.too_many: "I checked the first {limit} of {count} diagrams. Send the others on their own."
check.not_understood: I can draw this diagram, but I cannot read its elements, so I cannot check it.
check.faults: "Against the rules:"
check.clashes: "Against the other diagrams here:"
check.gaps: "Missing, or not as required:"
check.unsupported: "Not supported by the requirements:"
check.hints_gaps: "Read these sentences again:"
check.hints_unsupported: "Which sentence calls for these?"
check.unread: "Noted while reading it:"
check.no_requirements: "There were no requirements to check it against. To add them, paste or attach them with `check`."
check.by_rule: "Sentences compared: {count}, by their words alone. A synonym counts as missing, and multiplicities are not compared."
check.by_model: "Sentences checked one by one: {count}."
check.by_both: "Of {count} sentences, the first {asked} were checked one by one, and the others by their words alone."

hint.place: "Sentence {number}:"
hint.place_in: "Sentence {number} ({origin}):"
hint.near: "Start at {name}."
hint.any: Is all that it says in your diagram?
hint.element: Does each thing that it speaks of have an element?
hint.member: Are the data and the behaviour that it names recorded?
hint.relation: Does your diagram show how these things are connected?
hint.detail: Look closely at kinds, directions, numbers and conditions.
hint.contradiction: Does your diagram say the same?

menu.check: Check your own diagram
menu.why: Where an element came from
menu.coverage: What the diagram leaves out
