button.day_first: Day first
button.month_first: Month first
