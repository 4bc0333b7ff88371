"Fetching {name}…":
  "Ich hole {name} …"
"I am not allowed to fetch {name} ({reason}). On Slack, the app needs the files:read scope and must be in the channel.":
  "Ich darf {name} nicht abrufen ({reason}). In Slack braucht die App den Scope files:read und muss im Channel sein."
"Looking at picture {number}, in {name}…":
  "Ich sehe mir Bild {number} an, in {name} …"
"Page {page} of {name} is an image, and was not read. {why}":
  "Seite {page} von {name} ist ein Bild und wurde nicht gelesen. {why}"
"Pages {pages} of {name} are images, and were not read. {why}":
  "Die Seiten {pages} von {name} sind Bilder und wurden nicht gelesen. {why}"
"Read in {name}: {files}.":
  "In {name} gelesen: {files}."
"Read {name}: {count} words.":
  "{name} gelesen: {count} Wörter."
"Read {name}: {read} of {all} pages.":
  "{name} gelesen: {read} von {all} Seiten."
"Reading part {number} of {count}…":
  "Ich lese Teil {number} von {count} …"
"Reading {name} took more than the limit of {limit} MB of memory. Use a part of it.":
  "Das Lesen von {name} brauchte mehr als die Grenze von {limit} MB Speicher. Nimm einen Teil davon."
"Reading {name}…":
  "Ich lese {name} …"
"The limit is {limit} pictures in one request.":
  "Die Grenze liegt bei {limit} Bildern je Anfrage."
"The text holds more than {limit} elements, too many for one readable diagram.":
  "Der Text enthält mehr als {limit} Elemente, zu viele für ein lesbares Diagramm."
"There is no area {number}; the text has {count}.":
  "Es gibt keinen Bereich {number}; der Text hat {count}."
"This model is slow, so it read only {percent}% of the text: from “{first} …” ({start}) to “… {last}” ({end}). All before and after that is unread.":
  "Dieses Modell ist langsam und hat deshalb nur {percent} % des Textes gelesen: von „{first} …“ ({start}) bis „… {last}“ ({end}). Alles davor und danach ist ungelesen."
"This shows only the area “{area}”.":
  "Das zeigt nur den Bereich „{area}“."
"With {name}, the files would pass the limit of {limit} MB unpacked. Use a part of it.":
  "Mit {name} überschritten die Dateien entpackt die Grenze von {limit} MB. Nimm einen Teil davon."
"With {name}, the text would pass the limit of {limit} characters. Use a part of it.":
  "Mit {name} überschritte der Text die Grenze von {limit} Zeichen. Nimm einen Teil davon."
"With {name}, there would be more than the limit of {limit} files. Choose fewer.":
  "Mit {name} wären es mehr Dateien als die Grenze von {limit}. Wähle weniger aus."
"feedback for v{number}, by {name}":
  "Feedback für v{number}, von {name}"
"message {number}, by {name}":
  "Nachricht {number}, von {name}"
"the file {file}":
  "die Datei {file}"
"the request":
  "die Anfrage"
"the request by {name}":
  "die Anfrage von {name}"
"{file}, page {page}":
  "{file}, Seite {page}"
"{model} cannot see pictures. Send the text, or choose a model that can.":
  "{model} kann keine Bilder sehen. Schick den Text oder wähle ein Modell, das es kann."
"{model} could make out nothing.":
  "{model} konnte nichts erkennen."
"{model} put the pictures in {name} into words, and may have misread some.":
  "{model} hat die Bilder in {name} in Worte gefasst und kann sich dabei verlesen haben."
"{names} and {count} more":
  "{names} und {count} weitere"
"{name} cannot be used.":
  "{name} lässt sich nicht verwenden."
"{name} could not be fetched ({reason}). Send it again in a minute.":
  "{name} ließ sich nicht abrufen ({reason}). Schick die Datei in einer Minute noch einmal."
"{name} defines XML entities, which I do not expand. Save it without its DOCTYPE.":
  "{name} definiert XML-Entitäten, die ich nicht auflöse. Speichere die Datei ohne ihren DOCTYPE."
