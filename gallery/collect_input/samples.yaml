book a return:
  input: &return
    title: Book a return
    description: For order ORD-1017, four stoneware cups.
    submitLabel: Book collection
    fields:
      - name: reason
        label: Reason
        type: select
        required: true
        options:
          - {label: Arrived damaged, value: damaged}
          - {label: Not as described, value: different}
          - {label: Changed my mind, value: unwanted}
      - {name: cups, label: How many cups, type: number, required: true, min: 1, max: 4}
      - {name: day, label: Collection day, type: date}
      - {name: note, label: Anything else, type: textarea, placeholder: Ring the top bell}
      - {name: replace, label: Send replacements instead of a refund, type: toggle}

answered:
  description: Once the output holds the values, the card is a receipt.
  input: *return
  output: {reason: damaged, cups: 2, day: 2027-01-19, note: "", replace: true}

one question:
  input:
    title: What should the gift card say?
    fields: [{name: message, label: Message, type: text, required: true}]

awkward:
  description: Long labels, a repeated name, and bounds that are the wrong way round.
  input:
    title: Umsatzsteueridentifikationsnummernbestätigungsverfahren
    submitLabel: Send these details to the tax office for checking
    fields:
      - {name: submit, label: الاسم التجاري الكامل كما يظهر في السجل, type: text}
      - {name: submit, label: A second field with the same name, type: text}
      - {name: rate, label: Rate in percent, type: number, min: 27.5, max: 0}
      - name: terms
        label: I am allowed to act for this business, and I accept that false details are an offence
        type: toggle
        required: true

failed checks:
  input: *return
  steps:
    - fill: {"[data-name=cups]": 9}
    - press: Enter

not started:
  description: Nothing has arrived yet.
  state: input-streaming
