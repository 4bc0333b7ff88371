# Each Notice template of the code, and its German. Sorted by the English.
"A branch of “{what}” has no guard.":
  "Ein Zweig von „{what}“ hat keine Bedingung."
"A destruction without its own message becomes a note.":
  "Eine Zerstörung ohne eigene Nachricht wird zu einer Notiz."
"A diagram is a JSON object whose “type” is one of: {types}.":
  "Ein Diagramm ist ein JSON-Objekt, dessen „type“ einer von diesen ist: {types}."
"A generalisation becomes an arrow marked «specializes».":
  "Eine Generalisierung wird zu einem Pfeil mit «specializes»."
"A named group becomes a shaded area with a note.":
  "Eine benannte Gruppe wird zu einer getönten Fläche mit einer Notiz."
"A newer umlbot saved this diagram. It is untouched; the operator must upgrade.":
  "Ein neuerer umlbot hat dieses Diagramm gespeichert. Es ist unverändert; der Betreiber muss aktualisieren."
"A small model's list ends after {limit} entries, so what follows “{name}” may be missing. Add it as feedback, or use a stronger model.":
  "Die Liste eines kleinen Modells endet nach {limit} Einträgen, daher fehlt vielleicht, was auf „{name}“ folgt. Ergänze es als Feedback oder nimm ein stärkeres Modell."
"A static method is no longer marked as abstract.":
  "Eine statische Methode ist nicht mehr als abstrakt gekennzeichnet."
"A stereotype is not drawn beside the kind of a class.":
  "Ein Stereotyp wird nicht neben der Art einer Klasse gezeichnet."
"A use case diagram always runs from left to right.":
  "Ein Anwendungsfalldiagramm läuft immer von links nach rechts."
"abstract markers":
  "Kennzeichen für abstrakt"
"actor":
  "Akteur"
"Actors become boxes marked «actor».":
  "Akteure werden zu Kästen mit «actor»."
"An arrow at the end that has a diamond is left out.":
  "Ein Pfeil an dem Ende, das eine Raute hat, entfällt."
"An association class is tied to both ends by dashed lines.":
  "Eine Assoziationsklasse wird mit gestrichelten Linien an beide Enden gebunden."
"An end was added.":
  "Ein Ende wurde ergänzt."
"An n-ary association is drawn as a box.":
  "Eine mehrstellige Assoziation wird als Kasten gezeichnet."
"And {count} more.":
  "Und {count} weitere."
"association class {name}":
  "Assoziationsklasse {name}"
"association of {names}":
  "Assoziation von {names}"
"Assumed: {text}":
  "Angenommen: {text}"
"asynchronous":
  "asynchron"
"automatic":
  "automatisch"
"Black and white":
  "Schwarz-weiß"
"blue":
  "blau"
"Changed: {what}":
  "Geändert: {what}"
"decision":
  "Entscheidung"
"deep history":
  "tiefe Historie"
"Details changed that the picture does not show.":
  "Es haben sich Details geändert, die das Bild nicht zeigt."
"divider":
  "Trennlinie"
"Dividers and references become notes.":
  "Trennlinien und Verweise werden zu Notizen."
"Drawing failed, by a fault of umlbot's own. The log has the details.":
  "Das Zeichnen ist an einem Fehler von umlbot gescheitert. Die Einzelheiten stehen im Log."
"Drawing stopped unexpectedly, probably for lack of memory.":
  "Das Zeichnen ist unerwartet abgebrochen, wohl aus Speichermangel."
"Drawing took longer than the limit of {seconds} s. Split the diagram, or raise UMLBOT_RENDER_TIMEOUT.":
  "Das Zeichnen hat länger gedauert als die Grenze von {seconds} s. Teile das Diagramm auf, oder erhöhe UMLBOT_RENDER_TIMEOUT."
"Each “Example input” needs an “Example answer” after it.":
  "Auf jedes „Example input“ muss ein „Example answer“ folgen."
"end":
  "Ende"
