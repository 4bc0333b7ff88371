# By diagram: a feedback, a small model's answer to it, and all that this changes.
class:
  we need waiting lists:
    wish: [add_class, waiting lists]
    changes: [+ WaitingList]
  cats are pets too:
    wish: [is_a, cats, pets]
    changes: [+ Cat, + Cat is a Pet]
  the vet prescribes treatments:
    wish: [connect, Vet, prescribes, Treatment]
    changes: ['+ Vet — Treatment: prescribes']
  the vet uses the waiting room:
    wish: [connect, WaitingRoom, uses, Vet]
    changes: ['WaitingRoom — Vet: uses, instead of Vet — WaitingRoom']
  a visit can be cancelled:
    wish: [add_method, Visit, cancel]
    changes: [+ Visit.cancel()]
  the status may be LATE:
    wish: [add_enum_value, Status, LATE]
    changes: [+ Status.LATE]
  treatments are part of the visit:
    wish: [has_part, composition, Visit, Treatment]
    changes: ['Visit 1 ◆— 0..* Treatment, instead of Visit 1 — 0..* Treatment']
  Pet is abstract:
    wish: [make, Pet, abstract]
    changes: ['Pet «abstract», instead of Pet']
  the fee belongs to the treatment:
    wish: [move_attribute, fee, Treatment]
    changes: [− Visit.fee, + Treatment.fee]
  an owner has several pets:
    wish: [how_many, Owner, has, 0..*, Pet]
    changes: ['Owner 1 — 0..* Pet: owns, instead of Owner 1 — 1 Pet: owns']
  a pet has at least one owner:
    wish: [how_many, Pet, has, 1..*, Owner]
    changes: ['Owner 1..* — 1 Pet: owns, instead of Owner 1 — 1 Pet: owns']
  pets have a chip number:
    wish: [add_attribute, Pet, chip number, String]
    changes: [+ Pet.chipNumber]
  the fee is a Decimal:
    wish: [set_type, fee, Decimal]
    changes: ['Visit.fee → Visit.fee: Decimal']
  the pet's name is its call name:
    wish: [rename, name (Pet), call name]
    changes: [Pet.name → Pet.callName]
  the waiting room is our front lobby:
    wish: [rename, WaitingRoom, front lobby]
    changes: [WaitingRoom → FrontLobby]
  nobody has a fax number:
    wish: [remove, faxNumber]
    changes: [− Owner.faxNumber]
  vets have nothing to do with the waiting room, drop that:
    wish: [remove, Vet -> WaitingRoom]
    changes: [− Vet — WaitingRoom]
  flip the handles arrow:
    wish: [reverse_arrow, handles]
    changes: ['Visit 0..* — 1 Vet: handles, instead of Vet 1 — 0..* Visit: handles']
  let Pet stand out in red:
    wish: [colour, Pet, red]
    changes: ['Pet: red']
  Dog below Vet:
    wish: [place, Dog, below, Vet]
    changes: [Dog below Vet]
  wider please:
    wish: [arrange, wide]
    changes: ['Layout: wide']
  black and white:
    wish: [black_and_white, 'true']
    changes: [Black and white]
  hide the methods:
    wish: [show, methods, 'false']
    changes: ['Hidden: methods']
  the title is Surgery:
    wish: [set_title, Surgery]
    changes: ['Title: Surgery']
  'a note on Dog: bites':
    wish: [add_note, Dog, bites]
    changes: ['+ note: bites (Dog)']
  a vet cancels at most one visit:
    wish: [how_many, Vet, cancels, 0..1, Visit]
    changes: ['+ Vet — 0..1 Visit: cancels']
  a treatment is a kind of visit:
    wish: [is_a, Treatment, Visit]
    changes: [+ Treatment is a Visit]
  an owner has 0..* pets:
    wish: [how_many, Owner, has, 0..*, Pet]
    changes: ['Owner 1 — 0..* Pet: owns, instead of Owner 1 — 1 Pet: owns']
  OPEN should read IN_PROGRESS:
    wish: [rename, OPEN, IN_PROGRESS]
    changes: [Status.OPEN → Status.IN_PROGRESS]
  visits need created_at:
    wish: [add_attribute, Visit, created_at, '']
    changes: [+ Visit.created_at]
  we don't need the Visit class, fees are elsewhere:
    wish: [remove, Visit]
    changes: ['− Visit (date, fee)', − Pet 1 — 0..* Visit, '− Vet 1 — 0..* Visit: handles', − Visit 1 — 0..* Treatment]
class sample:
  Dock implements Payable:
    wish: [implements, Dock, Payable]
    changes: [+ Dock implements Payable]
