button.day_first: Tag zuerst
button.month_first: Monat zuerst