"end of flow":
  "Ablaufende"
"fork":
  "Gabelung"
"Found and lost messages become notes.":
  "Gefundene und verlorene Nachrichten werden zu Notizen."
"Graphviz's dot is not installed. Install it, or set Graphviz to auto.":
  "dot von Graphviz ist nicht installiert. Installiere es, oder stelle Graphviz auf auto."
"green":
  "grün"
"grey":
  "grau"
"Hidden: {what}":
  "Ausgeblendet: {what}"
"history":
  "Historie"
"History states, and further initial and final ones, become boxes.":
  "Historienzustände und weitere Start- und Endzustände werden zu Kästen."
"I cannot read line {number}: “{line}”. Correct or remove it and try again.":
  "Zeile {number} kann ich nicht lesen: „{line}“. Korrigiere oder entferne sie und versuch es noch einmal."
"I open no files or links, so these were left out (lines in brackets): {parts}.":
  "Ich öffne keine Dateien oder Links, darum fehlen diese (Zeilen in Klammern): {parts}."
"I read these typographic characters as plain ones (lines in brackets): {parts}.":
  "Diese typografischen Zeichen habe ich als einfache gelesen (Zeilen in Klammern): {parts}."
"I simplified or left out these parts, which my diagrams do not have (lines in brackets): {parts}.":
  "Diese Teile, die es in meinen Diagrammen nicht gibt, habe ich vereinfacht oder weggelassen (Zeilen in Klammern): {parts}."
"I skipped this styling (lines in brackets): {parts}.":
  "Diese Gestaltung habe ich übersprungen (Zeilen in Klammern): {parts}."
"I took the text from line {number} on for prose: “{line}”":
  "Den Text ab Zeile {number} habe ich für Fließtext gehalten: „{line}“"
"I used the nearest of my colours for these (lines in brackets): {parts}.":
  "Hierfür habe ich die ähnlichste meiner Farben genommen (Zeilen in Klammern): {parts}."
"In colour":
  "In Farbe"
"In UMLet the line that ends at {x}, {y} is not attached.":
  "In UMLet ist die Linie, die bei {x}, {y} endet, nicht angeheftet."
"In UMLet these labels stand nearer the middle of their lines than in the picture: {labels}.":
  "In UMLet stehen diese Beschriftungen näher an der Mitte ihrer Linien als im Bild: {labels}."
"in {name}":
  "in {name}"
"It has no instructions.":
  "Er enthält keine Anweisungen."
"It is abstract now.":
  "Die Klasse ist jetzt abstrakt."
"It is an alt now.":
  "Es ist jetzt ein alt."
"It is longer than {limit} characters.":
  "Er ist länger als {limit} Zeichen."
"It now starts with {name}.":
  "Es beginnt jetzt mit {name}."
"It was removed.":
  "Das wurde entfernt."
"Its file cannot be read as UTF-8 text.":
  "Seine Datei lässt sich nicht als UTF-8-Text lesen."
"join":
  "Vereinigung"
"lane {name}":
  "Bahn {name}"
"Layout: {how}":
  "Anordnung: {how}"
"Left out, because it does not fit the diagram: {what}.":
  "Weggelassen, weil es nicht ins Diagramm passt: {what}."
"left to right":
  "von links nach rechts"
"Line {number} belongs to a diagram of the kind “{kind}”. I read class, use case, sequence, activity and state diagrams.":
  "Zeile {number} gehört zu einem Diagramm der Art „{kind}“. Ich lese Klassen-, Anwendungsfall-, Sequenz-, Aktivitäts- und Zustandsdiagramme."
"Line {number} connects a whole subgraph: “{line}”. Connect one of its nodes instead.":
  "Zeile {number} verbindet einen ganzen Teilgraphen: „{line}“. Verbinde stattdessen einen seiner Knoten."
"Line {number} ends in a comment: “{line}”. In PlantUML, a comment needs its own line.":
  "Zeile {number} endet mit einem Kommentar: „{line}“. In PlantUML braucht ein Kommentar eine eigene Zeile."
