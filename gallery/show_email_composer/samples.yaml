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

bad address:
  description: It cannot be opened until the address is put right. The subject's line break is dropped.
  input:
    to: [accounts@kiln.example, the warehouse]
    subject: "Invoice 88\nBcc: someone@elsewhere.example"
    body: مرحباً، مرفق الفاتورة رقم 88. شكراً لكم.
