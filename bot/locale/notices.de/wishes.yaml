"I changed nothing for this part; say it on its own: {what}.":
  "Für diesen Teil habe ich nichts geändert; schreibe ihn bitte einzeln: {what}."
