"Element {number} of the UMLet file has no usable position or size: each must be a number up to {limit}. Mend or remove it.":
  "Element {number} der UMLet-Datei hat keine brauchbare Position oder Größe: Jede Angabe muss eine Zahl bis {limit} sein. Korrigiere oder entferne es."
"I keep these elements whole, but did not interpret their inner classes, templates, qualifiers or further text: {parts}.":
  "Diese Elemente behalte ich vollständig, habe aber ihre inneren Klassen, Templates, Qualifizierer oder weiteren Texte nicht ausgewertet: {parts}."
"I keep these parts of the UMLet file as they are, but could not interpret them, so feedback cannot change them: {parts}.":
  "Diese Teile der UMLet-Datei behalte ich, wie sie sind. Ich konnte sie nicht deuten, deshalb kann Feedback sie nicht ändern: {parts}."
"The UMLet file declares a DOCTYPE or XML entities, which UMLet never writes and I do not read. Remove the declaration.":
  "Die UMLet-Datei deklariert einen DOCTYPE oder XML-Entitäten. UMLet schreibt so etwas nie, und ich lese es nicht. Entferne die Deklaration."
"The UMLet file has no elements. Send one with a diagram in it.":
  "Die UMLet-Datei hat keine Elemente. Schick eine, die ein Diagramm enthält."
"The UMLet file held program code, which UMLet runs on opening. I removed the code without running it, and kept the boxes and their text.":
  "Die UMLet-Datei enthielt Programmcode, den UMLet beim Öffnen ausführt. Ich habe den Code entfernt, ohne ihn auszuführen, und die Kästen mit ihrem Text behalten."
"The UMLet file is cut off or damaged in line {line}. Save it again in UMLet, and send the whole file.":
  "Die UMLet-Datei ist in Zeile {line} abgeschnitten oder beschädigt. Speichere sie in UMLet neu und schick die ganze Datei."
"The UMLet file is too large: I read up to {elements} elements, {points} points of lines or steps of a script, and {characters} characters. Split it into several.":
  "Die UMLet-Datei ist zu groß: Ich lese bis zu {elements} Elemente, {points} Linienpunkte oder Skriptschritte und {characters} Zeichen. Teile sie in mehrere auf."
"The fragments of the UMLet file are nested more than {limit} deep. Close each where it ends.":
  "Die Fragmente der UMLet-Datei sind mehr als {limit} Ebenen tief verschachtelt. Schließe jedes dort, wo es endet."
"The zoom level of the UMLet file is not a number from 1 up.":
  "Die Zoomstufe der UMLet-Datei ist keine Zahl ab 1."
"This XML is not a UMLet file. Send a UXF file, PlantUML, Mermaid or a diagram's JSON file.":
  "Dieses XML ist keine UMLet-Datei. Schick eine UXF-Datei, PlantUML, Mermaid oder die JSON-Datei eines Diagramms."
"What the diagram keeps of its UMLet file, under “opaque”, is damaged. Remove those keys, or send the UMLet file again.":
  "Was das Diagramm unter „opaque“ von seiner UMLet-Datei aufbewahrt, ist beschädigt. Entferne diese Schlüssel oder schick die UMLet-Datei noch einmal."
"I could not work this change into your sequence diagram as you made it, so I wrote its steps anew, as a UMLet script. Your spacing and colours for them are not kept.":
  "Diese Änderung konnte ich nicht in dein Sequenzdiagramm einarbeiten, so wie du es angelegt hast. Deshalb habe ich seine Schritte als UMLet-Skript neu geschrieben. Deine Abstände und Farben dafür bleiben nicht erhalten."
"“{name}” had no room to grow where it stood, so I moved it.":
  "„{name}“ hatte an seinem Platz keinen Raum zum Wachsen, deshalb habe ich es verschoben."
"The UMLet file holds program code, so I pass it to no server. Name no engine and no theme, and I draw it myself, without the code.":
  "Die UMLet-Datei enthält Programmcode, deshalb gebe ich sie an keinen Server weiter. Nenne keine Engine und kein Theme, dann zeichne ich sie selbst, ohne den Code."
