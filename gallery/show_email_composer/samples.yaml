chase a supplier:
  input:
    to: [orders@kiln.example]
    subject: Delivery date for purchase order 5531
    body: |-
      Hello,

      Purchase order 5531, for 200 stoneware cups, was due on 12 January and has not arrived. Could you tell us when it will ship?

      Thank you

no recipient yet:
  input:
    subject: Closed on 1 February
    body: The warehouse is closed for stocktaking on Monday 1 February.
    editable: false

not started:
  description: Nothing has arrived yet.
  state: input-streaming

several people:
  description: An address may have a name.
  input:
    to: [Orders <orders@kiln.example>, accounts@kiln.example; dispatch@kiln.example]
    subject: Purchase order 5531 has arrived
    body: All 200 cups are here. Thank you.

not as asked:
  description: The recipient is not in a list, and a draft has no cc. The card says both.
  invalid: true
  input:
    to: orders@kiln.example
    cc: [buying@shop.example]
    subject: Purchase order 5531 has arrived
    body: All 200 cups are here. Thank you.

bad address:
  description: It cannot be opened until the address is put right. The subject's line break is dropped.
  input:
    to: [accounts@kiln.example, the warehouse]
    subject: "Invoice 88\nBcc: someone@elsewhere.example"
    body: مرحباً، مرفق الفاتورة رقم 88. شكراً لكم.
