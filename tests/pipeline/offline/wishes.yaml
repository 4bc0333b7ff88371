# Feedback on the diagrams of wished.py that needs no model, with all that it changes.
class:
  Could you give Pet a weight and a chip number? We need them for the insurance.:
  - + Pet.weight
  - + Pet.chipNumber
  Nobody uses fax these days, so the fax number can go.:
  - − Owner.faxNumber
  I don't think we need the waiting room.:
  - − WaitingRoom
  - − Vet — WaitingRoom
  An owner can of course have several pets.:
  - 'Owner 1 — 0..* Pet: owns, instead of Owner 1 — 1 Pet: owns'
  We also treat cats, they are a kind of pet too.:
  - + Cat
  - + Cat is a Pet
  Please add Cat and Rabbit as subclasses of Pet:
  - + Cat
  - + Rabbit
  - + Cat is a Pet
  - + Rabbit is a Pet
  '"Client" would be a better name than Owner':
  - Owner → Client
  hmm, let's call the vet Veterinarian instead:
  - Vet → Veterinarian
  Every visit has at least one treatment.:
  - Visit 1 — 1..* Treatment, instead of Visit 1 — 0..* Treatment
  Treatments can't exist without a visit, so make that a composition.:
  - Visit 1 ◆— 0..* Treatment, instead of Visit 1 — 0..* Treatment
  The link between Vet and WaitingRoom makes no sense, please remove it.:
  - − Vet — WaitingRoom
  It would be nice if Visit and Treatment were green:
  - 'Visit: green'
  - 'Treatment: green'
  Pet should be abstract, since there's never just a pet.:
  - Pet «abstract», instead of Pet
  We forgot the invoice. It has a number and a total.:
  - + Invoice (number, total)
  Visit needs a cancel() method:
  - + Visit.cancel()
  the fee should really be called price:
  - Visit.fee → Visit.price
  Der Owner braucht noch eine Telefonnummer.:
  - + Owner.telefonnummer
  WaitingRoom brauchen wir nicht mehr:
  - − WaitingRoom
  - − Vet — WaitingRoom
  A visit can be cancelled too, so add CANCELLED to Status:
  - + Status.CANCELLED
  The multiplicity between Vet and Visit should be 1..* on the Vet side:
  - 'Vet 1..* — 0..* Visit: handles, instead of Vet 1 — 0..* Visit: handles'
  Change the label between Owner and Pet to "keeps":
  - 'Owner 1 — 1 Pet: keeps, instead of Owner 1 — 1 Pet: owns'
  a vet prescribes many treatments:
  - '+ Vet — 0..* Treatment: prescribes'
  We need to know each vet's phone number, and drop the address from Owner.:
  - − Owner.address
  - + Vet.phoneNumber
  don't remove the waiting room: []
  drop the colour from Pet: []
  Why is there a waiting room?: []
  Pets also come with a breed, could you add that?:
  - + Pet.breed
  For each visit we also record the duration and the diagnosis:
  - + Visit.duration
  - + Visit.diagnosis
  Vet is missing the licence number:
  - + Vet.licenceNumber
  we never store the birth date of a pet:
  - − Pet.birthDate
  There's no such thing as a waiting room in our system:
  - − WaitingRoom
  - − Vet — WaitingRoom
  In our practice we say Client, not Owner:
  - Owner → Client
  Owner is a bit misleading, Client fits better:
  - Owner → Client
  Besides dogs there are also cats:
  - + Cat
  - + Cat is a Pet
  Cat is another kind of Pet:
  - + Cat
  - + Cat is a Pet
  A visit is handled by exactly one vet: []
  A vet can handle at most 20 visits:
  - 'Vet 1 — 0..20 Visit: handles, instead of Vet 1 — 0..* Visit: handles'
  Owners and vets should be linked:
  - + Owner — Vet
  each treatment is performed by a vet:
  - '+ Treatment — Vet: is performed by'
  A pet should be able to sleep:
  - + Pet.sleep()
  Add a Prescription class with dose and drug, linked to Treatment:
  - + Prescription (dose, drug)
  - + Prescription — Treatment
  We need a class for invoices, each visit has one invoice:
  - + Invoice
  - '+ Visit — 1 Invoice: has'
  Let's make the Pet class stand out in red:
  - 'Pet: red'
  the owner doesn't need a fax number or an address:
  - − Owner.faxNumber
  - − Owner.address
  A visit consists of one or more treatments:
  - Visit 1 — 1..* Treatment, instead of Visit 1 — 0..* Treatment
  Dog should have a bark method and a breed attribute:
  - + Dog.breed
  - + Dog.bark()
  Treatment should have a price (decimal):
  - '+ Treatment.price: decimal'
  an owner may have no pets at all or many: []
  Rename the name of Pet to nickname, that's what people say:
  - Pet.name → Pet.nickname
  Pets can have more than one owner:
  - 'Owner 0..* — 1 Pet: owns, instead of Owner 1 — 1 Pet: owns'
  vets have nothing to do with the waiting room, drop that line:
  - − Vet — WaitingRoom
  The vet doesn't handle visits, he "conducts" them:
  - '− Vet 1 — 0..* Visit: handles'
  Can we get an email address on Owner?:
  - + Owner.emailAddress
  It should be possible to cancel a visit, so Visit needs a method for cancelling:
  - + Visit.cancel()
  Each pet should also have a colour and a sex.:
  - + Pet.colour
  - + Pet.sex
  A visit must belong to exactly one pet, and a pet has at least one visit:
  - Pet 1 — 1..* Visit, instead of Pet 1 — 0..* Visit
  we should also keep track of whether a visit is paid:
  - + Visit.paid
  'There are two kinds of visits: house calls and checkups':
  - + HouseCall
  - + Checkup
  - + HouseCall is a Visit
  - + Checkup is a Visit
  Treatment is not something we want to model:
  - − Treatment
  - − Visit 1 — 0..* Treatment
  I'd rather call a Visit an Appointment:
  - Visit → Appointment
  Could Dog be blue?:
  - 'Dog: blue'
  The Dog class isn't needed, a pet is a pet:
  - − Dog
  - − Dog is a Pet
  Visit doesn't need the fee, billing is elsewhere:
  - − Visit.fee
  Vets have a name and a speciality, too.:
  - + Vet.name
  - + Vet.speciality
  An owner should have a method to pay:
  - + Owner.pay()
  the relation between Pet and Visit should be an aggregation:
  - Pet 1 ◇— 0..* Visit, instead of Pet 1 — 0..* Visit
  Instead of birthDate we store the age:
  - Pet.birthDate → Pet.age
  Let's have a Clinic that employs many vets:
  - + Clinic
  - '+ Clinic — 0..* Vet: employs'
  Shouldn't a Vet have a name?:
  - + Vet.name
  Pet also needs a weight, which is a float:
  - + Pet.weight
  Owners have an email address and a phone number as well, can you add those?:
  - + Owner.emailAddress
  - + Owner.phoneNumber
  A puppy is a dog with an age in weeks:
  - + Puppy (ageInWeeks)
  - + Puppy is a Dog
  'Thanks! Just one thing: the address is not important.':
  - − Owner.address
  A visit can have no more than 3 treatments:
  - Visit 1 — 0..3 Treatment, instead of Visit 1 — 0..* Treatment
  One owner, many pets - the 1 is wrong there:
  - 'Owner 1 — 0..* Pet: owns, instead of Owner 1 — 1 Pet: owns'
  Please make it so that an owner can own any number of pets:
  - 'Owner 1 — 0..* Pet: owns, instead of Owner 1 — 1 Pet: owns'
  Add email and phone to the Owner class:
  - + Owner.email
  - + Owner.phone
  remove feed(), pets don't feed themselves:
  - − Pet.feed()
  Give the vet and the owner a yellow background:
  - 'Owner: yellow'
  - 'Vet: yellow'
  We should distinguish between cats and rabbits as kinds of pets:
  - + Cat
  - + Rabbit
  - + Cat is a Pet
  - + Rabbit is a Pet
  The association between Vet and Visit should be labelled "performs":
  - 'Vet 1 — 0..* Visit: performs, instead of Vet 1 — 0..* Visit: handles'
  Dog should not inherit from Pet:
  - − Dog is a Pet
  Lass uns Owner lieber Halter nennen:
  - Owner → Halter
  Ein Owner kann mehrere Pets haben:
  - 'Owner 1 — 0..* Pet: owns, instead of Owner 1 — 1 Pet: owns'
  Cat ist auch ein Pet:
  - + Cat
  - + Cat is a Pet
  A treatment always belongs to a single vet:
  - '+ Treatment — 1 Vet: belongs to'
  Birth date should be dateOfBirth:
  - Pet.birthDate → Pet.dateOfBirth
  Vets work in shifts, so a vet needs a start time and an end time:
  - + Vet.startTime
  - + Vet.endTime
  I'm not sure we need Treatment, let's leave it out for now:
  - − Treatment
  - − Visit 1 — 0..* Treatment
  There should also be hamsters, as a further type of pet.:
  - + Hamster
  - + Hamster is a Pet
  Can we rename the Visit class to Consultation? That's the word on our forms.:
  - Visit → Consultation
  A pet doesn't have to have a visit, but it may have at most five: []
  Actually a visit can involve two vets:
  - 'Vet 2 — 0..* Visit: handles, instead of Vet 1 — 0..* Visit: handles'
  The fax number is a relic, away with it:
  - − Owner.faxNumber
  Treatment needs a description, a cost and a duration.:
  - + Treatment.description
  - + Treatment.cost
  - + Treatment.duration
  Pets don't belong to visits directly, so cut the connection between the two:
  - − Pet 1 — 0..* Visit
  Bitte gib Vet noch ein Attribut Fachgebiet:
  - + Vet.fachgebiet
  We also need a Room class, and each visit takes place in exactly one room:
  - + Room
  - '+ Visit — 1 Room: takes place in'
  Owner should get a method register:
  - + Owner.register()
  Looks good to me: []
  Keep the Dog class, we need it: []
  Do not add a price to Treatment: []
  Pet has too many attributes: []
  The Vet class is fine: []
  We need to talk about Visit: []
  Remove everything except Pet and Owner: []
  Remove all attributes from Owner: []
  Make Visit bigger: []
  There is a typo in Treatment: []
  Vet has a wrong name: []
  Pet should have a name and a weight:
  - + Pet.weight
  Owner should have an optional email:
  - + Owner.email
  add an enum Species with the values dog, cat and bird:
  - + Species «enum» (dog, cat, bird)
  Owner and Vet are both persons:
  - + Person
  - + Owner is a Person
  - + Vet is a Person
  Move name from Pet to Dog:
  - − Pet.name
  - + Dog.name
  A visit has a date, not a fee: []
  Visit should have a total amount in euros:
  - + Visit.totalAmountInEuros
  We call owners clients here:
  - Owner → Client
