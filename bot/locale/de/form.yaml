form.files: Dateien
form.files_hint: Dokumente, Code, Bilder oder Diagrammdateien, zusätzlich zur Beschreibung oder an ihrer Stelle.
