help: |-
  **Ich mache aus einer Beschreibung ein UML-Diagramm.** Ihr prüft jeden Schritt und bekommt ein PNG und eine UMLet-Datei.
  `/uml class Eine Bibliothek verleiht Bücher an Mitglieder. Eine Ausleihe hat eine Frist.`
  `/uml sequence Der Shop lässt eine Zahlung von der Bank freigeben.`
  `/uml` und ein beliebiger Text: Ich wähle den Typ. Häng Dokumente, Code, Tabellen oder eine UMLet-Datei an.
  `/uml render` und Diagramm-Quelltext, etwa Mermaid oder PlantUML: Ich zeichne ihn.
  Unter einem Diagramm: `ok`, ein Änderungswunsch, eine Frage, `why Loan`, `coverage`, `undo`, `history`, `diff`, `export svg`, `finish`, `cancel`, `forget`
  Außerdem: `/uml check`, `templates`, `types`, `list`, `settings`, `model`, `prompts`
types: |-
  **Was ich zeichnen kann**
  `class` Dinge, ihre Daten und ihre Beziehungen
  `usecase` wer was von einem System will
  `sequence` wer wen aufruft, in welcher Reihenfolge
  `activity` einen Ablauf mit Entscheidungen und Bahnen
  `state` den Lebenslauf einer Sache
  `flowchart` wer welchen Schritt erledigt
  `mindmap` Themen, eine Hierarchie oder ein Organigramm
  `gantt` Aufgaben, Termine und Meilensteine
  `er` die Entitäten und Schlüssel einer Datenbank
  `architecture` Dienste, wo sie laufen und wie sie verbunden sind
did_you_mean: "Meintest du `{command}`?"
corrected: "Ich habe „{word}“ als `{command}` gelesen."
someone: ein anonymer Admin
and_more: … und {count} weitere
by_model: "Modell: {models}"

type.auto: Automatisch wählen
type.class: Klassendiagramm
type.usecase: Anwendungsfalldiagramm
type.sequence: Sequenzdiagramm
type.activity: Aktivitätsdiagramm
type.state: Zustandsdiagramm
wish.auto: ein Diagramm
wish.class: ein Klassendiagramm
wish.usecase: ein Anwendungsfalldiagramm
wish.sequence: ein Sequenzdiagramm
wish.activity: ein Aktivitätsdiagramm
wish.state: ein Zustandsdiagramm
relations.class: Beziehungen
relations.usecase: Beziehungen
relations.sequence: Nachrichten
relations.activity: Abläufe
relations.state: Übergänge
stage.elements: Schritt 1 von 3
stage.relations: Schritt 2 von 3
stage.final: Schritt 3 von 3
stage.saved: gespeichert
preset.all: Alle Details
preset.business: Fachlich
preset.technical: Technisch

button.ok: OK
button.change: Ändern
button.finish: Fertigstellen
button.cancel: Abbrechen
button.retry: Wiederholen
button.undo: Rückgängig
button.delete: Endgültig löschen
button.keep: Behalten
button.apply_edit: Änderung übernehmen
button.show: Zeige {index}
button.class: Als Klassen
button.usecase: Als Use Cases
button.sequence: Als Sequenz
button.activity: Als Aktivität
button.state: Als Zustände

root: "**{name} möchte {what}.** Geprüft wird in diesem Thread."
your_text: "Dein Text, zum erneuten Senden:"
invite_me: "Ich kann hier nicht schreiben. Gib in diesem Channel `/invite @uml` ein und frag noch einmal, oder schreib mir direkt."
ask_for_description: Was soll das Diagramm zeigen? Beschreibe das System in ein paar Sätzen.
nothing_to_model: Darin habe ich nichts zum Zeichnen gefunden. Erzähl mir mehr. Welche Dinge oder Personen sind beteiligt, und was tun sie?
discussion_read: "In diesem Thread gelesene Nachrichten: {count}."
discussion_cut: "Ich konnte nur den Anfang dieses Threads lesen. Gelesene Nachrichten: {count}. Sagt mir, was aus dem Rest fehlt."
discussion_unread: "Ich konnte diesen Thread nicht lesen (`{reason}`). Versuch es in einer Minute noch einmal oder füge den Text ein."
paste_may_be_cut: Deine Nachricht war nah an der Längengrenze, und kein weiterer Teil kam bei mir an. Falls es mehr war, schick den Rest als Antwort.
edited: "Eine Nachricht wurde bearbeitet, nachdem ich sie verwendet hatte. Die Änderung ist nicht übernommen: „{text}“"
new_needs_own_thread: "Für ein anderes System beginne mit `/uml` einen eigenen Thread. Für ein weiteres Diagramm zu diesem antworte mit dem Typ, etwa `sequence`."