usecase:
  Owners should also be able to cancel a visit.:
  - + Cancel visit
  - + Owner — Cancel visit
  The receptionist books visits as well, when people phone in.:
  - + Receptionist — Book visit
  Vets shouldn't be able to print reports.:
  - − Vet — Print report
  'We''re missing an actor: the lab, which uploads results':
  - + Lab (actor)
  - + Upload results
  - + Lab — Upload results
  Paying an invoice always includes checking the card:
  - + Check card
  - + Pay invoice includes Check card
  We don't do prescriptions anymore, take that use case out:
  - − Write prescription
  - − Vet — Write prescription
  '"Book visit" sounds odd, could we call it "Make appointment"?':
  - Book visit → Make appointment
  Only the receptionist can print reports:
  - − Vet — Print report
  A surgeon is a special kind of vet.:
  - + Surgeon (actor)
  - + Surgeon is a Vet
  Der Vet soll auch Impfungen eintragen können:
  - + Impfungen eintragen
  - + Vet — Impfungen eintragen
  Can you highlight the payment of invoices in yellow?:
  - 'Pay invoice: yellow'
  We also have an admin who manages the users and the prices:
  - + Admin (actor)
  - + Manage users
  - + Manage prices
  - + Admin — Manage users
  - + Admin — Manage prices
  I'd like owners to be able to rate a vet:
  - + Rate vet
  - + Owner — Rate vet
  Receptionist should be connected to Pay invoice as well:
  - + Receptionist — Pay invoice
  Printing reports is out of scope for the first release:
  - − Print report
  - − Vet — Print report
  - − Receptionist — Print report
  There is no receptionist any more, the practice is too small:
  - − Receptionist (actor)
  - − Receptionist — Print report
  Applying a voucher is an optional extension of paying the invoice:
  - + Apply voucher
  - + Apply voucher extends Pay invoice
  To book a visit you always have to log in:
  - + Log in
  - + Book visit includes Log in
  Please add Insurer as an actor:
  - + Insurer (actor)
  The vet also needs to see the history of a pet:
  - + See history of pet
  - + Vet — See history of pet
  It's the receptionist who books visits, not the owner:
  - + Receptionist — Book visit
  - − Owner — Book visit
  Add a use case for changing the password, owners do that:
  - + Change password
  Vets need to be able to look at the schedule too:
  - + Look at schedule
  - + Vet — Look at schedule
  the owner can't pay invoices online, remove that line:
  - − Owner — Pay invoice
  We call the receptionist Front desk:
  - Receptionist → Front desk
  Could the receptionist also register new pets?:
  - + Register new pets
  - + Receptionist — Register new pets
  Nobody prints reports any more:
  - − Print report
  - − Vet — Print report
  - − Receptionist — Print report
  Book visit should include Log in:
  - + Log in
  - + Book visit includes Log in
  There should be a Manager who can print reports, too:
  - + Manager (actor)
  - + Manager — Print report
  Booking a visit is something the receptionist does as well:
  - + Receptionist — Book visit
  Please add "Order medicine" for the vet:
  - + Order medicine
  - + Vet — Order medicine
  the receptionist has nothing to do with reports:
  - − Receptionist — Print report
  An owner should be able to log in and log out:
  - + Log in
  - + Log out
  - + Owner — Log in
  - + Owner — Log out
  We need a way for owners to change their address:
  - + Change address
  - + Owner — Change address
  Whenever someone pays an invoice, they must log in:
  - + Log in
  - + Pay invoice includes Log in
  Receptionists should also be able to take payments.:
  - + Take payments
  - + Receptionist — Take payments
  Please get rid of the Receptionist, we're a one-vet practice:
  - − Receptionist (actor)
  - − Receptionist — Print report
  Pay invoice ought to be named Settle bill:
  - Pay invoice → Settle bill
  There's also a pharmacist, who dispenses medicine:
  - + Pharmacist (actor)
  - + Dispense medicine
  - + Pharmacist — Dispense medicine
  Writing a prescription should include checking for allergies:
  - + Check for allergies
  - + Write prescription includes Check for allergies
  Owners may print reports themselves as well:
  - + Owner — Print report
  It's not the vet's job to print reports:
  - − Vet — Print report
  Der Receptionist kann auch Termine absagen:
  - + Termine absagen
  - + Receptionist — Termine absagen
  This should look nicer: []
  The diagram should show more detail: []
  Users should be able to search for vets by name:
  - + User (actor)
  - + Search for vets by name
  - + User — Search for vets by name
  The system should send reminders:
  - + Send reminders
  Owners can book visits but not pay invoices: []
