# **bold** and `code` are the only markup. {names} are filled in as plain text.

help: |-
  **I turn a description into a UML diagram.** You review each step, and get a PNG and a UMLet file.
  `/uml class A library lends books to members. A loan has a due date.`
  `/uml sequence The shop asks the bank to authorise a payment.`
  `/uml` and any text: I choose the type. Attach documents, code, tables or a UMLet file.
  `/uml render` and diagram source, such as Mermaid or PlantUML: I draw it.
  Under a diagram: `ok`, what to change, a question, `why Loan`, `coverage`, `undo`, `history`, `diff`, `export svg`, `finish`, `cancel`, `forget`
  Also: `/uml check`, `templates`, `types`, `list`, `settings`, `model`, `prompts`
types: |-
  **What I can draw**
  `class` things, their data and how they are related
  `usecase` who wants what from a system
  `sequence` who calls whom, in which order
  `activity` a process with decisions and lanes
  `state` the life of one thing
  `flowchart` who does which step
  `mindmap` topics, a hierarchy or an organisation chart
  `gantt` tasks, dates and milestones
  `er` the entities and keys of a database
  `architecture` services, where they run and how they connect
did_you_mean: "Did you mean `{command}`?"
corrected: "I read “{word}” as `{command}`."
someone: an anonymous admin
and_more: … and {count} more
by_model: "Model: {models}"

type.auto: Choose for me
type.class: Class diagram
type.usecase: Use case diagram
type.sequence: Sequence diagram
type.activity: Activity diagram
type.state: State diagram
wish.auto: a diagram
wish.class: a class diagram
wish.usecase: a use case diagram
wish.sequence: a sequence diagram
wish.activity: an activity diagram
wish.state: a state diagram
relations.class: relations
relations.usecase: relations
relations.sequence: messages
relations.activity: flows
relations.state: transitions
stage.elements: step 1 of 3
stage.relations: step 2 of 3
stage.final: step 3 of 3
stage.saved: saved
preset.all: All details
preset.business: Business
preset.technical: Technical

button.ok: OK
button.change: Change
button.finish: Finish
button.cancel: Cancel
button.retry: Retry
button.undo: Undo
button.delete: Delete for good
button.keep: Keep
button.apply_edit: Apply the edit
button.show: Show {index}
button.class: As classes
button.usecase: As use cases
button.sequence: As sequence
button.activity: As activity
button.state: As states

root: "**{name} asked for {what}.** The review is in this thread."
your_text: "Your text, to send again:"
invite_me: "I cannot post here. Type `/invite @uml` in this channel and ask again, or send me a direct message."
ask_for_description: What should the diagram show? Describe the system in a few sentences.
nothing_to_model: I found nothing to draw in that. Tell me more. Which things or people are involved, and what do they do?
discussion_read: "Messages I read in this thread: {count}."
discussion_cut: "I could read only the start of this thread. Messages read: {count}. Tell me what is missing from the rest."
discussion_unread: "I could not read this thread (`{reason}`). Try again in a minute, or paste its text."
paste_may_be_cut: Your message was near the length limit, and no further part reached me. If there was more, send it as a reply.
edited: "A message was edited after I had acted on it. The edit was not applied: “{text}”"
new_needs_own_thread: "For another system, start a thread of its own with `/uml`. For another diagram of this one, reply with its type, such as `sequence`."

status.intent: Choosing the diagram type…
status.analyst: Finding the elements…
status.architect: Working out how they connect…
status.generator: Drawing…
status.validator: Repairing the diagram…
status.refiner: Applying the feedback…
status.tutor: Thinking about that…
status.elapsed: " {seconds} s"