status.intent: Ich wähle den Diagrammtyp…
status.analyst: Ich suche die Elemente…
status.architect: Ich leite die Verbindungen ab…
status.generator: Ich zeichne…
status.validator: Ich repariere das Diagramm…
status.refiner: Ich arbeite das Feedback ein…
status.tutor: Ich überlege…
status.elapsed: " {seconds} s"

heading.elements: "**Schritt 1 von 3, Elemente** · {title} · v{version}"
heading.relations: "**Schritt 2 von 3, {relations}** · {title} · v{version}"
heading.final: "**Schritt 3 von 3, das Diagramm** · {title} · v{version}"
heading.approved: "**Als v{version} gespeichert, freigegeben von {name}** · {title}"
heading.saved: "**Als v{version} gespeichert** · {title}"
type_chosen: Ich habe {what} gewählt. {why}
no_relations: Ich habe keine gefunden. Sagt mir, welche es gibt.
review.changed: "Geändert für {name}:"
review.restored: "{name} ist zu v{version} zurückgegangen."
review.checked: Die Prüfung hat keinen Fehler gefunden.
review.notices: "Bitte beachten:"
review.faults: "Verbliebene Fehler; sagt mir, wie ich sie beheben soll:"
prompt.review.thread: "Mit `ok` geht es weiter, oder sagt, was sich ändern soll."
prompt.review.group: "Antworten oder tippen: Antwortet auf diese Nachricht mit `ok` oder einem Änderungswunsch."
prompt.saved.thread: Antwortet jederzeit hier, um es zu ändern.
prompt.saved.group: Antwortet jederzeit auf diese Nachricht, um es zu ändern.
ask_for_feedback: "{name}, was soll sich ändern? Antworte in deinen Worten."
approved_by: "✅ Freigegeben von {name}"
cancelled_by: Abgebrochen von {name}
nothing_changed: "Das hat nichts geändert. Nenne das Element und die Änderung, etwa „benenne Buch in Titel um“."
upload_refused: "Ich konnte {name} nicht zustellen; `export` versucht es noch einmal. Der genannte Grund:"
upload_blocked: "Ich konnte {name} nicht hochladen, weil ein Admin diesen Dateityp gesperrt hat; `export` bietet andere an. Der genannte Grund:"

say_ok: "Um diesen Schritt freizugeben, antworte mit `ok`."
ok_not_counted: "Seit dem Entwurf haben andere geschrieben, darum zähle ich das nicht als Freigabe. Drück OK, wenn es eine war."
stale_ok: "Das war keine Antwort auf das neueste Ergebnis und hat darum nichts freigegeben. Sieh dir v{version} an und sag es noch einmal, wenn es passt."
stale_button: Dieser Knopf gehört zu einem früheren Schritt und hat nichts bewirkt. Nimm die neueste Nachricht.
button_without_diagram: "Dieser Knopf gehört zu keinem Diagramm hier. Beginne eines mit `/uml`."
already_saved: "v{version} ist schon gespeichert. Antworte, um es zu ändern, oder hol es mit `export`."
already_finished: Dieser Schritt war schon zu Ende.
requester_approves: In diesem Chat kann nur {name} dieses Diagramm freigeben. Feedback dürfen alle geben.
review_cancelled: "Abgebrochen. v{version} bleibt erhalten: `retry` öffnet die Prüfung wieder."
review_is_cancelled: "Diese Prüfung wurde abgebrochen. `retry` öffnet sie wieder."
nothing_to_cancel: Es läuft nichts, und keine Prüfung ist offen.
nothing_to_retry: Es gibt nichts zu wiederholen.
stopped: Angehalten.
stopped_by: Angehalten von {name}.
retry_hint: "Nichts hat sich geändert. `retry` macht hier weiter."
no_diagram_here: "Hier ist kein Diagramm. Antworte unter dem, das du meinst, oder beginne eines mit `/uml class` und einer Beschreibung."
unknown_post: "Hier ist kein Diagramm: Ich kann diese Nachricht keinem zuordnen, oder es wurde gelöscht. Nichts hat sich geändert. Antworte unter der letzten Nachricht eines Diagramms, oder such es mit `/uml list`."
no_draft_yet: "Es gibt noch keinen Entwurf. Beschreibe das System, oder nimm `retry`."