sequence:
  After finding the slot, the portal should also reserve the room in the calendar.:
  - '+ Portal → Calendar: reserve room'
  At the end the mail service sends a reminder to the owner:
  - '+ Mail Service → Owner: reminder'
  We don't need the reminder message.:
  - '− Portal → Mail Service: queue reminder'
  Before the confirmation, the portal logs the request.:
  - '+ Portal → Portal: log request'
  queue reminder should be asynchronous, we don't wait for it:
  - 'Portal → Mail Service: queue reminder (asynchronous), instead of Portal → Mail Service: queue reminder'
  Please add a message "log in" from Owner to Portal at the very beginning:
  - '+ Owner → Portal: log in'
  The calendar is really called Scheduler:
  - Calendar → Scheduler
  We'll need a Database participant as well:
  - + Database «database»
  the confirmation should come before queue reminder:
  - 'Moved: Portal → Owner: confirmation (reply)'
  the portal shouldn't queue a reminder:
  - '− Portal → Mail Service: queue reminder'
  Once the slot is found, the calendar notifies the mail service:
  - '+ Calendar → Mail Service: notify'
  The mail service should answer the portal with "queued":
  - '+ Mail Service → Portal: queued (reply)'
  After queue reminder, Mail Service returns an ok to Portal:
  - '+ Mail Service → Portal: ok (reply)'
  We dropped the mail service, please take it out:
  - − Mail Service
  - '− Portal → Mail Service: queue reminder'
  '"find slot" should say "search free slots"':
  - 'Portal → Calendar: search free slots, instead of Portal → Calendar: find slot'
  Right after the request, the portal asks the owner for the pet's name:
  - '+ Portal → Owner: ask for pet''s name'
  The portal also stores the visit in a database:
  - + Database «database»
  - '+ Portal → Database: store visit'
  Finally the owner pays:
  - '+ Owner → Owner: pay'
  After the portal finds a slot it should send a text message to the owner:
  - '+ Portal → Owner: text message'
  The calendar should also tell the vet:
  - + Vet
  - '+ Calendar → Vet: tell'
  The message from Portal to Mail Service can go:
  - '− Portal → Mail Service: queue reminder'
  Before requesting a visit the owner logs in to the portal:
  - '+ Owner → Portal: log in'
  instead of "confirmation" it should say "booking number":
  - 'Portal → Owner: booking number (reply), instead of Portal → Owner: confirmation (reply)'
  Can the portal also send an invoice to the owner after the confirmation?:
  - '+ Portal → Owner: invoice'
  The portal doesn't call the mail service anymore:
  - '− Portal → Mail Service: queue reminder'
  'I''m missing a reply from the mail service to the portal: "queued"':
  - '+ Mail Service → Portal: queued (reply)'
  The last message should be called "booked":
  - 'Portal → Owner: booked (reply), instead of Portal → Owner: confirmation (reply)'
  Das Portal schickt am Ende eine Rechnung an den Owner:
  - '+ Portal → Owner: Rechnung'
  Between find slot and free slot, the calendar checks the holidays:
  - '+ Calendar → Calendar: check holidays'
  Before finding a slot, the portal has to validate the request.:
  - '+ Portal → Portal: validate request'
  The portal should also send the appointment details to the calendar after it gets the free slot:
  - '+ Portal → Calendar: appointment details'
  Let's drop the queue reminder call, it's not important here:
  - '− Portal → Mail Service: queue reminder'
  Mail Service is a bit narrow; Notifier would be a better name:
  - Mail Service → Notifier
  Could the Calendar be purple so it's easier to spot?:
  - 'Calendar: purple'
  '"request visit" sollte "Termin anfragen" heißen':
  - 'Owner → Portal: Termin anfragen, instead of Owner → Portal: request visit'
  The portal looks odd: []
  The portal sends too many messages: []
  If no slot is free, the portal tells the owner:
  - '+ opt: [no slot is free]'
  - '+ Portal → Owner: tell'
