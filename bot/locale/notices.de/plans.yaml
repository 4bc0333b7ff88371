"1 day":
  "1 Tag"
"A Gantt chart has no draw.io file. Ask for svg or mmd instead.":
  "Ein Gantt-Diagramm hat keine draw.io-Datei. Frag stattdessen nach svg oder mmd."
"A mind map has no direction. Ask for a tree to turn it.":
  "Eine Mindmap hat keine Richtung. Bitte um einen Baum, um sie zu drehen."
"Drawn as a mind map":
  "Als Mindmap gezeichnet"
"Drawn as a tree":
  "Als Baum gezeichnet"
"Drawn as an organisation chart":
  "Als Organigramm gezeichnet"
"It cannot be read as UTF-8 text.":
  "Sie lässt sich nicht als UTF-8-Text lesen."
"It needs a “description” and a “diagram”, and may have a list of “keywords”. Check: {keys}.":
  "Sie braucht „description“ und „diagram“ und darf eine Liste „keywords“ haben. Prüfe: {keys}."
"It needs some elements, and one of the types {types}.":
  "Sie braucht Elemente und einen der Typen {types}."
"Its YAML is broken in line {line}.":
  "Ihr YAML ist in Zeile {line} fehlerhaft."
"Kept: {what}":
  "Behalten: {what}"
"Name its file with one word, as in returns.yaml or returns.de.yaml.":
  "Benenne die Datei mit einem Wort, etwa retouren.de.yaml."
"No start was given, so I assumed {day}. Name another date to move the plan.":
  "Es war kein Beginn genannt, daher habe ich den {day} angenommen. Nenne ein anderes Datum, um den Plan zu verschieben."
"Notes are left out.":
  "Notizen entfallen."
"Nothing is connected to {names}.":
  "Mit {names} ist nichts verbunden."
"Only UML diagrams have a {format} file. Ask for mmd, which is this diagram's Mermaid source.":
  "Nur UML-Diagramme haben eine {format}-Datei. Frag nach mmd, dem Mermaid-Quelltext dieses Diagramms."
"Sections without tasks are left out.":
  "Abschnitte ohne Aufgaben entfallen."
"Start: {day}":
  "Beginn: {day}"
"The chart has no dates, so its axis counts from its first day.":
  "Das Diagramm hat kein Datum, daher zählt seine Achse ab dem ersten Tag."
"The group {name} is empty.":
  "Die Gruppe {name} ist leer."
"The template {file} is left out. {cause}":
  "Die Vorlage {file} entfällt. {cause}"
"The text describes a hierarchy of topics or people.":
  "Der Text beschreibt eine Hierarchie von Themen oder Personen."
"The text describes tasks and when they take place.":
  "Der Text beschreibt Aufgaben und ihre Termine."
"The text describes the data in a database.":
  "Der Text beschreibt die Daten einer Datenbank."
"The text describes the parts of a system and where they run.":
  "Der Text beschreibt die Teile eines Systems und wo sie laufen."
"The text describes who does which step of a process.":
  "Der Text beschreibt, wer welchen Schritt eines Ablaufs erledigt."
"The text does not say when these start, so each follows the task before it: {names}.":
  "Der Text sagt nicht, wann diese beginnen, daher folgt jede der Aufgabe davor: {names}."
"The text gives few steps, so I filled in the template {name}.":
  "Der Text nennt wenige Schritte, daher habe ich aus der Vorlage {name} ergänzt."
"The text names no roles, so the lanes are from the template {name}.":
  "Der Text nennt keine Rollen, daher stammen die Bahnen aus der Vorlage {name}."
"Weekends do not count":
  "Wochenenden zählen nicht"
"What is marked * is only suggested by a template. Change or remove it, or say “keep the suggestions”. This concerns {names}.":
  "Was ein * trägt, ist nur ein Vorschlag aus einer Vorlage. Ändere oder entferne es, oder schreib „Vorschläge behalten“. Das betrifft {names}."
"Where the text does not say how many, I assumed one to many: {names}.":
  "Wo der Text keine Anzahl nennt, habe ich eins zu viele angenommen: {names}."
"You ask for an analysis, so I drew it in one go and checked it.":
  "Du möchtest eine Analyse, daher habe ich es in einem Zug gezeichnet und geprüft."
"You ask to change a diagram, and there is none here, so I drew a new one from your words. To change an existing one, reply under it or attach its file.":
  "Du möchtest ein Diagramm ändern, aber hier gibt es keines; ich habe aus deinen Worten ein neues gezeichnet. Um ein vorhandenes zu ändern, antworte darunter oder hänge seine Datei an."
"client":
  "Client"
"database":
  "Datenbank"
"external":
  "extern"
"from {day}":
  "ab {day}"
"gateway":
  "Gateway"
"group {name}":
  "Gruppe {name}"
"queue":
  "Warteschlange"
"section {name}":
  "Abschnitt {name}"
"storage":
  "Speicher"
"under {name}":
  "unter {name}"
"until {day}":
  "bis {day}"
"{count} days":
  "{count} Tage"
"{later} after {earlier}":
  "{later} nach {earlier}"
"{later} starts on {start}, but waits for {earlier}, which ends on {end}.":
  "{later} beginnt am {start}, wartet aber auf {earlier}, das am {end} endet."
"{names} wait for each other in a circle.":
  "{names} warten im Kreis aufeinander."
"{name} ends before it starts.":
  "{name} endet vor dem eigenen Beginn."
"{name} has no duration, so it is drawn as one day.":
  "{name} hat keine Dauer und wird daher als ein Tag gezeichnet."
"{name} has no primary key.":
  "{name} hat keinen Primärschlüssel."
"{place} must be a date such as 2030-01-31.":
  "{place} muss ein Datum wie 2030-01-31 sein."
"{what} – suggested":
  "{what} – Vorschlag"
"“{what}” joins a group to what is inside it.":
  "„{what}“ verbindet eine Gruppe mit ihrem eigenen Inhalt."
"{count} calendar days":
  "{count} Kalendertage"
