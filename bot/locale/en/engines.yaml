type.source: Diagram from source
wish.source: a picture of some source
relations.source: connections
button.template: Start from a template

render.ask_for_source: "Send me the source, in a code block or as a file. `types` lists what I can draw."
render.too_many: "That is {count} diagrams, and I draw {limit} at a time. Send the others again."
render.place: "**Diagram {number} of {count}**"
render.one_of: "{place}, kept as v{version}. {credit}"
render.mended: "I mended the source to draw it:"
render.repaired: "The source did not parse, so the model repaired it. Check that it means the same:"
render.offer_template: "Correct it and send it again, or start from a template: a working example of this kind, with none of your content."
render.template_title: Template
render.unchanged: It is drawn that way already.

types.title: "**From source**, with `render` and a code block or a file"
types.available: "✓ {names} (drawn by {how})"
types.missing: "✗ {names}: not available here. {how}"
types.hint: "`types d2` shows a type's example and themes. Options go before the source: `render svg scale=3 theme=dark`."
types.themes: "Themes: {names}"
types.example: "An example, to send after `render {name}`:"