"Line {number} is nested more than {limit} levels deep: “{line}”. Flatten the diagram.":
  "Zeile {number} ist mehr als {limit} Ebenen tief verschachtelt: „{line}“. Mach das Diagramm flacher."
"Line {number} opens a block that is never closed: “{line}”. Add its end.":
  "Zeile {number} öffnet einen Block, der nie geschlossen wird: „{line}“. Ergänze sein Ende."
"Literals outside an enumeration become attributes.":
  "Literale außerhalb einer Aufzählung werden zu Attributen."
"merge":
  "Zusammenführung"
"message numbers":
  "Nummern der Nachrichten"
"Message {number} has neither a sender nor a receiver. Give it one, or remove it.":
  "Nachricht {number} hat weder Sender noch Empfänger. Gib ihr eines von beiden, oder entferne sie."
"methods":
  "Methoden"
"Moved: {what}":
  "Verschoben: {what}"
"no colour":
  "keine Farbe"
"No installed font has these characters, so they are drawn as boxes: {characters}. Install a font that has them; the system package fonts-noto-core covers most scripts.":
  "Keine installierte Schrift hat diese Zeichen, darum erscheinen sie als Kästchen: {characters}. Installiere eine Schrift, die sie hat; das Systempaket fonts-noto-core deckt die meisten Schriftsysteme ab."
"note":
  "Notiz"
"Notes that describe no state are left out.":
  "Notizen, die keinen Zustand beschreiben, entfallen."
"Nothing follows {name}.":
  "Auf {name} folgt nichts."
"Of several lines to itself, only the last is drawn.":
  "Von mehreren Linien zu sich selbst wird nur die letzte gezeichnet."
"One was removed.":
  "Eines wurde entfernt."
"Only alt, par and critical have several parts; others are split.":
  "Nur alt, par und critical haben mehrere Teile; andere werden aufgeteilt."
"orange":
  "orange"
"package {name}":
  "Paket {name}"
"Packages without classes are left out.":
  "Pakete ohne Klassen entfallen."
"Packages, systems or states can be drawn inside each other only {limit} deep. Move some of them further out.":
  "Pakete, Systeme oder Zustände lassen sich nur {limit} Ebenen tief ineinander zeichnen. Rücke einige weiter nach außen."
"parameters":
  "Parameter"
"Parts that were only kept from an imported file are left out.":
  "Teile, die nur aus einer importierten Datei aufbewahrt wurden, entfallen."
"PDF needs the system library cairo. Install it with “apt install libcairo2” or “brew install cairo”, or use SVG.":
  "PDF braucht die Systembibliothek cairo. Installiere sie mit „apt install libcairo2“ oder „brew install cairo“, oder nimm SVG."
"Positions and the shape of the page are left out.":
  "Positionen und die Form der Seite entfallen."
"purple":
  "lila"
"red":
  "rot"
"Relations of packages are left out.":
  "Beziehungen von Paketen entfallen."
"Repaired: {change}":
  "Repariert: {change}"
"reply":
  "Antwort"
"return types":
  "Rückgabetypen"
"secondary actor":
  "sekundärer Akteur"
"Several elements are named {name}.":
  "Mehrere Elemente heißen {name}."
"Shown: {what}":
  "Eingeblendet: {what}"
"Some colours are left out.":
  "Manche Farben entfallen."
"Some notes lose a line to what they describe.":
  "Manche Notizen verlieren eine Linie zu dem, was sie beschreiben."
"start":
  "Start"
"Steps that concern no participant are left out.":
  "Schritte, die keinen Teilnehmer betreffen, entfallen."
"Swimlanes become boxes.":
  "Bahnen werden zu Kästen."
"system {name}":
  "System {name}"
"tall":
  "hoch"
"teal":
  "türkis"
"That line was removed.":
  "Diese Linie wurde entfernt."
"The activities of a composite state are left out.":
  "Die Aktivitäten eines zusammengesetzten Zustands entfallen."
