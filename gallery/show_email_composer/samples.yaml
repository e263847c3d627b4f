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
  description: Names are allowed. The card has no cc, and says so.
  invalid: true
  input:
    to: [Orders <orders@kiln.example>, accounts@kiln.example; dispatch@kiln.example]
    cc: [buying@shop.example]
    subject: Purchase order 5531 has arrived
    body: All 200 cups are here. Thank you.

bad address:
  description: It cannot be opened until the address is put right. The subject's line break is dropped.
  input:
    to: [accounts@kiln.example, the warehouse]
    subject: "Invoice 88\nBcc: someone@elsewhere.example"
    body: مرحباً، مرفق الفاتورة رقم 88. شكراً لكم.