usecase:
  add the lab as an actor:
    wish: [add_actor, lab]
    changes: [+ Lab (actor)]
  ordering drugs is missing:
    wish: [add_use_case, order drugs]
    changes: [+ Order drugs]
  a nurse prints reports too:
    wish: [can, nurse, print reports]
    changes: [+ Nurse (actor), + Nurse — Print report]
  vets don't print reports:
    wish: [cannot, Vet, Print report]
    changes: [− Vet — Print report]
  the receptionist books visits, not the owner:
    wish: [hand_over, Book visit, Receptionist, Owner]
    changes: [+ Receptionist — Book visit, − Owner — Book visit]
  booking always includes the invoice:
    wish: [include, Book visit, invoice]
    changes: [+ Book visit includes Pay invoice]
  a tip is optional when paying:
    wish: [extend, give tip, pay]
    changes: [+ Give tip, + Give tip extends Pay invoice]
  a surgeon is a kind of vet:
    wish: [is_a, Surgeon, Vet]
    changes: [+ Surgeon (actor), + Surgeon is a Vet]
  vets can report:
    wish: [can, Vet, report]
    changes: [+ Report, + Vet — Report]
sequence:
  add the lab:
    wish: [add_participant, lab]
    changes: [+ Lab]
  last, the portal tells the lab to prepare:
    wish: [send_at_end, Portal, Lab, prepare]
    changes: [+ Lab, '+ Portal → Lab: prepare']
  before finding a slot the portal validates:
    wish: [send, Portal, Portal, validate, before, find slot]
    changes: ['+ Portal → Portal: validate']
  the mail service answers ok:
    wish: [reply_at_end, Mail Service, Portal, ok]
    changes: ['+ Mail Service → Portal: ok (reply)']
  after the reminder it answers ok:
    wish: [reply, Mail Service, Portal, ok, after, queue reminder]
    changes: ['+ Mail Service → Portal: ok (reply)']
  the confirmation comes before the reminder:
    wish: [move, confirmation, before, queue reminder]
    changes: ['Moved: Portal → Owner: confirmation (reply)']
  the calendar queues the reminder, not the portal:
    wish: [redirect, queue reminder, Calendar, Mail Service]
    changes: ['Calendar → Mail Service: queue reminder, instead of Portal → Mail Service: queue reminder']
  the reminder is async:
    wish: [make, queue reminder, async]
    changes: ['Portal → Mail Service: queue reminder (asynchronous), instead of Portal → Mail Service: queue reminder']
  a reminder only if wanted:
    wish: [wrap, queue reminder, opt, wanted]
    changes: ['+ opt: [wanted]']
  the lab returns results:
    wish: [reply_at_end, Lab, Portal, results]
    changes: [+ Lab, '+ Lab → Portal: results']