made_by.import: importiert
made_by.analyst: Elemente
made_by.architect: Verbindungen
made_by.validator: Reparatur
made_by.refiner: Feedback
made_by.view: Ansicht
made_by.undo: rückgängig, zurück zu v{version}
made_by.revert: zurück zu v{version}
history.title: "**Verlauf**"
history.earlier: "{count} frühere Versionen stehen in `export protocol`."
history.line: "**v{version}** {what} · {name} · {when}"
history.approved: " · freigegeben von {names}"
history.hint: "`diff v1 v2` vergleicht zwei, `revert v1` geht zu einer zurück."
nothing_to_undo: Das ist die erste Version, es gibt also nichts rückgängig zu machen.
already_current: v{version} ist die aktuelle Version.
revert_usage: "Nenne eine Version von v1 bis v{last}, etwa `revert v1`."
diff_usage: "Nenne Versionen von v1 bis v{last}, etwa `diff v1 v{last}`."
diff_title: "**Von v{old} zu v{new}**"
mark.added: neu
mark.removed: entfernt
mark.changed: geändert
diff_across_types: v{old} und v{new} sind Diagramme verschiedenen Typs; die kann ich nicht vergleichen.
no_difference: v{old} und v{new} unterscheiden sich nicht.
view_usage: "Klassendiagramme haben drei Ansichten: `view all`, `view business` und `view technical`."
view_unchanged: "Das Bild zeigt schon, was die Ansicht `{preset}` zeigt."
export_usage: "Nenne ein Format, etwa `export svg`. Es gibt: {formats}."
protocol_is_off: "Das Protokoll ist in diesem Chat ausgeschaltet. `settings protocol request` schaltet es ein."
protocol.title: "Protokoll: {title}"
protocol.author: Für {name}, {when}
protocol.parent: Entstanden aus v{version}
protocol.model: "Modell: {models}; Aufrufe: {calls}; Tokens: {sent} ein, {received} aus"
protocol.approval: Freigegeben ({stage}) von {name}, {when}
protocol.input: "Eingabe:"
protocol.words: "Feedback:"
protocol.result: "Ergebnis:"
forget.ask: "Soll ich **{title}** samt Texten und allen Versionen löschen? Das lässt sich nicht rückgängig machen. Bestätige mit dem Knopf oder mit `forget ja`."
forget.ask_messages: "Soll ich die Nachrichten löschen, die ich aus diesem Thread gespeichert habe? Das lässt sich nicht rückgängig machen. Bestätige mit dem Knopf oder mit `forget ja`."
forgotten: Ich habe dieses Diagramm samt Texten und Versionen gelöscht. Was im Chat steht, bleibt dort, bis ihr es löscht.
requester_forgets: Nur {name} oder ein Admin kann dieses Diagramm löschen.

list.title: "**Die neuesten Diagramme hier**\n{diagrams}"
list.line: "{index}. **{title}** · {type} · v{version}, {stage} · {requester} · {when}"
list.empty: "Hier gibt es noch keine Diagramme. Beginne eines mit `/uml class` und einer Beschreibung."
home.recent: "**Deine neuesten Diagramme**\n{diagrams}"
form.title: Neues Diagramm
form.submit: Zeichnen
form.type: Typ
form.preset: Detailgrad eines Klassendiagramms
form.text: Beschreibung
form.hint: Ein paar Sätze, oder Quelltext in PlantUML oder Mermaid.

