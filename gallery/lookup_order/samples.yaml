shipped:
  input: {orderId: ORD-1042}
  output:
    orderId: ORD-1042
    item: Cast-iron teapot, 0.8 l
    status: shipped
    total: €64.00
    carrier: PostNL
    deliveryDate: 2027-01-18

delivered:
  input: {orderId: ORD-1017}
  output:
    orderId: ORD-1017
    item: Stoneware cup, moss green
    status: delivered
    quantity: 4
    total: €52.00
    carrier: DHL
    deliveryDate: 2027-01-09

cancelled:
  input: {orderId: ORD-1033}
  output: {orderId: ORD-1033, item: Bamboo whisk, status: cancelled, total: €18.50}

no such order:
  description: The lookup raised, and the host chose to pass its message on.
  input: {orderId: ORD-9999}
  errorText: There is no order ORD-9999.

input still arriving:
  description: The model has not written the order's number yet.
  state: input-streaming
  input: {}

long names:
  description: Only the required fields, and none of them short.
  input: {orderId: WHOLESALE-2027-BENELUX-000000184467}
  output:
    orderId: WHOLESALE-2027-BENELUX-000000184467
    item: Hand-hammered copper kettle with a rattan handle, second quality, in a gift box
    status: placed