activity:
  After the examination, the vet should also give the vaccine.:
  - + Give vaccine (Vet)
  - Give vaccine → Write invoice, instead of Examine pet → Write invoice
  - + Examine pet → Give vaccine
  We don't weigh the pets any more.:
  - Register pet → Examine pet, instead of Register pet → Weigh pet
  - − Weigh pet (Reception)
  - − Weigh pet → Examine pet
  Between registering and weighing we need to check the insurance:
  - + Check insurance (Reception)
  - Check insurance → Weigh pet, instead of Register pet → Weigh pet
  - + Register pet → Check insurance
  Could you add a step "Take payment" at the end?:
  - + Take payment (Vet)
  - Write invoice → Take payment, instead of Write invoice → end
  - + Take payment → end
  Writing the invoice is done by reception, not the vet.:
  - Write invoice (Reception), instead of Write invoice (Vet)
  Before the pet is examined it has to be calmed:
  - + Calm (Vet)
  - Weigh pet → Calm, instead of Weigh pet → Examine pet
  - + Calm → Examine pet
  Nach Weigh pet kommt noch "Fieber messen":
  - + Fieber messen (Reception)
  - Fieber messen → Examine pet, instead of Weigh pet → Examine pet
  - + Weigh pet → Fieber messen
  '"Register pet" should read "Check in"':
  - Register pet → Check in
  After the invoice is written, a receipt is printed:
  - + Print receipt (Vet)
  - Print receipt → end, instead of Write invoice → end
  - + Write invoice → Print receipt
  'There''s a step missing after Examine pet: clean the table':
  - + Clean table (Vet)
  - Clean table → Write invoice, instead of Examine pet → Write invoice
  - + Examine pet → Clean table
  we should ask for the vaccination card right after registration:
  - + Ask for vaccination card (Reception)
  - Ask for vaccination card → Weigh pet, instead of Register pet → Weigh pet
  - + Register pet → Ask for vaccination card
  The weighing step is unnecessary, the vet does that anyway:
  - Register pet → Examine pet, instead of Register pet → Weigh pet
  - − Weigh pet (Reception)
  - − Weigh pet → Examine pet
  Weighing should happen after the examination:
  - Register pet → Examine pet, instead of Register pet → Weigh pet
  - Weigh pet → Write invoice, instead of Examine pet → Write invoice
  - + Examine pet → Weigh pet
  - − Weigh pet → Examine pet
  - 'Moved: Examine pet (Vet)'
  First of all the owner has to take a number:
  - + Take number (Reception)
  - Take number → Register pet, instead of start → Register pet
  - + start → Take number
  Let's skip the weighing:
  - Register pet → Examine pet, instead of Register pet → Weigh pet
  - − Weigh pet (Reception)
  - − Weigh pet → Examine pet
  Once the pet has been examined, reception books a follow-up:
  - + Book follow-up (Reception)
  - Book follow-up → Write invoice, instead of Examine pet → Write invoice
  - + Examine pet → Book follow-up
  the vet should weigh the pet, not reception:
  - Weigh pet (Vet), instead of Weigh pet (Reception)
  After weighing the pet, take its temperature:
  - + Take temperature (Reception)
  - Take temperature → Examine pet, instead of Weigh pet → Examine pet
  - + Weigh pet → Take temperature
  We also need to disinfect the table before examining the pet:
  - + Disinfect table (Vet)
  - Weigh pet → Disinfect table, instead of Weigh pet → Examine pet
  - + Disinfect table → Examine pet
  Invoices are no longer written by us: []
  Registering the pet isn't necessary for regulars, drop that step:
  - start → Weigh pet, instead of start → Register pet
  - − Register pet (Reception)
  - − Register pet → Weigh pet
  After registering the pet the owner signs a consent form:
  - + Sign consent form (Reception)
  - Sign consent form → Weigh pet, instead of Register pet → Weigh pet
  - + Register pet → Sign consent form
  Invoices are no longer written:
  - Examine pet → end, instead of Examine pet → Write invoice
  - − Write invoice (Vet)
  - − Write invoice → end
  Before we write the invoice, somebody should discuss the results:
  - + Discuss results (Vet)
  - Examine pet → Discuss results, instead of Examine pet → Write invoice
  - + Discuss results → Write invoice
  The last step should be to say goodbye:
  - + Say goodbye (Vet)
  - Write invoice → Say goodbye, instead of Write invoice → end
  - + Say goodbye → end
  Please add "Sedate pet" between Weigh pet and Examine pet:
  - + Sedate pet (Reception)
  - Sedate pet → Examine pet, instead of Weigh pet → Examine pet
  - + Weigh pet → Sedate pet
  we forgot to clean the room after the examination:
  - + Clean room (Vet)
  - Clean room → Write invoice, instead of Examine pet → Write invoice
  - + Examine pet → Clean room
  There's no need to weigh the pet:
  - Register pet → Examine pet, instead of Register pet → Weigh pet
  - − Weigh pet (Reception)
  - − Weigh pet → Examine pet
  After examining, the pet gets a treat:
  - + Get treat (Vet)
  - Get treat → Write invoice, instead of Examine pet → Write invoice
  - + Examine pet → Get treat
  Swap Register pet and Weigh pet: []
  After the pet is registered, the receptionist should hand out a number:
  - + Hand out number (Reception)
  - Hand out number → Weigh pet, instead of Register pet → Weigh pet
  - + Register pet → Hand out number
  We never write invoices on the spot, please remove that step:
  - Examine pet → end, instead of Examine pet → Write invoice
  - − Write invoice (Vet)
  - − Write invoice → end
  Before weighing, the pet needs to be washed:
  - + Wash pet (Reception)
  - Register pet → Wash pet, instead of Register pet → Weigh pet
  - + Wash pet → Weigh pet
  I think "Examine pet" is better called "Do check-up":
  - Examine pet → Do check-up
  Right at the end we should archive the file:
  - + Archive file (Vet)
  - Write invoice → Archive file, instead of Write invoice → end
  - + Archive file → end
  There should be a step to take an X-ray after the examination:
  - + Take X-ray (Vet)
  - Take X-ray → Write invoice, instead of Examine pet → Write invoice
  - + Examine pet → Take X-ray
  Mark the weighing step red, it's the bottleneck:
  - 'Weigh pet: red'
  The step before Write invoice is confusing: []
  After weighing everything is fine: []
  After the examination, if the pet is ill, give medicine: []
  Weigh pet and Register pet can run in parallel: []
  After Examine pet, sedate the pet and take an X-ray:
  - + Sedate pet (Vet)
  - + Take X-ray (Vet)
  - Take X-ray → Write invoice, instead of Examine pet → Write invoice
  - + Examine pet → Sedate pet
  - + Sedate pet → Take X-ray
