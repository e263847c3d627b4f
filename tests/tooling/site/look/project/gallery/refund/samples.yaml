paid back:
  input: {orderId: ORD-1, lines: [{sku: TEA}], method: {kind: card}}
  output: {reference: RF-7}
stale:
  description: An output from before the schema changed.
  invalid: true
  output: {ref: 7}
