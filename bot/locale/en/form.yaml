form.files: Files
form.files_hint: Documents, code, pictures or diagram files, beside the description or in its place.