heading.elements: "**Step 1 of 3, elements** · {title} · v{version}"
heading.relations: "**Step 2 of 3, {relations}** · {title} · v{version}"
heading.final: "**Step 3 of 3, the diagram** · {title} · v{version}"
heading.approved: "**Saved as v{version}, approved by {name}** · {title}"
heading.saved: "**Saved as v{version}** · {title}"
type_chosen: I chose {what}. {why}
no_relations: I found none. Tell me which there are.
review.changed: "Changed for {name}:"
review.restored: "{name} went back to v{version}."
review.checked: The checks found no fault.
review.notices: "Please note:"
review.faults: "Faults that remain; tell me how to mend them:"
prompt.review.thread: "Reply `ok` to go on, or say what to change."
prompt.review.group: "Reply or tap: answer this message with `ok` or with what to change."
prompt.saved.thread: Reply here any time to change it.
prompt.saved.group: Reply to this message any time to change it.
ask_for_feedback: "{name}, what should change? Reply in your own words."
approved_by: "✅ Approved by {name}"
cancelled_by: Cancelled by {name}
nothing_changed: "That changed nothing. Name the element and the change, as in “rename Book to Title”."
upload_refused: "I could not deliver {name}; `export` tries again. The reason given:"
upload_blocked: "I could not upload {name}, because an admin has blocked this kind of file; `export` offers others. The reason given:"

say_ok: "To approve this step, reply `ok`."
ok_not_counted: "Others have written since the review, so I did not take that as an approval. Press OK if it was one."
stale_ok: "That was not an answer to the latest result, so it approved nothing. Look at v{version}, and say it again if you agree."
stale_button: That button is from an earlier step, so it did nothing. Use the latest message.
button_without_diagram: "That button belongs to no diagram here. Start one with `/uml`."
already_saved: "v{version} is saved already. Reply to change it, or `export` it."
already_finished: That step had already ended.
requester_approves: In this chat, only {name} can approve this diagram. Feedback is welcome from everyone.
review_cancelled: "Cancelled. v{version} is kept: `retry` opens its review again."
review_is_cancelled: "This review was cancelled. `retry` opens it again."
nothing_to_cancel: Nothing is running, and no review is open.
nothing_to_retry: There is nothing to try again.
stopped: Stopped.
stopped_by: Stopped by {name}.
retry_hint: "Nothing has changed. `retry` goes on from here."
no_diagram_here: "There is no diagram here. Reply under the one you mean, or start one with `/uml class` and a description."
unknown_post: "There is no diagram here: I cannot tell which one that post belongs to, or it was deleted. Nothing has changed. Reply under a diagram's latest post, or find it with `/uml list`."
no_draft_yet: "There is no draft yet. Describe the system, or `retry`."

made_by.import: imported
made_by.analyst: elements
made_by.architect: connections
made_by.validator: repair
made_by.refiner: feedback
made_by.view: view
made_by.undo: undo, back to v{version}
made_by.revert: back to v{version}
history.title: "**History**"
history.earlier: "{count} earlier versions are in `export protocol`."
history.line: "**v{version}** {what} · {name} · {when}"
history.approved: " · approved by {names}"
history.hint: "`diff v1 v2` compares two, `revert v1` goes back to one."
nothing_to_undo: This is the first version, so there is nothing to undo.
already_current: v{version} is the current version.
revert_usage: "Name one version from v1 to v{last}, as in `revert v1`."
diff_usage: "Name versions from v1 to v{last}, as in `diff v1 v{last}`."
diff_title: "**From v{old} to v{new}**"
mark.added: added
mark.removed: removed
mark.changed: changed
diff_across_types: v{old} and v{new} are diagrams of different types, which I cannot compare.
no_difference: v{old} and v{new} do not differ.
view_usage: "Class diagrams have three views: `view all`, `view business` and `view technical`."
view_unchanged: "The picture already shows what the `{preset}` view shows."
export_usage: "Name a format, as in `export svg`. I have: {formats}."
protocol_is_off: "The protocol is turned off in this chat. `settings protocol request` turns it on."
protocol.title: "Protocol: {title}"
protocol.author: For {name}, {when}
protocol.parent: Made from v{version}
protocol.model: "Model: {models}; calls: {calls}; tokens: {sent} in, {received} out"
protocol.approval: Approved ({stage}) by {name}, {when}
protocol.input: "Input:"
protocol.words: "Feedback:"
protocol.result: "Result:"
forget.ask: "Delete **{title}** with its texts and all its versions? That cannot be undone. To confirm, press the button or reply `forget yes`."
forget.ask_messages: "Delete the messages that I keep of this thread? That cannot be undone. To confirm, press the button or reply `forget yes`."
forgotten: I have deleted this diagram with its texts and versions. What was posted in the chat stays until you delete it.
requester_forgets: Only {name} or an admin can delete this diagram.

