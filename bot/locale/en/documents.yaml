attachments_lost: That message came before I could read files. Send them again.
files_unused: Nothing has changed.
other_areas: The text covers more than this. Choose an area to draw next; the versions so far are kept.
button.all_areas: Everything
words_unused: I took the file as it is. If the words beside it ask for a change, send them as a reply.
