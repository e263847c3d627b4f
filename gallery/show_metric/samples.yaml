weekly revenue:
  input:
    label: Revenue this week
    value: €48,290
    trend: {direction: up, delta: +12.4% on last week}
    context: Paid orders from 11 to 15 January, before refunds.

falling:
  input:
    label: Checkout conversion
    value: 2.8%
    trend: {direction: down, delta: −0.6 points}
    context: The drop began with Tuesday's release.

steady:
  input:
    label: Median first reply
    value: 14 min
    trend: {direction: neutral, delta: Same as December}

figure alone:
  description: Only the two required fields.
  input: {label: Open tickets, value: "0"}

long text:
  description: A label, a figure and a trend that do not fit on one line.
  input:
    label: Outstanding balance across all wholesale accounts in the Benelux region
    value: −Rp 1.284.903.220.450,75
    trend: {direction: down, delta: −Rp 92.004.118.300 against the forecast agreed in November}
    context: Source is finance_wholesale_receivables_reconciled_by_currency_2027_q1.

number for a value:
  description: The value must be formatted text, so a bare number is refused.
  invalid: true
  input: {label: Open tickets, value: 37}
