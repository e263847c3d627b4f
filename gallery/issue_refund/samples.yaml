two broken cups:
  input: &cups {orderId: ORD-1017, amount: 26, currency: EUR, reason: Two cups arrived broken.}
  output: {<<: *cups, reference: RF-2081, status: pending}
  approval: {id: approval-1, approved: true}

approved and running:
  state: approval-responded
  input: *cups

denied with a reason:
  state: output-denied
  input: *cups
  approval: {reason: The customer would rather have replacements.}

more than was paid:
  input: {orderId: ORD-1042, amount: 640, currency: EUR, reason: The lid is missing.}
  errorText: Only 64.00 EUR of ORD-1042 can be refunded.

long reason in yen:
  input: &yen
    orderId: WHOLESALE-2027-KANSAI-000000184467
    amount: 98400
    currency: JPY
    reason: The pallet stood in the rain at customs for nine days, and every box on the top layer was soaked through.
  output: {<<: *yen, reference: RF-2082, status: paid}

not started:
  description: Nothing has arrived yet.
  state: input-streaming