"The actor {name} takes part in no use case.":
  "Der Akteur {name} ist an keinem Anwendungsfall beteiligt."
"The answers of {model} were cut off. Ask for a smaller part of the system, or raise the model's max_tokens.":
  "Die Antworten von {model} wurden abgeschnitten. Frag nach einem kleineren Teil des Systems, oder erhöhe max_tokens des Modells."
"The diagram could not be made tall.":
  "Das Diagramm ließ sich nicht hoch anordnen."
"The diagram could not be made wide.":
  "Das Diagramm ließ sich nicht breit anordnen."
"The diagram has more than one start.":
  "Das Diagramm hat mehr als einen Start."
"The diagram has no start.":
  "Das Diagramm hat keinen Start."
"The diagram has version {version}, and this umlbot reads version {known}. Update umlbot.":
  "Das Diagramm hat Version {version}, und dieser umlbot liest Version {known}. Aktualisiere umlbot."
"The diagram has {count} elements; the limit is {limit}. Split it into several.":
  "Das Diagramm hat {count} Elemente; die Grenze ist {limit}. Teile es in mehrere auf."
"The diagram has {count} relations or steps; the limit is {limit}. Split it into several.":
  "Das Diagramm hat {count} Beziehungen oder Schritte; die Grenze ist {limit}. Teile es in mehrere auf."
"The diagram is empty, so there is nothing to draw. Add an element.":
  "Das Diagramm ist leer, also gibt es nichts zu zeichnen. Füge ein Element hinzu."
"The diagram is nested {count} deep; the limit is {limit}. Move the inner parts to a diagram of their own.":
  "Das Diagramm ist {count} Ebenen tief verschachtelt; die Grenze ist {limit}. Gib den inneren Teilen ein eigenes Diagramm."
"The diagram is too large for a sharp PNG, so an SVG comes with it.":
  "Das Diagramm ist zu groß für ein scharfes PNG, darum kommt ein SVG dazu."
"The diagram that starts on line {number} has no @enduml, so it may have been cut off.":
  "Das Diagramm ab Zeile {number} hat kein @enduml und ist vielleicht abgeschnitten."
"The diagram that starts on line {number} is empty. Send source with at least one element.":
  "Das Diagramm ab Zeile {number} ist leer. Schick Quelltext mit mindestens einem Element."
"The direction from left to right is left out.":
  "Die Richtung von links nach rechts entfällt."
"The embedded model does not run on this platform. Set OPENAI_API_KEY or ANTHROPIC_API_KEY, or point OPENAI_BASE_URL at a server such as Ollama.":
  "Das eingebettete Modell läuft auf dieser Plattform nicht. Setze OPENAI_API_KEY oder ANTHROPIC_API_KEY, oder richte OPENAI_BASE_URL auf einen Server wie Ollama."
"The end of a bar that never began is left out.":
  "Das Ende eines Balkens, der nie begonnen hat, entfällt."
"The file is empty.":
  "Die Datei ist leer."
"The fixed positions changed.":
  "Die festen Positionen haben sich geändert."
"The fragment “{what}” can have only one branch.":
  "Das Fragment „{what}“ kann nur einen Zweig haben."
"The fragment “{what}” is empty.":
  "Das Fragment „{what}“ ist leer."
"The JSON holds half a character (a lone surrogate).":
  "Das JSON enthält ein halbes Zeichen (ein einzelnes Surrogat)."
"The JSON holds NaN, or a number that is too large.":
  "Das JSON enthält NaN oder eine zu große Zahl."
"The JSON is broken in line {line}, column {column}: {cause}.":
  "Das JSON ist in Zeile {line}, Spalte {column} fehlerhaft: {cause}."
"The JSON is nested too deeply.":
  "Das JSON ist zu tief verschachtelt."
"The key for {model} was refused. The operator needs to check {variable}.":
  "Der Schlüssel für {model} wurde abgelehnt. Der Betreiber muss {variable} prüfen."