activity:
  last we take the payment:
    wish: [add_step_at_end, take payment]
    changes: [+ Take payment (Vet), 'Write invoice → Take payment, instead of Write invoice → end', + Take payment → end]
  before the scales we wash it:
    wish: [add_step, wash, before, Weigh pet]
    changes: [+ Wash (Reception), 'Register pet → Wash, instead of Register pet → Weigh pet', + Wash → Weigh pet]
  weigh after we examine:
    wish: [move_step, Weigh pet, after, Examine pet]
    changes: ['Register pet → Examine pet, instead of Register pet → Weigh pet', 'Weigh pet → Write invoice, instead of Examine
        pet → Write invoice', + Examine pet → Weigh pet, − Weigh pet → Examine pet, 'Moved: Examine pet (Vet)']
  weighing is done by the nurse:
    wish: [done_by, Weigh pet, nurse]
    changes: [+ lane Nurse, 'Weigh pet (Nurse), instead of Weigh pet (Reception)']
  weigh only if it is young:
    wish: [only_if, Weigh pet, young]
    changes: [+ decision (Reception), + merge (Reception), 'Register pet → decision, instead of Register pet → Weigh pet',
      'merge → Examine pet, instead of Weigh pet → Examine pet', '+ decision → Weigh pet: [young]', + Weigh pet → merge, '+
        decision → merge: [else]']
  weigh it if it is calm, otherwise guess:
    wish: [either, Weigh pet, calm, guess]
    changes: [+ decision (Reception), + merge (Reception), + Guess (Reception), 'Register pet → decision, instead of Register
        pet → Weigh pet', 'merge → Examine pet, instead of Weigh pet → Examine pet', '+ decision → Weigh pet: [calm]', + Weigh
        pet → merge, '+ decision → Guess: [else]', + Guess → merge]
  we weigh and examine in parallel:
    wish: [in_parallel, Weigh pet, Examine pet]
    changes: [+ fork (Reception), + join (Reception), 'Register pet → fork, instead of Register pet → Weigh pet', 'join →
        Write invoice, instead of Weigh pet → Examine pet', + fork → Weigh pet, + Weigh pet → join, + fork → Examine pet,
      + Examine pet → join, − Examine pet → Write invoice, 'Moved: Examine pet (Vet)']
  we no longer weigh:
    wish: [remove, Weigh pet]
    changes: ['Register pet → Examine pet, instead of Register pet → Weigh pet', − Weigh pet (Reception), − Weigh pet → Examine
        pet]
state:
  add the state archived:
    wish: [add_state, archived]
    changes: [+ Archived]
  a confirmed one can be postponed, then it is waiting:
    wish: [add_transition, Confirmed, postpone, waiting]
    changes: [+ Waiting, '+ Confirmed → Waiting: postpone']
  withdraw leads to Billed instead:
    wish: [redirect, withdraw, Billed]
    changes: ['Requested → Billed: withdraw, instead of Requested → Cancelled: withdraw']
  Billed is the end:
    wish: [ends_after, Billed]
    changes: [+ end, + Billed → end]
  confirm only with a free slot:
    wish: [only_if, confirm, free slot]
    changes: ['Requested → Confirmed: confirm [free slot], instead of Requested → Confirmed: confirm']
er sample:
  we need helmets:
    wish: [add_entity, helmets]
    changes: [+ Helmet]
  bikes carry baskets:
    wish: [connect, Bike, carry, baskets]
    changes: [+ Basket, '+ Bike 1 — 0..* Basket: carry']
  a bike has at most one lock:
    wish: [how_many, Bike, has, 0..1, lock]
    changes: [+ Lock, '+ Bike 1 — 0..1 Lock: has']
  the size is unique:
    wish: [make_key, size, unique]
    changes: [Bike.size → Bike.size UK]
architecture sample:
  we also have an archive database:
    wish: [add_part, archive, database]
    changes: [+ Archive (database)]
  invoices go to the printer:
    wish: [connect, Invoices, '', printer]
    changes: [+ Printer, + Invoices → Printer]
  move Invoices into the cluster:
    wish: [put_in_group, Invoices, Cluster]
    changes: ['Invoices (storage, in Cluster), instead of Invoices (storage, in Data)']
mindmap sample:
  we forgot training:
    wish: [add_branch, training]
    changes: [+ Training]
  floods are risks too:
    wish: [put_under, floods, Risks]
    changes: [+ Floods (under Risks)]
organisation sample:
  Support reports to Operations:
    wish: [put_under, Support, Operations]
    changes: ['Support (5 agents, under Operations), instead of Support (5 agents, under Product)']
gantt sample:
  we must paint:
    wish: [add_task, paint]
    changes: [+ Paint]
  announce after the docks are ordered:
    wish: [waits_for, Announce, Order docks]
    changes: [+ Announce after Order docks]
  permits take 3 weeks:
    wish: [takes, permits, '15']
    changes: ['Get permits (15 days, Legal, 40%, in Planning), instead of Get permits (10 days, Legal, 40%, in Planning)']
  order docks 2 days later:
    wish: [postpone, Order docks, '2']
    changes: ['Order docks (2030-03-15 – 2030-04-02, in Construction), instead of Order docks (2030-03-13 – 2030-03-29, in
        Construction)']
  the permits are done:
    wish: [is_done, Get permits]
    changes: ['Get permits (10 days, Legal, 100%, in Planning), instead of Get permits (10 days, Legal, 40%, in Planning)']
  announce on 3 June 2030:
    wish: [set_date, Announce, start, '2030-06-03']
    changes: ['Announce (from 2030-06-03, 3 days, Marketing, in Launch), instead of Announce (3 days, Marketing, in Launch)']
  we start on 1 April 2030:
    wish: [start_plan, '2030-04-01']
    changes: ['Start: 2030-04-01, instead of Start: 2030-03-04']
  sales announces it:
    wish: [done_by, Announce, sales]
    changes: ['Announce (3 days, Sales, in Launch), instead of Announce (3 days, Marketing, in Launch)']
  the permits are 80% done:
    wish: [progress, Get permits, '80']
    changes: ['Get permits (10 days, Legal, 80%, in Planning), instead of Get permits (10 days, Legal, 40%, in Planning)']
  permits take not 3 days but 12 days:
    wish: [takes, permits, '12']
    changes: ['Get permits (12 days, Legal, 40%, in Planning), instead of Get permits (10 days, Legal, 40%, in Planning)']