state:
  A confirmed visit can also be cancelled when the owner calls.:
  - '+ Confirmed → Cancelled: owner calls'
  We need a way back from Confirmed to Requested if the vet is ill:
  - '+ Confirmed → Requested: vet is ill'
  Once it's billed, it becomes Paid when the money arrives.:
  - + Paid
  - '+ Billed → Paid: money arrives'
  A requested visit can't be cancelled.:
  - '− Requested → Cancelled: withdraw'
  The arrive trigger should be called "check in":
  - 'Confirmed → In treatment: check in, instead of Confirmed → In treatment: arrive'
  There should also be a No-show state, reached from Confirmed after 30 minutes:
  - + No-show
  - '+ Confirmed → No-show: after 30 minutes'
  Billed is the final state:
  - + end
  - + Billed → end
  From Cancelled it should be possible to go back to Requested on rebook:
  - '+ Cancelled → Requested: rebook'
  Get rid of the arrow from Requested to Cancelled, nobody does that:
  - '− Requested → Cancelled: withdraw'
  If the owner withdraws, a confirmed visit gets cancelled as well:
  - '+ Confirmed → Cancelled: owner withdraws'
  A visit that is in treatment can be aborted:
  - + Aborted
  - + In treatment → Aborted
  We don't use the Cancelled state:
  - − Cancelled
  - '− Requested → Cancelled: withdraw'
  Billed visits are archived after a year:
  - + Archived
  - '+ Billed → Archived: after a year'
  Add a transition from Billed to Requested labelled "follow-up":
  - '+ Billed → Requested: follow-up'
  It should also be possible to cancel a confirmed visit:
  - '+ Confirmed → Cancelled: cancel'
  The transition from Requested to Confirmed should be triggered by "accept":
  - 'Requested → Confirmed: accept, instead of Requested → Confirmed: confirm'
  When the vet pauses, it goes from In treatment to a new state Paused:
  - + Paused
  - '+ In treatment → Paused: vet pauses'
  a cancelled visit can be reopened, which takes it back to Requested:
  - '+ Cancelled → Requested: reopen'
  After Billed there should be a state Paid:
  - + Paid
  - + Billed → Paid
  Cancelled should be called Withdrawn:
  - Cancelled → Withdrawn
  From In treatment it can go back to Confirmed when the vet is called away:
  - '+ In treatment → Confirmed: vet is called away'
  'A request can expire: add a state Expired after Requested':
  - + Expired
  - + Requested → Expired
  a confirmed visit should be able to go to Cancelled too, on "no show":
  - '+ Confirmed → Cancelled: no show'
  There's no way to get from Requested to Cancelled, really: []
  Visits can be postponed while they are confirmed:
  - + Postponed
  - + Confirmed → Postponed
  From Billed, "refund" leads to a new state Refunded:
  - + Refunded
  - '+ Billed → Refunded: refund'
  A confirmed visit that nobody attends ends up Missed: []
  It shouldn't be possible to go from Requested to Cancelled:
  - '− Requested → Cancelled: withdraw'
  Von Confirmed geht es bei Absage nach Cancelled:
  - '+ Confirmed → Cancelled: Absage'
  The event that leads from In treatment to Billed is called "bill":
  - 'In treatment → Billed: bill, instead of In treatment → Billed: finish'
  When a billed visit is paid, it becomes Closed:
  - + Closed
  - '+ Billed → Closed: paid'
  We need a state Waiting between Confirmed and In treatment:
  - + Waiting
  - 'Confirmed → Waiting: arrive, instead of Confirmed → In treatment: arrive'
  - + Waiting → In treatment
  A visit in treatment can be cancelled too if the pet runs off:
  - '+ In treatment → Cancelled: pet runs off'
  Billed should go to a new Paid state on payment:
  - + Paid
  - '+ Billed → Paid: payment'
  Confirmed is what we call "Scheduled":
  - Confirmed → Scheduled
  We can do without the Billed state, accounting is separate:
  - − Billed
  - '− In treatment → Billed: finish'
  Once cancelled, a visit can be requested again:
  - + Cancelled → Requested
  The withdraw transition isn't allowed anymore:
  - '− Requested → Cancelled: withdraw'
  Let's add a Rejected state that a requested visit goes to when the vet declines:
  - + Rejected
  - '+ Requested → Rejected: vet declines'
  Billed is confusing: []
  Requested looks fine: []
  Confirmed should be bigger: []
  Cancelled is wrong: []
