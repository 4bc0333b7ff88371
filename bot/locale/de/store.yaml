set_aside: "Bei dieser Nachricht ist bei mir jedes Mal etwas schiefgegangen. Ich habe sie beiseitegelegt, und nichts hat sich geändert. Du kannst hier weitermachen. Der Betreiber findet die Ursache im Log unter `{conversation}` und kann sie erneut ausführen."
unroutable: "Bei mir ist etwas schiefgegangen, bevor ich diese Nachricht lesen konnte. Nichts hat sich geändert. Schick sie noch einmal. Der Betreiber findet die Ursache im Log."
undelivered.file: "Ich konnte {name} nicht zustellen und habe die Datei beiseitegelegt. Nichts ist verloren: `show` oder `export` schickt sie noch einmal."
undelivered.post: "Ich konnte eine meiner Nachrichten nicht zustellen und habe sie beiseitegelegt. Nichts ist verloren: `show` zeigt den Stand des Diagramms."
undelivered.change: Ich konnte eine meiner früheren Nachrichten nicht aktualisieren. Sie ist vielleicht veraltet.
