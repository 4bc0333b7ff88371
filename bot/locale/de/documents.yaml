attachments_lost: Diese Nachricht kam an, bevor ich Dateien lesen konnte. Schick sie noch einmal.
files_unused: Es hat sich nichts geändert.
other_areas: Der Text behandelt mehr als das. Wähle den Bereich für das nächste Diagramm; die bisherigen Versionen bleiben erhalten.
button.all_areas: Alles
words_unused: Ich habe die Datei unverändert übernommen. Wenn der Text dazu eine Änderung verlangt, schick ihn als Antwort.
