questions.title: "Das lässt der Text offen. `ok` übernimmt die Vorgaben; antworte sonst wie in `1: nein`."
questions.line: "{number}. {question} Vorgabe: **{default}**"
questions.which: "Welche Frage meinst du? Antworte wie in `1: ja, 2: nein`, oder übernimm mit `ok` die Vorgaben."
questions.stale: "Das war eine Antwort auf ein früheres Ergebnis, darum habe ich nichts geändert. Sieh dir die Fragen zu v{version} an, oder sag in eigenen Worten, was anders werden soll."
questions.unchanged: "Das hat nichts geändert. Mit `ok` geht es mit den Vorgaben weiter."

why.title: "**{what}**"
why.quote: "„{quote}“ ({origin})"
why.bare_quote: "„{quote}“"
why.assumption: Das ist eine Annahme. Ich habe dafür keine Stelle im Text gefunden.
why.imported: Das stammt aus dem importierten Diagramm und hat deshalb keine Textstelle.
why.notation: Das ist Notation, die das Diagramm braucht. Sie beruht auf keiner Textstelle.

coverage.title: "**Sätze, die das Diagramm abbildet: {covered} von {count}**"
coverage.gaps: "Diese bildet kein Element ab:"
coverage.assumptions: "Annahmen ohne Stelle im Text:"
coverage.no_assumptions: Das Diagramm enthält keine Annahmen.
coverage.table: "`export protocol` enthält die ganze Tabelle."
coverage.nothing_to_compare: "Dafür brauche ich Anforderungen und ein Diagramm, dessen Elemente ich lesen kann. Antworte bei einem importierten Diagramm mit `check gegen` und den Anforderungen."

protocol.questions: "Fragen:"
protocol.table: Anforderungen und Elemente
protocol.columns: "| Anforderung | Herkunft | Abgebildet durch |"
protocol.assumptions: Annahmen

check.title: "**Prüfung** · {title}"
check.hints_title: "**Hinweise** · {title}"
check.needs_diagram: "Schicke `check` mit einem UMLet-, PlantUML- oder Mermaid-Diagramm, eingefügt oder angehängt, oder antworte unter einem Diagramm mit `check`. Gib die Anforderungen dazu, dann prüfe ich es daran. `check hints` verrät die Lösung nicht."
check.too_many: "Ich habe die ersten {limit} von {count} Diagrammen geprüft. Schicke die anderen einzeln."
check.not_understood: Ich kann dieses Diagramm zeichnen, aber seine Elemente nicht lesen und es deshalb nicht prüfen.
check.faults: "Gegen die Regeln:"
check.clashes: "Gegen die anderen Diagramme hier:"
check.gaps: "Fehlt oder ist nicht wie verlangt:"
check.unsupported: "Nicht durch die Anforderungen belegt:"
check.hints_gaps: "Lies diese Sätze noch einmal:"
check.hints_unsupported: "Welcher Satz verlangt das?"
check.unread: "Beim Lesen aufgefallen:"
check.no_requirements: "Es gab keine Anforderungen, an denen ich es prüfen konnte. Füge sie bei `check` ein oder hänge sie an."
check.by_rule: "Verglichene Sätze: {count}, nur nach ihren Wörtern. Ein Synonym gilt als fehlend, und Multiplizitäten werden nicht verglichen."
check.by_model: "Einzeln geprüfte Sätze: {count}."
check.by_both: "Von {count} Sätzen wurden die ersten {asked} einzeln geprüft, die anderen nur nach ihren Wörtern."

hint.place: "Satz {number}:"
hint.place_in: "Satz {number} ({origin}):"
hint.near: "Beginne bei {name}."
hint.any: Steht alles, was er sagt, in deinem Diagramm?
hint.element: Hat alles, wovon er spricht, ein Element?
hint.member: Sind die Daten und das Verhalten erfasst, die er nennt?
hint.relation: Zeigt dein Diagramm, wie diese Dinge zusammenhängen?
hint.detail: Sieh dir Arten, Richtungen, Zahlen und Bedingungen genau an.
hint.contradiction: Sagt dein Diagramm dasselbe?

menu.check: Eigenes Diagramm prüfen
menu.why: Woher ein Element stammt
menu.coverage: Was das Diagramm auslässt
