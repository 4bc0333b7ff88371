"With a small model I draw up to {limit} classes, so I left out: {names}.": "Mit einem kleinen Modell zeichne ich bis zu {limit} Klassen, deshalb fehlen: {names}."
