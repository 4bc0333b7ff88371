set_aside: "Something went wrong on my side each time I tried that message, so I have set it aside, and nothing has changed. You can go on here. The operator finds the cause in the log under `{conversation}`, and can run it again."
unroutable: "Something went wrong on my side before I could read that message, and nothing has changed. Send it again. The operator finds the cause in the log."
undelivered.file: "I could not deliver {name}, so I have set it aside. Nothing is lost: `show` or `export` sends it again."
undelivered.post: "I could not deliver one of my messages, so I have set it aside. Nothing is lost: `show` says where the diagram stands."
undelivered.change: I could not update one of my earlier messages, so it may be out of date.