settings.all: "**Einstellungen dieses Chats**\n{settings}\nÄndern geht so: `settings preset business`. `settings reset` stellt die Vorgaben wieder her."
settings.line: "`{name}` **{value}** ({choices})"
settings.free_text: freier Text bis {limit} Zeichen, oder none
settings.changed: "Für diesen Chat eingestellt:"
settings.replaced: "Die bisherigen Konventionen, falls ihr sie zurückwollt:"
settings.reset: Dieser Chat hat wieder die Vorgaben.
settings.unknown: "Die Einstellung „{name}“ gibt es nicht. Meintest du `{nearest}`?"
settings.invalid: "`{name}` nimmt: {choices}."
model.current: "Dieser Chat nutzt `{name}` (Anbieter: {provider})."
model.role: "Für {role}: `{name}`"
model.offered: "Zur Wahl:\n{models}\nWechsle mit der Nummer, etwa `model 1`."
model.line: "{index}. `{name}`"
model.not_offered: "„{name}“ steht nicht zur Wahl. Der Betreiber erlaubt: {offered}."
model.switched: "Dieser Chat nutzt jetzt `{name}`."
role.conversation: das Gespräch
role.validation: die Prüfung
prompts.title: "**Prompts**"
prompts.line: "`{name}` ({origin})"
prompts.origin.bundled: eingebaut
prompts.origin.file: Datei des Betreibers
prompts.origin.chat: in diesem Chat gesetzt
prompts.usage: "`prompts show NAME`, `prompts set NAME TEXT`, `prompts reset [NAME]`, `prompts export [NAME]`"
prompts.unknown: "Den Prompt „{name}“ gibt es nicht. Meintest du `{nearest}`?"
prompts.refused: "Ich habe den alten `{name}` behalten, denn der neue ist fehlerhaft. {cause}"
prompts.set: "Dieser Chat hat jetzt einen eigenen `{name}`."
prompts.reset_one: "`{name}` ist wieder die Vorgabe."
prompts.reset_all: Alle Prompts sind wieder die Vorgaben.

admins_only: "Das können nur Admins ändern. Der Betreiber kann deine ID `{id}` in `UMLBOT_ADMINS` eintragen."
admins_named: Das können nur Admins ändern, und wer anonym schreibt, erkenne ich nicht. Schreib unter deinem Namen.
stranger.one: "Dieser Bot ist privat. Bitte den Betreiber, die ID `{id}` in `{variable}` einzutragen."
stranger.both: "Dieser Bot ist privat. Bitte den Betreiber, deine ID `{id}` oder die ID dieses Chats `{chat}` in `{variable}` einzutragen."
queue_full: "In diesem Thread warten {limit} Nachrichten; das ist die Grenze, darum habe ich deine ausgelassen. Schick sie noch einmal, wenn ich aufgeholt habe."
too_many_diagrams: Du hast die Grenze von {limit} Anfragen nach einem neuen Diagramm pro Stunde erreicht, fehlgeschlagene mitgezählt. Vorhandene Diagramme kannst du weiter ändern.
too_many_questions: Du hast die Grenze von {limit} Fragen pro Stunde erreicht. Frag später noch einmal.

menu.uml: Ein Diagramm aus einer Beschreibung zeichnen
menu.class: Klassendiagramm
menu.classdiagram: Klassendiagramm
menu.usecase: Anwendungsfalldiagramm
menu.sequence: Sequenzdiagramm
menu.activity: Aktivitätsdiagramm
menu.state: Zustandsdiagramm
menu.requirements: Den Typ automatisch wählen
menu.render: Diagramm-Quelltext zeichnen
menu.check: Ein eigenes Diagramm prüfen
menu.new: Ein neues Diagramm beginnen
menu.ok: Diesen Schritt freigeben
menu.finish: Die übrigen Prüfungen überspringen
menu.cancel: Den laufenden Schritt anhalten
menu.retry: Den Schritt wiederholen
menu.undo: Die letzte Änderung zurücknehmen
menu.history: Die Versionen auflisten
menu.diff: Versionen vergleichen
menu.revert: Zu einer Version zurückgehen
menu.export: Ein anderes Format holen
menu.why: Woher ein Element stammt
menu.coverage: Anforderungen, die im Diagramm fehlen
menu.forget: Das Diagramm löschen
menu.list: Diagramme in diesem Chat
menu.types: Was ich zeichnen kann
menu.settings: Einstellungen dieses Chats
menu.model: Das Modell zeigen oder wechseln
menu.prompts: Die Prompts der Agenten
menu.help: So geht es