"The key {key} is repeated; its last value counts.":
  "Der Schlüssel {key} kommt mehrfach vor; sein letzter Wert zählt."
"The kind was changed.":
  "Die Art wurde geändert."
"The name of an n-ary association is not drawn.":
  "Der Name einer mehrstelligen Assoziation wird nicht gezeichnet."
"The pinned positions leave too little room, so some shapes, lines or labels overlap. Move them apart, or unpin them.":
  "Die festen Positionen lassen zu wenig Platz, darum überlappen sich manche Formen, Linien oder Beschriftungen. Rücke sie auseinander, oder löse sie."
"The prompt {name} is broken; mend or reset it.":
  "Der Prompt {name} ist fehlerhaft; korrigiere ihn oder setze ihn zurück."
"The scale and the size limit of a PNG must be above 0.":
  "Maßstab und Größengrenze eines PNG müssen über 0 liegen."
"The server does not know {model}. The operator needs to check UMLBOT_MODEL and the base URL.":
  "Der Server kennt {model} nicht. Der Betreiber muss UMLBOT_MODEL und die Basis-URL prüfen."
"The server of {model} answered with error {status}: {detail}":
  "Der Server von {model} hat mit Fehler {status} geantwortet: {detail}"
"The server of {model} cannot be reached.":
  "Der Server von {model} ist nicht erreichbar."
"The source has {size} characters, and the limit is {limit}. Split it up.":
  "Der Quelltext hat {size} Zeichen, und die Grenze ist {limit}. Teile ihn auf."
"The source holds {count} diagrams. This is the first; send each of the others on its own.":
  "Der Quelltext enthält {count} Diagramme. Dies ist das erste; schick jedes weitere einzeln."
"The switch to black and white is left out.":
  "Die Umstellung auf Schwarz-weiß entfällt."
"The text describes messages between parties, in order.":
  "Der Text beschreibt Nachrichten zwischen Beteiligten, der Reihe nach."
"The text describes the states that one thing goes through.":
  "Der Text beschreibt die Zustände, die eine Sache durchläuft."
"The text describes the steps of a process.":
  "Der Text beschreibt die Schritte eines Ablaufs."
"The text describes things and how they are related.":
  "Der Text beschreibt Dinge und ihre Beziehungen."
"The text describes who can do what with a system.":
  "Der Text beschreibt, wer was mit einem System tun kann."
"The text does not make the type clear, so this is a guess.":
  "Der Text lässt den Typ offen, darum ist das geraten."
"The text does not name {names}; say how that is related.":
  "Der Text nennt {names} nicht; sag mir, wie das zusammenhängt."
"The text has {size} characters, and the limit is {limit}. Send a shorter one.":
  "Der Text hat {size} Zeichen, und die Grenze ist {limit}. Schick einen kürzeren."
"The text is too long for {model}. Send a shorter one, or choose a model with a larger context.":
  "Der Text ist zu lang für {model}. Schick einen kürzeren, oder wähle ein Modell mit größerem Kontext."
"The text says {words}.":
  "Im Text steht {words}."
"The use case {name} has no actor.":
  "Der Anwendungsfall {name} hat keinen Akteur."
"The ways out of {name} need different guards.":
  "Die Ausgänge von {name} brauchen verschiedene Bedingungen."
"They were removed.":
  "Sie wurden entfernt."
"This flow does not nest, so a flow final looks like a final node.":
  "Dieser Ablauf lässt sich nicht schachteln, darum sieht ein Ablaufende wie ein Endknoten aus."
"This flow does not nest, so its swimlanes become boxes.":
  "Dieser Ablauf lässt sich nicht schachteln, darum werden seine Bahnen zu Kästen."
"Title: {title}":
  "Titel: {title}"
"top to bottom":
  "von oben nach unten"
"Transitions out of {name} have the same trigger and guard.":
  "Übergänge aus {name} haben denselben Auslöser und dieselbe Bedingung."
"UMLet could not open the file: {reason}":
  "UMLet könnte die Datei nicht öffnen: {reason}"
