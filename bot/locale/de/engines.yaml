type.source: Diagramm aus Quelltext
wish.source: ein Bild aus Quelltext
relations.source: Verbindungen
button.template: Mit einer Vorlage beginnen

render.ask_for_source: "Schick mir den Quelltext, als Codeblock oder als Datei. `types` zeigt, was ich zeichnen kann."
render.too_many: "Das sind {count} Diagramme, und ich zeichne {limit} auf einmal. Schick die übrigen noch einmal."
render.place: "**Diagramm {number} von {count}**"
render.one_of: "{place}, gespeichert als v{version}. {credit}"
render.mended: "Ich habe den Quelltext zum Zeichnen korrigiert:"
render.repaired: "Der Quelltext war nicht lesbar, daher hat das Modell ihn repariert. Prüfe, ob er noch dasselbe bedeutet:"
render.offer_template: "Korrigiere ihn und schick ihn noch einmal, oder beginne mit einer Vorlage: einem gültigen Beispiel dieser Art, ohne deine Inhalte."
render.template_title: Vorlage
render.unchanged: Es ist schon so gezeichnet.

types.title: "**Aus Quelltext**, mit `render` und einem Codeblock oder einer Datei"
types.available: "✓ {names} (gezeichnet von {how})"
types.missing: "✗ {names}: hier nicht verfügbar. {how}"
types.hint: "`types d2` zeigt Beispiel und Themes eines Typs. Optionen stehen vor dem Quelltext: `render svg scale=3 theme=dark`."
types.themes: "Themes: {names}"
types.example: "Ein Beispiel, zum Senden nach `render {name}`:"