"{name} has pictures beside its text, which I did not read. Pages: {pages}.":
  "{name} enthält neben dem Text Bilder, die ich nicht gelesen habe. Seiten: {pages}."
"{name} has pictures beside its text, which I did not read. Pictures: {count}.":
  "{name} enthält neben dem Text Bilder, die ich nicht gelesen habe. Bilder: {count}."
"{name} has too many pixels. Send a smaller picture.":
  "{name} hat zu viele Pixel. Schick ein kleineres Bild."
"{name} holds nothing that I can read.":
  "{name} enthält nichts, was ich lesen kann."
"{name} holds the path {path}, which leads out of the archive. I left it out.":
  "{name} enthält den Pfad {path}, der aus dem Archiv hinausführt. Ich habe ihn ausgelassen."
"{name} is Slack's sign-in page, not the file. The app needs the files:read scope; or download the file yourself and send that.":
  "{name} ist die Anmeldeseite von Slack, nicht die Datei. Die App braucht den Scope files:read; oder lade die Datei selbst herunter und schick sie."
"{name} is a further diagram. Send it on its own.":
  "{name} ist ein weiteres Diagramm. Schick es einzeln."
"{name} is an image, and was not read. {why}":
  "{name} ist ein Bild und wurde nicht gelesen. {why}"
"{name} is cut short or malformed at line {line}. Mend it and send it again.":
  "{name} ist in Zeile {line} abgeschnitten oder fehlerhaft. Korrigiere die Datei und schick sie noch einmal."
"{name} is damaged or cut short. Save it anew and send it again.":
  "{name} ist beschädigt oder unvollständig. Speichere die Datei neu und schick sie noch einmal."
"{name} is empty.":
  "{name} ist leer."
"{name} is encrypted. Send a copy that needs no password.":
  "{name} ist verschlüsselt. Schick eine Kopie, die kein Passwort braucht."
"{name} is in an old Office format. Save it as DOCX, XLSX or PDF.":
  "{name} hat ein altes Office-Format. Speichere die Datei als DOCX, XLSX oder PDF."
"{name} is no kind of file that I read. Save it as PDF, DOCX, XLSX, text, PNG or JPEG.":
  "{name} ist keine Dateiart, die ich lese. Speichere sie als PDF, DOCX, XLSX, Text, PNG oder JPEG."
"{name} was not found. Check the name, or send it again.":
  "{name} wurde nicht gefunden. Prüfe den Namen oder schick die Datei noch einmal."
"{name} is only a link to another service. Attach the file itself.":
  "{name} ist nur ein Link zu einem anderen Dienst. Häng die Datei selbst an."
"Classes give the best first view of a long document.":
  "Klassen geben den besten ersten Überblick über ein langes Dokument."
"{name} has no closing tag, so its end may be missing.":
  "{name} hat kein schließendes Tag, das Ende könnte also fehlen."
"I masked the secrets in {name}: {what}.":
  "Die Geheimnisse in {name} habe ich geschwärzt: {what}."
"I did not read {name}: files of its kind hold keys or passwords.":
  "{name} habe ich nicht gelesen: Solche Dateien enthalten Schlüssel oder Passwörter."
"Skipped in {name} as binary, generated, hidden, secret or vendored: {files}.":
  "In {name} als binär, generiert, versteckt, geheim oder Fremdcode übersprungen: {files}."
"I masked what looks like a secret, and neither keep it nor pass it on: {what}.":
  "Was nach einem Geheimnis aussieht, habe ich geschwärzt. Ich speichere es nicht und gebe es nicht weiter: {what}."
"I read {name} as {encoding}. If letters look wrong, save it as UTF-8.":
  "Ich habe {name} als {encoding} gelesen. Wenn Buchstaben falsch aussehen, speichere die Datei als UTF-8."
"{name} was not read: the files took longer than the limit of {seconds} s. Send fewer or smaller ones.":
  "{name} wurde nicht gelesen: Die Dateien brauchten länger als die Grenze von {seconds} s. Schick weniger oder kleinere."