"UMLet would cut off the text of \"{name}\".":
  "UMLet würde den Text von „{name}“ abschneiden."
"UMLet would misread the line \"{line}\".":
  "UMLet würde die Zeile „{line}“ falsch lesen."
"UMLet's sequence diagrams cannot colour single participants.":
  "Sequenzdiagramme in UMLet können einzelne Teilnehmer nicht färben."
"UMLet's sequence diagrams have no notes, dividers or symbols for participants other than actors, so the UMLet file shows them as plain text.":
  "Sequenzdiagramme in UMLet haben keine Notizen, keine Trennlinien und außer für Akteure keine Symbole, darum zeigt die UMLet-Datei sie als Text."
"unnamed":
  "ohne Namen"
"visibility":
  "Sichtbarkeit"
"wide":
  "breit"
"yellow":
  "gelb"
"{language}: {loss} This concerns {names}.":
  "{language}: {loss} Das betrifft {names}."
"{model} declined to answer. Try other words.":
  "{model} hat die Antwort verweigert. Versuch es mit anderen Worten."
"{model} did not answer within {seconds} s.":
  "{model} hat nicht innerhalb von {seconds} s geantwortet."
"{model} failed: {cause}":
  "{model} ist gescheitert: {cause}"
"{model} gave no usable answer in {attempts} attempts ({fault}). Other words or a stronger model may help.":
  "{model} hat in {attempts} Versuchen keine brauchbare Antwort gegeben ({fault}). Andere Worte oder ein stärkeres Modell können helfen."
"{model} needs {needed} GB of free memory, and {available} GB are free. Close other programs, set UMLBOT_MODEL=local:HuggingFaceTB/SmolLM2-360M-Instruct for a smaller one, or set OPENAI_API_KEY or ANTHROPIC_API_KEY.":
  "{model} braucht {needed} GB freien Arbeitsspeicher, und {available} GB sind frei. Schließe andere Programme, setze UMLBOT_MODEL=local:HuggingFaceTB/SmolLM2-360M-Instruct für ein kleineres, oder setze OPENAI_API_KEY oder ANTHROPIC_API_KEY."
"{model} stopped unexpectedly, probably for lack of memory. Free some, or choose a smaller or a hosted model.":
  "{model} ist unerwartet abgebrochen, wohl aus Speichermangel. Gib Speicher frei, oder wähle ein kleineres oder ein gehostetes Modell."
"{names} are parts of each other in a circle.":
  "{names} sind im Kreis Teile voneinander."
"{names} include each other in a circle.":
  "{names} schließen einander im Kreis ein."
"{names} inherit from each other in a circle.":
  "{names} erben im Kreis voneinander."
"{name} above {other}":
  "{name} über {other}"
"{name} becomes active":
  "{name} wird aktiv"
"{name} becomes idle":
  "{name} wird inaktiv"
"{name} below {other}":
  "{name} unter {other}"
"{name} cannot be reached from the start.":
  "{name} ist vom Start aus nicht erreichbar."
"{name} cannot be read: {cause}.":
  "{name} lässt sich nicht lesen: {cause}."
"{name} cannot hold other states.":
  "{name} kann keine anderen Zustände enthalten."
"{name} could not be put where you wanted it next to {other}: another wish, a pinned position or the box that it is in stands against that.":
  "{name} ließ sich nicht wie gewünscht neben {other} setzen: Ein anderer Wunsch, eine feste Position oder der umgebende Kasten steht dagegen."
"{name} has an abstract method but is not abstract.":
  "{name} hat eine abstrakte Methode, ist aber nicht abstrakt."
"{name} has literals but is no enumeration.":
  "{name} hat Literale, ist aber keine Aufzählung."
"{name} has no start inside it.":
  "{name} hat innen keinen Start."
"{name} inherits from itself.":
  "{name} erbt von sich selbst."
"{name} is destroyed":
  "{name} wird zerstört"