list.title: "**The latest diagrams here**\n{diagrams}"
list.line: "{index}. **{title}** · {type} · v{version}, {stage} · {requester} · {when}"
list.empty: "There are no diagrams here yet. Start one with `/uml class` and a description."
home.recent: "**Your latest diagrams**\n{diagrams}"
form.title: New diagram
form.submit: Draw
form.type: Type
form.preset: Detail of a class diagram
form.text: Description
form.hint: A few sentences, or PlantUML or Mermaid source.

settings.all: "**Settings of this chat**\n{settings}\nChange one as in `settings preset business`. `settings reset` goes back to the defaults."
settings.line: "`{name}` **{value}** ({choices})"
settings.free_text: any text of up to {limit} characters, or none
settings.changed: "Set for this chat:"
settings.replaced: "The conventions were, in case you want them back:"
settings.reset: This chat has the default settings again.
settings.unknown: "There is no setting “{name}”. Did you mean `{nearest}`?"
settings.invalid: "`{name}` takes: {choices}."
model.current: "This chat uses `{name}` (provider: {provider})."
model.role: "For {role}: `{name}`"
model.offered: "On offer:\n{models}\nSwitch with its number, as in `model 1`."
model.line: "{index}. `{name}`"
model.not_offered: "“{name}” is not on offer. The operator allows: {offered}."
model.switched: "This chat now uses `{name}`."
role.conversation: conversation
role.validation: validation
prompts.title: "**Prompts**"
prompts.line: "`{name}` ({origin})"
prompts.origin.bundled: built in
prompts.origin.file: the operator's file
prompts.origin.chat: set in this chat
prompts.usage: "`prompts show NAME`, `prompts set NAME TEXT`, `prompts reset [NAME]`, `prompts export [NAME]`"
prompts.unknown: "There is no prompt “{name}”. Did you mean `{nearest}`?"
prompts.refused: "I kept the old `{name}`, because the new one is broken. {cause}"
prompts.set: "This chat now has its own `{name}`."
prompts.reset_one: "`{name}` is the default again."
prompts.reset_all: All prompts are the defaults again.

admins_only: "Only admins can change that. The operator can add your id `{id}` to `UMLBOT_ADMINS`."
admins_named: Only admins can change that, and I cannot tell who writes anonymously. Write as yourself.
stranger.one: "This bot is private. To use it, ask its operator to add the id `{id}` to `{variable}`."
stranger.both: "This bot is private. Ask its operator to add your id `{id}`, or this chat's id `{chat}`, to `{variable}`."
queue_full: "{limit} messages are waiting in this thread, which is the limit, so I left yours out. Send it again when I have caught up."
too_many_diagrams: You have reached the limit of {limit} requests for a new diagram an hour, failed ones included. You can still change existing diagrams.
too_many_questions: You have reached the limit of {limit} questions an hour. Ask again later.

menu.uml: Draw a diagram from a description
menu.class: Class diagram
menu.classdiagram: Class diagram
menu.usecase: Use case diagram
menu.sequence: Sequence diagram
menu.activity: Activity diagram
menu.state: State diagram
menu.requirements: Let me choose the type
menu.render: Draw diagram source
menu.check: Review your own diagram
menu.new: Start another diagram
menu.ok: Approve this step
menu.finish: Skip the remaining reviews
menu.cancel: Stop the running step
menu.retry: Try the step again
menu.undo: Undo the last change
menu.history: List the versions
menu.diff: Compare versions
menu.revert: Go back to a version
menu.export: Get another format
menu.why: Where an element came from
menu.coverage: Requirements that the diagram lacks
menu.forget: Delete the diagram
menu.list: Diagrams in this chat
menu.types: What I can draw
menu.settings: Settings of this chat
menu.model: Show or switch the model
menu.prompts: The agents' prompts
menu.help: How it works
