move a delivery:
  input: &move
    id: move-ORD-1042
    title: Move the delivery to Friday?
    description: The carrier will hold order ORD-1042 and bring it on 22 January.
    confirmLabel: Move delivery
    cancelLabel: Keep Monday
    details: [Between 08:00 and 12:00, No extra charge]

warning:
  input:
    id: send-january-newsletter
    title: Send the newsletter to 4,812 people?
    description: It goes out at once, and cannot be recalled.
    variant: warning
    confirmLabel: Send now
    details: [The test message has not been opened, 37 addresses bounced last time]

destructive:
  input: &delete
    id: delete-price-list-2026
    title: Delete the 2026 price list?
    description: Its 214 prices will be gone for good. Past orders keep their totals.
    variant: destructive
    confirmLabel: Delete price list

confirmed:
  description: Once the output holds the decision, the card is a receipt.
  input: *move
  output: {confirmed: true}

cancelled:
  input: *delete
  output: {confirmed: false}

about cancelling:
  description: The way out is not called Cancel.
  input: &cancel
    id: cancel-ORD-1033
    title: Cancel order ORD-1033?
    description: The €18.50 goes back to the card that paid.
    confirmLabel: Cancel order

declined:
  input: *cancel
  output: {confirmed: false}

long labels:
  input:
    id: merge
    title: Merge wholesale_accounts_benelux_2026_archive into the live customer list?
    description: سيتم دمج الحسابات المكررة ولا يمكن التراجع عن ذلك.
    variant: warning
    confirmLabel: Merge all 1,204 accounts and notify their owners
    cancelLabel: Leave both lists exactly as they are
    details: [Zahlungsaufforderungsschreibenvorlagenverwaltungseinstellungen, <b>is shown as text</b>]

pressed:
  description: The buttons lock until the host answers.
  input: *delete
  steps:
    - click: text=Delete price list
    - expect:
        handler: onConfirm
        payload: {id: delete-price-list-2026, label: Delete price list}

default labels:
  description: Only an id, a title and a description.
  input:
    id: archive-ORD-1017
    title: Archive order ORD-1017?
    description: It stays in the reports, and leaves the list of open orders.
  steps:
    - click: text=Cancel
    - expect:
        handler: onCancel
        payload: {id: archive-ORD-1017, label: Cancel}

unreadable answer:
  description: An answer that breaks its schema still keeps the buttons away.
  invalid: true
  input: *move
  output: {decision: later}

not started:
  description: Nothing has arrived yet.
  state: input-streaming