"{name} is larger than the limit of {limit} MB. Use a part of it.":
  "{name} ist größer als die Grenze von {limit} MB. Nimm einen Teil davon."
"{name} is not a text file. Save its text as UTF-8 and use that.":
  "{name} ist keine Textdatei. Speichere den Text als UTF-8 und nimm diese Datei."
"{name} is used before it is created.":
  "{name} wird vor der Erzeugung verwendet."
"{name} left of {other}":
  "{name} links von {other}"
"{name} needs at least two ways in.":
  "{name} braucht mindestens zwei Eingänge."
"{name} needs at least two ways out.":
  "{name} braucht mindestens zwei Ausgänge."
"{name} repeats the inherited {what}.":
  "{name} wiederholt das geerbte {what}."
"{name} right of {other}":
  "{name} rechts von {other}"
"{name} sends and receives no message.":
  "{name} sendet und empfängt keine Nachricht."
"{now}, instead of {was}":
  "{now}, statt {was}"
"{parent} could not be put before its subclass {child}: the inheritance runs in a circle, or a wish or a pinned position stands against that.":
  "{parent} ließ sich nicht vor die Unterklasse {child} setzen: Die Vererbung läuft im Kreis, oder ein Wunsch oder eine feste Position steht dem entgegen."
"{place} cannot be {value}.":
  "{place} kann nicht {value} sein."
"{place} cannot be {value}. Use one of: {choices}.":
  "{place} kann nicht {value} sein. Möglich sind: {choices}."
"{place} cannot refer to {name}, which is {other}.":
  "{place} kann nicht auf {name} verweisen, denn das ist {other}."
"{place} is an unknown key and was skipped.":
  "{place} ist ein unbekannter Schlüssel und wurde übersprungen."
"{place} is an unknown key and was skipped. Did you mean “{key}”?":
  "{place} ist ein unbekannter Schlüssel und wurde übersprungen. Meintest du „{key}“?"
"{place} is missing or empty.":
  "{place} fehlt oder ist leer."
"{place} must be a list.":
  "{place} muss eine Liste sein."
"{place} must be an object, not {value}.":
  "{place} muss ein Objekt sein, nicht {value}."
"{place} must be text in quotation marks.":
  "{place} muss ein Text in Anführungszeichen sein."
"{place} needs a “source” or a “target”.":
  "{place} braucht „source“ oder „target“."
"{place} needs {count} or more entries.":
  "{place} braucht mindestens {count} Einträge."
"{place}: nothing has the name or id {name}.":
  "{place}: Nichts hat den Namen oder die ID {name}."
"{place}: several elements are named {name}. Give them ids, and refer to one of those.":
  "{place}: Mehrere Elemente heißen {name}. Gib ihnen IDs und verweise auf eine davon."
"{place}: the id {id} is already that of {other}.":
  "{place}: Die ID {id} gehört schon zu {other}."
"{place}: {name} lies inside itself.":
  "{place}: {name} liegt in sich selbst."
"{place}: {value} is an odd multiplicity. It is kept as it is.":
  "{place}: {value} ist eine ungewöhnliche Multiplizität. Sie bleibt, wie sie ist."
"{source} depends on {target}":
  "{source} hängt von {target} ab"
"{source} extends {target}":
  "{source} erweitert {target}"
"{source} implements {target}":
  "{source} implementiert {target}"
"{source} includes {target}":
  "{source} schließt {target} ein"
"{source} is a {target}":
  "{source} ist eine Art von {target}"
"{source} is no folder, and downloading it from Hugging Face failed ({cause}). Check the name, the network and the free disk space, or set UMLBOT_MODEL to another model.":
  "{source} ist kein Ordner, und der Download von Hugging Face ist gescheitert ({cause}). Prüfe den Namen, das Netz und den freien Plattenplatz, oder setze UMLBOT_MODEL auf ein anderes Modell."
"{source} is no model that can run here: it needs config.json, tokenizer.json, tokenizer_config.json and weights in .safetensors files.":
  "{source} ist kein Modell, das hier laufen kann: Es braucht config.json, tokenizer.json, tokenizer_config.json und Gewichte in .safetensors-Dateien."
"{type} is no diagram type. Use one of: {types}.":
  "{type} ist kein Diagrammtyp. Es gibt: {types}."
"“{what}” answers no call.":
  "„{what}“ antwortet auf keinen Aufruf."
"“{what}” cannot have multiplicities.":
  "„{what}“ kann keine Multiplizitäten haben."
"“{what}” cannot have this association class.":
  "„{what}“ kann diese Assoziationsklasse nicht haben."
"“{what}” comes after {name} is destroyed.":
  "„{what}“ kommt, nachdem {name} zerstört ist."
"“{what}” ends a bar that never began.":
  "„{what}“ beendet einen Balken, der nie begonnen hat."
"“{what}” has an odd multiplicity.":
  "„{what}“ hat eine ungewöhnliche Multiplizität."
"“{what}” has neither sender nor receiver.":
  "„{what}“ hat weder Sender noch Empfänger."
"“{what}” is not possible between these elements.":
  "„{what}“ ist zwischen diesen Elementen nicht möglich."
"“{what}” is there twice.":
  "„{what}“ kommt zweimal vor."
"“{what}” joins an element to itself.":
  "„{what}“ verbindet ein Element mit sich selbst."
"“{what}” leaves an end or enters a start.":
  "„{what}“ verlässt ein Ende oder führt in einen Start."
"“{what}” must join an actor and a use case.":
  "„{what}“ muss einen Akteur und einen Anwendungsfall verbinden."
"“{what}” must join two use cases.":
  "„{what}“ muss zwei Anwendungsfälle verbinden."
"“{what}”: a part can belong to only one whole.":
  "„{what}“: Ein Teil kann nur zu einem Ganzen gehören."
"“{what}”: classes implement interfaces; all else inherits.":
  "„{what}“: Klassen implementieren Schnittstellen; alles andere erbt."
"“{word}” is none of the types: {types}.":
  "„{word}“ ist keiner der Typen: {types}."
"The server of {model} read only {count} tokens of the prompt, so I did not use its answer. The operator needs to raise its context length: for Ollama, start it with OLLAMA_CONTEXT_LENGTH=32768.":
  "Der Server von {model} hat nur {count} Tokens des Prompts gelesen, darum verwende ich seine Antwort nicht. Der Betreiber muss die Kontextlänge erhöhen: Ollama dazu mit OLLAMA_CONTEXT_LENGTH=32768 starten."
"{model} did not answer within {seconds} s. If it needs longer to think, the operator can raise UMLBOT_MODEL_TIMEOUT or lower its effort.":
  "{model} hat nicht innerhalb von {seconds} s geantwortet. Wenn es länger nachdenken muss, kann der Betreiber UMLBOT_MODEL_TIMEOUT erhöhen oder effort senken."
"{model} is at its rate limit. Wait {seconds} s.":
  "{model} ist an seiner Anfragegrenze. Warte {seconds} s."
"The server of {model} does not answer as that provider's API does. The operator needs to check {variable}; for OpenAI's API it usually ends in /v1.":
  "Der Server von {model} antwortet nicht wie die API dieses Anbieters. Der Betreiber muss {variable} prüfen; bei OpenAIs API endet sie meist auf /v1."
"{model} could not keep to the form of the answer.":
  "{model} konnte die Form der Antwort nicht einhalten."
"The account for {model} is out of credit. The operator needs to top it up.":
  "Das Konto für {model} hat kein Guthaben mehr. Der Betreiber muss es aufladen."
"The answer of {model} broke off before its end.":
  "Die Antwort von {model} ist vor ihrem Ende abgerissen."
"The server said: {detail}":
  "Der Server meldet: {detail}"
"A small model draws up to {limit} lines, so some may be missing.":
  "Ein kleines Modell zeichnet bis zu {limit} Linien, deshalb können welche fehlen."
